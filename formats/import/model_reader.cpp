#include "formats/import/model_reader.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "core/file_marks.h"
#include "core/files.h"
#include "core/model_fault.h"
#include "core/unicode.h"
#include "formats/fbx/reader.h"
#include "formats/gltf/reader.h"
#include "formats/import/assimp/reader.h"
#include "formats/import/isolated_import.h"
#include "formats/import/normalise.h"

namespace haft::formats {
namespace {

// A reader that could crash or hang on a damaged file runs in a process of its own.
ImportedModel read_isolated_fbx(std::string bytes, const std::filesystem::path& path,
                                const ImportSettings& settings) {
    const std::string whole = std::move(bytes);
    return import_isolated(whole.size(), [&] { return read_fbx(whole, path, settings); });
}

ImportedModel read_by_assimp(std::string bytes, const std::filesystem::path& path,
                             const ImportSettings& settings) {
    return read_with_assimp(std::move(bytes), path, lower_case_extension(path), settings);
}

struct ModelFormat {
    std::string_view extension;
    ImportedModel (*read)(std::string bytes, const std::filesystem::path&, const ImportSettings&);
};

constexpr std::array<ModelFormat, 8> kModelFormats{{{".gltf", read_gltf},
                                                    {".glb", read_gltf},
                                                    {".fbx", read_isolated_fbx},
                                                    {".obj", read_by_assimp},
                                                    {".dae", read_by_assimp},
                                                    {".stl", read_by_assimp},
                                                    {".ply", read_by_assimp},
                                                    {".vrm", read_gltf}}};

ImportedModel read_raw_model(const std::filesystem::path& path, const ImportSettings& settings) {
    std::string bytes = read_file(path);
    if (bytes.empty()) {
        throw ModelFault("the file is empty");
    }
    if (is_lfs_pointer(bytes)) {
        throw InputError({path.string()},
                         "it is a Git LFS pointer, not the model; run `git lfs pull`");
    }
    const std::string extension = lower_case_extension(path);
    if (const auto* format = std::ranges::find(kModelFormats, extension, &ModelFormat::extension);
        format != kModelFormats.end()) {
        return format->read(std::move(bytes), path, settings);
    }
    if (extension == ".blend") {
        throw InputError({path.string()},
                         "haft does not read Blender's own files; in Blender, choose File > Export "
                         "> glTF 2.0, and name the .glb instead");
    }
    if (extension == ".max") {
        throw InputError({path.string()},
                         "haft does not read 3ds Max's own files; in 3ds Max, choose File > "
                         "Export, save as FBX, and name the .fbx instead");
    }
    std::string known;
    for (const ModelFormat& format : kModelFormats) {
        known += known.empty() ? "" : &format == &kModelFormats.back() ? " and " : ", ";
        known += format.extension;
    }
    throw InputError({path.string()}, "haft reads " + known + "; export it as one of those");
}

/// Mixamo, Autodesk's programs and Unreal give every clip one name, and leave it to the file's name
/// to tell them apart. A round trip through Blender puts that name between bars.
void add_clip_aliases(Model& model, const std::filesystem::path& path) {
    for (Clip& clip : model.clips) {
        const std::string words = '|' + clip.name + '|';
        for (const char* usual : {"|mixamo.com|", "|Take 001|", "|Unreal Take|"}) {
            if (words.find(usual) != std::string::npos && !clip.channels.empty()) {
                clip.alias = path.stem().string();
            }
        }
    }
}

}  // namespace

bool names_a_model(const std::filesystem::path& path) {
    return std::ranges::count(kModelFormats, lower_case_extension(path), &ModelFormat::extension) >
           0;
}

ImportedModel read_model(const std::filesystem::path& path, const ImportSettings& settings) try {
    ImportedModel imported = read_raw_model(path, settings);
    if (imported.model.primitives.empty() && imported.model.clips.empty()) {
        throw ModelFault(
            "it holds no triangles and no clips",
            "points, lines, cameras and lights are left out, so export a mesh with faces");
    }
    normalise(imported);
    add_clip_aliases(imported.model, path);
    // An optional texture that is not there must be looked for again, but is no dependency.
    std::erase_if(imported.files, [&](const std::filesystem::path& file) {
        std::error_code unreadable;
        const bool is_missing = !is_regular_file(file, unreadable);
        imported.missed.insert(imported.missed.end(), is_missing ? 1 : 0, file);
        return is_missing;
    });
    imported.files.insert(imported.files.begin(), path);
    for (Warning& warning : imported.warnings) {
        warning.where.file = path.string();
    }
    return imported;
} catch (const ModelFault& fault) {
    throw InputError({path.string()}, fault.what());
}

}  // namespace haft::formats
