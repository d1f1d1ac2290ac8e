#include "formats/report/viewer/viewer.h"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include <glm/matrix.hpp>

#include "asset/pairing/moving.h"
#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "asset/recipe/recipe.h"
#include "asset/report/baseline.h"
#include "formats/report/problems.h"
#include "formats/report/viewer/models.h"
#include "geometry/animation/frame_rate.h"

namespace haft::formats {
namespace viewer {
namespace {

Json played_json(std::span<const Playback> stretches) {
    Json ranges = Json::array();
    for (const Playback& played : stretches) {
        ranges.push_back({played.from, played.to});
    }
    return ranges;
}

Json viewer_seat_json(const ViewedPairing& viewed, const Attachment& attachment) {
    const auto socket = std::ranges::find(viewed.sockets, attachment.socket, &Socket::name);
    const auto hold = std::ranges::find_if(viewed.holds, [&](const ManifestHold& one) {
        return one.socket == attachment.socket && one.item == attachment.item->name;
    });
    if (!attachment.shape.is_base() || attachment.skinning ||
        (!attachment.worn && hold == viewed.holds.end())) {
        return nullptr;
    }
    const auto& [x, y, origin] = socket->frame;
    Json seat = {
        {"unscale", numbers_json(1.0 / axis_scales(socket->world_from_bone))},
        {"frame",
         {{"x", numbers_json(x)}, {"y", numbers_json(y)}, {"origin", numbers_json(origin)}}},
        {"mount", socket->hand == kNone},
        {"fists", {1, 0, 0}}};
    if (attachment.worn) {
        seat["worn"] =
            numbers_json(glm::inverse(socket->bone_from_socket) * attachment.bone_from_item);
        return seat;
    }
    const auto& [multiplier, smallest, largest, nudge, turn] = hold->fit;
    seat["fit"] = {{"nudge", numbers_json(nudge)},
                   {"turn", numbers_json(turn)},
                   {"multiplier", multiplier},
                   {"smallest", smallest},
                   {"largest", largest}};
    if (const std::optional<Fist>& own = attachment.item->fist; own && socket->fist) {
        seat["fists"] = {socket->fist->width / own->width, own->middle, socket->fist->middle};
    }
    return seat;
}

Json presence_json(const Attachment& attachment, const Playback& played) {
    const int clip = played.source;
    Json grips = Json::array();
    for (const HeldGrip& grip : grips_in(attachment, clip)) {
        grips.push_back({{"from", numbers_json(grip.cylinder.from)},
                         {"to", numbers_json(grip.cylinder.to)},
                         {"radius", grip.cylinder.radius},
                         {"hand", grip.hand}});
    }
    Json touches = Json::array();
    for (const std::vector<Touch>* list : {&attachment.touches, &attachment.item_touches}) {
        for (const Touch& touch : *list) {
            if (clip == kNone ? touch.at_rest : touch.clips[clip]) {
                // JSON writes an infinite limit as null.
                touches.push_back({{"bone", touch.bone},
                                   {"item", touch.item},
                                   {"parts", touch.parts},
                                   {"limit", touch.max_mm * kMillimetre}});
            }
        }
    }
    return {{"during", played_json(while_there(attachment, played))},
            {"usual", !attachment.shape.is_base() && !attachment.clips.empty()},
            {"grips", grips},
            {"touches", touches}};
}

int attachment_with(const Pairing& pairing, const std::optional<AttachmentId>& id) {
    const auto found = std::ranges::find(pairing.attachments, id, id_of);
    return found == pairing.attachments.end()
               ? kNone
               : static_cast<int>(found - pairing.attachments.begin());
}

// The hand that an item is adrift of, or kNone.
int hand_adrift_of(const Attachment& held, const Finding& finding) {
    for (const SecondHand& second : held.second_hands) {
        if (finding.anchor == Anchor::kSecondHand && finding.subject.clip != kNone &&
            second.clips[finding.subject.clip]) {
            return second.hole.hand;
        }
    }
    return finding.anchor == Anchor::kFist ? held.hand : kNone;
}

// The corners of a body's triangles, which are in order. Both count through its primitives.
std::vector<std::int32_t> body_corners(const Model& body,
                                       std::span<const std::uint32_t> triangles) {
    std::vector<std::int32_t> corners;
    auto primitive = body.primitives.begin();
    std::size_t first_triangle = 0;
    std::size_t first_vertex = 0;
    for (const std::uint32_t triangle : triangles) {
        for (; triangle - first_triangle >= primitive->mesh.triangles.size(); ++primitive) {
            first_triangle += primitive->mesh.triangles.size();
            first_vertex += primitive->mesh.positions.size();
        }
        for (const std::uint32_t vertex : primitive->mesh.triangles[triangle - first_triangle]) {
            corners.push_back(static_cast<std::int32_t>(first_vertex + vertex));
        }
    }
    return corners;
}

Json viewer_finding_json(const ViewedPairing& viewed, const PairingResult& result,
                         const Finding& finding, Packer& packer) {
    const Pairing& pairing = viewed.pairing;
    const auto id = &finding - result.findings.data();
    const FindingSubject& subject = finding.subject;
    const int at =
        attachment_with(pairing, AttachmentId{finding.socket, finding.item, subject.shape});
    const Attachment& attachment = pairing.attachments.at(at);
    const char* kind = finding.kind == ContactKind::kThrough ? "through" : "depth";
    if (finding.anchor) {
        kind = finding.anchor == Anchor::kGround ? "ground" : "gap";
    } else if (finding.kind == ContactKind::kShows) {
        kind = "shows";
    }
    Json ranges = Json::array();
    for (const auto& [from, to] : finding.ranges) {
        ranges.push_back({from, to});
    }
    Json made = {
        {"id", id},
        {"kind", kind},
        {"text", brief_contact(finding)},
        {"severity", severity_name(finding.severity)},
        {"accepted", finding.accepted},
        {"attachment", at},
        {"other", attachment_with(pairing, subject.other)},
        {"part", subject.part == kNone ? finding.part : attachment.item->parts[subject.part].name},
        {"piece", finding.piece},
        {"time", finding.time},
        {"frame", finding.frame},
        {"depth", finding.depth_mm * kMillimetre},
        {"draw", json_output::or_null(finding.draw)},
        {"point", numbers_json(finding.point)},
        {"far", numbers_json(finding.anchor_point)},
        {"hand", hand_adrift_of(attachment, finding)},
        {"ranges", ranges}};
    if (finding.kind == ContactKind::kShows && id < std::ssize(viewed.shown_skin)) {
        const auto& [triangles, seen_from] = viewed.shown_skin[id];
        made["skin"] = packer.ints(body_corners(pairing.body->model, triangles), 3);
        made["seenFrom"] = numbers_json(seen_from);
    }
    return made;
}

/// Adds pairings to a page's assets, and packs what they share only once.
class PairingPacker {
public:
    explicit PairingPacker(Assets& assets) : assets_(assets) {}

    int add(const ViewedPairing& viewed, const PairingResult& result) {
        const Pairing& pairing = viewed.pairing;
        const Body& body = *pairing.body;
        if (!ids_.contains(&body)) {
            ids_[&body] = assets_.add(body_asset(body.model, *viewed.surfaces[0], assets_));
        }
        Json root = {{"name", pairing.name},
                     {"bodyName", body.name},
                     {"hasOwnFit", viewed.has_own_fit},
                     {"body", ids_[&body]},
                     {"attachments", Json::array()}};
        for (std::size_t at = 0; at < pairing.attachments.size(); ++at) {
            root["attachments"].push_back(attachment_json(viewed, at));
        }
        Packer packer;
        for (const std::optional<std::string>& name : clips_on_page(result)) {
            root["clips"].push_back(clip_json(viewed, result, name, packer));
        }
        return assets_.add(packer.bytes(root));
    }

private:
    int keys_id(const Clip& keys) {
        // The rest pose's keys are a temporary, whose address says nothing.
        const Clip* address = keys.channels.empty() ? nullptr : &keys;
        if (!ids_.contains(address)) {
            ids_[address] = assets_.add(clip_asset(keys));
        }
        return ids_[address];
    }

    Json attachment_json(const ViewedPairing& viewed, std::size_t at) {
        constexpr std::array kShapes{"base", "drawn", "swing"};
        const Attachment& attachment = viewed.pairing.attachments[at];
        const RiggedSurface* surface = viewed.surfaces[at + 1];
        if (!ids_.contains(surface)) {
            ids_[surface] =
                assets_.add(item_asset(viewed.pairing.body->model, attachment, *surface, assets_));
        }
        const Limits& limits = attachment.limits;
        Json made = {{"socket", attachment.socket},
                     {"item", attachment.item->name},
                     {"shape", kShapes[static_cast<std::size_t>(attachment.shape.kind)]},
                     {"worn", attachment.worn},
                     {"skinned", attachment.skinning != nullptr},
                     {"model", ids_[surface]},
                     {"bone", attachment.bone},
                     {"hand", attachment.hand},
                     {"placement", numbers_json(attachment.bone_from_item)},
                     {"seat", viewer_seat_json(viewed, attachment)},
                     {"limit", (attachment.worn ? limits.worn_mm : limits.held_mm) * kMillimetre},
                     {"handLimit", limits.hand_mm * kMillimetre}};
        if (attachment.rig) {
            const Clip& motion = attachment.rig->skeleton.clips[attachment.rig_clip];
            made["motion"] = {{"keys", keys_id(motion)}, {"duration", motion.duration}};
        }
        return made;
    }

    Json clip_json(const ViewedPairing& viewed, const PairingResult& result,
                   const std::optional<std::string>& name, Packer& packer) {
        const Pairing& pairing = viewed.pairing;
        const Model& model = pairing.body->model;
        int clip = name ? index_named(model.clips, *name) : kNone;
        // A name from a shard's report has lost any bytes that are not UTF-8.
        for (int at = 0; name && clip == kNone && at < std::ssize(model.clips); ++at) {
            clip = recorded_name(model.clips[at].name) == *name ? at : kNone;
        }
        Playback played = whole_clip(pairing, clip);
        std::vector<Playback> used = playbacks(pairing, clip);
        for (const Attachment& swing : pairing.attachments) {
            if (swing.shape.is_swing() && clip_of_swing(swing) == clip) {
                const bool is_used_to_end = !used.empty() && used.back().to == played.to;
                played.to = std::max(played.to, end_of_swing(swing, model));
                if (is_used_to_end) {
                    used.back().to = played.to;
                }
            }
        }
        const bool is_mended = clip != kNone && played.keys.get() != &model.clips[clip];
        Json made = {{"name", json_output::or_null(name)},
                     {"span", {played.from, played.to}},
                     {"rate", frame_rate(*whole_clip(model, clip).keys)},
                     {"keys", keys_id(*played.keys)},
                     {"before", is_mended ? keys_id(model.clips[clip]) : kNone},
                     {"used", played_json(used)},
                     {"undecided", Json::array()},
                     {"presences", Json::array()},
                     {"findings", Json::array()}};
        for (const Attachment& attachment : pairing.attachments) {
            made["presences"].push_back(presence_json(attachment, played));
        }
        for (const Undecided& stretch : result.undecided) {
            if (stretch.clip == name) {
                made["undecided"].push_back({stretch.range.from, stretch.range.to});
            }
        }
        std::vector<const Finding*> findings;
        for (const Finding& finding : result.findings) {
            if (finding.clip == name) {
                findings.push_back(&finding);
            }
        }
        std::ranges::stable_sort(findings, is_listed_before);
        for (const Finding* finding : findings) {
            made["findings"].push_back(viewer_finding_json(viewed, result, *finding, packer));
        }
        return made;
    }

    Assets& assets_;
    std::map<const void*, int> ids_;  // Of a body, an item's surface or a clip.
};

}  // namespace
}  // namespace viewer

std::string viewer_data(const ClipReport& report, std::span<const ViewedPairing> pairings) {
    // A sampled finding stands for the times nearest to its samples.
    viewer::Json index = {{"slack", report.fps ? 0.49 / *report.fps : kBaselineTimeRounding}};
    viewer::Assets assets;
    viewer::PairingPacker packer(assets);
    for (std::size_t at = 0; at < pairings.size(); ++at) {
        const PairingResult& result = report.pairings[at];
        index["pairings"].push_back({{"name", result.name},
                                     {"asset", packer.add(pairings[at], result)},
                                     {"mended", !pairings[at].pairing.mended.empty()}});
    }
    return pairings.empty() ? "" : assets.html(index);
}

std::vector<std::optional<std::string>> clips_on_page(const PairingResult& result) {
    std::vector<std::optional<std::string>> clips(result.rest || result.clips.empty() ? 1 : 0);
    clips.insert(clips.end(), result.clips.begin(), result.clips.end());
    const auto add = [&](const auto& one) {
        if (std::ranges::count(clips, one.clip) == 0) {
            clips.push_back(one.clip);
        }
    };
    std::ranges::for_each(result.findings, add);
    std::ranges::for_each(result.undecided, add);
    return clips;
}

bool is_listed_before(const Finding* one, const Finding* other) {
    return std::tie(one->accepted, other->severity, other->depth_mm) <
           std::tie(other->accepted, one->severity, one->depth_mm);
}

}  // namespace haft::formats
