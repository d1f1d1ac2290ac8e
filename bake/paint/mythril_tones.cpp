#include "bake/paint/mythril_tones.h"

#include <algorithm>
#include <cmath>

#include "bake/paint/source_looks.h"
#include "bake/texture/faces/orientation.h"

namespace haft::bake {
namespace {

// As fractions of an item's area.
constexpr double kLeastDarkArea = 0.01;
constexpr double kLeastSecondArea = 0.04;
constexpr double kMostFittingsArea = 0.33;  // Of all the pieces that are made second, or of a grip.
constexpr double kLeastPieceArea = 0.001;   // A smaller piece of a surface is a scan's noise.
constexpr std::size_t kFewestScanTriangles = 10000;

constexpr double kBesideHaft = 1.6;  // In its radii. An axe's beard or a knuckle bow lies further.

/// Chooses the tones of one item. Lists are by triangle.
class ToneChooser {
public:
    ToneChooser(const WorkMesh& source, const PaintPlan& plan, std::span<const int> rules)
        : source_(source), plan_(plan), rules_(rules), found_(source_looks(source)) {
        const Mesh& mesh = source.mesh;
        double whole = 1e-30;
        for (std::size_t at = 0; at < rules.size(); ++at) {
            const auto [a, b, c] = mesh.triangles[at];
            centres_.push_back((mesh.positions[a] + mesh.positions[b] + mesh.positions[c]) / 3.0);
            whole += areas_.emplace_back(
                rules[at] == kNone ? 0 : glm::length(area_normal(mesh.positions, {a, b, c})));
            const std::string& tone = plan.rules[std::max(rules[at], 0)].tone.value;
            by_rule_.push_back(static_cast<MythrilTone>(std::ranges::find(kMythrilTones, tone) -
                                                        kMythrilTones.begin()));
        }
        for (double& area : areas_) {
            area /= whole;
        }
        tones_ = by_rule_;
    }

    std::vector<MythrilTone> choose() && {
        std::optional<facework::Slab> slab = facework::find_slab(source_.mesh);
        if (slab && plan_.is_weapon && !slab->is_held_in_the_middle) {
            slab.reset();  // Such as a cleaver.
        }
        if (plan_.is_weapon && !slab) {
            tone_weapon();
        } else if (found_.looks.size() > 1) {
            slab ? tone_slab(*slab) : tone_by_looks();
        } else if (plan_.is_weapon) {
            std::ranges::fill(tones_, MythrilTone::kPlate);
        }
        if (area_in(MythrilTone::kDark) < kLeastDarkArea || !(slab || plan_.is_weapon)) {
            darken_grip();
        }
        if (area_in(MythrilTone::kSecond) < kLeastSecondArea) {
            pick_out_fittings(slab);
        }
        return std::move(tones_);
    }

private:
    [[nodiscard]] const SourceLook& look_of(std::size_t at) const {
        return found_.looks[found_.look[at]];
    }
    [[nodiscard]] bool is_soft(std::size_t at) const {
        return look_of(at).stuff == SourceStuff::kSoft;
    }

    [[nodiscard]] double area_in(MythrilTone tone) const {
        double area = 0;
        for (std::size_t at = 0; at < tones_.size(); ++at) {
            area += tones_[at] == tone ? areas_[at] : 0;
        }
        return area;
    }

    /// The area of each group, such as a look or a piece, among the triangles that are `chosen`.
    [[nodiscard]] std::vector<double> areas_by(const std::vector<std::uint32_t>& group,
                                               const std::vector<bool>& chosen = {}) const {
        std::vector<double> areas(group.size());
        for (std::size_t at = 0; at < group.size(); ++at) {
            areas[group[at]] += chosen.empty() || chosen[at] ? areas_[at] : 0;
        }
        return areas;
    }

    /// The largest look among `chosen` that is of `stuff`, if such looks have `least` of their
    /// area. Otherwise the largest of any kind.
    [[nodiscard]] std::uint32_t main_look(const std::vector<bool>& chosen, SourceStuff stuff,
                                          double least) const {
        std::vector<double> areas = areas_by(found_.look, chosen);
        areas.resize(found_.looks.size());
        std::vector<double> of_stuff = areas;
        double balance = 0;
        for (std::size_t at = 0; at < areas.size(); ++at) {
            of_stuff[at] *= found_.looks[at].stuff == stuff ? 1 : 0;
            balance += of_stuff[at] - least * areas[at];
        }
        const std::vector<double>& among = balance > 0 ? of_stuff : areas;
        return static_cast<std::uint32_t>(std::ranges::max_element(among) - among.begin());
    }

    // A lighter shade of the main look, such as a honed edge, is plate too.
    [[nodiscard]] MythrilTone tone_beside(std::uint32_t main, std::size_t at) const {
        const SourceLook& own = look_of(at);
        const SourceLook& plate = found_.looks[main];
        if (found_.look[at] == main ||
            (own.stuff == plate.stuff && hue_distance(own.color, plate.color) < 0.12 &&
             brightest_channel(own.color) > brightest_channel(plate.color))) {
            return MythrilTone::kPlate;
        }
        return is_soft(at) && plate.stuff != SourceStuff::kSoft ? MythrilTone::kDark
                                                                : MythrilTone::kSecond;
    }

    void tone_weapon() {
        const Cylinder& haft = *plan_.haft;
        const Box box = bounds(source_.mesh.positions);
        // As long as that, it is a bow's other limb or a staff's other end.
        const bool butt_is_long = haft.from.x - box.min.x > 0.25 * box.size().x;
        std::vector<bool> in_head(tones_.size());
        std::vector<bool> in_hand(tones_.size());
        std::vector<bool> in_fist(tones_.size());
        for (std::size_t at = 0; at < tones_.size(); ++at) {
            const bool on_axis =
                std::hypot(centres_[at].y, centres_[at].z) < kBesideHaft * haft.radius;
            in_head[at] = tones_[at] == MythrilTone::kPlate ||
                          (tones_[at] == MythrilTone::kDark && !on_axis) ||
                          (butt_is_long && plan_.rules[std::max(rules_[at], 0)].name == "butt");
            in_hand[at] = tones_[at] == MythrilTone::kDark && on_axis;
            in_fist[at] = in_hand[at] && std::abs(centres_[at].x) < 1.5 * haft.radius;
        }
        const std::uint32_t head = main_look(in_head, SourceStuff::kHard, 0.15);
        const std::uint32_t grip = main_look(
            std::ranges::count(in_fist, true) > 0 ? in_fist : in_hand, SourceStuff::kSoft, 0.6);
        const std::vector<double> patch_in_hand = areas_by(found_.patch, in_hand);
        const std::vector<double> patch_in_head = areas_by(found_.patch, in_head);
        for (std::size_t at = 0; at < tones_.size(); ++at) {
            const std::uint32_t patch = found_.patch[at];
            // The root of an axe's head lies on the haft, and goes with the rest of the head.
            const bool of_head =
                found_.look[at] != grip && patch_in_head[patch] > patch_in_hand[patch];
            if (in_head[at] || (in_hand[at] && of_head)) {
                tones_[at] = tone_beside(head, at);
            } else if (in_hand[at] && found_.look[at] != grip && !is_soft(at)) {
                tones_[at] = MythrilTone::kSecond;
            }
        }
    }

    void tone_by_looks() {
        const std::uint32_t body = main_look({}, SourceStuff::kHard, 0.25);
        for (std::size_t at = 0; at < tones_.size(); ++at) {
            tones_[at] = tone_beside(body, at);
        }
    }

    [[nodiscard]] bool is_named(bool (*names_it)(std::string_view)) const {
        return std::ranges::any_of(source_.regions, [&](const Region& region) {
            return std::ranges::any_of(region.names, names_it);
        });
    }

    // Paper that is not named is the pale part of a rectangle that is mostly darker.
    [[nodiscard]] std::vector<bool> paper_of(const facework::Slab& slab) const {
        const std::vector<double> areas = areas_by(found_.patch);
        const bool is_book = is_named(facework::names_a_book);
        const bool may_be_book =
            is_book || (slab.is_rectangle && !is_named(facework::names_a_shield));
        std::vector<bool> paper(tones_.size());
        double area = 0;
        for (std::size_t at = 0; at < paper.size(); ++at) {
            const Vec3& color = look_of(at).color;
            const bool pale = is_book
                                  ? std::min({color.r, color.g, color.b}) > 0.55
                                  : color.g > 0.72 && color.b > 0.55 && color.r > color.b - 0.04;
            paper[at] = look_of(at).stuff == SourceStuff::kPaper ||
                        (may_be_book && pale && areas[found_.patch[at]] > (is_book ? 0.02 : 0.07));
            area += paper[at] ? areas_[at] : 0;
        }
        return area < 0.75 ? paper : std::vector<bool>(paper.size());
    }

    // The field of a shield is plate even where it was wood, and what lies behind it is a handle.
    void tone_slab(const facework::Slab& slab) {
        const std::vector<bool> paper = paper_of(slab);
        const bool is_book = std::ranges::count(paper, true) > 0;
        std::vector<bool> rest = paper;
        rest.flip();
        const std::uint32_t field = main_look(rest, SourceStuff::kSoft, is_book ? 1 : 0.15);
        const std::vector<double> areas = areas_by(found_.patch);
        std::vector<double> heights(areas.size());
        std::vector<double> reaches(areas.size());  // From the middle of the item.
        Vec3 middle(0);
        for (std::size_t at = 0; at < areas.size(); ++at) {
            middle += centres_[at] * areas_[at];
        }
        double front = 0;
        for (std::size_t at = 0; at < areas.size(); ++at) {
            const double height = glm::dot(centres_[at] - middle, slab.across) * areas_[at];
            reaches[found_.patch[at]] =
                std::max(reaches[found_.patch[at]], glm::distance(centres_[at], middle));
            heights[found_.patch[at]] += height;
            front += found_.look[at] == field ? height * areas[found_.patch[at]] : 0;
        }
        const double reach = std::ranges::max(reaches);
        for (std::size_t at = 0; at < tones_.size(); ++at) {
            const std::uint32_t patch = found_.patch[at];
            const bool is_field = found_.look[at] == field;
            const bool behind = heights[patch] * front < 0 && areas[patch] < 0.1;
            const bool is_handle =
                is_soft(at) || (areas[patch] > 0.005 && reaches[patch] < 0.6 * reach);
            if (paper[at]) {
                tones_[at] = MythrilTone::kPaper;
            } else if (is_book ? is_soft(at) && !is_field : behind && is_handle) {
                tones_[at] = MythrilTone::kDark;
            } else {
                tones_[at] = is_field ? MythrilTone::kPlate : MythrilTone::kSecond;
            }
        }
    }

    // Whole pieces where the hand closes on some, and otherwise the triangles in the haft.
    void darken_grip() {
        const double reach = plan_.haft ? 0.3 * plan_.haft->radius
                                        : 0.08 * bounds(source_.mesh.positions).longest_side();
        const Cylinder hand = plan_.haft.value_or(Cylinder{{-reach, 0, 0}, {reach, 0, 0}, 0});
        std::vector<bool> held(tones_.size());
        for (std::size_t at = 0; at < held.size(); ++at) {
            held[at] = glm::distance(nearest_in(hand, centres_[at]), centres_[at]) < reach &&
                       tones_[at] != MythrilTone::kPaper;
        }
        const std::vector<double> areas = areas_by(found_.piece);
        const std::vector<double> held_areas = areas_by(found_.piece, held);
        for (std::size_t at = 0; at < held.size(); ++at) {
            const std::uint32_t piece = found_.piece[at];
            if (areas[piece] < kMostFittingsArea && held_areas[piece] > areas[piece] / 2) {
                tones_[at] = MythrilTone::kDark;
            }
        }
        if (plan_.haft && area_in(MythrilTone::kDark) < kLeastDarkArea) {
            for (std::size_t at = 0; at < held.size(); ++at) {
                tones_[at] = held[at] ? MythrilTone::kDark : tones_[at];
            }
        }
    }

    // The smaller pieces of the plate. Failing those, a slab's edge, or what the rules made second.
    void pick_out_fittings(const std::optional<facework::Slab>& slab) {
        std::vector<bool> plate(tones_.size());
        for (std::size_t at = 0; at < plate.size(); ++at) {
            plate[at] = tones_[at] == MythrilTone::kPlate;
        }
        const std::vector<double> areas = areas_by(found_.piece, plate);
        std::vector<double> sizes = areas;
        std::erase_if(sizes, [](double area) { return area < kLeastPieceArea; });
        // A border along a scan's creases would cost it shape when it is simplified.
        if (!slab && plate.size() > kFewestScanTriangles && found_.looks.size() <= 1) {
            sizes.clear();
        }
        std::ranges::sort(sizes);
        const double most = kMostFittingsArea * area_in(MythrilTone::kPlate);
        double largest = 0;
        double sum = 0;
        for (std::size_t at = 0; at + 1 < sizes.size() && sum + sizes[at] < most; ++at) {
            sum += sizes[at];
            // Only at a gap in size, so that a piece and its mirror image match.
            largest = sizes[at + 1] > 1.1 * sizes[at] ? sizes[at] : largest;
        }
        for (std::size_t at = 0; at < plate.size(); ++at) {
            const double area = areas[found_.piece[at]];
            if (plate[at] && area >= kLeastPieceArea && area <= largest) {
                tones_[at] = MythrilTone::kSecond;
            }
        }
        if (area_in(MythrilTone::kSecond) >= kLeastSecondArea / 2) {
            return;
        }
        for (std::size_t at = 0; at < plate.size(); ++at) {
            const Vec3 normal = area_normal(source_.mesh.positions, source_.mesh.triangles[at]);
            if (slab ? plate[at] &&
                           std::abs(glm::dot(normal, slab->across)) < glm::length(normal) / 2
                     : by_rule_[at] == MythrilTone::kSecond && (plate[at] || plan_.is_weapon)) {
                tones_[at] = MythrilTone::kSecond;
            }
        }
    }

    const WorkMesh& source_;
    const PaintPlan& plan_;
    std::span<const int> rules_;
    SourceLooks found_;
    std::vector<Vec3> centres_;
    std::vector<double> areas_;  ///< As fractions of the whole.
    std::vector<MythrilTone> by_rule_;
    std::vector<MythrilTone> tones_;
};

}  // namespace

std::vector<MythrilTone> mythril_tones(const WorkMesh& source, const PaintPlan& plan,
                                       std::span<const int> rule_of_triangle) {
    return ToneChooser(source, plan, rule_of_triangle).choose();
}

}  // namespace haft::bake
