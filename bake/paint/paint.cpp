#include "bake/paint/paint.h"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "asset/recipe/globs.h"
#include "bake/mesh/cut.h"
#include "bake/mesh/shell_survey.h"
#include "bake/paint/mythril_tones.h"
#include "bake/paint/paint_plan.h"
#include "bake/paint/tones.h"
#include "geometry/mesh/weld.h"

namespace haft::bake {
namespace {

constexpr std::size_t kMostPlanesInTurn = 24;

// Positions are floats, so a shell modelled to end at 0.6 may end a hair short of it.
bool nearly_within(const Range& range, double length) {
    return length >= range.min - kWeldDistance / 10 && length <= range.max + kWeldDistance / 10;
}

bool shell_meets(const ShellFacts& shell, const PaintCondition& when) {
    for (int axis = 0; axis < 3; ++axis) {
        if (!nearly_within(when.span[axis], shell.box.size()[axis]) ||
            !nearly_within(when.least[axis], shell.box.min[axis]) ||
            !nearly_within(when.greatest[axis], shell.box.max[axis])) {
            return false;
        }
    }
    return when.triangles.contains(static_cast<double>(shell.triangles)) &&
           when.rank.contains(static_cast<double>(shell.rank));
}

bool region_meets(const Region& region, const PaintCondition& when) {
    return (when.nodes.empty() || any_glob_matches(when.nodes, region.names)) &&
           (when.materials.empty() || any_glob_matches(when.materials, {&region.material, 1}));
}

PaintPlan plan_from_rules(const std::vector<PaintRule>& rules, std::span<const ShellFacts> shells) {
    PaintPlan plan{rules};
    for (const ShellFacts& shell : shells) {
        std::vector<std::size_t>& matching = plan.rules_of_shell.emplace_back();
        for (std::size_t rule = 0; rule < rules.size(); ++rule) {
            if (shell_meets(shell, rules[rule].when)) {
                matching.push_back(rule);
            }
        }
    }
    return plan;
}

void cut_at_stretches(WorkMesh& piece, std::vector<int>& shell_of_triangle, const PaintPlan& plan) {
    std::map<double, std::vector<bool>> shells_at_plane;
    for (std::size_t shell = 0; shell < plan.rules_of_shell.size(); ++shell) {
        for (const std::size_t rule : plan.rules_of_shell[shell]) {
            const PaintCondition& when = plan.rules[rule].when;
            if (when.stretch) {
                for (const double x : {when.stretch->min, when.stretch->max}) {
                    shells_at_plane[x].resize(plan.rules_of_shell.size());
                    shells_at_plane[x][shell] = true;
                }
            } else if (when.nodes.empty() && when.materials.empty()) {
                break;
            }
        }
    }
    shells_at_plane.erase(kInfinity);
    shells_at_plane.erase(-kInfinity);
    // A few planes are cut one by one. After many such cuts, each would cross the slivers of all
    // before it.
    const std::size_t at_once = shells_at_plane.size() > kMostPlanesInTurn ? SIZE_MAX : 1;
    for (auto next = shells_at_plane.begin(); next != shells_at_plane.end();) {
        std::vector<CuttingPlane> planes;
        for (; next != shells_at_plane.end() && planes.size() < at_once; ++next) {
            planes.push_back({next->first, next->second});
        }
        for (const std::uint32_t parent : cut_at_planes(piece.mesh, shell_of_triangle, planes)) {
            shell_of_triangle.push_back(shell_of_triangle[parent]);
            piece.region_of_triangle.push_back(piece.region_of_triangle[parent]);
        }
    }
}

// The first rule that takes each triangle, or kNone.
std::vector<int> choose_rules(const WorkMesh& piece, std::span<const int> shell_of_triangle,
                              const PaintPlan& plan) {
    std::vector<std::vector<bool>> meets(piece.regions.size());
    for (std::size_t region = 0; region < meets.size(); ++region) {
        for (const PaintRule& rule : plan.rules) {
            meets[region].push_back(!piece.regions[region].tone &&
                                    region_meets(piece.regions[region], rule.when));
        }
    }
    const std::vector<Vec3>& positions = piece.mesh.positions;
    std::vector<int> chosen(shell_of_triangle.size(), kNone);
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        const auto [a, b, c] = piece.mesh.triangles[at];
        const double x = (positions[a].x + positions[b].x + positions[c].x) / 3;
        for (const std::size_t rule : plan.rules_of_shell[shell_of_triangle[at]]) {
            if (meets[piece.region_of_triangle[at]][rule] &&
                plan.rules[rule].when.stretch.value_or(Range{}).contains(x)) {
                chosen[at] = static_cast<int>(rule);
                break;
            }
        }
    }
    return chosen;
}

void report_rules(const WorkMesh& piece, const ShellSurvey& survey,
                  const std::vector<PaintRule>& rules, std::span<const int> chosen,
                  const Where& where, Warnings& warnings) {
    std::vector<std::string> nodes;
    std::vector<std::string> materials;
    for (const Region& region : piece.regions) {
        nodes.insert(nodes.end(), region.names.begin(), region.names.end());
        materials.push_back(region.material);
    }
    for (std::size_t rule = 0; rule < rules.size(); ++rule) {
        const std::size_t before = warnings.size();
        report_unmatched_globs(rules[rule].when.nodes, nodes, "node", warnings);
        report_unmatched_globs(rules[rule].when.materials, materials, "material", warnings);
        if (warnings.size() == before &&
            std::ranges::find(chosen, static_cast<int>(rule)) == chosen.end()) {
            warnings.push_back({rules[rule].where,
                                "this paint rule takes nothing: no shell meets it, or earlier "
                                "rules took those that do"});
        }
    }
    std::set<int> bare;
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        if (chosen[at] == kNone && !piece.regions[piece.region_of_triangle[at]].tone) {
            bare.insert(survey.shell_of_triangle[at]);
        }
    }
    if (!bare.empty()) {
        const Box& box = survey.shells[*bare.begin()].box;
        warnings.push_back(
            {where, fmt::format("no paint rule takes all of {} shell(s), the first from x = {:.3f} "
                                "to {:.3f}; the rest is plate, in the part \"unpainted\". End the "
                                "rules with one that has no \"when\"",
                                bare.size(), box.min.x, box.max.x)});
    }
}

// Each rule of the scheme becomes one for each tone, so that parts keep their names.
void follow_source_tones(const WorkMesh& piece, PaintPlan& plan, std::span<int> rule_of_triangle) {
    const std::vector<MythrilTone> tones = mythril_tones(piece, plan, rule_of_triangle);
    for (std::size_t at = 0; at < tones.size(); ++at) {
        if (int& rule = rule_of_triangle[at]; rule != kNone) {
            rule = rule * static_cast<int>(kMythrilTones.size()) + static_cast<int>(tones[at]);
        }
    }
    std::vector<PaintRule> rules;
    for (const PaintRule& rule : plan.rules) {
        for (const char* tone : kMythrilTones) {
            rules.emplace_back(rule).tone.value = tone;
        }
    }
    plan.rules = std::move(rules);
}

// A part's name and colour. With no colour it keeps the source's.
struct Coat {
    std::string part;
    std::optional<Vec4> color;
    std::shared_ptr<const Material> kept;
};

// Gives each region of `parts` a copy of the source's coats, under its own name.
void name_parts(const WorkMesh& piece, const std::vector<PartRegion>& parts,
                std::vector<Coat>& coats, std::vector<int>& coat_of_triangle) {
    const std::size_t count = coats.size();
    for (const PartRegion& part : parts) {
        for (std::size_t at = 0; at < count; ++at) {
            coats.push_back({part.name, coats[at].color, coats[at].kept});
        }
    }
    const std::vector<Vec3>& positions = piece.mesh.positions;
    for (std::size_t at = 0; at < coat_of_triangle.size(); ++at) {
        const auto [a, b, c] = piece.mesh.triangles[at];
        const Vec3 middle = (positions[a] + positions[b] + positions[c]) / 3.0;
        const auto part = std::ranges::find_if(parts, [&](const PartRegion& one) {
            return one.within[0].contains(middle.x) && one.within[1].contains(middle.y) &&
                   one.within[2].contains(middle.z);
        });
        // What was added with a tone has its own name.
        if (part != parts.end() && !piece.regions[piece.region_of_triangle[at]].tone) {
            coat_of_triangle[at] += static_cast<int>(count * (part - parts.begin() + 1));
        }
    }
}

// Regroups the triangles by part, in the order of the coats, and colours them.
WorkMesh apply_coats(WorkMesh piece, const std::vector<Coat>& coats,
                     std::span<const int> coat_of_triangle, const Palette& palette) {
    std::map<std::string, int> part_numbers;
    std::vector<int> part_of_coat;
    part_of_coat.reserve(coats.size());
    for (const Coat& coat : coats) {
        part_of_coat.push_back(
            part_numbers.emplace(coat.part, static_cast<int>(part_numbers.size())).first->second);
    }
    const auto key_of = [&](std::size_t at) {
        return std::tuple(part_of_coat[coat_of_triangle[at]], coat_of_triangle[at],
                          piece.regions[piece.region_of_triangle[at]].closure);
    };
    std::map<std::tuple<int, int, Closure>, std::uint32_t> numbers;
    for (std::size_t at = 0; at < coat_of_triangle.size(); ++at) {
        numbers.try_emplace(key_of(at));
    }
    std::vector<Region> regions;
    std::vector<std::optional<Vec4>> colors;
    for (auto& [key, number] : numbers) {
        const auto [part, coat, closure] = key;
        const std::string& name = coats[coat].part;
        number = static_cast<std::uint32_t>(regions.size());
        regions.push_back({part, {name}, name, name, {}, closure, coats[coat].kept});
        colors.push_back(coats[coat].color);
    }
    for (std::size_t at = 0; at < coat_of_triangle.size(); ++at) {
        piece.region_of_triangle[at] = numbers.at(key_of(at));
    }
    piece.regions = std::move(regions);
    piece = canonical(std::move(piece));
    const Palette linear;
    std::uint32_t vertex = 0;
    for (std::size_t at = 0; at < piece.mesh.triangles.size(); ++at) {
        const std::optional<Vec4>& color = colors[piece.region_of_triangle[at]];
        // A colour that multiplies a kept material must stay linear.
        const Palette& storage =
            piece.regions[piece.region_of_triangle[at]].kept ? linear : palette;
        for (; vertex <= std::ranges::max(piece.mesh.triangles[at]); ++vertex) {
            Vec4& stored = piece.mesh.colors[vertex];
            stored = color ? *color : stored_color(stored, storage);
        }
    }
    return piece;
}

}  // namespace

WorkMesh painted(WorkMesh piece, const Paint& paint, const Palette& palette,
                 std::size_t max_triangles, const Where& where, Warnings& warnings) {
    ShellSurvey survey = survey_shells(piece, where);
    // A source of one piece has no node names to tell a guard from a blade.
    const bool names_only =
        paint.keep_source_colors && piece.regions.size() == 1 && paint.parts.empty();
    PaintPlan plan = paint.rules.empty() && (!paint.keep_source_colors || names_only)
                         ? mythril_plan(piece.mesh, survey.shells)
                         : plan_from_rules(paint.rules, survey.shells);
    if (piece.mesh.triangles.size() > max_triangles) {
        cut_at_stretches(piece, survey.shell_of_triangle, plan);
    }
    std::vector<int> coat_of_triangle = choose_rules(piece, survey.shell_of_triangle, plan);
    if (!paint.rules.empty()) {
        report_rules(piece, survey, paint.rules, coat_of_triangle, where, warnings);
    } else if (!paint.keep_source_colors) {
        follow_source_tones(piece, plan, coat_of_triangle);
    }

    std::vector<Coat> coats;
    std::vector<Name> tones;
    const auto add_coat = [&](const std::string& name, const Name& tone) {
        coats.push_back({name.empty() ? tone.value : name, stored_tone(tone, palette)});
        tones.push_back(tone);
    };
    for (const PaintRule& rule : plan.rules) {
        if (names_only) {
            coats.push_back({rule.name, std::nullopt, piece.regions[0].kept});
        } else {
            add_coat(rule.name, rule.tone);
        }
    }
    // Triangles that match no rule get a coat for each region.
    for (const Region& region : piece.regions) {
        if (region.tone) {
            add_coat(region.part, *region.tone);
        } else if (paint.keep_source_colors) {
            coats.push_back({region.part, std::nullopt, region.kept});
        } else {
            add_coat("unpainted", {"plate", where});
        }
    }
    for (std::size_t at = 0; at < coat_of_triangle.size(); ++at) {
        if (coat_of_triangle[at] == kNone) {
            coat_of_triangle[at] =
                static_cast<int>(plan.rules.size() + piece.region_of_triangle[at]);
        }
    }
    if (paint.rules.empty()) {
        name_parts(piece, paint.parts, coats, coat_of_triangle);
    }
    report_merged_tones(tones, palette, warnings);
    return apply_coats(std::move(piece), coats, coat_of_triangle, palette);
}

}  // namespace haft::bake
