#include "validate/penetration/search_memo.h"

#include <cstddef>

#include "core/hash.h"
#include "core/packing.h"
#include "validate/penetration/check_job.h"

namespace haft::validate {

std::vector<std::string> search_names(std::span<const CheckJob> jobs) {
    std::map<const Clip*, std::string> hash_of_keys;
    std::vector<std::string> names;
    PlainSink sink;
    for (const auto& [pairing, attachment, other, played] : jobs) {
        std::string& keys = hash_of_keys[played.keys.get()];
        if (keys.empty()) {
            sink.bytes.clear();
            pack(sink, *played.keys);
            keys = hash_bytes(sink.bytes);
        }
        const Attachment* first = pairing->attachments.data();
        StreamHasher hasher;
        hasher.add(keys, played.from, played.to, played.source, attachment - first,
                   other != nullptr ? other - first : std::ptrdiff_t{kNone});
        names.push_back(hasher.hex());
    }
    return names;
}

}  // namespace haft::validate
