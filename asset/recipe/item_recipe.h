#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "asset/item/grip.h"
#include "asset/recipe/finish_recipe.h"
#include "core/error.h"
#include "geometry/math/transform.h"

namespace haft {

struct GenerateRecipe;

using Name = Located<std::string>;
using Globs = std::vector<Name>;

struct License {
    std::string spdx;
    std::string author;
    std::string source;
    std::string notice;  ///< The model's own, as in Model::notice. The bake fills it in.
};

/// Part or all of a model file.
struct ModelSource {
    Located<std::filesystem::path> path;    ///< Ready to open.
    Globs nodes;                            ///< These nodes and those below them. Empty: all.
    std::optional<double> metres_per_unit;  ///< Replaces the scale that the file declares.
};

/// A further model or a plain box, joined to an item before it is painted.
struct Addition {
    std::optional<ModelSource> model;
    Frame frame;             ///< For a model: where the item frame lies in it.
    std::optional<Box> box;  ///< In the item frame.
    std::string name;        ///< A box's node name, for paint rules. With `tone`, its part's name.
    std::optional<Name> tone;  ///< Paints it, ahead of the rules.
    std::optional<License> license;
};

/// A closed interval.
struct Range {
    double min = -kInfinity;
    double max = kInfinity;

    [[nodiscard]] bool contains(double value) const { return value >= min && value <= max; }
};

/// What a shell must be like for a rule to match. Everything given must hold.
struct PaintCondition {
    std::array<Range, 3> span;      ///< span_x, span_y, span_z
    std::array<Range, 3> least;     ///< min_x, min_y, min_z
    std::array<Range, 3> greatest;  ///< max_x, max_y, max_z
    Range triangles;
    Range rank;  ///< 1 is the shell of greatest area.
    Globs nodes;
    Globs materials;
    std::optional<Range> stretch;  ///< "x": takes only this stretch of the shell.
};

struct PaintRule {
    Where where;
    PaintCondition when;
    std::string name;  ///< Empty: named for its tone.
    Name tone;         ///< A palette name or "#rrggbb".
};

/// A name for the triangles whose middles lie within these ranges of x, y and z.
struct PartRegion {
    std::string name;
    std::array<Range, 3> within;
};

struct Paint {
    bool keep_source_colors = false;
    std::vector<PaintRule> rules;   ///< Empty: the mythril scheme.
    bool keep_materials = false;    ///< "keep": the source's UVs, textures and materials stay.
    std::vector<PartRegion> parts;  ///< Where the source's colours are kept. The first fit wins.
};

using Rgb8 = std::array<std::uint8_t, 3>;

struct Palette {
    std::map<std::string, Rgb8> tones{{"plate", {0xd4, 0xe0, 0xed}},
                                      {"second", {0x8f, 0xbb, 0xe8}},
                                      {"mail", {0xcf, 0xdc, 0xea}},
                                      {"dark", {0x2b, 0x3a, 0x4d}},
                                      {"paper", {0xef, 0xe8, 0xd6}}};  ///< In sRGB.
    bool store_srgb = false;  ///< Store the hex bytes as they are, not as linear light.
};

struct SimplifySettings {
    std::size_t max_triangles = 1200;
    double max_error = 0.008;  ///< As a fraction of the mesh's longest side.
};

struct Grip {
    Cylinder cylinder;
    std::optional<Name> hand;  ///< A bone. Absent: the socket's own hand.
    Globs clips;               ///< Those in which `hand` must be on it.
};

/// Contact that is meant, other than a grip.
struct TouchRecipe {
    Name bone;
    Globs parts;  ///< Empty: every part.
    Globs clips;  ///< Empty: every clip, and the rest pose.
    std::optional<double> max_mm;
    Globs items;  ///< Other items or worn pieces, in place of `bone`.
};

/// A `check` section. What it leaves out comes from a less specific one.
struct CheckOverrides {
    std::optional<double> hand_mm;
    std::optional<double> held_mm;
    std::optional<double> worn_mm;
    std::optional<bool> rest;
    std::optional<double> slack_mm;  ///< Infinity turns it off again, as it does the next two.
    std::optional<double> gap_mm;
    std::optional<double> ground_mm;
    std::optional<double> shows_mm;
};

/// Overrides of the rule that tells a solid from a sheet.
struct ClosureRecipe {
    Globs solid;
    Globs sheet;
};

/// Asks for a hilt to be opened out around a fist.
struct MakeRoom {
    Where where;
    Globs guard;  ///< Parts. Empty: found by name, or else at the end of the haft.
    Globs pommel;
    double clear_mm = 12;
};

enum class ColliderKind { kHull, kCapsule };

/// What a game needs of a held item, besides its mesh.
struct GameAssets {
    std::vector<std::size_t> lods;  ///< Further triangle budgets, each below the last.
    std::optional<ColliderKind> collider;
    int icon_size = 0;  ///< In pixels. 0: no icon.
};

/// An item with `from` and the recipe's defaults already worked in.
struct ItemRecipe {
    std::string name;
    Where where;
    ModelSource source;
    Frame frame;
    std::vector<Addition> additions;
    double size = 1;
    Paint paint;
    SimplifySettings simplify;
    std::optional<std::vector<Grip>> grips;  ///< Absent: assume one. Empty: the item has none.
    std::optional<Fist> fist;
    std::map<std::string, Vec3> points;
    std::optional<double> bore;
    std::optional<License> license;
    ClosureRecipe closure;  ///< Names parts or source nodes.
    std::vector<TouchRecipe> touches;
    CheckOverrides check;
    std::optional<MakeRoom> make_room;
    FinishRecipe finish;
    std::shared_ptr<const GenerateRecipe> generate;  ///< In place of `source`.
    GameAssets game;
    bool skinned = false;  ///< A garment: a piece of gear that keeps its weights.
};

}  // namespace haft
