#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "asset/item/baked_item.h"
#include "bake/texture/faces/view.h"

namespace haft::bake::facework {

/// How a flat item lies in its frame.
struct Orientation {
    FaceFrame outside;
    bool flat = false;  ///< It is broad, and thin beside its breadth.
    bool open = false;  ///< It is a book with two covers and two pages in sight.
};

/// Takes what the recipe gives, and finds the rest from the shape. `paper` says, for each triangle,
/// whether it belongs to a book's leaves.
[[nodiscard]] Orientation find_orientation(const BakedItem& item, const FacesRecipe& recipe,
                                           const std::vector<bool>& paper);

/// A mesh that is broad, flat and full in outline, as a shield or a book is and an axe is not.
struct Slab {
    Vec3 across{0, 0, 1};  ///< Its thin axis.
    bool is_rectangle = false;
    bool is_held_in_the_middle = false;  ///< The origin is over the middle of its outline.
};

[[nodiscard]] std::optional<Slab> find_slab(const Mesh& mesh);

[[nodiscard]] bool names_a_book(std::string_view name);
[[nodiscard]] bool names_a_shield(std::string_view name);

/// The middle of its first grip, or else the origin.
[[nodiscard]] Vec3 hand_position(const BakedItem& item);

}  // namespace haft::bake::facework
