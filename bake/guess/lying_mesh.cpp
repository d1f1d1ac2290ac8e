#include "bake/guess/lying_mesh.h"

#include <array>
#include <cmath>

namespace haft::bake {
namespace {

constexpr int kSurfaceSamples = 400;
constexpr double kMirrorMatch = 0.006;  // An asymmetry below this is a modeller's irregularity.
constexpr double kAskewVolume = 1.2;    // A box that is larger by this than it need be is askew.

void add_box(Box& box, const Box& more) {
    if (!more.empty()) {
        box.add(more.min);
        box.add(more.max);
    }
}

void join_pieces(Slice& slice) {
    std::vector<Box> boxes;
    boxes.swap(slice.pieces);
    std::ranges::sort(boxes, {}, [](const Box& box) { return box.min.y; });
    for (const Box& box : boxes) {
        if (slice.pieces.empty() || box.min.y > slice.pieces.back().max.y) {
            slice.pieces.emplace_back();
        }
        add_box(slice.pieces.back(), box);
    }
    for (const Box& piece : slice.pieces) {
        add_box(slice.whole, piece);
        if (slice.core.empty() || thickness(piece) > thickness(slice.core)) {
            slice.core = piece;
        }
    }
}

/// The eigenvector of the greatest eigenvalue, by repeated squaring.
Vec3 dominant_axis(Mat3 symmetric) {
    for (int round = 0; round < 24; ++round) {
        symmetric /= symmetric[0][0] + symmetric[1][1] + symmetric[2][2];
        symmetric = symmetric * symmetric;
    }
    const auto size = [](const Vec3& column) { return glm::length(column); };
    return glm::normalize(std::ranges::max({symmetric[0], symmetric[1], symmetric[2]}, {}, size));
}

/// Sets the surface's centroid, and gives its principal axes from the longest to the shortest.
Mat3 principal_axes(SampledSurface& surface) {
    const Mesh& mesh = surface.mesh;
    const Vec3 middle = bounds(mesh.positions).centre();
    const auto square = [](const Vec3& v) { return Mat3(v * v.x, v * v.y, v * v.z); };
    Mat3 moment(0);
    Vec3 mean(0);
    double total = 0;
    for (const Triangle& triangle : mesh.triangles) {
        const double area = glm::length(area_normal(mesh.positions, triangle));
        Vec3 sum(0);
        for (const std::uint32_t corner : triangle) {
            sum += mesh.positions[corner] - middle;
            moment += square(mesh.positions[corner] - middle) * (area / 12);
        }
        moment += square(sum) * (area / 12);
        mean += sum * (area / 3);
        total += area;
    }
    surface.centroid = middle + (total > 0 ? mean / total : mean);
    if (!(total > 0)) {
        return Mat3(1);
    }
    moment = moment / total - square(mean / total);
    const Vec3 x = dominant_axis(moment);
    const Mat3 across = Mat3(1) - square(x);
    const Vec3 y = dominant_axis(across * (moment + Mat3(1e-9 * glm::dot(x, moment * x))) * across);
    return {x, y, glm::cross(x, y)};
}

/// Turns the axes about z to the direction that most of the outline runs in. A heavy head pulls
/// the principal axis off a haft, and a grip pulls it off a barrel.
Mat3 along_outline(const Mesh& mesh, const Mat3& axes) {
    constexpr int kBins = 180;
    std::array<Vec2, kBins> sums{};  // Of doubled angles, so that opposite sides agree.
    for (const Triangle& triangle : mesh.triangles) {
        const Vec3 normal = area_normal(mesh.positions, triangle) * axes;
        const double angle = std::atan2(-normal.x, normal.y);
        sums.at((std::lround(degrees(angle)) + 2L * kBins) % kBins) +=
            Vec2(std::cos(2 * angle), std::sin(2 * angle)) * glm::length(Vec2(normal));
    }
    Vec2 best(0);
    for (int bin = -50; bin <= 50; ++bin) {
        Vec2 sum(0);
        for (int near = bin - 4; near <= bin + 4; ++near) {
            sum += sums.at((near + kBins) % kBins);
        }
        best = glm::length(sum) > glm::length(best) ? sum : best;
    }
    return axes * Mat3(rotation_matrix({0, 0, 1}, std::atan2(best.y, best.x) / 2));
}

LyingMesh boxed(const std::shared_ptr<const SampledSurface>& surface, const Mat3& axes) {
    LyingMesh lying{surface, axes};
    for (const Vec3& position : surface->mesh.positions) {
        lying.box.add(position * axes);
    }
    return lying;
}

double padded_volume(const Box& box) {
    const Vec3 size = box.size() + 0.01 * box.longest_side();
    return size.x * size.y * size.z;
}

double least_asymmetry(const LyingMesh& lying) {
    return std::min({lying.asymmetry(0), lying.asymmetry(1), lying.asymmetry(2)});
}

}  // namespace

std::vector<Vec3> even_samples(const Mesh& mesh, int count) {
    const std::vector<double> running = running_areas(mesh);
    const double area = running.empty() ? 0 : running.back();
    std::vector<Vec3> samples;
    for (int at = 0; at < count; ++at) {
        const auto found = std::ranges::lower_bound(running, area * (at + 0.5) / count);
        const auto [a, b, c] = mesh.triangles[found - running.begin()];
        // Steps of irrational size never bunch.
        const Vec2 place = glm::fract(Vec2(0.754877666, 0.569840291) * (at + 1.0));
        samples.push_back(glm::mix(mesh.positions[a],
                                   glm::mix(mesh.positions[b], mesh.positions[c], place.y),
                                   std::sqrt(place.x)));
    }
    return samples;
}

double quantile(std::vector<double> values, double fraction) {
    std::ranges::sort(values);
    return values.empty() ? 0
                          : values[std::lround(fraction * static_cast<double>(values.size() - 1))];
}

double girth(const Box& box) {
    return box.empty() ? 0 : std::max(box.size().y, box.size().z);
}

double thickness(const Box& box) {
    return box.empty() ? 0 : std::min(box.size().y, box.size().z);
}

double roundness(const Box& box) {
    return girth(box) > 0 ? thickness(box) / girth(box) : 0;
}

std::vector<Slice> slices_along_x(const Mesh& mesh) {
    const Box whole = bounds(mesh.positions);
    const double step = whole.size().x > 0 ? whole.size().x / kSlices : 1;
    const auto slab_at = [&](double x) {
        return std::clamp(static_cast<int>((x - whole.min.x) / step), 0, kSlices - 1);
    };
    std::vector<Slice> slices(kSlices);
    for (const auto& [a, b, c] : mesh.triangles) {
        std::array corners{mesh.positions[a], mesh.positions[b], mesh.positions[c]};
        std::ranges::sort(corners, {}, [](const Vec3& corner) { return corner.x; });
        for (int at = slab_at(corners[0].x); at <= slab_at(corners[2].x); ++at) {
            slices[at].pieces.emplace_back();
        }
        for (const auto& [from, to] : {std::pair(corners[0], corners[1]),
                                       {corners[1], corners[2]},
                                       {corners[0], corners[2]}}) {
            slices[slab_at(from.x)].pieces.back().add(from);
            slices[slab_at(to.x)].pieces.back().add(to);
            for (int at = slab_at(from.x); at < slab_at(to.x); ++at) {
                const double x = whole.min.x + step * (at + 1);
                const Vec3 crossing = glm::mix(from, to, (x - from.x) / (to.x - from.x));
                slices[at].pieces.back().add(crossing);
                slices[at + 1].pieces.back().add(crossing);
            }
        }
    }
    std::ranges::for_each(slices, join_pieces);
    return slices;
}

double usual_core(const std::vector<Slice>& slices, double (*measure)(const Box&), double from,
                  double to, double fraction) {
    std::vector<double> values;
    for (auto at = std::lround(from * kSlices); at < std::lround(to * kSlices); ++at) {
        values.push_back(measure(slices[at].core));
    }
    return quantile(std::move(values), fraction);
}

Box box_between(const std::vector<Slice>& slices, double from, double to) {
    Box box;
    for (auto at = std::lround(from * kSlices); at < std::lround(to * kSlices); ++at) {
        add_box(box, slices[at].whole);
    }
    return box;
}

LyingMesh LyingMesh::turned(const Vec3& x, const Vec3& y) const {
    LyingMesh lying = boxed(surface, file_from_own * Mat3(outer_from_frame({x, y})));
    lying.slices =
        slices_along_x(transformed(surface->mesh, Mat4(glm::transpose(lying.file_from_own))));
    return lying;
}

double LyingMesh::asymmetry(int axis) const {
    const Vec3 normal = file_from_own[axis];
    double sum = 0;
    for (const Vec3& sample : surface->samples) {
        const Vec3 mirrored = sample - normal * (2 * glm::dot(sample - surface->centroid, normal));
        sum += std::sqrt(surface->tree.nearest(mirrored).squared_distance);
    }
    return sum / kSurfaceSamples / box.longest_side();
}

double LyingMesh::coverage() const {
    double sum = 0;
    for (const Slice& slice : slices) {
        for (const Box& piece : slice.pieces) {
            sum += piece.size().y;
        }
    }
    return box.size().y > 0 ? sum / kSlices / box.size().y : 0;
}

std::vector<SurfaceHit> LyingMesh::hits(const Vec3& from, const Vec3& direction) const {
    const Mesh& mesh = surface->mesh;
    const Vec3 along = file_from_own * direction;
    std::vector<SurfaceHit> found;
    for (const LineHit& hit :
         surface->tree.line_hits(file_from_own * from, along, 0, 4 * box.longest_side())) {
        const Vec3 normal = area_normal(mesh.positions, mesh.triangles[hit.point.triangle]);
        found.push_back({hit.along, glm::dot(normal, along) < 0});
    }
    std::ranges::stable_sort(found, {}, &SurfaceHit::along);
    return found;
}

bool is_two_of_a_kind(const LyingMesh& lying) {
    return lying.slices[kSlices / 2].whole.empty() && lying.asymmetry(0) < 0.01;
}

LyingMesh lay_down(Mesh mesh) {
    TriangleTree tree(mesh.positions, mesh.triangles);
    std::vector<Vec3> samples = even_samples(mesh, kSurfaceSamples);
    const auto surface = std::make_shared<SampledSurface>(
        SampledSurface{{std::move(mesh.positions), std::move(mesh.triangles)},
                       std::move(tree),
                       std::move(samples)});
    LyingMesh best = boxed(surface, principal_axes(*surface));
    // A musket is so slender that its two sides are never far apart.
    const double slenderness = best.box.size().y / best.box.longest_side();
    if (best.asymmetry(0) > kMirrorMatch &&
        best.asymmetry(1) > kMirrorMatch * std::min(3 * slenderness, 1.0)) {
        best = boxed(surface, along_outline(surface->mesh, best.file_from_own));
    }
    if (const LyingMesh own = boxed(surface, Mat3(1));
        padded_volume(own.box) < kAskewVolume * padded_volume(best.box) &&
        least_asymmetry(own) < least_asymmetry(best) + kMirrorMatch) {
        best = own;
    }
    const Vec3 size = best.box.size();
    std::array order{1, 0, 2};  // In a tie, y is the likeliest long axis.
    std::ranges::stable_sort(order, std::greater(),
                             [&](int axis) { return size[axis] * (axis == 1 ? 1.01 : 1); });
    return best.turned(Mat3(1)[order[0]], Mat3(1)[order[1]]);
}

}  // namespace haft::bake
