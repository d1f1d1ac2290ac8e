#include "formats/bow_writer.h"

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include <glm/matrix.hpp>

#include "formats/credits.h"
#include "formats/gltf/look_writer.h"
#include "formats/gltf/shared_parts.h"

namespace haft {
namespace {

/// What is shipped of one member.
struct BoundMesh {
    Mesh mesh;
    std::vector<BowBinding> bindings;
};

BoundMesh member_mesh(const BowRig& rig, BowMember member) {
    const Mesh& whole = shipped_mesh(*rig.item);
    BoundMesh made;
    std::vector<int> copies(whole.positions.size(), kNone);
    for (std::size_t at = 0; at < whole.triangles.size(); ++at) {
        if (rig.members[at] != member) {
            continue;
        }
        Triangle& triangle = made.mesh.triangles.emplace_back();
        for (std::size_t corner = 0; corner < 3; ++corner) {
            const std::uint32_t vertex = whole.triangles[at][corner];
            if (copies[vertex] == kNone) {
                copies[vertex] = static_cast<int>(made.bindings.size());
                made.bindings.push_back(rig.bindings[rig.item->mesh.triangles[at][corner]]);
                const auto take = [&](auto attribute) {
                    if (!(whole.*attribute).empty()) {
                        (made.mesh.*attribute).push_back((whole.*attribute)[vertex]);
                    }
                };
                take(&Mesh::positions);
                take(&Mesh::normals);
                take(&Mesh::colors);
                take(&Mesh::uvs);
                take(&Mesh::tangents);
            }
            triangle[corner] = copies[vertex];
        }
    }
    made.mesh.colors.resize(made.bindings.size(), Vec4(1));
    return made;
}

void bind_primitive(GlbBuilder& glb, GltfJson& primitive, const std::vector<BowBinding>& bindings) {
    std::vector<std::uint16_t> joints;
    std::vector<float> weights;
    for (const auto [joint, share] : bindings) {
        const auto next = static_cast<std::uint16_t>(share > 0 ? joint + 1 : 0);
        joints.insert(joints.end(), {joint, next, 0, 0});
        weights.insert(weights.end(), {1 - share, share, 0, 0});
    }
    primitive["attributes"]["JOINTS_0"] = glb.add_shorts(joints, 4, ViewTarget::kVertices);
    primitive["attributes"]["WEIGHTS_0"] = glb.add_floats(weights, 4, ViewTarget::kVertices);
}

int add_member_mesh(GlbBuilder& glb, const char* name, const BoundMesh& member,
                    const GltfJson& look) {
    GltfJson primitive = glb.primitive(member.mesh);
    primitive["attributes"]["COLOR_0"] = glb.add_byte_colors(member.mesh.colors);
    if (!member.bindings.empty()) {
        bind_primitive(glb, primitive, member.bindings);
    }
    primitive.update(look);
    return glb.add("meshes", {{"name", name}, {"primitives", GltfJson::array({primitive})}});
}

Vec4 turn_terms(const Quat& turn) {
    return {turn.x, turn.y, turn.z, turn.w};
}

// A joint's node has the joint's own number. Returns their parent.
int add_bow_joints(GlbBuilder& glb, const BowRig& rig) {
    GltfJson root = {{"name", "joints"}};
    for (std::size_t joint = 0; joint < rig.joints.size(); ++joint) {
        // As floats, so that rest is exactly the first key of the draw.
        const Transform& rest = rig.rest[joint];
        root["children"].push_back(
            glb.add("nodes", {{"name", rig.joints[joint]},
                              {"translation", flat_floats(std::vector{rest.translation})},
                              {"rotation", flat_floats(std::vector{turn_terms(rest.rotation)})}}));
    }
    return glb.add("nodes", std::move(root));
}

int add_bow_skin(GlbBuilder& glb, const BowRig& rig) {
    GltfJson skin;
    std::vector<Vec4> columns;
    for (std::size_t joint = 0; joint + 1 < rig.joints.size(); ++joint) {
        skin["joints"].push_back(joint);
        const Mat4 matrix = glm::inverse(to_matrix(rig.rest[joint]));
        columns.insert(columns.end(), {Vec4(Vec3(matrix[0]), 0), Vec4(Vec3(matrix[1]), 0),
                                       Vec4(Vec3(matrix[2]), 0), Vec4(Vec3(matrix[3]), 1)});
    }
    skin["inverseBindMatrices"] = glb.add_floats(flat_floats(columns), 16, ViewTarget::kData);
    return glb.add("skins", std::move(skin));
}

void add_bow_clip(GlbBuilder& glb, const BowClip& clip) {
    GltfJson animation = {{"name", clip.name}};
    const auto add_channel = [&](std::size_t node, const char* path, int input, int output,
                                 const char* interpolation) {
        GltfJson& samplers = animation["samplers"];
        samplers.push_back(
            {{"input", input}, {"output", output}, {"interpolation", interpolation}});
        const std::size_t sampler = samplers.size() - 1;
        animation["channels"].push_back(
            {{"sampler", sampler}, {"target", {{"node", node}, {"path", path}}}});
    };
    const std::vector<float> times(clip.seconds.begin(), clip.seconds.end());
    const int input = glb.add_bounded_floats(times, 1, ViewTarget::kData);
    const std::size_t joints = clip.poses.front().size();
    for (std::size_t joint = 0; joint < joints; ++joint) {
        std::vector<Vec3> places;
        std::vector<Vec4> turns;
        for (const BowPose& pose : clip.poses) {
            places.push_back(pose[joint].translation);
            turns.push_back(turn_terms(pose[joint].rotation));
        }
        add_channel(joint, "translation", input,
                    glb.add_floats(flat_floats(places), 3, ViewTarget::kData), "LINEAR");
        add_channel(joint, "rotation", input,
                    glb.add_floats(flat_floats(turns), 4, ViewTarget::kData), "LINEAR");
    }
    // The draw has this channel too, to bring the arrow back after a release.
    const std::vector ends{times.front(), times.back()};
    const std::vector sizes{Vec3(1), Vec3(clip.loses_arrow ? 0 : 1)};
    const int end_times = glb.add_bounded_floats(ends, 1, ViewTarget::kData);
    add_channel(joints - 1, "scale", end_times,
                glb.add_floats(flat_floats(sizes), 3, ViewTarget::kData), "STEP");
    glb.add("animations", std::move(animation));
}

}  // namespace

std::string bow_glb(const BowRig& rig) {
    const std::span item(rig.item.get(), 1);
    GlbBuilder glb(joined_license_values(item, &License::author));
    glb.json()["asset"]["extras"] = item_credits(item);
    GltfJson scene = {{"name", rig.item->name}};
    scene["nodes"].push_back(add_bow_joints(glb, rig));
    const int skin = add_bow_skin(glb, rig);
    for (const BowClip& clip : rig.clips) {
        add_bow_clip(glb, clip);
    }
    const GltfJson look = LookWriter(glb).dress(*rig.item);
    for (const auto& [name, member] :
         {std::pair("stave", BowMember::kStave), std::pair("string", BowMember::kString)}) {
        const int mesh = add_member_mesh(glb, name, member_mesh(rig, member), look);
        scene["nodes"].push_back(
            glb.add("nodes", {{"name", name}, {"mesh", mesh}, {"skin", skin}}));
    }
    // Along +x from its tail, so that a game can fly the same mesh.
    const BoundMesh arrow{transformed(member_mesh(rig, BowMember::kArrow).mesh,
                                      glm::inverse(to_matrix(rig.rest.back())))};
    const int arrow_mesh = add_member_mesh(glb, "arrow", arrow, look);
    glb.json()["nodes"][rig.joints.size() - 1]["mesh"] = arrow_mesh;
    glb.json()["scene"] = glb.add("scenes", std::move(scene));
    return std::move(glb).finish();
}

}  // namespace haft
