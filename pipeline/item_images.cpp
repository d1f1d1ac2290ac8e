#include "pipeline/item_images.h"

#include "formats/image/material_images.h"

namespace haft::pipeline {

namespace {

/// Replaces a shared value by a copy, and returns the copy for changing.
template <typename Value>
Value& unshared(std::shared_ptr<const Value>& shared) {
    auto copy = std::make_shared<Value>(*shared);
    shared = copy;
    return *copy;
}

}  // namespace

std::vector<Finish> encoded_finishes(const std::string& name, std::vector<bake::ItemToFinish> items,
                                     const Palette& palette, Warnings& warnings) {
    std::vector<Material*> kept;
    for (bake::ItemToFinish& one : items) {
        if (one.item->kept) {
            for (Material& material : unshared(unshared(one.item).kept).materials) {
                kept.push_back(&material);
            }
        }
    }
    formats::decode_images(kept);

    std::vector<Finish> finishes = bake::bake_finish(name, items, palette, warnings);
    std::vector<Material*> baked;
    for (Finish& finish : finishes) {
        for (Look& look : finish.looks) {
            baked.push_back(&look.material);
        }
    }
    formats::encode_images(baked, items.front().recipe.textures);
    return finishes;
}

void decode_first_looks(std::span<std::shared_ptr<const BakedItem>> items) {
    std::vector<Material*> materials;
    for (std::shared_ptr<const BakedItem>& item : items) {
        if (item && item->finish) {
            materials.push_back(&unshared(unshared(item).finish).looks.front().material);
        }
    }
    formats::decode_images(materials);
}

}  // namespace haft::pipeline
