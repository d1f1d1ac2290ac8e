#pragma once

#include <span>
#include <string>
#include <vector>

#include "bake/guess/recipe_from_models.h"

namespace haft::bake {

/// "Hero" for "Hero@Idle.fbx". A "scene.gltf" is named for its folder.
[[nodiscard]] std::string name_of_model_file(const std::string& path);

/// Whether a model has a skin only to bring clips, as Mixamo's downloads and libraries do. Of
/// several alike, the one without an `@` in its name, or else the first, is the body.
[[nodiscard]] bool repeats_a_body(std::span<const OwnModel> models, std::size_t at);

/// Whether a model is a small skin on the bones of a whole body.
[[nodiscard]] bool is_garment_for(const Model& model, const Model& body);

[[nodiscard]] std::size_t triangles_of_model(const Model& model);

/// The models whose clips a body should play.
[[nodiscard]] std::vector<std::size_t> clip_files_of(std::span<const OwnModel> models,
                                                     std::size_t body);

}  // namespace haft::bake
