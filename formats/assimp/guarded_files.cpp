#include "formats/assimp/guarded_files.h"

#include <algorithm>
#include <cstdint>
#include <utility>

#include <assimp/MemoryIOWrapper.h>
#include <fmt/core.h>

#include "formats/files.h"
#include "formats/import/fault.h"

namespace haft {

GuardedFiles::GuardedFiles(std::filesystem::path model, std::string_view bytes,
                           const ReferenceScope& scope, ImportedModel& imported)
    : model_(std::move(model)), bytes_(bytes), scope_(scope), imported_(imported) {}

// Assimp's own opens the file to find out, which on a pipe waits for ever.
bool GuardedFiles::Exists(const char* file) const {
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::status(file, ignored);
    if (!exists(status)) {
        imported_.missed.emplace_back(file);
    }
    return exists(status) && !is_directory(status);
}

Assimp::IOStream* GuardedFiles::Open(const char* file, const char* mode) {
    const std::filesystem::path path = file;
    if (path == model_) {
        return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes_.data()),
                                          bytes_.size());
    }
    if (!refusal_.empty() || !Exists(file)) {
        return nullptr;
    }
    const std::string beside = path.lexically_relative(scope_.folder()).string();
    const std::string written = beside.empty() ? path.string() : beside;
    if (!scope_.holds(path)) {
        refusal_ = ReferenceScope::refusal(path, written);
    } else if (const std::string fault = why_unfit_to_read(path); !fault.empty()) {
        refusal_ = fmt::format("it refers to \"{}\": {}", written, fault);
    }
    if (!refusal_.empty()) {
        return nullptr;
    }
    Assimp::IOStream* stream = DefaultIOSystem::Open(file, mode);
    if (stream == nullptr) {
        imported_.missed.push_back(path);
    } else if (std::ranges::count(imported_.files, path) == 0) {
        imported_.files.push_back(path);
    }
    return stream;
}

void GuardedFiles::require_none_withheld() const {
    if (!refusal_.empty()) {
        throw ModelFault(refusal_);
    }
}

}  // namespace haft
