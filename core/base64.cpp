#include "core/base64.h"

#include <algorithm>
#include <cstdint>

namespace haft {
namespace {

constexpr std::string_view kBase64Digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

}  // namespace

std::string base64_encoded(std::string_view bytes) {
    std::string text;
    text.reserve((bytes.size() + 2) / 3 * 4);
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - start);
        std::uint32_t bits = 0;
        for (std::size_t at = 0; at < 3; ++at) {
            bits = bits << 8 | (at < count ? static_cast<unsigned char>(bytes[start + at]) : 0U);
        }
        for (std::size_t at = 0; at < 4; ++at) {
            text += at <= count ? kBase64Digits[bits >> (18 - 6 * at) & 63] : '=';
        }
    }
    return text;
}

std::optional<std::string> base64_decoded(std::string_view text) {
    std::string decoded;
    std::uint32_t bits = 0;
    int held = 0;
    for (const char letter : text.substr(0, text.find('='))) {
        const std::size_t digit = kBase64Digits.find(letter);
        if (digit == std::string_view::npos) {
            return std::nullopt;
        }
        bits = bits << 6 | static_cast<std::uint32_t>(digit);
        held += 6;
        if (held >= 8) {
            held -= 8;
            decoded += static_cast<char>(bits >> held);
        }
    }
    return decoded;
}

}  // namespace haft
