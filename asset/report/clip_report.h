#pragma once

#include <algorithm>
#include <compare>
#include <optional>
#include <string>
#include <vector>

#include "asset/item/item_shape.h"
#include "asset/pairing/move.h"
#include "asset/pairing/slip.h"
#include "asset/report/hold_result.h"
#include "geometry/math/math.h"

namespace haft {

/// What an item is too deep in: the hand that holds it, the rest of the body, or another item. Or
/// it goes through any of them without being deep, and its depth is the move that would undo that.
/// Or it is adrift, and its depth is how far it is from where it belongs. Or skin shows through a
/// piece that should cover it, and its depth is how far that skin stands out.
enum class ContactKind { kHand, kBody, kGear, kThrough, kAdrift, kShows };

/// What an item is adrift of.
enum class Anchor { kFist, kSecondHand, kBody, kGround };

/// How much a player would notice a finding. It never changes a verdict.
enum class Severity { kHidden, kVisible, kGlaring };

/// Seconds into a clip.
struct TimeRange {
    double from = 0;
    double to = 0;
};

/// Why a baseline does not accept a finding. kAbsent where it does, or where there is no baseline.
enum class Objection { kAbsent, kNew, kDeeper, kOtherTimes };

/// What a finding's names stand for. A finding that is read from a file has only the first two.
struct FindingSubject {
    ItemShape shape;
    bool worn = false;                  ///< Whether the item is a piece of gear.
    int part = kNone;                   ///< Into the parts of the item in that shape.
    int clip = kNone;                   ///< Into the body's clips, or kNone at rest.
    std::optional<AttachmentId> other;  ///< Absent against the body.
    bool has_hand = true;               ///< Whether its socket has one.
    int region = kNone;                 ///< Of the body, where the check told its bones apart.
    /// The bones of that region and of any other whose skin is about as near to the point. A small
    /// change could put the finding down to any of them.
    std::vector<std::string> nearby_bones;
    std::vector<std::string> jointed_bones;  ///< Those of the regions just above and below it.
    bool on_holding_arm = false;             ///< `bone` is the item's hand, or on the arm above it.
    bool on_mount = false;
    bool skinned = false;   ///< Whether the item is a garment.
    bool refitted = false;  ///< Whether that was reshaped for the body.
};

/// A depth that was measured at a real time and point.
struct Finding {
    ContactKind kind = ContactKind::kBody;
    std::string item;
    std::string part;
    std::string socket;
    std::string piece;                ///< The body's node that was hit, or the other item.
    std::string bone;                 ///< The bone that moves it there.
    std::optional<std::string> clip;  ///< Absent at rest.
    double time = 0;
    double depth_mm = 0;
    double limit_mm = 0;
    Vec3 point{0};                  ///< In the body's world.
    std::vector<TimeRange> ranges;  ///< When it is over its limit.
    bool accepted = false;          ///< A baseline covers it, so it does not fail its pairing.
    Objection objection = Objection::kAbsent;
    std::optional<double> recorded_mm;  ///< Its depth in the baseline, where it is there.
    FindingSubject subject;
    std::optional<double> draw;    ///< Of a bow, from 0 (braced) to 1 (fully drawn).
    std::optional<Anchor> anchor;  ///< Of a finding that is adrift, and of no other.
    Vec3 anchor_point{0};          ///< The far end of the gap from `point`.
    Severity severity = Severity::kVisible;
    int frame = 0;        ///< The nearest to `time`, at the clip's own rate. Frame 0 is at 0 s.
    double area_mm2 = 0;  ///< Of the skin that shows at `time`. Only a finding of kShows has one.
};

/// What tells a pairing's findings apart.
struct FindingKey {
    std::optional<std::string> clip;
    std::string socket;
    std::string item;
    std::string part;
    std::string piece;
    ContactKind kind = ContactKind::kBody;
    std::optional<std::string> bone;  ///< Absent in a baseline of version 1, and then any bone.

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in the comparison that the compiler writes.
    auto operator<=>(const FindingKey&) const = default;
};

/// A stretch that the check ran out of work on. It fails its pairing.
struct Undecided {
    std::string item;
    std::string socket;
    std::optional<std::string> clip;
    TimeRange range;
};

struct PairingResult {
    std::string name;
    std::vector<std::string> clips;
    bool rest = false;  ///< Whether the rest pose was tested.
    /// The worst depth over its limit for each socket, part, piece, kind and clip, deepest first.
    std::vector<Finding> findings;
    std::optional<Finding> deepest;  ///< Of a pairing with no findings, unless nothing touches.
    std::vector<Undecided> undecided;
    std::vector<std::string> warnings;
    std::vector<std::string> assumptions;  ///< What haft took in place of a missing key.
    std::vector<TimeRange> spans;          ///< The start and end of each of `clips`.
    std::vector<FindingKey> mended;        ///< In the baseline, but no longer found.
    std::vector<Slip> slips;
    /// By `clips`: what was checked of one that is used only in part. Otherwise empty, or absent.
    std::vector<std::vector<TimeRange>> ranges;
    std::vector<Move> moves;
    std::vector<double> rates;       ///< The frames a second of each of `clips`.
    std::vector<std::string> items;  ///< All that it holds and wears, each once.

    [[nodiscard]] bool passed() const {
        return undecided.empty() && slips.empty() &&
               std::ranges::all_of(findings, &Finding::accepted);
    }
};

[[nodiscard]] inline std::size_t accepted_count(const PairingResult& result) {
    return static_cast<std::size_t>(std::ranges::count_if(result.findings, &Finding::accepted));
}

struct ClipReport {
    std::optional<double> fps;  ///< Absent where the check was continuous.
    std::vector<PairingResult> pairings;
    std::vector<HoldResult> holds;

    [[nodiscard]] bool passed() const {
        return std::ranges::all_of(pairings, &PairingResult::passed) &&
               std::ranges::all_of(holds, &HoldResult::passed);
    }
};

}  // namespace haft
