#include "formats/import/packed_model.h"

#include <cstring>
#include <type_traits>

#include "formats/cache/members.h"
#include "formats/import/fault.h"

namespace haft {
namespace {

template <typename Value, typename Type>
constexpr bool kIsPacked = std::is_same_v<std::remove_const_t<Value>, Type>;

template <typename Value>
void pack_value(std::string& bytes, const Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
    } else if constexpr (kIsPacked<Value, std::filesystem::path>) {
        pack_value(bytes, value.string());
    } else if constexpr (kIsPacked<Value, std::shared_ptr<const std::string>>) {
        pack_value(bytes, value ? *value : std::string());
    } else if constexpr (requires { value.data(); }) {
        using Element = typename Value::value_type;
        pack_value(bytes, value.size());
        if constexpr (std::is_trivially_copyable_v<Element>) {
            bytes.append(reinterpret_cast<const char*>(value.data()),
                         value.size() * sizeof(Element));
        } else {
            for (const Element& element : value) {
                pack_value(bytes, element);
            }
        }
    } else {
        reflection::visit_members(value,
                                  [&](const auto&... member) { (pack_value(bytes, member), ...); });
    }
}

void require_packed_bytes(std::string_view bytes, std::size_t size) {
    if (bytes.size() < size) {
        throw ModelFault("its imported form is incomplete");
    }
}

void take_packed_bytes(std::string_view& bytes, void* target, std::size_t size) {
    require_packed_bytes(bytes, size);
    bytes.remove_prefix(bytes.copy(static_cast<char*>(target), size));
}

template <typename Value>
void unpack_value(std::string_view& bytes, Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
        take_packed_bytes(bytes, &value, sizeof value);
    } else if constexpr (kIsPacked<Value, std::filesystem::path>) {
        std::string text;
        unpack_value(bytes, text);
        value = text;
    } else if constexpr (kIsPacked<Value, std::shared_ptr<const std::string>>) {
        std::string text;
        unpack_value(bytes, text);
        value = text.empty() ? nullptr : std::make_shared<const std::string>(std::move(text));
    } else if constexpr (requires { value.data(); }) {
        using Element = typename Value::value_type;
        std::size_t size = 0;
        unpack_value(bytes, size);
        require_packed_bytes(bytes, size);
        value.resize(size);
        if constexpr (std::is_trivially_copyable_v<Element>) {
            take_packed_bytes(bytes, value.data(), size * sizeof(Element));
        } else {
            for (Element& element : value) {
                unpack_value(bytes, element);
            }
        }
    } else {
        reflection::visit_members(value,
                                  [&](auto&... member) { (unpack_value(bytes, member), ...); });
    }
}

}  // namespace

std::string pack_model(const ImportedModel& imported) {
    std::string bytes;
    pack_value(bytes, imported);
    return bytes;
}

ImportedModel unpack_model(std::string_view bytes) {
    ImportedModel imported;
    unpack_value(bytes, imported);
    return imported;
}

}  // namespace haft
