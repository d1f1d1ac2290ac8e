#pragma once

#include "geometry/image/image.h"
#include "geometry/mesh/mesh.h"
#include "validate/sprite/shown_frames.h"

namespace haft::validate {

/// One picture of a contact sheet.
struct HeldFrameView {
    const BakedSprite& baked;
    const BakedHold& hold;
    const Mesh* item = nullptr;  ///< Null for a marble.
    ShownFrame shown;
    bool mirrored = false;
    const Mesh* arrow = nullptr;  ///< On a bow that is drawn.
};

/// Around the opaque pixels and the item, in the sprite's pixels from its stance point.
[[nodiscard]] Box held_frame_bounds(const HeldFrameView& view);

/// Draws the tiles, the item among them, and a mark on the grip. The stance point goes at `stance`,
/// and each of the sprite's pixels is `zoom` wide.
void draw_held_frame(Image& image, const HeldFrameView& view, const Vec2& stance, double zoom);

}  // namespace haft::validate
