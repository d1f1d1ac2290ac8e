// What is worn rather than held. Its frame has x to the wearer's left, y up and z forward.

#include "bake/guess/grasp.h"
#include "bake/seat/helmet.h"
#include "bake/seat/pauldron.h"

namespace haft::bake {
namespace {

Frame frame_in_lying(const LyingMesh& lying, const Mat4& file_from_frame) {
    return {lying.from_file(file_from_frame[0]), lying.from_file(file_from_frame[1]),
            lying.from_file(file_from_frame[3])};
}

}  // namespace

std::optional<Grasp> as_headgear(const LyingMesh& lying, ItemKind hint) {
    const bool named = hint == ItemKind::kHelmet || hint == ItemKind::kHat;
    if ((!named && hint != ItemKind::kOther) ||
        lying.box.size().z < (named ? 0.2 : 0.45) * lying.length()) {
        return std::nullopt;
    }
    const auto hollow = std::make_shared<const Hollow>(lying.surface->mesh);
    if (!(hollow->radius > 0) || (!named && !hollow->could_hold_a_head())) {
        return std::nullopt;
    }
    const Mat3 axes = helmet_axes(*hollow);
    if (!named && axes[1].y < -0.9) {
        return std::nullopt;  // What opens upward is a mug or a bowl.
    }
    Grasp grasp(named ? hint : ItemKind::kHelmet, lying,
                frame_in_lying(lying, translation_matrix(hollow->middle) * Mat4(axes)));
    grasp.helmet = hollow;
    grasp.parts = {{"shell"}};
    return grasp;
}

std::optional<Grasp> as_pauldrons(const LyingMesh& lying, ItemKind hint) {
    if ((hint != ItemKind::kPauldrons && (hint != ItemKind::kOther || !is_two_of_a_kind(lying))) ||
        lying.box.size().z < 0.1 * lying.length()) {
        return std::nullopt;
    }
    const auto plate = std::make_shared<const Pauldron>(measure_pauldron(lying.surface->mesh));
    if (!(plate->reach > 0) || !(plate->is_pair || is_arched(*plate))) {
        return std::nullopt;
    }
    Grasp grasp(ItemKind::kPauldrons, lying,
                frame_in_lying(lying, glm::inverse(plate->own_from_piece)));
    grasp.pauldron = plate;
    grasp.parts = {{"plate"}};
    if (plate->is_pair) {
        grasp.parts = {{"right", 0, -kInfinity, 0}, {"left"}};
    }
    return grasp;
}

}  // namespace haft::bake
