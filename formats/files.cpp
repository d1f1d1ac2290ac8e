#include "formats/files.h"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <memory>

#include "formats/error.h"

namespace haft {
namespace {

namespace fs = std::filesystem;

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

bool holds(const fs::path& path, std::string_view bytes) {
    std::error_code ignored;
    return fs::file_size(path, ignored) == bytes.size() && read_file(path) == bytes;
}

}  // namespace

std::string read_file(const fs::path& path) {
    const Where where{.file = path.string()};
    std::error_code error;
    if (fs::is_directory(path, error)) {
        throw InputError(where, "this is a folder; name a file in it");
    }
    const std::uintmax_t size = fs::file_size(path, error);
    if (error == std::errc::no_such_file_or_directory) {
        throw InputError(where, "no such file; check the path");
    }
    const OpenFile file(error ? nullptr : std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) {
        throw InputError(where, "cannot read it: " + (error ? error.message() : strerror(errno)));
    }
    std::string bytes(size, '\0');
    if (std::fread(bytes.data(), 1, size, file.get()) != size) {
        throw InputError(where, "it changed while it was being read; run again");
    }
    return bytes;
}

void write_file(const fs::path& path, std::string_view bytes) {
    if (holds(path, bytes)) {
        return;
    }
    std::error_code error;
    if (path.has_parent_path()) {
        fs::create_directories(path.parent_path(), error);
    }
    fs::path draft = path;
    draft.replace_filename("." + path.filename().string() + "." + std::to_string(getpid()) +
                           ".tmp");
    OpenFile file(std::fopen(draft.c_str(), "wb"), std::fclose);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size() ||
        std::fclose(file.release()) != 0 || std::rename(draft.c_str(), path.c_str()) != 0) {
        const std::string reason = error ? error.message() : strerror(errno);
        fs::remove(draft, error);
        throw InputError({.file = path.string()},
                         "cannot write it: " + reason + "; choose a folder with room and access");
    }
}

}  // namespace haft
