#pragma once

#include <optional>
#include <string_view>

#include "asset/recipe/first_recipe.h"
#include "bake/guess/lying_mesh.h"

namespace haft::bake {

struct Hollow;
struct Pauldron;

/// What a model is and where it is taken hold of, whoever holds it. Lengths are in its own units.
struct Grasp {
    ItemKind kind = ItemKind::kOther;
    bool named = false;  ///< Its name agrees, so the kind is sure.
    Frame frame;         ///< In the file. All that follows is in this frame.
    /// Passes through the origin, from the little finger's end. The fist keeps between its ends.
    std::optional<Cylinder> handle;
    double handle_girth = 0;
    std::optional<Cylinder> second_handle;  ///< Where another hand could be.
    std::optional<double> board;  ///< The z of a shield's back, which the hand must stay behind.
    std::optional<Vec3> muzzle;
    std::vector<FirstPart> parts;
    Box box;
    std::shared_ptr<const Hollow> helmet;  ///< In the file, as is `pauldron`. Null for other kinds.
    std::shared_ptr<const Pauldron> pauldron;

    Grasp(ItemKind is, const LyingMesh& lying, const Frame& in_lying);
};

/// Recognises a model by its shape. Its name settles what the shape leaves open.
[[nodiscard]] Grasp guess_grasp(const Mesh& mesh, std::string_view name);

/// The kind that a name suggests, or kOther.
[[nodiscard]] ItemKind kind_named(std::string_view name);

// Each of these gives nothing where the model is not of its kind. `hint` is from `kind_named`.

[[nodiscard]] std::optional<Grasp> as_headgear(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_pauldrons(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_bow(const LyingMesh& given, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_crossbow(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_shield_or_book(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_flat_blade(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_gun(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_round_blade(const LyingMesh& lying, ItemKind hint);
[[nodiscard]] std::optional<Grasp> as_hafted(const LyingMesh& given, ItemKind hint);

}  // namespace haft::bake
