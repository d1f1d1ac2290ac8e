#include "formats/gltf/edit/dress.h"

#include <algorithm>
#include <numeric>

#include "formats/gltf/edit/content.h"
#include "formats/gltf/edit/split.h"
#include "formats/gltf/write/gear_writer.h"

namespace haft::formats {
namespace {

// For each of the body's nodes, its number in the glTF. A "unit" puts a root above a glTF's nodes,
// which the file does not have.
std::vector<int> nodes_in_file(const Model& body, const JoinedModel& joined,
                               const GltfOrigins& origins) {
    std::vector<int> numbers(body.nodes.size(), kNone);
    if (joined.converted) {
        std::iota(numbers.begin(), numbers.end(), 0);
    } else {
        std::ranges::copy_backward(origins.nodes, numbers.end());
    }
    return numbers;
}

// The hidden skin, and the meshes that the body ignores, which were never checked against the
// outfit.
std::vector<SplitMesh> left_out_triangles(const Model& body, const Outfit& outfit,
                                          const JoinedModel& joined, const GltfOrigins& origins,
                                          std::span<const int> numbers) {
    const Model& model = joined.imported.model;
    // Converting puts a node's primitives of a second skin under a new child of it.
    const auto owner = [&](const Primitive& primitive) {
        const int own = origins.nodes[primitive.node];
        return joined.converted && own >= std::ssize(numbers)
                   ? origins.nodes[model.nodes[primitive.node].parent]
                   : own;
    };
    std::vector<SplitMesh> meshes;
    for (int at = 0; at < std::ssize(model.primitives); ++at) {
        const Primitive& primitive = model.primitives[at];
        if (std::ranges::none_of(body.primitives, [&](const Primitive& kept) {
                return numbers[kept.node] == owner(primitive);
            })) {
            const std::vector<bool> whole(primitive.mesh.triangles.size(), true);
            meshes.push_back({.node = primitive.node, .subsets = {{at, whole}}});
        }
    }
    for (const HiddenSkin& hidden : outfit.hidden_skin) {
        int ordinal = 0;
        for (int at = 0; at < std::ssize(model.primitives); ++at) {
            const Primitive& primitive = model.primitives[at];
            if (owner(primitive) == numbers[hidden.node] && ordinal++ == hidden.primitive) {
                std::vector<bool> taken(primitive.mesh.triangles.size());
                for (const auto& [first, count] : hidden.runs) {
                    if (first + count > taken.size()) {
                        throw ModelFault("it changed while it was being read; run haft again");
                    }
                    std::fill_n(taken.begin() + first, count, true);
                }
                meshes.push_back({.node = primitive.node, .subsets = {{at, std::move(taken)}}});
            }
        }
    }
    return meshes;
}

}  // namespace

DressedGlbs dressed_glbs(const ModelSource& source, const Folders& allowed, const Model& body,
                         std::span<const Outfit> outfits) try {
    const JoinedModel joined =
        read_joined_model(source.path.value, allowed, source.metres_per_unit);
    DressedGlbs dressed{
        .reading = {joined.imported.files, joined.imported.missed, joined.imported.warnings}};
    const WholeGltf whole(joined.gltf, joined.path, joined.allowed, &dressed.reading);
    const GltfOrigins origins = gltf_origins(joined.gltf, joined.path, joined.allowed);
    const std::vector<int> numbers = nodes_in_file(body, joined, origins);
    for (const Outfit& outfit : outfits) {
        // The outfit goes on first, since taking skin away may renumber the nodes.
        const WholeGltf clothed(with_merged_gear(whole.content(), numbers, body, outfit),
                                joined.path);
        dressed.glbs.push_back(
            glb_without(joined.imported.model, clothed.content(), origins,
                        left_out_triangles(body, outfit, joined, origins, numbers)));
    }
    return dressed;
} catch (const GltfJson::exception&) {
    throw InputError({source.path.value.string()}, "it is not valid glTF; export it again");
} catch (const ModelFault& fault) {
    throw InputError({source.path.value.string()}, fault.what());
}

}  // namespace haft::formats
