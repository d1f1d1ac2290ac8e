#include "bake/paint/paint.h"

#include <memory>

#include <fmt/core.h>

#include "asset/recipe/notation.h"
#include "bake/paint/tones.h"
#include "cli/commands/stage.h"
#include "core/names.h"

namespace haft::cli {
namespace {

struct PaintFlags {
    StageFiles files;
    std::vector<std::string> rules;
    std::vector<std::string> palette;
    std::string colors = "linear";
    bool source = false;
    std::optional<int> max_triangles;
};

std::pair<std::string, std::string> paint_flag_pair(const std::string& flag,
                                                    const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
        throw InputError({.key = flag}, fmt::format("\"{}\" is not of the form key=value", text));
    }
    return {text.substr(0, equals), text.substr(equals + 1)};
}

// "MIN..MAX" with either end left out, or one exact value.
Range paint_flag_range(const std::string& text) {
    const std::size_t dots = text.find("..");
    const std::string min = text.substr(0, dots);
    const std::string max = dots == std::string::npos ? min : text.substr(dots + 2);
    const Range range{min.empty() ? -kInfinity : flag_number("--rule", min),
                      max.empty() ? kInfinity : flag_number("--rule", max)};
    if (range.min > range.max) {
        throw InputError({.key = "--rule"}, fmt::format("{} runs backward; swap its ends", text));
    }
    return range;
}

PaintRule paint_flag_rule(const std::string& text) {
    PaintRule rule{.where = {.key = "--rule " + text}};
    PaintCondition& when = rule.when;
    std::map<std::string, Range*> ranges{{"triangles", &when.triangles}, {"rank", &when.rank}};
    for (std::size_t axis = 0; axis < 3; ++axis) {
        ranges[fmt::format("span_{}", "xyz"[axis])] = &when.span[axis];
        ranges[fmt::format("min_{}", "xyz"[axis])] = &when.least[axis];
        ranges[fmt::format("max_{}", "xyz"[axis])] = &when.greatest[axis];
    }
    for (const std::string& field : split_flag(text, ',')) {
        const auto [key, value] = paint_flag_pair("--rule", field);
        if (key == "name") {
            rule.name = value;
        } else if (key == "tone") {
            rule.tone = {value, rule.where};
        } else if (key == "node" || key == "material") {
            (key == "node" ? when.nodes : when.materials).push_back({value, rule.where});
        } else if (key == "x") {
            when.stretch = paint_flag_range(value);
        } else if (ranges.contains(key)) {
            *ranges[key] = paint_flag_range(value);
        } else {
            std::vector<std::string> known{"name", "tone", "node", "material", "x"};
            for (const auto& entry : ranges) {
                known.push_back(entry.first);
            }
            throw InputError(rule.where,
                             fmt::format("unknown key \"{}\"{}", key, suggest(key, known)));
        }
    }
    if (rule.tone.value.empty()) {
        throw InputError(rule.where, "needs a tone, such as tone=plate");
    }
    return rule;
}

Palette paint_flag_palette(const PaintFlags& flags) {
    if (flags.colors != "linear" && flags.colors != "srgb") {
        throw InputError({.key = "--colors"}, "must be linear or srgb");
    }
    Palette palette{.store_srgb = flags.colors == "srgb"};
    for (const std::string& entry : flags.palette) {
        const auto [name, hex] = paint_flag_pair("--palette", entry);
        const std::optional<Rgb8> tone = tone_from_hex(hex);
        if (!tone) {
            throw InputError({.key = "--palette"}, fmt::format("\"{}\" is not #rrggbb", hex));
        }
        palette.tones[name] = *tone;
    }
    return palette;
}

ExitCode run_paint_stage(const PaintFlags& flags, pipeline::Context& context) {
    if (flags.source && !flags.rules.empty()) {
        throw InputError({.key = "--source"}, "keeps every colour, so leave out --rule");
    }
    Paint paint{flags.source};
    for (const std::string& rule : flags.rules) {
        paint.rules.push_back(paint_flag_rule(rule));
    }
    const Palette palette = paint_flag_palette(flags);
    const std::size_t budget = flag_budget(flags.max_triangles);
    return run_stage(flags.files, pipeline::image_use(paint), context,
                     [&](bake::WorkMesh piece, Warnings& warnings) {
                         return bake::painted(std::move(piece), paint, palette, budget,
                                              {.file = flags.files.input}, warnings);
                     });
}

}  // namespace

Command paint_command() {
    const auto flags = std::make_shared<PaintFlags>();
    return {
        "paint", "Name and colour the parts of a framed item",
        "haft paint framed.glb --rule name=blade,tone=plate,x=0.1.. --rule name=hilt,tone=dark "
        "-o painted.glb",
        stage_arguments(
            flags->files,
            {{"--rule", "KEY=VALUE,KEY=VALUE",
              "A paint rule, repeatable: tone, name, node, material, and as MIN..MAX: x, span_x, "
              "min_x, max_x (also _y, _z), triangles, rank. With none, the mythril scheme",
              &flags->rules},
             {"--palette", "NAME=#RRGGBB", "Add a tone", &flags->palette},
             {"--colors", "SPACE", "Store colours as linear (default) or srgb", &flags->colors},
             {"--source", "", "Keep the source's colours", &flags->source},
             {"--max-triangles", "N", "Cut no triangle of a model within this (default 1200)",
              &flags->max_triangles}}),
        [flags](const CommonOptions&, pipeline::Context& context) {
            return run_paint_stage(*flags, context);
        }};
}

}  // namespace haft::cli
