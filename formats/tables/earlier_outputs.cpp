#include "formats/tables/earlier_outputs.h"

#include <algorithm>
#include <array>

#include "asset/item/game_item.h"
#include "core/files.h"
#include "core/model_fault.h"
#include "core/unicode.h"
#include "formats/image/picture_file.h"
#include "formats/image/png.h"
#include "formats/image/texture.h"
#include "formats/json/reader.h"

namespace haft::formats {
namespace {

// Every mark is near the start, after at most a list of authors.
constexpr std::size_t kHeadBytes = std::size_t{1} << 16U;

bool mentions(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

// A formatter or a checkout may have changed the white space.
std::string without_white_space(std::string text) {
    std::erase_if(text, [](char letter) { return mentions(" \t\r\n", {&letter, 1}); });
    return text;
}

// A formatter may have sorted the keys, too.
bool has_format(const std::string& head, const std::string& format) {
    return mentions(without_white_space(head), R"("format":")" + format + '"');
}

std::span<const JsonValue> members_or_none(const JsonValue& object, std::string_view key) {
    const JsonValue* value = object.find(key);
    return value == nullptr ? std::span<const JsonValue>() : value->as_members();
}

std::string text_under(const JsonValue* object, std::string_view key) {
    const JsonValue* value = object == nullptr ? nullptr : object->find(key);
    return value == nullptr ? "" : value->as_string();
}

bool is_glb_by_haft(std::string_view head) {
    constexpr std::size_t kJsonStart = 20;
    return head.starts_with("glTF") && head.size() > kJsonStart &&
           head.substr(kJsonStart).starts_with(R"({"asset":{"version":"2.0","generator":"haft )");
}

// It has no mark, so it is known by how it starts and ends. Credits added at either end show.
bool is_credits_by_haft(const std::filesystem::path& path) try {
    const std::string text = read_file(path);
    const std::string bare = without_white_space(text);
    const std::size_t last_line = text.rfind('\n', text.find_last_not_of("\r\n")) + 1;
    return (bare.starts_with("#CreditsTheitemsin`set-items.glb`") ||
            (bare.starts_with("#Credits##") &&
             mentions(text, " and in its merged files, under "))) &&
           text.substr(last_line).starts_with("- Changes: ");
} catch (const InputError&) {
    return false;
}

}  // namespace

std::optional<StoredManifest> read_manifest(const std::filesystem::path& path) try {
    if (!has_format(read_file_head(path, kHeadBytes), "haft-manifest")) {
        return std::nullopt;
    }
    const JsonValue root = read_json(path).root;
    StoredManifest manifest{text_under(&root, "body"), root.find("parts") != nullptr};
    for (const JsonValue& asset : members_or_none(root, "assets")) {
        manifest.assets[asset.key] = asset.as_string();
    }
    for (const JsonValue& pairing : members_or_none(root, "pairings")) {
        const JsonValue* hashes = pairing.find("hashes");
        manifest.pairings[pairing.key] = {text_under(hashes, "body"), text_under(hashes, "items"),
                                          text_under(hashes, "setup"), text_under(hashes, "fit"),
                                          text_under(hashes, "clips")};
    }
    return manifest;
} catch (const InputError&) {
    return std::nullopt;
}

StoredHeldItems parse_held_items(std::string text) try {
    const JsonDocument document = parse_json(std::move(text), "");
    const JsonValue& root = document.root;
    StoredHeldItems held;
    if (text_under(&root, "format") != "haft-held-items") {
        return held;
    }
    held.files = {"set-items.glb", "CREDITS.md", "flights.json"};
    const auto add_wear_files = [&](const JsonValue& owner) {
        for (const JsonValue& file : members_or_none(owner, "wear_files")) {
            held.files.push_back(file.as_string());
        }
    };
    add_wear_files(root);
    for (const JsonValue& item : members_or_none(root, "items")) {
        if (item.find("lods") != nullptr) {
            held.files.emplace_back(kLodsName);
        }
        if (item.find("icon") != nullptr) {
            held.files.push_back(icon_file_name(item.key));
        }
        for (const char* kind : {"bow", "bag"}) {
            if (item.find(kind) != nullptr) {
                held.files.push_back(item.key + "." + kind + ".glb");
            }
        }
    }
    for (const JsonValue& set : members_or_none(root, "gear")) {
        held.files.push_back(text_under(&set, "file"));
        add_wear_files(set);
    }
    for (const JsonValue& sprite : members_or_none(root, "sprites")) {
        held.files.push_back(sprite.key + ".bodies.json");
        held.sprites[sprite.key] = without_white_space(
            document.text.substr(sprite.span.begin, sprite.span.end - sprite.span.begin));
    }
    return held;
} catch (const InputError&) {
    return {};
}

bool is_marked_as_output(const std::filesystem::path& folder, const std::string& name) {
    const std::string head = read_file_head(folder / name, kHeadBytes);
    const std::string extension = lower_case_extension(name);
    if (extension == ".glb") {
        // What a one-stage command writes is the user's, and has no licence here.
        return is_glb_by_haft(head) &&
               (mentions(head, R"("extras":{"license":)") || has_format(head, "haft-mends") ||
                has_format(head, "haft-dressed"));
    }
    if (extension == ".json") {
        return std::ranges::any_of(
            std::array{"haft-manifest", "haft-held-items", "haft-bodies", "haft-flights",
                       "haft-clip-report", "haft-mend-report"},
            [&](const char* format) { return has_format(head, format); });
    }
    if (extension == ".html") {
        return head.starts_with("<!doctype html>") && mentions(head, "<title>haft: ");
    }
    if (extension == ".md") {
        return is_credits_by_haft(folder / name);
    }
    return pictured_pairing(head, name).has_value();
}

bool is_intact_foreign_file(const std::filesystem::path& path) try {
    if (lower_case_extension(path) == ".json") {
        return !read_json(path).root.children.empty();
    }
    const std::string head = read_file_head(path, kHeadBytes);
    if (lower_case_extension(path) == ".png") {
        return head.starts_with("\x89PNG") && png_note(head).empty();
    }
    return head.starts_with("glTF") && mentions(head, R"("asset")") && !is_glb_by_haft(head);
} catch (const InputError&) {
    return false;
}

bool is_stage_output(const std::filesystem::path& path) {
    const std::string head = read_file_head(path, kHeadBytes);
    return is_glb_by_haft(head) && !mentions(head, R"("skin":)") &&
           !mentions(head, R"("animations":)");
}

bool is_shard_report(const std::filesystem::path& path) {
    const std::string head = read_file_head(path, kHeadBytes);
    return has_format(head, "haft-clip-report") &&
           mentions(without_white_space(head), R"("shard":{)");
}

bool may_be_junit(const std::filesystem::path& path) {
    const std::string head = read_file_head(path, kHeadBytes);
    return mentions(head, "<") ? mentions(head, "<testsuite") && without_white_space(head)[0] == '<'
                               : lower_case_extension(path) == ".xml";
}

bool may_be_depfile(const std::filesystem::path& path) {
    if (lower_case_extension(path) == ".d") {
        return true;
    }
    // haft puts the target alone on the first line, and Make's commands would start with a tab.
    const std::string head = read_file_head(path, kHeadBytes);
    return std::string_view(head).substr(0, head.find('\n')).ends_with(": \\") &&
           !mentions(head, "\n\t");
}

bool is_preview_png(const std::filesystem::path& path, const Rgb& backdrop) try {
    // The pixels follow the header at once, where an editor would put notes of its own.
    constexpr std::size_t kSecondChunkType = 37;
    if (read_file_head(path, kSecondChunkType + 4).find("IDAT") != kSecondChunkType) {
        return false;
    }
    const Texture picture = decode_texture(read_file(path), path.string());
    return std::equal(backdrop.begin(), backdrop.end(), picture.texels.front().begin());
} catch (const ModelFault&) {
    return false;
}

}  // namespace haft::formats
