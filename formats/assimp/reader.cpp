#include "formats/assimp/reader.h"

#include <algorithm>
#include <map>
#include <utility>

#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>
#include <assimp/Importer.hpp>

#include "formats/assimp/claims.h"
#include "formats/assimp/completeness.h"
#include "formats/assimp/fbx_names.h"
#include "formats/assimp/guarded_files.h"
#include "formats/assimp/pivots.h"
#include "formats/assimp/plain_text.h"
#include "formats/assimp/scene.h"
#include "formats/files.h"
#include "formats/import/fault.h"
#include "formats/import/isolation.h"
#include "formats/import/packed_model.h"
#include "formats/import/texture.h"

namespace haft {
namespace {

template <typename Value>
Value scene_setting(const aiScene& scene, const char* key, Value absent) {
    if (scene.mMetaData != nullptr) {
        scene.mMetaData->Get(key, absent);
    }
    return absent;
}

/// The turn and scale from an FBX's declared axes and unit to ours. It replaces the root's
/// transform, so it counts once whether or not this version of Assimp has put its own there.
Transform fbx_correction(const aiScene& scene, const ImportSettings& settings) {
    constexpr std::array kAxes = {"CoordAxis", "UpAxis", "FrontAxis"};
    Mat3 turn(0);
    for (int ours = 0; ours < 3; ++ours) {
        const int theirs = std::clamp(scene_setting(scene, kAxes[ours], ours), 0, 2);
        const std::string sign = std::string(kAxes[ours]) + "Sign";
        turn[theirs][ours] = scene_setting(scene, sign.c_str(), 1) < 0 ? -1 : 1;
    }
    if (glm::dot(glm::cross(turn[0], turn[1]), turn[2]) == 0) {
        throw ModelFault("it declares two of its axes to be the same");
    }
    // Assimp stores this as a float or a double, depending on its version.
    const double centimetres = scene_setting<double>(scene, "UnitScaleFactor",
                                                     scene_setting(scene, "UnitScaleFactor", 1.0F));
    const double unit = settings.metres_per_unit.value_or(centimetres / 100);
    if (!(unit > 0)) {
        throw ModelFault("it declares a unit of no length; set its \"unit\"");
    }
    Transform correction = decompose(Mat4(turn));
    correction.scale *= unit;
    return correction;
}

SourceTexture load_assimp_texture(const aiScene& scene, std::string name,
                                  const ReferenceScope& scope, ImportedModel& imported) {
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.c_str());
        embedded != nullptr && embedded->mHeight == 0) {
        return decode_texture({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                              name);
    }
    // Exporters often write a path on the artist's own machine.
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path file = std::filesystem::path(name).filename();
    const std::filesystem::path& folder = scope.folder();
    std::string refusal;
    for (const auto& place : {folder / name, folder / file, folder / "textures" / file}) {
        note_file(place, FileUse::kInput);
        if (std::error_code ignored; !is_regular_file(place, ignored)) {
            imported.missed.push_back(place);
        } else if (scope.holds(place)) {
            imported.files.push_back(place);
            if (const std::string fault = why_unfit_to_read(place); !fault.empty()) {
                throw ModelFault(fmt::format("texture \"{}\": {}", name, fault));
            }
            return decode_texture(read_file(place), name);
        } else if (refusal.empty()) {
            refusal = ReferenceScope::refusal(place, name);
        }
    }
    if (!refusal.empty()) {
        throw ModelFault(refusal);
    }
    throw_missing_texture(name);
}

void color_by_assimp_textures(const aiScene& scene, const ReferenceScope& scope,
                              ImportedModel& imported) {
    std::map<std::string, SourceTexture> textures;
    for (Primitive& primitive : imported.model.primitives) {
        const aiMaterial& material = *scene.mMaterials[primitive.material];
        aiString name;
        if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name) != aiReturn_SUCCESS &&
            material.GetTexture(aiTextureType_BASE_COLOR, 0, &name) != aiReturn_SUCCESS) {
            continue;
        }
        SourceTexture& texture = textures[name.C_Str()];
        if (texture.rgba.empty()) {
            texture = load_assimp_texture(scene, name.C_Str(), scope, imported);
        }
        multiply_by_texture(primitive.mesh, texture);
        // In these formats a texture stands in place of the colour, where glTF's multiplies it.
        imported.model.materials[primitive.material].base_color = Vec4(1);
    }
}

/// Assimp's reason, which can quote the file's own bytes, as one printable line.
std::string assimp_reason(const Assimp::Importer& importer) {
    std::string reason = std::string(importer.GetErrorString()).substr(0, 200);
    std::ranges::replace_if(
        reason, [](unsigned char letter) { return letter < ' ' || letter > '~' || letter == ';'; },
        ' ');
    return reason.substr(0, reason.find_last_not_of(". ") + 1);
}

const aiScene* read_assimp_scene(Assimp::Importer& importer, const GuardedFiles& files,
                                 const std::filesystem::path& path) {
    const aiScene* scene = importer.ReadFile(path.string(), aiProcess_Triangulate);
    files.require_none_withheld();
    if (scene == nullptr || scene->mRootNode == nullptr) {
        throw ModelFault(fmt::format("it cannot be read ({})", assimp_reason(importer)));
    }
    require_scene_within_limits(*scene);
    return scene;
}

ImportedModel import_in_this_process(std::string_view bytes, const std::filesystem::path& path,
                                     std::string_view extension, const ImportSettings& settings) {
    ImportedModel imported;
    const ReferenceScope scope(path, settings.allowed_folders);
    const std::string fbx = extension == ".fbx" ? with_tagged_fbx_nodes(bytes) : "";
    Assimp::Importer importer;
    auto* files = new GuardedFiles(path, fbx.empty() ? bytes : fbx, scope, imported);
    importer.SetIOHandler(files);  // The importer owns it.
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_TEXTURES, settings.texture_colors);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    const aiScene* scene = read_assimp_scene(importer, *files, path);
    imported.model = model_of_scene(*scene);
    if (extension == ".fbx" && has_pivot_helpers(imported.model)) {
        importer.SetPropertyBool(AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
        scene = read_assimp_scene(importer, *files, path);
        const Model split = std::exchange(imported.model, model_of_scene(*scene));
        fold_pivots(split, imported.model);
    }
    Node& root = imported.model.nodes[0];
    if (extension == ".fbx") {
        remove_fbx_tags(imported.model);
        root.rest = fbx_correction(*scene, settings);
    } else if (settings.metres_per_unit) {
        root.rest.scale = Vec3(*settings.metres_per_unit);  // Where Assimp puts a DAE's unit.
    }
    if (root.name.starts_with('<')) {
        root.name = "RootNode";  // In place of the likes of "<STL_BINARY>".
    }
    if (settings.texture_colors) {
        color_by_assimp_textures(*scene, scope, imported);
    }
    return imported;
}

}  // namespace

ImportedModel read_with_assimp(std::string bytes, const std::filesystem::path& path,
                               std::string_view extension, const ImportSettings& settings) {
    bytes = plain_model_text(std::move(bytes), extension);
    require_claims_within_limits(bytes, extension);
    if (is_cut_short(bytes, extension)) {
        throw ModelFault(fmt::format("the file is cut short, or is not really {}", extension));
    }
    IsolationLimits limits;
    limits.processor_seconds += 2 * (bytes.size() >> 20);
    limits.added_memory_bytes += 200 * bytes.size();
    return unpack_model(run_isolated(
        [&] { return pack_model(import_in_this_process(bytes, path, extension, settings)); },
        limits));
}

}  // namespace haft
