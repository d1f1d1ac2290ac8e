#pragma once

#include <algorithm>
#include <optional>
#include <string>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"

namespace haft::validate {

[[nodiscard]] inline std::size_t index_of_item(const Pairing& pairing, const std::string& socket,
                                               const std::string& item) {
    return std::ranges::find_if(pairing.attachments,
                                [&](const Attachment& one) {
                                    return one.socket == socket && one.item->name == item;
                                }) -
           pairing.attachments.begin();
}

/// Null against the body.
[[nodiscard]] inline const Attachment* other_item_of(const Pairing& pairing,
                                                     const Finding& finding) {
    const std::optional<AttachmentId>& other = finding.subject.other;
    return other ? &pairing.attachments.at(index_of_item(pairing, other->socket, other->item))
                 : nullptr;
}

}  // namespace haft::validate
