#include "bake/sprite/fist.h"

#include <algorithm>
#include <cmath>
#include <set>

namespace haft::bake {
namespace {

/// A patch has a limb if it reaches more than this many times its depth from its deepest pixel.
constexpr double kCompactReach = 2.2;

double disc_radius(const PixelPatch& patch) {
    return std::sqrt(static_cast<double>(patch.size()) / kPi);
}

/// The largest disc of the patch that comes up to `tip`.
PixelPatch fist_at_tip(const PixelPatch& patch, const std::vector<double>& depths,
                       const Vec2& tip) {
    std::size_t best = 0;
    double radius = 0;
    for (std::size_t index = 0; index < patch.size(); ++index) {
        const double distance = glm::distance(patch[index], tip);
        const double score = depths[index] - distance / 100;
        if (distance <= 1.3 * depths[index] + 0.5 && score > radius) {
            best = index;
            radius = score;
        }
    }
    PixelPatch fist;
    std::copy_if(patch.begin(), patch.end(), std::back_inserter(fist), [&](const Vec2& pixel) {
        return glm::distance(pixel, patch[best]) <= depths[best] + 0.5;
    });
    return fist;
}

/// All of a compact patch, the outer end of a bare arm, or nothing of a face.
PixelPatch fist_of_patch(const Tile& tile, const PixelPatch& patch, const FistSearch& search) {
    const PixelPatch filled = with_holes_filled(tile, patch);
    const std::vector<double> depths = patch_depths(filled);
    const auto deepest = std::max_element(depths.begin(), depths.end());
    const Vec2 centre = patch_centre(patch);
    const bool face = filled.size() > patch.size() && *deepest > 2;
    const bool compact = std::all_of(patch.begin(), patch.end(), [&](const Vec2& pixel) {
        return glm::distance(pixel, centre) <= kCompactReach * *deepest + 0.5;
    });
    // A face has holes for its eyes, but so may a large fist. A long forearm tells the two apart.
    if (compact && (!face || forearm_length(tile, patch) > *deepest + 1)) {
        return patch;
    }
    if (face) {
        return {};
    }
    const Vec2 tip = *std::ranges::max_element(
        patch, {}, [&](const Vec2& pixel) { return glm::distance(pixel, search.body); });
    return fist_at_tip(patch, patch_depths(patch), tip);
}

struct ForearmTrace {
    Vec2 sum{0};  ///< Of the forearm's pixels, from the middle of the fist.
    int rings = 0;
};

// Walks out from the fist in rings a pixel wide, and stops at an elbow or at the body.
ForearmTrace trace_forearm(const Tile& tile, const PixelPatch& fist, const PixelTest& test) {
    const Vec2 centre = patch_centre(fist);
    const double radius = disc_radius(fist);
    const int most_rings = static_cast<int>(3 * radius) + 5;
    const PixelPatch arm = spread_outward(tile, test, fist, centre);
    ForearmTrace trace;
    double narrowest = kInfinity;
    for (int ring = 0; ring < most_rings; ++ring) {
        const double inner = radius + 0.5 + ring;
        Vec2 sum(0);
        double count = 0;
        for (const Vec2& pixel : arm) {
            const double distance = glm::distance(pixel, centre);
            if (distance >= inner && distance < inner + 1.5) {
                sum += pixel - centre;
                ++count;
            }
        }
        const bool one_sided = glm::length(sum) > 0.85 * count * (inner + 0.75);
        if (!one_sided && trace.rings == 0 && ring < 3) {
            continue;  // The fist's own outline.
        }
        if (!one_sided || count > 1.6 * narrowest + 2) {
            break;
        }
        if (trace.rings >= 3) {
            const Vec2 along = glm::normalize(trace.sum);
            if (std::abs(along.x * sum.y - along.y * sum.x) / count > 0.8 + 0.1 * radius) {
                break;
            }
        }
        narrowest = std::min(narrowest, count);
        trace.sum += sum;
        ++trace.rings;
    }
    return trace;
}

}  // namespace

std::vector<PixelPatch> find_fists(const Tile& tile, const FistSearch& search) {
    std::vector<PixelPatch> fists;
    for (const PixelPatch& patch : connected_patches(tile, search.is_skin)) {
        PixelPatch fist = fist_of_patch(tile, patch, search);
        if (fist.empty()) {
            return {};  // A head.
        }
        fists.push_back(std::move(fist));
    }
    if (!search.outermost) {
        // Skin on the bulk of an inner tile is a neck, a cheek or a knee.
        const std::size_t bulk = pixels_where(tile, is_opaque).size();
        std::erase_if(fists, [&](const PixelPatch& fist) {
            return bulk > 4 * fist.size() && forearm_length(tile, fist) < 3;
        });
    }
    if (fists.empty()) {
        return fists;
    }
    std::stable_sort(fists.begin(), fists.end(),
                     [](const PixelPatch& a, const PixelPatch& b) { return a.size() > b.size(); });
    const std::size_t largest = fists[0].size();
    std::erase_if(fists, [&](const PixelPatch& fist) { return fist.size() * 2 < largest; });
    std::stable_sort(fists.begin(), fists.end(), [&](const PixelPatch& a, const PixelPatch& b) {
        return glm::distance(patch_centre(a), search.body) >
               glm::distance(patch_centre(b), search.body);
    });
    return fists;
}

int forearm_length(const Tile& tile, const PixelPatch& fist) {
    return trace_forearm(tile, fist, is_opaque).rings;
}

std::optional<Vec2> forearm_direction(const Tile& tile, const PixelPatch& fist,
                                      const PixelTest& is_skin) {
    const Vec2 centre = patch_centre(fist);
    const double radius = disc_radius(fist);
    ForearmTrace best = trace_forearm(tile, fist, is_opaque);
    const auto consider = [&](const PixelTest& test) {
        const ForearmTrace other = trace_forearm(tile, fist, test);
        // A stripe of shading runs off centre, so a colour must do much better than the outline.
        if (other.rings > 2 * best.rings) {
            best = other;
        }
    };
    // An arm drawn over the body has no silhouette, only its skin or its sleeve.
    consider(is_skin);
    std::set<Rgba8> colours;
    for (const Vec2& pixel : pixels_near(tile, centre, radius + 2, is_opaque)) {
        colours.insert(tile.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y)));
    }
    for (const Rgba8& colour : colours) {
        consider([&](const Rgba8& pixel) { return pixel == colour; });
    }
    if (best.rings == 0) {
        return std::nullopt;
    }
    return -glm::normalize(best.sum);
}

}  // namespace haft::bake
