#include "formats/credits.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

namespace haft {
namespace {

/// Each different, non-empty value of one field of the items' licences, in order.
std::vector<std::string> license_values(std::span<const BakedItem> items,
                                        std::string License::*field) {
    std::vector<std::string> values;
    for (const BakedItem& item : items) {
        for (const License& license : item.licenses) {
            if (!(license.*field).empty() && std::ranges::count(values, license.*field) == 0) {
                values.push_back(license.*field);
            }
        }
    }
    return values;
}

std::string credit_text(std::string_view text) {
    constexpr std::string_view kMarkup = "\\`*_[]<>&|#~!$";
    std::string escaped;
    for (const char letter : text) {
        if (kMarkup.find(letter) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
    }
    return escaped;
}

std::string credit_lines(const License& license, const std::string& indent) {
    std::string lines;
    if (!license.author.empty()) {
        lines += fmt::format("{}- Author: {}\n", indent, credit_text(license.author));
    }
    lines += fmt::format("{}- Licence: {}\n", indent, credit_text(license.spdx));
    if (!license.source.empty()) {
        lines += fmt::format("{}- Source: {}\n", indent,
                             is_web_address(license.source) ? "<" + license.source + ">"
                                                            : credit_text(license.source));
    }
    return lines;
}

std::string credit_section(std::string_view heading, const BakedItem& item) {
    std::string text = fmt::format("\n{} {}\n\n", heading, credit_text(item.name));
    for (std::size_t at = 0; at < item.licenses.size(); ++at) {
        text += at == 0 ? credit_lines(item.licenses[at], "")
                        : "- With an added part:\n" + credit_lines(item.licenses[at], "  ");
    }
    return text + fmt::format("- Changes: {}\n", changes_sentence({&item, 1}));
}

// `words`, with the names of the items that they are true of unless that is all of them.
template <typename Applies>
std::string change_phrase(std::span<const BakedItem> items, const std::string& words,
                          Applies applies) {
    std::vector<std::string> names;
    for (const BakedItem& item : items) {
        if (applies(item)) {
            names.push_back(item.name);
        }
    }
    if (names.empty()) {
        return "";
    }
    return names.size() == items.size() ? words
                                        : fmt::format("{} ({})", words, fmt::join(names, ", "));
}

}  // namespace

std::string spdx_expression(std::span<const BakedItem> items) {
    std::vector<std::string> terms = license_values(items, &License::spdx);
    for (std::string& term : terms) {
        // AND binds more tightly than OR.
        if (terms.size() > 1 && term.find(" OR ") != std::string::npos) {
            term = fmt::format("({})", term);
        }
    }
    return terms.empty() ? "NOASSERTION" : fmt::to_string(fmt::join(terms, " AND "));
}

std::string joined_license_values(std::span<const BakedItem> items, std::string License::*field) {
    return fmt::to_string(fmt::join(license_values(items, field), ", "));
}

std::string changes_sentence(std::span<const BakedItem> items) {
    constexpr std::array<std::pair<bool Changes::*, const char*>, 7> kVerbs = {
        {{&Changes::joined, "joined with other shapes"},
         {&Changes::reframed, "reframed"},
         {&Changes::resized, "resized"},
         {&Changes::lengthened, "lengthened at the hilt"},
         {&Changes::repainted, "repainted"},
         {&Changes::simplified, "simplified"},
         {&Changes::finished, "textured"}}};
    std::string sentence = "Converted to glTF";
    for (const auto& entry : kVerbs) {
        sentence += change_phrase(items, std::string(", ") + entry.second,
                                  [&](const BakedItem& item) { return item.changes.*entry.first; });
    }
    sentence += change_phrase(items, ", merged into one material", [](const BakedItem& item) {
        return item.kept && item.kept->materials.size() > 1;
    });
    sentence += change_phrase(items, " and given a new material",
                              [](const BakedItem& item) { return !item.kept; });
    return sentence + ".";
}

bool is_web_address(std::string_view source) {
    return (source.starts_with("https://") || source.starts_with("http://")) &&
           std::ranges::none_of(source, [](unsigned char letter) {
               return letter <= ' ' || letter == '<' || letter == '>' || letter == '"';
           });
}

std::string credits_markdown(std::span<const BakedItem> items, std::span<const BakedGear> gear) {
    std::string text = "# Credits\n";
    if (!items.empty() || gear.empty()) {
        text += fmt::format("\nThe items in `set-items.glb`, under {}.\n",
                            credit_text(spdx_expression(items)));
    }
    for (const BakedItem& item : items) {
        text += credit_section("##", item);
    }
    for (const BakedGear& set : gear) {
        text += fmt::format("\n## {}\n\nThe gear in {} and in its merged files, under {}.\n",
                            credit_text(set.name), credit_text(gear_file_name(set.name)),
                            credit_text(spdx_expression(set.pieces)));
        for (const BakedItem& piece : set.pieces) {
            text += credit_section("###", piece);
        }
    }
    return text;
}

}  // namespace haft
