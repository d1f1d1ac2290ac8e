#include "formats/import/assimp/plain_text.h"

#include <algorithm>
#include <cmath>
#include <sstream>
#include <utility>

#include <fmt/core.h>

#include "core/file_marks.h"
#include "core/model_fault.h"
#include "core/unicode.h"
#include "formats/import/assimp/wavefront.h"
#include "formats/import/assimp/words.h"

namespace haft::formats {
namespace {

/// Assimp refuses or misreads numbers that start after a space.
void put_spaces_after_numbers(std::string& xml) {
    for (std::size_t at = 0; (at = xml.find('>', at)) != std::string::npos;) {
        const std::size_t start = at + 1;
        const std::size_t first = xml.find_first_not_of(" \t\r\n", start);
        at = xml.find('<', start);
        if (at != std::string::npos &&
            std::string_view("+-.0123456789").find(xml[first]) != std::string_view::npos) {
            std::rotate(&xml[start], &xml[first], &xml[at]);
        }
    }
}

/// COLLADA's skew is RenderMan's. It slides points parallel to `along`, so that `from` rotates by
/// the angle.
Mat3 skew_matrix(double angle_degrees, const Vec3& from, const Vec3& along) {
    const Vec3 slide = glm::normalize(along);
    const Vec3 across = from - slide * glm::dot(from, slide);
    const double before = std::atan2(glm::dot(from, slide), glm::length(across));
    const double factor = std::tan(before + radians(angle_degrees)) - std::tan(before);
    return Mat3(1) + glm::outerProduct(slide * factor, glm::normalize(across));
}

/// Assimp ignores a <skew>.
std::string with_skews_as_matrices(std::string xml) {
    constexpr std::string_view kClosing = "</skew>";
    std::string text;
    std::size_t copied = 0;
    for (std::size_t end = 0; (end = xml.find(kClosing, copied)) != std::string::npos;
         copied = end + kClosing.size()) {
        const std::size_t start = std::clamp(xml.rfind('<', end - 1), copied, end);
        const std::size_t content = std::min(xml.find('>', start), end);
        double angle = 0;
        Vec3 from(0);
        Vec3 along(0);
        std::istringstream numbers(xml.substr(std::min(content + 1, end), end - content));
        if (!(numbers >> angle >> from.x >> from.y >> from.z >> along.x >> along.y >> along.z)) {
            throw ModelFault("a <skew> does not have seven numbers");
        }
        const Mat4 matrix(angle == 0 ? Mat3(1) : skew_matrix(angle, from, along));
        text.append(xml, copied, start - copied).append("<matrix>");
        for (int at = 0; at < 16; ++at) {
            text += fmt::format("{} ", matrix[at % 4][at / 4]);
        }
        text += "</matrix>";
    }
    return copied == 0 ? std::move(xml) : text + xml.substr(copied);
}

bool reads_as_notice(std::string_view comment) {
    const std::string text = without_letter_case(comment);
    const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
    // An exporter often signs with a copyright of its own.
    return !has("exporter") &&
           (has("copyright") || has("©") || has("(c)") || has("licen") || has("rights reserved") ||
            has("author") || has("creative commons") || has("cc-by") || has("cc by") || has("cc0"));
}

/// The text of the first <copyright>, without its entities.
std::string dae_notice(std::string_view xml) {
    constexpr std::string_view kOpening = "<copyright>";
    const std::size_t start = xml.find(kOpening);
    if (start == std::string_view::npos) {
        return "";
    }
    xml.remove_prefix(start + kOpening.size());
    std::string text(without_outer_spaces(xml.substr(0, xml.find('<'))));
    for (const auto& [entity, letter] : {std::pair<std::string_view, const char*>("&lt;", "<"),
                                         {"&gt;", ">"},
                                         {"&quot;", "\""},
                                         {"&apos;", "'"},
                                         {"&#169;", "©"},
                                         {"&amp;", "&"}}) {
        for (std::size_t at = 0; (at = text.find(entity, at)) != std::string::npos; ++at) {
            text.replace(at, entity.size(), letter);
        }
    }
    return text;
}

}  // namespace

std::string plain_model_text(std::string bytes, std::string_view extension) {
    if (extension == ".ply") {
        return std::string(without_utf8_mark(bytes));
    }
    if (extension != ".obj" && extension != ".mtl" && extension != ".dae") {
        return bytes;
    }
    std::string text(without_utf8_mark(as_utf8(std::move(bytes))));
    if (extension != ".dae") {
        return extension == ".obj" ? plain_obj(text) : plain_mtl(text);
    }
    put_spaces_after_numbers(text);
    return with_skews_as_matrices(std::move(text));
}

std::string notice_in_text(std::string_view text, std::string_view extension) {
    if (extension == ".dae") {
        return dae_notice(text);
    }
    std::string notice;
    while (!text.empty() && extension != ".stl") {
        const std::string_view line = without_outer_spaces(take_model_line(text));
        if (line.starts_with("v ") || line.starts_with("end_header")) {
            break;
        }
        const std::size_t mark = line.starts_with("comment") ? 7 : line.find_first_not_of('#');
        if (mark > 0 && mark < line.size() && reads_as_notice(line)) {
            notice.append(notice.empty() ? "" : "; ")
                .append(without_outer_spaces(line.substr(mark)));
        }
    }
    return notice;
}

}  // namespace haft::formats
