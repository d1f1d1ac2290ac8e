// Asks FCL, for each pose of a recipe's first pairing, whether the item touches the body.
// Usage: fcl_peer RECIPE FPS. Prints one JSON line with the seconds spent in the loop alone.
#include <chrono>
#include <cstdio>
#include <exception>
#include <string>
#include <vector>

#include <fcl/geometry/bvh/BVH_model.h>
#include <fcl/math/bv/utility.h>
#include <fcl/narrowphase/detail/traversal/collision/mesh_collision_traversal_node.h>
#include <fcl/narrowphase/detail/traversal/collision_node.h>
#include <fmt/core.h>
#include <glm/matrix.hpp>

#include "formats/recipe/reader.h"
#include "geometry/animation/pose.h"
#include "pipeline/cache/cache.h"
#include "pipeline/project/project.h"

namespace haft::bench {
namespace {

// Axis-aligned boxes are the cheapest of FCL's volumes to refit.
using FclTree = fcl::BVHModel<fcl::AABBd>;

void build_tree(FclTree& tree, const Mesh& mesh) {
    std::vector<fcl::Vector3d> points;
    points.reserve(mesh.positions.size());
    for (const Vec3& point : mesh.positions) {
        points.emplace_back(point.x, point.y, point.z);
    }
    std::vector<fcl::Triangle> triangles;
    triangles.reserve(mesh.triangles.size());
    for (const Triangle& triangle : mesh.triangles) {
        triangles.emplace_back(triangle[0], triangle[1], triangle[2]);
    }
    tree.beginModel();
    tree.addSubModel(points, triangles);
    tree.endModel();
}

// Skinning straight into the item's frame leaves the item's tree as it was built.
void refit_around_item(FclTree& tree, const Model& model, Pose pose, const Attachment& held) {
    const Mat4 item_from_world =
        glm::inverse(pose.world_from_node[held.bone] * held.bone_from_item);
    for (Mat4& matrix : pose.world_from_node) {
        matrix = item_from_world * matrix;
    }
    tree.beginReplaceModel();
    for (const Primitive& primitive : model.primitives) {
        for (const Vec3& point : posed_positions(model, primitive, pose)) {
            tree.replaceVertex({point.x, point.y, point.z});
        }
    }
    tree.endReplaceModel(/*refit=*/true, /*bottomup=*/true);
}

// fcl::collide runs this same traversal, but copies both trees first.
bool trees_touch(FclTree& body, FclTree& item) {
    fcl::Transform3d identity = fcl::Transform3d::Identity();
    const fcl::CollisionRequestd first_contact;
    fcl::CollisionResultd result;
    fcl::detail::MeshCollisionTraversalNode<fcl::AABBd> traversal;
    fcl::detail::initialize(traversal, body, identity, item, identity, first_contact, result);
    fcl::detail::collide(&traversal);
    return result.isCollision();
}

std::vector<double> frame_times(const Clip& clip, double fps) {
    std::vector<double> times;
    for (int frame = 0; frame / fps < clip.duration; ++frame) {
        times.push_back(frame / fps);
    }
    times.push_back(clip.duration);
    return times;
}

void time_collisions(const Pairing& pairing, double fps) {
    const Model& model = pairing.body->model;
    const Attachment& held = pairing.attachments.at(0);
    Mesh at_rest;
    for (const Primitive& primitive : model.primitives) {
        append(at_rest, posed_mesh(model, primitive, rest_pose(model)));
    }
    FclTree body;
    FclTree item;
    build_tree(body, at_rest);
    build_tree(item, held.item->mesh);

    int poses = 0;
    int touching = 0;
    const auto start = std::chrono::steady_clock::now();
    for (const int clip : pairing.clips) {
        for (const double time : frame_times(model.clips[clip], fps)) {
            refit_around_item(body, model, pose_at(model, model.clips[clip], time), held);
            touching += trees_touch(body, item) ? 1 : 0;
            ++poses;
        }
    }
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    fmt::print("{{\"poses\": {}, \"touching\": {}, \"check_seconds\": {}}}\n", poses, touching,
               spent.count());
}

}  // namespace
}  // namespace haft::bench

int main(int argc, char** argv) try {
    if (argc != 3) {
        fmt::print(stderr, "usage: fcl_peer RECIPE FPS\n");
        return 2;
    }
    const haft::Recipe recipe = haft::formats::read_recipe(argv[1]);
    haft::pipeline::Context context;
    haft::pipeline::Cache no_cache(context, "", "");
    const haft::pipeline::Project project =
        haft::pipeline::bake_project(recipe, haft::pipeline::whole_recipe(recipe), no_cache);
    haft::bench::time_collisions(project.pairings.at(0).pairing, std::stod(argv[2]));
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "fcl_peer: %s\n", error.what());
    return 2;
}
