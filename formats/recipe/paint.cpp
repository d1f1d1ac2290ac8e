#include "asset/recipe/notation.h"
#include "core/names.h"
#include "formats/recipe/sections.h"

namespace haft::formats::recipe_json {
namespace {

Range read_range(const JsonValue& value) {
    if (value.is(JsonValue::Type::kNumber)) {
        return {value.as_number(), value.as_number()};
    }
    if (!value.is(JsonValue::Type::kObject)) {
        value.fail_expecting(R"(a number, or a range like {"min": 0.1, "max": 0.6})");
    }
    const JsonFields fields(value, {"min", "max"});
    Range range;
    fields.read("min", range.min, &JsonValue::as_number);
    fields.read("max", range.max, &JsonValue::as_number);
    if (range.min > range.max) {
        value.fail(R"("min" is above "max", so nothing can match; swap them)");
    }
    return range;
}

PaintCondition read_condition(const JsonValue& value) {
    const JsonFields fields(
        value, {"span_x", "span_y", "span_z", "min_x", "min_y", "min_z", "max_x", "max_y", "max_z",
                "triangles", "rank", "node", "material", "x"});
    PaintCondition when;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        const std::string letter(1, "xyz"[axis]);
        fields.read("span_" + letter, when.span[axis], read_range);
        fields.read("min_" + letter, when.least[axis], read_range);
        fields.read("max_" + letter, when.greatest[axis], read_range);
    }
    fields.read("triangles", when.triangles, read_range);
    fields.read("rank", when.rank, read_range);
    fields.read("node", when.nodes, read_names);
    fields.read("material", when.materials, read_names);
    fields.read("x", when.stretch, read_range);
    return when;
}

/// The gem, or the lack of one, that the rules so far give to each named part.
using GemOfPart = std::map<std::string, std::optional<Gem>>;

std::string unused_gem_name(const GemOfPart& parts) {
    std::string name = "gem";
    for (int number = 2; parts.contains(name); ++number) {
        name = "gem_" + std::to_string(number);
    }
    return name;
}

bool glow_alike(const std::optional<Gem>& a, const std::optional<Gem>& b) {
    if (!a || !b) {
        return !a && !b;
    }
    return a->energy == b->energy && a->depth == b->depth &&
           a->color.value_or(Name{}).value == b->color.value_or(Name{}).value;
}

PaintRule read_rule(const JsonValue& value, const Palette& palette, GemOfPart& parts) {
    const JsonFields fields(value, {"when", "name", "tone", "gem"});
    std::optional<Gem> gem;
    fields.read("gem", gem, [&](const JsonValue& one) { return read_gem(one, palette); });
    const bool gem_gives_tone = gem && gem->color && fields.find("tone") == nullptr;
    PaintRule rule{
        .where = value.where,
        .name = gem ? unused_gem_name(parts) : "",
        .tone = gem_gives_tone ? *gem->color : read_tone(fields.required("tone"), palette)};
    fields.read("when", rule.when, read_condition);
    fields.read("name", rule.name, &JsonValue::as_string);
    const auto part = parts.emplace(rule.name.empty() ? rule.tone.value : rule.name, gem).first;
    if (!glow_alike(part->second, gem)) {
        value.fail("an earlier rule also paints \"" + part->first +
                   R"(", and a part is one gem or none; give this rule another "name", or the )"
                   R"(same "gem")");
    }
    return rule;
}

}  // namespace

Rgb8 read_hex_color(const JsonValue& value) {
    const std::optional<Rgb8> tone = tone_from_hex(value.text);
    if (!tone) {
        value.fail_expecting("a colour of six hex digits, such as \"#b5893a\"");
    }
    return *tone;
}

Palette read_palette(const JsonFields& top) {
    Palette palette;
    if (const JsonValue* tones = top.find("palette")) {
        for (const JsonValue& tone : tones->as_members()) {
            palette.tones[tone.key] = read_hex_color(tone);
        }
    }
    if (const JsonValue* colors = top.find("colors")) {
        if (colors->text != "linear" && colors->text != "srgb") {
            colors->fail_expecting(R"("linear" or "srgb")");
        }
        palette.store_srgb = colors->text == "srgb";
    }
    return palette;
}

Name read_tone(const JsonValue& value, const Palette& palette) {
    Name tone = value.as_name();
    if (tone.value.starts_with('#')) {
        (void)read_hex_color(value);
    } else if (!palette.tones.contains(tone.value)) {
        std::vector<std::string> known;
        known.reserve(palette.tones.size());
        for (const auto& [name, color] : palette.tones) {
            known.push_back(name);
        }
        value.fail("the palette has no tone \"" + tone.value + "\"" + suggest(tone.value, known));
    }
    return tone;
}

std::vector<PartRegion> read_parts(const JsonValue& value) {
    std::vector<PartRegion> parts;
    for (const JsonValue& part : value.as_members()) {
        if (part.key.empty()) {
            part.fail("a part needs a name");
        }
        const JsonFields fields(part, {"x", "y", "z"});
        PartRegion& region = parts.emplace_back(PartRegion{part.key});
        for (std::size_t axis = 0; axis < 3; ++axis) {
            fields.read(std::string(1, "xyz"[axis]), region.within[axis], read_range);
        }
    }
    return parts;
}

Paint read_paint(const JsonValue& value, const Palette& palette, FinishRecipe& finish) {
    if (value.text == "source") {
        return {.keep_source_colors = true};
    }
    if (value.text == "keep") {
        return {.keep_source_colors = true, .keep_materials = true};
    }
    if (!value.is(JsonValue::Type::kList) && !value.is(JsonValue::Type::kObject)) {
        value.fail_expecting(R"(a list of rules, "source" or "keep")");
    }
    GemOfPart parts;
    Paint paint{.rules = read_each(
                    value, [&](const JsonValue& rule) { return read_rule(rule, palette, parts); })};
    for (const auto& [name, gem] : parts) {
        if (gem) {
            finish.gems.emplace(name, *gem);
        }
    }
    return paint;
}

}  // namespace haft::formats::recipe_json
