#include "bake/guess/grasp.h"

#include <cmath>

#include "bake/guess/words.h"

namespace haft::bake {
namespace {

/// A can or a bottle stands upright in the fist, and anything squatter lies against the palm.
Grasp as_anything(const LyingMesh& lying) {
    const Vec3 up = lying.file_up();
    const bool stands_on_y = std::abs(up.y) > 0.9 && lying.length() < 1.5 * lying.box.size().y;
    const int upright = stands_on_y ? 1 : 0;
    Grasp grasp(ItemKind::kOther, lying,
                {Mat3(1)[upright] * (up[upright] < -0.5 ? -1.0 : 1.0), Mat3(1)[1 - upright],
                 lying.box.centre()});
    grasp.parts = {{"body"}};
    return grasp;
}

}  // namespace

Grasp::Grasp(ItemKind is, const LyingMesh& lying, const Frame& in_lying) : kind(is) {
    const Mat4 file_from_frame = Mat4(lying.file_from_own) * outer_from_frame(in_lying);
    frame = {Vec3(file_from_frame[0]), Vec3(file_from_frame[1]), Vec3(file_from_frame[3])};
    for (const Vec3& position : lying.surface->mesh.positions) {
        box.add((position - frame.origin) * Mat3(file_from_frame));
    }
}

ItemKind kind_named(std::string_view name) {
    using enum ItemKind;
    const auto has = [&](std::initializer_list<std::string_view> words) {
        return has_word(name, words);
    };
    const bool great = has({"great", "twohanded", "twohand", "battle"}) ||
                       has_part(name, {"2h", "two_hand", "two-hand", "twohand"});
    if (has_part(name, {"crossbow", "cross_bow", "arbalest"})) {
        return kCrossbow;
    }
    const std::initializer_list<std::pair<bool, ItemKind>> matches{
        {has_part(name, {"shield", "buckler"}), kShield},
        {has({"bow", "longbow", "shortbow", "recurve"}), kBow},
        {has_part(name, {"pistol", "revolver", "handgun"}), kPistol},
        {has_part(name, {"rifle", "shotgun", "musket", "carbine", "sniper"}), kRifle},
        {has({"gun", "blaster", "smg", "launcher"}), kGun},
        {has_part(name, {"greatsword", "claymore", "zweihander"}), kGreatsword},
        {has_part(name, {"dagger", "knife", "stiletto"}), kDagger},
        {has_part(name, {"sword", "katana", "sabre", "saber", "rapier", "scimitar", "cutlass"}),
         great ? kGreatsword : kSword},
        {has_part(name, {"halberd", "glaive", "scythe", "poleaxe", "polearm"}), kPolearm},
        {has({"greataxe", "battleaxe", "maul", "sledgehammer"}), kGreataxe},
        {has({"axe", "ax", "hatchet", "pickaxe", "tomahawk"}), great ? kGreataxe : kAxe},
        {has_part(name, {"hammer", "mallet"}), great ? kGreataxe : kHammer},
        {has({"mace", "club", "bat", "torch", "sceptre", "scepter"}), kClub},
        {has({"spear", "lance", "pike", "javelin", "trident"}), kSpear},
        {has_part(name, {"staff"}), kStaff},
        {has({"wand"}), kWand},
        {has_part(name, {"helm"}), kHelmet},
        {has({"hat", "crown"}), kHat},
        {has_part(name, {"pauldron", "shoulder"}), kPauldrons},
        {has_part(name, {"book", "tome", "grimoire"}), kBook}};
    for (const auto& [matched, kind] : matches) {
        if (matched) {
            return kind;
        }
    }
    return kOther;
}

Grasp guess_grasp(const Mesh& mesh, std::string_view name) {
    const LyingMesh lying = lay_down(mesh);
    const ItemKind hint = kind_named(name);
    // From the most telling shape to the least: nearly anything has a stretch like a haft.
    for (const auto recognise : {as_pauldrons, as_headgear, as_bow, as_crossbow, as_flat_blade,
                                 as_gun, as_shield_or_book, as_round_blade, as_hafted}) {
        if (std::optional<Grasp> grasp = recognise(lying, hint)) {
            grasp->named = grasp->kind == hint;
            return *grasp;
        }
    }
    return as_anything(lying);
}

}  // namespace haft::bake
