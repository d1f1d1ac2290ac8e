#include "pipeline/mend/clip_mender.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "asset/pairing/playing.h"
#include "asset/report/baseline.h"
#include "bake/pairing/lookup.h"
#include "core/names.h"
#include "core/unicode.h"
#include "formats/gltf/mend_file.h"
#include "formats/report/problems.h"
#include "geometry/animation/constraints.h"
#include "validate/mend/advice.h"
#include "validate/mend/one_clip.h"

namespace haft::pipeline {
namespace {

using validate::Obstacle;

std::string obstacle_text(Obstacle obstacle, const MendLimits& limits) {
    switch (obstacle) {
        case Obstacle::kNoArm:
            return "no arm moves it";
        case Obstacle::kInHand:
            return "no turn of the arm changes that";
        case Obstacle::kTurn:
            return fmt::format("no turn of up to {:g} degrees clears it (max_turn)",
                               limits.max_turn);
        case Obstacle::kSpeed:
            return "the way out would be a pop (max_speed)";
        case Obstacle::kElbow:
            return "the way out would bend an elbow wrongly";
        case Obstacle::kWrist:
            return "the way out would strain a wrist (max_wrist_bend, max_wrist_twist)";
        case Obstacle::kEnds:
            return "the way out would change how the clip starts or ends";
        case Obstacle::kStrike:
            return "the way out would move where the strike lands (max_strike_shift)";
        case Obstacle::kAim:
            return "the way out would spoil the aim (max_aim)";
        case Obstacle::kArmInBody:
            return "the way out would put an arm into the body";
        case Obstacle::kGround:
            return "the way out would put it into the ground";
        case Obstacle::kSecondHand:
            return "the second hand could not stay on it";
        case Obstacle::kLying:
            return "the way out would leave the body lying with a hand in the air";
        case Obstacle::kUndecided:
        case Obstacle::kAbsent:
            break;
    }
    return "the check could not prove a repair";
}

// As the report has it, so that a result reads the same when it is taken from there.
double to_tenths(double value) {
    return std::round(10 * value) / 10;
}

// The keys as a file stores them, if they pass as it plays them.
std::optional<Clip> proved_from_file(Pairing pairing, Clip keys,
                                     const validate::Surfaces& surfaces) {
    const Model& body = pairing.body->model;
    bake_constraints(body, keys);
    formats::MendKeys read = formats::read_mend_glb(formats::mend_glb(body, {keys}), "", body);
    pairing.mended.resize(body.clips.size());
    pairing.mended[pairing.clips.front()] = std::make_shared<const Clip>(read.played.at(0));
    if (!validate::check_one_clip(pairing, surfaces).passed()) {
        return std::nullopt;
    }
    return std::move(read.stored.front());
}

// A mesh of the body that is named as loose cloth.
bool is_against_cloth(const Finding& finding) {
    const std::string piece = without_letter_case(finding.piece);
    return !finding.subject.other && !finding.anchor &&
           std::ranges::any_of(std::array{"*cape*", "*cloak*", "*skirt*", "*scarf*", "*tabard*"},
                               [&](const char* glob) { return glob_matches(glob, piece); });
}

MendAdvice worded_advice(const MendScene& scene, const Pairing& pairing,
                         const PairingResult& before, const validate::ArmMend& attempt) {
    auto [advice, culprit] =
        validate::diagnose(pairing, before, attempt, scene.limits, scene.surfaces, scene.prepared);
    const bool is_one_item = pairing.attachments.size() == 1;
    advice.contact =
        !culprit ? formats::outcome_of(before).problems.front().text
                 : (is_one_item ? "" : culprit->item + "'s ") + formats::brief_contact(*culprit);
    advice.obstacle = obstacle_text(attempt.obstacle, scene.limits);
    if (attempt.obstacle == Obstacle::kSecondHand && culprit &&
        culprit->anchor == Anchor::kSecondHand) {
        advice.obstacle = fmt::format(
            "no turn of up to {:g} degrees brings the hand there (max_turn); move that grip, or "
            R"(take a one-handed clip out of the grip's "clips")",
            scene.limits.max_turn);
    }
    if (const auto cloth = std::ranges::find_if(attempt.left, is_against_cloth);
        cloth != attempt.left.end()) {
        advice.obstacle += fmt::format(
            R"(; if the game simulates {}, list it under the body's "sheet")", cloth->piece);
    }
    advice.glob = bake::clip_names_to_type(pairing.body->model)[pairing.clips.front()];
    return advice;
}

}  // namespace

MendedClip mend_clip(const MendScene& scene, int clip, const PairingResult& before) {
    const Pairing pairing = validate::in_one_clip(scene.pairing, clip);
    const Model& body = pairing.body->model;
    MendedClip made{{.name = recorded_name(body.clips[clip].name)}};
    ClipMend& entry = made.entry;
    if (!before.findings.empty()) {
        const Finding& deepest = *std::ranges::max_element(before.findings, {}, &Finding::depth_mm);
        entry.before_mm = to_tenths(deepest.depth_mm);
        entry.was_adrift = deepest.kind == ContactKind::kAdrift;
        // Kept in a mended clip too, to say what the gap was of.
        entry.advice.contact = entry.was_adrift ? formats::brief_contact(deepest) : "";
    }
    if (const auto shown = std::ranges::find(before.findings, ContactKind::kShows, &Finding::kind);
        shown != before.findings.end()) {
        entry.result = MendResult::kUnmended;
        entry.after_mm = entry.before_mm;
        entry.advice = {.cause = MendCause::kShows,
                        .contact = formats::brief_contact(*shown),
                        .obstacle = obstacle_text(Obstacle::kInHand, scene.limits),
                        .glob = bake::clip_names_to_type(body)[clip]};
        return made;
    }
    validate::FingerMend fingers;
    if (scene.limits.fingers) {
        fingers = scene.fingers.mend(clip, before.findings, scene.limits.max_speed);
    }
    validate::ArmMend arms;
    const auto attempt = [&] {
        Playback played = whole_clip(body, clip);
        played.keys = fingers.keys ? fingers.keys : played.keys;
        if (!before.passed()) {
            arms = validate::mend_arms(pairing, played, scene.limits, scene.surfaces);
        }
        if (const auto keys = arms.keys ? arms.keys : fingers.keys;
            keys && arms.obstacle == Obstacle::kAbsent) {
            made.keys = proved_from_file(pairing, *keys, scene.surfaces);
        }
    };
    attempt();
    // New fingers may run into a guard, or into a thigh that the old ones missed.
    if (!made.keys && fingers.keys) {
        fingers = {};
        attempt();
    }
    if (made.keys) {
        entry.result = MendResult::kMended;
        entry.fingers = fingers.change;
        for (const auto& [node, degrees] : arms.turns) {
            entry.turns[recorded_name(body.nodes[node].name)] = to_tenths(degrees);
        }
        for (const auto& [node, degrees] : fingers.turns) {
            entry.finger_turns[recorded_name(body.nodes[node].name)] = to_tenths(degrees);
        }
    } else if (!before.passed()) {
        entry.result = MendResult::kUnmended;
        entry.after_mm = entry.before_mm;
        entry.advice = worded_advice(scene, pairing, before, arms);
    }
    return made;
}

}  // namespace haft::pipeline
