#include "tests/bake/refit/limb.h"

#include <algorithm>

namespace haft::bake::limb {
namespace {

constexpr int kSides = 24;
constexpr double kRowHeight = 0.025;

std::vector<Node> skeleton() {
    return {{.name = "upper"},
            {.name = "lower", .parent = 0, .rest = {.translation = {0, 0.9, 0}}},
            {.name = "tip", .parent = 1, .rest = {.translation = {0, 0.9, 0}}}};
}

Skin bound_skin() {
    return {{0, 1, 2},
            {Mat4(1), translation_matrix({0, -0.9, 0}), translation_matrix({0, -1.8, 0})}};
}

std::vector<Vec2> outline_of(const Profile& radius, double from, double to) {
    const int rows = static_cast<int>(std::round((to - from) / kRowHeight));
    std::vector<Vec2> outline;
    for (int row = 0; row <= rows; ++row) {
        const double height = from + (to - from) * row / rows;
        outline.emplace_back(radius(height), height);
    }
    return outline;
}

}  // namespace

Mesh turned(const std::vector<Vec2>& outline, double degrees_round) {
    Mesh mesh;
    for (const Vec2& point : outline) {
        for (int side = 0; side <= kSides; ++side) {
            const double angle = radians(std::fmod(degrees_round * side / kSides, 360));
            const Vec3 out(std::sin(angle), 0, std::cos(angle));
            const auto at = static_cast<std::uint32_t>(mesh.positions.size());
            if (side > 0 && at > kSides) {
                mesh.triangles.push_back({at - kSides - 2, at - kSides - 1, at});
                mesh.triangles.push_back({at - kSides - 2, at, at - 1});
            }
            mesh.positions.push_back(out * point.x + Vec3(0, point.y, 0));
            mesh.normals.push_back(out);
            mesh.uvs.emplace_back(1.0 * side / kSides, point.y);
        }
    }
    return mesh;
}

Mesh tube(const Profile& radius, double from, double to, double degrees_round) {
    return turned(outline_of(radius, from, to), degrees_round);
}

Mesh tube(double radius, double from, double to) {
    return tube([&](double) { return radius; }, from, to);
}

double lower_weight(double height) {
    return std::clamp((height - 0.8) / 0.2, 0.0, 1.0);
}

Body body_of(const Mesh& skin) {
    Primitive primitive{.node = 0, .mesh = skin, .skin = 0, .influences_per_vertex = 2};
    for (const Vec3& position : skin.positions) {
        const auto lower = static_cast<float>(lower_weight(position.y));
        primitive.influences.push_back({0, 1 - lower});
        primitive.influences.push_back({position.y < 1.79 ? 1U : 2U, lower});
    }
    return {.name = "limb",
            .model = {.nodes = skeleton(), .primitives = {primitive}, .skins = {bound_skin()}}};
}

Body body(double radius) {
    std::vector<Vec2> outline = outline_of([&](double) { return radius; }, 0, 1.8);
    outline.insert(outline.begin(), Vec2(0, 0));
    outline.emplace_back(0, 1.8);
    return body_of(turned(outline));
}

BakedItem garment(Mesh mesh) {
    GarmentRig rig{skeleton(), {.skin = bound_skin()}};
    for (const Vec3& position : mesh.positions) {
        rig.skinning.influences.push_back({position.y < 0.9 ? 0U : 1U, 1});
        rig.skinning.influences.resize(rig.skinning.influences.size() + kGarmentInfluences - 1);
    }
    return {
        .name = "garment", .mesh = std::move(mesh), .garment = std::make_shared<GarmentRig>(rig)};
}

std::vector<FittedGarment> refitted(const Body& wearer, const std::vector<BakedItem>& items,
                                    const std::vector<int>& clips) {
    std::vector<GarmentToFit> pieces;
    pieces.reserve(items.size());
    for (const BakedItem& item : items) {
        pieces.push_back({std::make_shared<BakedItem>(item), true});
    }
    return fit_garments(wearer, pieces, {}, clips);
}

std::vector<Vec3> worn_positions(const Body& wearer, const FittedGarment& garment,
                                 const Pose& pose) {
    const Primitive primitive{.node = 0,
                              .mesh = garment.item->mesh,
                              .skin = 0,
                              .influences_per_vertex = kGarmentInfluences,
                              .influences = garment.skinning->influences};
    return posed_positions({.nodes = wearer.model.nodes, .skins = {garment.skinning->skin}},
                           primitive, pose);
}

double weight_of(const FittedGarment& garment, std::size_t vertex, int node) {
    double sum = 0;
    for (std::size_t at = 0; at < kGarmentInfluences; ++at) {
        const Influence& influence = garment.skinning->influences[vertex * kGarmentInfluences + at];
        sum += garment.skinning->skin.joints[influence.joint] == node ? influence.weight : 0;
    }
    return sum;
}

double radius_of(const Vec3& point) {
    return std::hypot(point.x, point.z);
}

}  // namespace haft::bake::limb
