#include "validate/fit/touches.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "validate/penetration/clip_check.h"

namespace haft::validate {
namespace {

constexpr double kNearlyEveryPose = 0.9;
constexpr int kPosesAStretch = 20;
constexpr int kMostTouchProofs = 5;

// A contact that a touch is being worked out for.
struct SteadyContact {
    Finding example;
    int bone = kNone;
    double max_mm = 0;
};

bool is_same_part(const Finding& one, const Finding& other) {
    const auto touched = [](const Finding& finding) {
        return finding.subject.other ? finding.subject.other->item : "";
    };
    const auto is_contact = [](const Finding& finding) {
        return finding.kind != ContactKind::kAdrift && finding.kind != ContactKind::kShows;
    };
    return is_contact(one) && is_contact(other) && one.socket == other.socket &&
           one.item == other.item && one.part == other.part && touched(one) == touched(other);
}

// A touch that names a garment holds all over it, whichever bone moves it there.
int touched_bone(const Finding& finding) {
    return finding.subject.other ? kNone : finding.subject.region;
}

bool is_subject_of(const Attachment& attachment, const Finding& finding) {
    return id_of(attachment) == AttachmentId{finding.socket, finding.item, finding.subject.shape};
}

// Of the poses in which the finding's item is there, those that have one of `alike`.
double share_of_poses(const Pairing& pairing, const std::vector<const Finding*>& alike) {
    const std::vector<int> clips = pairing.clips.empty() ? std::vector{kNone} : pairing.clips;
    const auto subject = std::ranges::find_if(pairing.attachments, [&](const Attachment& one) {
        return is_subject_of(one, *alike.front());
    });
    double poses = 0;
    double touching = 0;
    for (const int clip : clips) {
        for (const Playback& played : playbacks(pairing, *subject, clip)) {
            for (int pose = 0; pose < kPosesAStretch; ++pose) {
                const double time =
                    std::lerp(played.from, played.to, (pose + 0.5) / kPosesAStretch);
                const auto is_then = [&](const Finding* finding) {
                    return finding->subject.clip == clip &&
                           std::ranges::any_of(finding->ranges, [&](const TimeRange& range) {
                               return range.from <= time && time <= range.to;
                           });
                };
                poses += 1;
                touching += std::ranges::any_of(alike, is_then) ? 1 : 0;
            }
        }
    }
    return poses == 0 ? 0 : touching / poses;
}

// Whether its part is nearly always in the finding's own region of the body, or at its border.
bool is_steady(const Pairing& pairing, const PairingResult& result, const Finding& finding) {
    std::vector<const Finding*> alike;
    for (const Finding& other : result.findings) {
        if (is_same_part(finding, other) &&
            (other.subject.region == finding.subject.region ||
             std::ranges::count(other.subject.nearby_bones, finding.bone) > 0)) {
            alike.push_back(&other);
        }
    }
    return !alike.empty() && share_of_poses(pairing, alike) >= kNearlyEveryPose;
}

Pairing with_touches(Pairing pairing, const std::vector<SteadyContact>& contacts) {
    for (Attachment& attachment : pairing.attachments) {
        for (const auto& [example, bone, max_mm] : contacts) {
            if (attachment.socket != example.socket || attachment.item->name != example.item) {
                continue;
            }
            Touch touch{.bone = bone,
                        .clips = std::vector<bool>(pairing.body->model.clips.size(), true),
                        .max_mm = max_mm};
            for (const Part& part : attachment.item->parts) {
                touch.parts.push_back(part.name == example.part ||
                                      name_in_finding(attachment.shape, part.name) == example.part);
            }
            if (example.subject.other) {
                touch.item = example.subject.other->item;
            }
            (bone == kNone ? attachment.item_touches : attachment.touches).push_back(touch);
        }
    }
    return pairing;
}

// Raises a limit over each finding that is its to allow. Returns false where there is none.
bool raise_over(SteadyContact& contact, const PairingResult& result) {
    const double before = contact.max_mm;
    for (const Finding& finding : result.findings) {
        if (is_same_part(finding, contact.example) && touched_bone(finding) == contact.bone) {
            // A touch may allow twice as much of going through, which a limit that it set shows.
            const bool halves = finding.kind == ContactKind::kThrough && finding.limit_mm != before;
            contact.max_mm =
                std::max({contact.max_mm, std::floor(finding.depth_mm / (halves ? 2 : 1) + 1.25),
                          before + 1});
        }
    }
    return contact.max_mm != before;
}

// A path, where the name alone would fit several nodes.
std::string bone_to_type(const Model& model, int bone) {
    std::string name = model.nodes[bone].name;
    if (std::ranges::count(model.nodes, name, &Node::name) > 1) {
        for (int node = model.nodes[bone].parent; node != kNone; node = model.nodes[node].parent) {
            name.insert(0, model.nodes[node].name + "/");
        }
    }
    return name;
}

TouchOffer offer_of(const Pairing& pairing, const SteadyContact& contact) {
    const Finding& example = contact.example;
    TouchOffer offer{example.socket, example.item, example.part, "", "", contact.max_mm};
    if (example.subject.other) {
        offer.other = example.subject.other->item;
    } else {
        offer.bone = bone_to_type(pairing.body->model, contact.bone);
    }
    offer.part_is_shared = std::ranges::any_of(pairing.attachments, [&](const Attachment& one) {
        return one.item->name != example.item &&
               std::ranges::count(one.item->parts, example.part, &Part::name) > 0;
    });
    return offer;
}

}  // namespace

std::vector<TouchOffer> touches_that_allow(const Pairing& pairing, const ContactChoice& is_chosen,
                                           const SurfaceCache& prepared, const Pairing* variant) {
    const CheckSettings by_bone{.find_deepest = false, .by_bone = true};
    std::vector<PairingResult> results = check_clips({&pairing, 1}, by_bone, prepared);
    std::vector<SteadyContact> contacts;
    for (const Finding& finding : results.front().findings) {
        const auto is_known = [&](const SteadyContact& known) {
            return is_same_part(known.example, finding) && known.bone == touched_bone(finding);
        };
        if (std::ranges::none_of(contacts, is_known) && is_chosen(finding, results.front())) {
            contacts.push_back({finding, touched_bone(finding)});
            raise_over(contacts.back(), results.front());
        }
    }
    for (int proofs = 1; !contacts.empty(); ++proofs) {
        std::vector<Pairing> allowed{with_touches(pairing, contacts)};
        if (variant != nullptr) {
            allowed.push_back(with_touches(*variant, contacts));
        }
        results = check_clips(allowed, by_bone, prepared);
        bool raised = false;
        for (SteadyContact& contact : std::exchange(contacts, {})) {
            const bool first = raise_over(contact, results.front());
            const bool left = (results.size() > 1 && raise_over(contact, results.back())) || first;
            raised = raised || left;
            if (!left || proofs < kMostTouchProofs) {
                contacts.push_back(std::move(contact));
            }
        }
        if (!raised) {
            break;
        }
    }
    std::vector<TouchOffer> offers;
    offers.reserve(contacts.size());
    for (const SteadyContact& contact : contacts) {
        offers.push_back(offer_of(pairing, contact));
    }
    return offers;
}

std::vector<TouchOffer> offer_touches(const Pairing& pairing, const PairingResult& result,
                                      const Pairing* variant) {
    const auto fails_steadily = [&](const Finding& finding) {
        std::vector<const Finding*> alike;
        for (const Finding& other : result.findings) {
            if (is_same_part(finding, other) && !other.accepted) {
                alike.push_back(&other);
            }
        }
        return !alike.empty() && share_of_poses(pairing, alike) >= kNearlyEveryPose;
    };
    if (std::ranges::none_of(result.findings, fails_steadily)) {
        return {};
    }
    const auto is_chosen = [&](const Finding& finding, const PairingResult& by_bone) {
        return fails_steadily(finding) && is_steady(pairing, by_bone, finding);
    };
    return touches_that_allow(pairing, is_chosen, SurfaceCache(), variant);
}

}  // namespace haft::validate
