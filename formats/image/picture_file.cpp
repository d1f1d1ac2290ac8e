#include "formats/image/picture_file.h"

#include "formats/image/png.h"

namespace haft::formats {

std::string picture_png(const Image& image, const std::string& path, const std::string& pairing) {
    return encode_png(image, path + '\n' + pairing);
}

std::string icon_png(const Texture& icon, const std::string& path) {
    return encode_rgba_png(icon.texels, icon.width, SIZE_MAX, path + '\n');
}

std::optional<std::string> pictured_pairing(std::string_view png, const std::string& path) {
    const std::string note = png_note(png);
    return note.starts_with(path + '\n') ? std::optional(note.substr(path.size() + 1))
                                         : std::nullopt;
}

}  // namespace haft::formats
