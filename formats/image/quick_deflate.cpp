#include "formats/image/quick_deflate.h"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace haft::formats {
namespace {

constexpr std::size_t kDeflateWord = 8;  // Bytes are looked at this many at a time.
constexpr std::size_t kLongestZeroRun = 256;
constexpr std::size_t kEndOfBlock = 256;
constexpr std::size_t kDeflateSymbols = 285;
constexpr unsigned kLongestByteCode = 14;  // So that four fit a word, after what is left of a byte.
constexpr unsigned kLongestLengthCode = 7;

struct BitCode {
    std::uint32_t bits = 0;  // The first is lowest.
    std::uint32_t length = 0;
};

// Huffman's lengths. At least two counts are above 0.
std::vector<BitCode> huffman_lengths(std::span<const std::size_t> counts) {
    using Node = std::pair<std::size_t, std::size_t>;  // A count and a number.
    std::priority_queue<Node, std::vector<Node>, std::greater<>> rarest;
    for (std::size_t symbol = 0; symbol < counts.size(); ++symbol) {
        if (counts[symbol] > 0) {
            rarest.emplace(counts[symbol], symbol);
        }
    }
    std::vector<std::size_t> parents(counts.size(), 0);
    while (rarest.size() > 1) {
        Node joined(0, parents.size());
        for (int child = 0; child < 2; ++child, rarest.pop()) {
            joined.first += rarest.top().first;
            parents[rarest.top().second] = joined.second;
        }
        rarest.push(joined);
        parents.push_back(0);
    }
    std::vector<BitCode> codes(parents.size());
    for (std::size_t node = parents.size(); node-- > 0;) {
        codes[node].length = parents[node] == 0 ? 0 : codes[parents[node]].length + 1;
    }
    codes.resize(counts.size());
    return codes;
}

std::vector<BitCode> canonical_codes(std::vector<std::size_t> counts, unsigned longest) {
    std::vector<BitCode> codes = huffman_lengths(counts);
    while (std::ranges::max(codes, {}, &BitCode::length).length > longest) {
        // Halving leaves the rarest at 1, and so evens the lengths out.
        std::ranges::transform(counts, counts.begin(), [](std::size_t n) { return (n + 1) / 2; });
        codes = huffman_lengths(counts);
    }
    std::uint32_t next = 0;
    for (unsigned length = 1; length <= longest; ++length, next *= 2) {
        for (BitCode& code : codes) {
            if (code.length == length) {
                for (unsigned bit = 0; bit < length; ++bit) {
                    code.bits |= (next >> bit & 1U) << (length - 1 - bit);
                }
                ++next;
            }
        }
    }
    return codes;
}

/// Writes into memory that has a word to spare.
struct BitWriter {
    char* next = nullptr;
    std::uint64_t held = 0;
    std::uint32_t count = 0;

    void hold(const BitCode& code) {
        held |= std::uint64_t{code.bits} << count;
        count += code.length;
    }

    void flush() {
        static_assert(std::endian::native == std::endian::little);
        std::memcpy(next, &held, sizeof held);
        next += count / 8;
        held >>= count & ~7U;
        count %= 8;
    }

    void put(const BitCode& code) {
        hold(code);
        flush();
    }
};

/// How the length of a match is written.
struct MatchLength {
    std::size_t symbol = 0;
    BitCode extra;
};

MatchLength match_length(std::size_t length) {
    const auto over = static_cast<std::uint32_t>(length - 3);
    const auto extra = static_cast<std::uint32_t>(std::bit_width(over / 8));
    return {kEndOfBlock + 1 + std::size_t{4} * extra + (over >> extra),
            {over & ((1U << extra) - 1), extra}};
}

// Passes each whole word on as a literal, or in a run that repeats the zero before it.
template <class Literal, class Run>
[[gnu::always_inline]] inline void scan_words(std::span<const std::uint8_t> bytes,
                                              const Literal& literal, const Run& run) {
    const std::uint8_t* const first = bytes.data();
    const std::uint8_t* const end = first + bytes.size() / kDeflateWord * kDeflateWord;
    const auto is_zero = [](const std::uint8_t* word) {
        std::uint64_t value = 0;
        std::memcpy(&value, word, sizeof value);
        return value == 0;
    };
    for (const std::uint8_t* at = first; at != end;) {
        if (!is_zero(at) || at == first || at[-1] != 0) {
            literal(at);
            at += kDeflateWord;
            continue;
        }
        const std::uint8_t* const start = at;
        const std::uint8_t* const last = at + std::min<std::size_t>(end - at, kLongestZeroRun);
        while (at != last && is_zero(at)) {
            at += kDeflateWord;
        }
        run(match_length(at - start));
    }
}

std::vector<std::size_t> symbol_counts(std::span<const std::uint8_t> bytes) {
    std::vector<std::size_t> counts(kDeflateSymbols, 0);
    // Each byte of a word has a table of its own, or equal bytes would wait for each other.
    std::array<std::array<std::size_t, 256>, kDeflateWord> tables{};
    scan_words(
        bytes,
        [&](const std::uint8_t* word) {
#pragma GCC unroll 8
            for (std::size_t at = 0; at < kDeflateWord; ++at) {
                ++tables[at][word[at]];
            }
        },
        [&](const MatchLength& match) { ++counts[match.symbol]; });
    for (const auto& table : tables) {
        std::transform(table.begin(), table.end(), counts.begin(), counts.begin(), std::plus());
    }
    for (const std::uint8_t byte : bytes.last(bytes.size() % kDeflateWord)) {
        ++counts[byte];
    }
    ++counts[0];  // A code needs two symbols, even where there are no bytes.
    ++counts[kEndOfBlock];
    return counts;
}

// Of the last block, with these codes for bytes and lengths, and one bit for a distance of 1 or 2.
BitWriter with_block_header(BitWriter out, std::vector<BitCode> codes) {
    constexpr std::array<std::size_t, 19> kOrder{16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                 11, 4,  12, 3, 13, 2, 14, 1, 15};
    codes.insert(codes.end(), 2, {.length = 1});
    std::vector<std::size_t> counts(kOrder.size(), 0);
    for (const BitCode& code : codes) {
        ++counts[code.length];
    }
    const std::vector<BitCode> length_codes = canonical_codes(counts, kLongestLengthCode);
    out.put({0b101, 3});
    out.put({kDeflateSymbols - 257, 5});
    out.put({2 - 1, 5});
    out.put({kOrder.size() - 4, 4});
    for (const std::size_t length : kOrder) {
        out.put({length_codes[length].length, 3});
    }
    for (const BitCode& code : codes) {
        out.put(length_codes[code.length]);
    }
    return out;
}

}  // namespace

std::string quick_deflate(std::span<const std::uint8_t> bytes) {
    const std::vector<std::size_t> counts = symbol_counts(bytes);
    const std::vector<BitCode> table = canonical_codes(counts, kLongestByteCode);
    const BitCode* const codes = table.data();
    std::size_t most_bits = 4096;  // For the headers, the checksum and the spare word.
    for (std::size_t symbol = 0; symbol < kDeflateSymbols; ++symbol) {
        most_bits += counts[symbol] * (codes[symbol].length + (symbol > kEndOfBlock ? 6 : 0));
    }
    std::string packed(most_bits / 8, '\0');
    BitWriter out = with_block_header({packed.data(), 0x0178, 16}, table);
    scan_words(
        bytes,
        [&](const std::uint8_t* word) {
            for (const std::uint8_t* four = word; four != word + kDeflateWord; four += 4) {
                out.hold(codes[four[0]]);
                out.hold(codes[four[1]]);
                out.hold(codes[four[2]]);
                out.put(codes[four[3]]);
            }
        },
        [&](const MatchLength& match) {
            out.hold(codes[match.symbol]);
            out.hold(match.extra);
            out.put({0, 1});
        });
    for (const std::uint8_t byte : bytes.last(bytes.size() % kDeflateWord)) {
        out.put(codes[byte]);
    }
    out.put(codes[kEndOfBlock]);
    out.put({0, (8 - out.count) % 8});
    out.put({__builtin_bswap32(adler32_z(1, bytes.data(), bytes.size())), 32});
    packed.resize(out.next - packed.data());
    return packed;
}

}  // namespace haft::formats
