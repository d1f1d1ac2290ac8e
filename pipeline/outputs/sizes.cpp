#include "pipeline/outputs/sizes.h"

#include <algorithm>

#include <fmt/format.h>

#include "asset/item/game_item.h"
#include "core/figure_text.h"
#include "core/names.h"
#include "formats/gltf/weights.h"

namespace haft::pipeline {
namespace {

constexpr std::size_t kHeaviestNamed = 4;

std::string bytes_text(std::size_t bytes) {
    const auto count = static_cast<double>(bytes);
    return count < 999500 ? fmt::format("{:.{}f} kB", count / 1e3, count < 1e4 ? 1 : 0)
                          : fmt::format("{:.2f} MB", count / 1e6);
}

struct SizeSum {
    std::size_t files = 0;
    std::size_t on_disk = 0;
    std::size_t decoded = 0;

    void add(const SizeSum& more) {
        files += more.files;
        on_disk += more.on_disk;
        decoded += more.decoded;
    }
    [[nodiscard]] std::string line(const std::string& name) const {
        return name + ": " + bytes_text(on_disk) +
               (decoded == on_disk ? "" : " on disk, " + bytes_text(decoded) + " decoded");
    }
};

std::string heaviest_text(std::vector<formats::FileShare> shares) {
    std::ranges::stable_sort(shares, std::greater(), &formats::FileShare::bytes);
    std::vector<std::string> texts;
    for (std::size_t at = 0; at < std::min(shares.size(), kHeaviestNamed); ++at) {
        texts.push_back(shares[at].name + " (" + bytes_text(shares[at].bytes) + ")");
    }
    return fmt::to_string(fmt::join(texts, ", "));
}

}  // namespace

std::vector<std::string> size_summaries(std::span<const Output> files) {
    const std::string icons_folder = std::string(kIconsFolder) + "/";
    std::vector<std::string> lines;
    SizeSum icons;
    SizeSum all;
    for (const auto& [name, bytes] : files) {
        const SizeSum own{1, bytes.size(), formats::weigh_file(bytes).decoded};
        all.add(own);
        if (name.starts_with(icons_folder)) {
            icons.add(own);
        } else {
            lines.push_back(own.line(name));
        }
    }
    if (icons.files > 0) {
        lines.push_back(icons.line(counted(icons.files, "file") + " in " + icons_folder));
    }
    lines.push_back(all.line(counted(all.files, "file") + " in all"));
    return lines;
}

std::optional<formats::RunFailure> size_failure(std::span<const Output> files,
                                                std::span<const ByteLimit> limits) {
    std::vector<std::string> faults;
    for (const auto& [glob, most] : limits) {
        std::vector<std::string> names;
        std::vector<formats::FileShare> shares;
        std::size_t sum = 0;
        for (const auto& [name, bytes] : files) {
            names.push_back(name);
            if (!glob_matches(glob.value, name)) {
                continue;
            }
            sum += bytes.size();
            const std::vector<formats::FileShare> own = formats::weigh_file(bytes).shares;
            for (const formats::FileShare& share : own) {
                shares.push_back({share.name + " in " + name, share.bytes});
            }
            if (own.empty()) {
                shares.push_back({name, bytes.size()});
            }
        }
        if (shares.empty()) {
            throw InputError(glob.where, "this recipe ships no file \"" + glob.value + "\"" +
                                             suggest(glob.value, names));
        }
        std::erase_if(shares, [](const formats::FileShare& share) { return share.bytes == 0; });
        if (sum > most) {
            faults.push_back(
                fmt::format("{} would weigh {} bytes, over the limit of {}; heaviest are {}",
                            glob.value == "*" ? "the shipped files" : glob.value, sum, most,
                            heaviest_text(shares)));
        }
    }
    if (faults.empty()) {
        return std::nullopt;
    }
    // It names no file of the user's, so that a report is the same from any folder.
    return formats::RunFailure{
        .message =
            fmt::format(R"({}. Lower a "texture_size" or "max_triangles", or raise the limit)",
                        fmt::join(faults, "; ")),
        .where = {.key = "max_bytes"},
        .is_of_size = true};
}

}  // namespace haft::pipeline
