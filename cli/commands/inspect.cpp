#include "cli/commands/commands.h"

#include <algorithm>
#include <map>
#include <memory>
#include <span>

#include <fmt/format.h>

#include "bake/guess/inspect.h"
#include "cli/terminal/log.h"
#include "formats/import/model_reader.h"
#include "formats/recipe/first_sprite_writer.h"
#include "formats/tables/inspection_writer.h"
#include "formats/tables/sheet_inspection.h"
#include "pipeline/project/lone_sheet.h"
#include "pipeline/project/recipes.h"

namespace haft::cli {
namespace {

// A scan can have thousands of tiny shells, which would push the rest off the screen.
constexpr std::size_t kShellsShown = 40;

struct InspectOptions {
    std::string model;
    bool json = false;
};

std::string inspected_triple(const Vec3& metres) {
    const Vec3 shown = glm::round(metres * 1e3) / 1e3 + 0.0;  // Adding 0 turns -0 into 0.
    return fmt::format("{:7.3f}{:7.3f}{:7.3f}", shown.x, shown.y, shown.z);
}

const char* solidity_word(Solidity solidity) {
    if (solidity == Solidity::kOutline) {
        return "outline";
    }
    return is_solid(solidity) ? "solid" : "sheet";
}

void print_inspected_shells(std::span<const InspectedShell> shells, bool all) {
    print_result(fmt::format("\nshells: {}, longest first", shells.size()));
    print_result(fmt::format("  triangles  kind     {:>21}  {:>21}  {:>21}  node (materials)",
                             "span x, y, z", "min x, y, z", "max x, y, z"));
    const std::size_t shown = all ? shells.size() : std::min(shells.size(), kShellsShown);
    for (const InspectedShell& shell : shells.first(shown)) {
        print_result(fmt::format(
            "  {:9}  {:7}  {}  {}  {}  {}{}", shell.triangles, solidity_word(shell.solidity),
            inspected_triple(shell.bounds.size()), inspected_triple(shell.bounds.min),
            inspected_triple(shell.bounds.max), shell.node,
            shell.materials.empty() ? "" : fmt::format(" ({})", fmt::join(shell.materials, ", "))));
    }
    if (shown < shells.size()) {
        print_result(fmt::format("  and {} smaller; --verbose lists them", shells.size() - shown));
    }
}

void print_inspected_bones(std::span<const InspectedBone> bones) {
    print_result(fmt::format("\nbones: {}, with their places at rest", bones.size()));
    std::map<std::string, std::size_t> depths;
    for (const InspectedBone& bone : bones) {
        const std::size_t depth = depths[bone.parent] + 1;
        depths[bone.name] = depth;
        print_result(fmt::format("  {} {}{}{}", inspected_triple(bone.position),
                                 std::string(depth, ' '), bone.name,
                                 bone.moves_skin ? "" : "  (moves no skin)"));
    }
}

void print_inspection(const Inspection& inspection, bool all_shells) {
    if (!inspection.shells.empty()) {
        const Vec3 size = inspection.bounds.size();
        print_result(fmt::format("size: {:.3f} x {:.3f} x {:.3f} m", size.x, size.y, size.z));
    }
    print_result(fmt::format("triangles: {}", inspection.triangles));
    if (!inspection.shells.empty()) {
        print_inspected_shells(inspection.shells, all_shells);
    }
    if (!inspection.hidden.empty()) {
        print_result(fmt::format("\nleft out as invisible, collision or lower detail: {}",
                                 fmt::join(inspection.hidden, ", ")));
    }
    if (!inspection.bones.empty()) {
        print_inspected_bones(inspection.bones);
    }
    if (!inspection.hands.empty()) {
        print_result(fmt::format("\nhands: {}, with each fist's span along a haft",
                                 inspection.hands.size()));
    }
    for (const InspectedHand& hand : inspection.hands) {
        print_result(fmt::format(
            "  {:7.3f} m  {} ({}), {}", hand.fist_span, hand.bone, hand.left ? "left" : "right",
            hand.clip.empty() ? "at rest"
                              : fmt::format("in \"{}\" at {:.2f} s", hand.clip, hand.time)));
    }
    if (!inspection.clips.empty()) {
        print_result(fmt::format("\nclips: {}", inspection.clips.size()));
    }
    for (const InspectedClip& clip : inspection.clips) {
        print_result(fmt::format("  {:7.3f} s  {}{}", clip.duration, clip.name,
                                 clip.alias.empty() ? "" : "  (also " + clip.alias + ")"));
    }
}

void print_inspected_sheet(const pipeline::LoneSheet& sheet, bool json) {
    if (json) {
        print_document(formats::sheet_inspection_json(sheet.found));
        return;
    }
    print_result("guessed, as a recipe would have it:");
    for (const formats::FirstSpriteKey& key : formats::first_sprite_keys(sheet.first)) {
        if (!key.guess.empty() && key.text.find('\n') == std::string::npos) {
            print_result(fmt::format("  {}  ({})", key.text, key.guess));
        }
    }
    print_document("\n" + formats::sheet_inspection_text(sheet.found) + "\n");
}

ExitCode run_inspect(const InspectOptions& options, const CommonOptions& common,
                     pipeline::Context& context) {
    if (pipeline::names_a_sheet(options.model)) {
        print_inspected_sheet(pipeline::read_lone_sheet(context, options.model), options.json);
        return ExitCode::kFine;
    }
    const formats::ImportedModel imported = pipeline::read_lone_model(context, options.model);
    context.warn(imported.warnings);
    const Inspection inspection = bake::inspect_model(imported.model);
    if (options.json) {
        print_document(formats::inspection_json(inspection));
    } else {
        print_inspection(inspection, common.verbose);
    }
    return ExitCode::kFine;
}

}  // namespace

Command inspect_command() {
    const auto options = std::make_shared<InspectOptions>();
    return {"inspect",
            "Show a model's size, shells, bones, fists and clips, or a sheet's frames",
            "haft inspect models/sword.fbx",
            {{"MODEL", "", "A model, such as a GLB or an FBX, or a sprite sheet or its JSON",
              &options->model, true},
             {"--json", "", "Print JSON, for other programs", &options->json}},
            [options](const CommonOptions& common, pipeline::Context& context) {
                return run_inspect(*options, common, context);
            }};
}

}  // namespace haft::cli
