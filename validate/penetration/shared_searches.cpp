#include "validate/penetration/shared_searches.h"

#include <algorithm>
#include <cstdint>

#include "core/packing.h"

namespace haft::validate {
namespace {

// Takes every member of an attachment, so that a new one cannot be overlooked.
struct AttachmentBytes {
    std::string bytes;

    template <typename Held>
    void put_shared(const std::shared_ptr<Held>& held) {
        pack(*this, reinterpret_cast<std::uintptr_t>(held.get()));
    }
};

}  // namespace

std::string attachment_bytes(const Attachment& attachment) {
    AttachmentBytes packed;
    pack(packed, attachment);
    return std::move(packed.bytes);
}

SharedSearches::SharedSearches(std::span<const Pairing> pairings) {
    if (pairings.size() < 2 || std::ranges::all_of(pairings, [](const Pairing& pairing) {
            return pairing.attachments.size() < 2;
        })) {
        return;
    }
    std::map<std::string, int> by_bytes;
    for (const Pairing& pairing : pairings) {
        for (const Attachment& attachment : pairing.attachments) {
            numbers_[&attachment] =
                by_bytes.emplace(attachment_bytes(attachment), static_cast<int>(by_bytes.size()))
                    .first->second;
        }
        for (const CheckJob& job : check_jobs(pairing)) {
            searches_.try_emplace(key_of(job, Goal::kFindings));
            searches_.try_emplace(key_of(job, Goal::kDeepest));
        }
    }
}

SharedSearches::Key SharedSearches::key_of(const CheckJob& job, Goal goal) const {
    return {job.pairing->body.get(),
            numbers_.at(job.attachment),
            job.other != nullptr ? numbers_.at(job.other) : kNone,
            job.played.keys.get(),
            job.played.from,
            job.played.to,
            goal};
}

}  // namespace haft::validate
