#include "pipeline/generate/rig_outputs.h"

#include <memory>

#include "core/parallel.h"
#include "formats/gltf/write/rig_writer.h"
#include "pipeline/cache/cache.h"
#include "pipeline/item_images.h"

namespace haft::pipeline {

// A bow's arrow is not in its item's atlas, so such a rig has an atlas of its own.
BakedItem finished_rig_item(const Project& project, std::size_t at, Cache& cache) {
    const ItemRig& rig = *project.item_rigs[at];
    if (!rig.item) {
        return *project.items[at];
    }
    BakedItem item = *rig.item;
    const std::vector<bake::ItemToFinish> items{{rig.item, project.item_recipes[at].finish}};
    if (bake::needs_finish(items.front())) {
        const auto make = [&] {
            Warnings already_given;
            return encoded_finishes(item.name, items, project.palette, already_given).front();
        };
        item.finish = std::make_shared<const Finish>(
            cache.remember_always("the finish of " + rig.file, make, items, project.palette));
    }
    return item;
}

std::vector<Output> rig_outputs(const Project& project, Cache& cache) {
    std::vector<Output> outputs(project.item_rigs.size());
    for_each_index(outputs.size(), [&](std::size_t at) {
        if (const auto& rig = project.item_rigs[at]) {
            outputs[at] = {rig->file,
                           formats::rigged_item_glb(*rig, finished_rig_item(project, at, cache))};
        }
    });
    std::erase_if(outputs, [](const Output& output) { return output.name.empty(); });
    return outputs;
}

}  // namespace haft::pipeline
