#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "core/error.h"
#include "formats/import/references.h"

namespace haft::formats {

struct GltfContent;

/// What reading a file turned up, besides its content.
struct GltfReading {
    std::vector<std::filesystem::path> files;
    std::vector<std::filesystem::path> missed;  ///< Looked for and not found.
    Warnings warnings;
};

/// A glTF as its file has it, with all that `Model` leaves out, for edits that must lose nothing.
class WholeGltf {
public:
    /// From the bytes of a GLB or a .gltf that belongs at `path`. It takes in every buffer and
    /// image that they name, and throws InputError where one is missing or outside its folder and
    /// `allowed`, or they are not glTF. With `reading`, it lists the images there, and goes on
    /// without those that are missing.
    WholeGltf(std::string bytes, const std::filesystem::path& path, const Folders& allowed = {},
              GltfReading* reading = nullptr);
    ~WholeGltf();
    WholeGltf(const WholeGltf&) = delete;
    WholeGltf& operator=(const WholeGltf&) = delete;

    /// For a document that was written from the `Model` of `source`: puts that
    /// file's own materials, textures and all, in place of the first ones. A `Model` keeps only
    /// the base colour's UVs, so a texture that needs others is left out.
    void restore_materials(const WholeGltf& source);

    /// For edits inside `formats`.
    [[nodiscard]] const GltfContent& content() const;

    [[nodiscard]] std::string glb() const;

private:
    struct Content;
    std::unique_ptr<Content> content_;
};

}  // namespace haft::formats
