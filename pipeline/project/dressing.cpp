#include "pipeline/project/dressing.h"

#include <algorithm>
#include <utility>

#include "bake/pairing/body.h"
#include "core/parallel.h"
#include "formats/image/material_images.h"
#include "pipeline/cache/cache.h"
#include "pipeline/item_images.h"
#include "pipeline/project/finishing.h"
#include "pipeline/project/garments.h"
#include "pipeline/project/sources.h"

namespace haft::pipeline {
namespace {

std::shared_ptr<const Body> dressed_body(const std::shared_ptr<const Body>& plain,
                                         const BodyRecipe& recipe, Sources sources,
                                         SourceNotes& notes) {
    try {
        sources.request(recipe.source, ImageUse::kMaterials);
        sources.read();
        Model whole =
            bake::prepare_body(recipe, sources.model(recipe.source, notes, ImageUse::kMaterials),
                               {}, notes.warnings)
                .model;
        const auto triangles = [](const Primitive& one) { return one.mesh.triangles.size(); };
        if (!std::ranges::equal(whole.primitives, plain->model.primitives, {}, triangles,
                                triangles)) {
            return plain;
        }
        std::vector<Material*> materials;
        for (const Primitive& primitive : whole.primitives) {
            if (primitive.material != kNone) {
                materials.push_back(&whole.materials[primitive.material]);
            }
        }
        formats::decode_images(materials);
        Body body = *plain;
        body.model.primitives = std::move(whole.primitives);
        body.model.materials = std::move(whole.materials);
        return std::make_shared<const Body>(std::move(body));
    } catch (const InputError&) {
        return plain;
    }
}

}  // namespace

Project dressed(Project project, const Recipe& recipe, Cache& cache) {
    project = with_finishes(std::move(project), cache);
    const std::vector<std::shared_ptr<const BakedItem>> encoded = project.items;
    decode_first_looks(project.items);
    finish_worn_garments(project);

    const std::vector<bake::Holder> plain = project.holders;
    std::vector<SourceNotes> notes(plain.size());
    for_each_index(plain.size(), [&](std::size_t at) {
        if (plain[at].body) {
            project.holders[at].body =
                dressed_body(plain[at].body, recipe.bodies[at],
                             Sources(recipe.allowed_folders, cache.context().inputs), notes[at]);
        }
    });
    for (const SourceNotes& read : notes) {
        project.files.add(read.files);
    }
    for (bake::AssembledPairing& made : project.pairings) {
        made.pairing.body =
            project.holders[index_named(recipe.bodies, made.pairing.body->name)].body;
        for (Attachment& attachment : made.pairing.attachments) {
            if (const auto item = std::ranges::find(encoded, attachment.item);
                item != encoded.end()) {
                attachment.item = project.items[item - encoded.begin()];
            }
        }
    }
    return project;
}

}  // namespace haft::pipeline
