#include "formats/gltf/plain_lists.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <exception>
#include <string>
#include <utility>

#include <nlohmann/json.hpp>

namespace haft::formats {
namespace {

struct NotPlain : std::exception {};

void require_plain(bool holds) {
    if (!holds) {
        throw NotPlain();
    }
}

/// Walks JSON of a known shape. Whatever is more than a count or a bare word goes to the library.
class PlainCursor {
public:
    explicit PlainCursor(std::string_view json) : at_(json.data()), end_(at_ + json.size()) {}

    /// `read(key)` must take the member's value.
    template <typename Read>
    void object(const Read& read) {
        sequence('{', '}', [&] {
            const std::string_view key = word();
            require_plain(take(':'));
            read(key);
        });
    }

    /// Reads an array of objects, by `read(element, key)` for each member of each.
    template <typename Element, typename Read>
    std::vector<Element> objects(const Read& read, std::size_t expected = 0) {
        std::vector<Element> list;
        list.reserve(expected);
        sequence('[', ']', [&] {
            Element& element = list.emplace_back();
            object([&](std::string_view key) { read(element, key); });
        });
        return list;
    }

    int count() {
        int number = 0;
        require_plain(peek() >= '0');
        const auto [end, error] = std::from_chars(at_, end_, number);
        require_plain(error == std::errc() && (*at_ != '0' || end == at_ + 1));
        at_ = end;
        return number;
    }

    /// A string as it is written, so it must be one that is then compared with known words.
    std::string_view word() {
        require_plain(take('"'));
        const char* const start = at_;
        while (at_ != end_ && *at_ != '"') {
            ++at_;
        }
        require_plain(at_ != end_);
        return {start, at_++};
    }

    std::string_view one_of(std::initializer_list<std::string_view> words) {
        const std::string_view found = word();
        require_plain(std::find(words.begin(), words.end(), found) != words.end());
        return found;
    }

    /// A string, a boolean or an array of numbers.
    template <typename Value>
    Value value() {
        const char first = peek();
        const char last = first == '"' ? '"' : first == '[' ? ']' : 'e';
        const char* const start = at_;
        for (++at_; at_ < end_ && *at_ != last; ++at_) {
            at_ += *at_ == '\\' && at_ + 1 < end_ ? 1 : 0;
        }
        require_plain(at_ < end_);
        return nlohmann::json::parse(start, ++at_).get<Value>();
    }

private:
    char peek() {
        while (at_ != end_ && (*at_ == ' ' || *at_ == '\n' || *at_ == '\t' || *at_ == '\r')) {
            ++at_;
        }
        require_plain(at_ != end_);
        return *at_;
    }

    bool take(char letter) {
        const bool is_there = peek() == letter;
        at_ += is_there ? 1 : 0;
        return is_there;
    }

    template <typename Read>
    void sequence(char opening, char closing, const Read& read) {
        require_plain(take(opening));
        for (bool first = true; !take(closing); first = false) {
            require_plain(first || take(','));
            read();
        }
    }

    const char* at_;
    const char* end_;
};

// These lists' elements are too large to be moved as a list grows.
std::size_t objects_in_list(std::string_view json) {
    constexpr std::size_t kShortestPlainObject = 24;
    return std::min<std::size_t>(std::ranges::count(json, '{'), json.size() / kShortestPlainObject);
}

template <typename Read>
auto list_if_plain(std::string_view json, const Read& read)
    -> std::optional<decltype(read(std::declval<PlainCursor&>()))> try {
    if (json.empty()) {
        return std::nullopt;
    }
    PlainCursor cursor(json);
    return read(cursor);
} catch (const NotPlain&) {
    return std::nullopt;
} catch (const nlohmann::json::exception&) {
    return std::nullopt;
}

void read_view_member(PlainCursor& json, tinygltf::BufferView& view, std::string_view key) {
    if (key == "buffer") {
        view.buffer = json.count();
    } else if (key == "byteOffset") {
        view.byteOffset = json.count();
    } else if (key == "byteLength") {
        view.byteLength = json.count();
    } else if (key == "byteStride") {
        view.byteStride = json.count();
    } else if (key == "target") {
        view.target = json.count();
    } else {
        require_plain(key == "name");
        view.name = json.value<std::string>();
    }
}

int accessor_type_named(std::string_view name) {
    constexpr std::array<std::pair<std::string_view, int>, 5> kTypes{
        {{"SCALAR", TINYGLTF_TYPE_SCALAR},
         {"VEC2", TINYGLTF_TYPE_VEC2},
         {"VEC3", TINYGLTF_TYPE_VEC3},
         {"VEC4", TINYGLTF_TYPE_VEC4},
         {"MAT4", TINYGLTF_TYPE_MAT4}}};
    const auto* found = std::ranges::find(kTypes, name, &std::pair<std::string_view, int>::first);
    require_plain(found != kTypes.end());
    return found->second;
}

void read_accessor_member(PlainCursor& json, tinygltf::Accessor& accessor, std::string_view key) {
    if (key == "bufferView") {
        accessor.bufferView = json.count();
    } else if (key == "byteOffset") {
        accessor.byteOffset = json.count();
    } else if (key == "componentType") {
        accessor.componentType = json.count();
    } else if (key == "count") {
        accessor.count = json.count();
    } else if (key == "type") {
        accessor.type = accessor_type_named(json.word());
    } else if (key == "min" || key == "max") {
        (key == "min" ? accessor.minValues : accessor.maxValues) =
            json.value<std::vector<double>>();
    } else if (key == "normalized") {
        accessor.normalized = json.value<bool>();
    } else {
        require_plain(key == "name");
        accessor.name = json.value<std::string>();
    }
}

void read_channel_member(PlainCursor& json, tinygltf::AnimationChannel& channel,
                         std::string_view key) {
    if (key == "sampler") {
        channel.sampler = json.count();
        return;
    }
    require_plain(key == "target" && channel.target_path.empty());
    json.object([&](std::string_view inner) {
        if (inner == "node") {
            channel.target_node = json.count();
        } else {
            require_plain(inner == "path");
            channel.target_path = json.one_of({"translation", "rotation", "scale", "weights"});
        }
    });
    require_plain(channel.target_node >= 0 && !channel.target_path.empty());
}

void read_sampler_member(PlainCursor& json, tinygltf::AnimationSampler& sampler,
                         std::string_view key) {
    if (key == "input") {
        sampler.input = json.count();
    } else if (key == "output") {
        sampler.output = json.count();
    } else {
        require_plain(key == "interpolation");
        sampler.interpolation = json.one_of({"LINEAR", "STEP", "CUBICSPLINE"});
    }
}

// `expected` is the length of the last list, which is a good guess at the next one's.
void read_animation_member(PlainCursor& json, tinygltf::Animation& animation, std::string_view key,
                           std::size_t& expected) {
    if (key == "channels") {
        animation.channels = json.objects<tinygltf::AnimationChannel>(
            [&](auto& channel, auto inner) { read_channel_member(json, channel, inner); },
            expected);
        expected = animation.channels.size();
        for (const tinygltf::AnimationChannel& channel : animation.channels) {
            require_plain(channel.sampler >= 0 && !channel.target_path.empty());
        }
    } else if (key == "samplers") {
        animation.samplers = json.objects<tinygltf::AnimationSampler>(
            [&](auto& sampler, auto inner) { read_sampler_member(json, sampler, inner); },
            expected);
        expected = animation.samplers.size();
        for (const tinygltf::AnimationSampler& sampler : animation.samplers) {
            require_plain(sampler.input >= 0 && sampler.output >= 0);
        }
    } else {
        require_plain(key == "name");
        animation.name = json.value<std::string>();
    }
}

}  // namespace

std::optional<std::vector<tinygltf::BufferView>> read_plain_views(std::string_view json) {
    return list_if_plain(json, [&](PlainCursor& cursor) {
        constexpr std::size_t kWidestStride = 252;
        auto views = cursor.objects<tinygltf::BufferView>(
            [&](auto& view, auto key) { read_view_member(cursor, view, key); },
            objects_in_list(json));
        for (const tinygltf::BufferView& view : views) {
            require_plain(view.buffer >= 0 && view.byteLength > 0 && view.byteStride % 4 == 0 &&
                          view.byteStride <= kWidestStride);
        }
        return views;
    });
}

std::optional<std::vector<tinygltf::Accessor>> read_plain_accessors(std::string_view json,
                                                                    std::size_t views) {
    return list_if_plain(json, [&](PlainCursor& cursor) {
        auto accessors = cursor.objects<tinygltf::Accessor>(
            [&](auto& accessor, auto key) { read_accessor_member(cursor, accessor, key); },
            objects_in_list(json));
        for (const tinygltf::Accessor& accessor : accessors) {
            require_plain(accessor.bufferView >= 0 && std::cmp_less(accessor.bufferView, views) &&
                          accessor.count > 0 && accessor.type > 0 &&
                          accessor.componentType >= TINYGLTF_COMPONENT_TYPE_BYTE &&
                          accessor.componentType <= TINYGLTF_COMPONENT_TYPE_FLOAT);
        }
        return accessors;
    });
}

std::optional<std::vector<tinygltf::Animation>> read_plain_animations(std::string_view json) {
    return list_if_plain(json, [](PlainCursor& cursor) {
        std::size_t expected = 0;
        return cursor.objects<tinygltf::Animation>([&](auto& animation, auto key) {
            read_animation_member(cursor, animation, key, expected);
        });
    });
}

}  // namespace haft::formats
