#pragma once

#include <optional>
#include <string>
#include <vector>

#include "asset/report/clip_report.h"
#include "core/error.h"

// The one verdict of a run, and the wording of all that went wrong in it. The terminal, JUnit,
// GitHub's summary and annotations, the page and `status` loop over these and know no kinds.

namespace haft::formats {

/// From best to worst.
enum class Status { kUnchecked, kPassed, kAccepted, kUndecided, kFailed };

[[nodiscard]] inline bool is_failure(Status status) {
    return status > Status::kAccepted;
}

/// What to try, in the order that the terminal prints them.
enum class Hint {
    kThrough,
    kSwing,
    kDrawnBow,
    kBowHand,
    kHand,
    kBody,
    kOtherItem,
    kSlack,
    kSecondHand,
    kGap,
    kGround,
    kGarmentShows,
    kRefittedShows,
    kPieceShows,
    kWorn
};

struct Problem {
    Status status = Status::kFailed;
    std::string text;  ///< One line, without the name of its pairing or hold.
    /// The terminal shows at least one of each kind, since each has its own remedy.
    std::string kind;
    /// Problems that have the same keys here have one cause. With no keys, a problem stands alone.
    std::vector<std::string> alike;
    std::vector<Hint> hints;
    /// The measured depth or the unproved interval, where the problem is one. Any other problem
    /// belongs to no clip.
    const Finding* finding = nullptr;
    const Undecided* undecided = nullptr;

    /// Whether it is in this clip, or for no clip, at rest.
    [[nodiscard]] bool is_in(const std::optional<std::string>& clip) const {
        return (finding != nullptr && finding->clip == clip) ||
               (undecided != nullptr && undecided->clip == clip);
    }
    [[nodiscard]] bool has_pose() const { return finding != nullptr || undecided != nullptr; }
};

/// How one pairing or one sprite's hold came out. It points into the report.
struct Outcome {
    std::string name;
    std::string title;  ///< For when it fails, such as "orc/sword clips".
    Status status = Status::kPassed;
    std::vector<Problem> problems;  ///< The worst first, accepted ones among them.
    const PairingResult* pairing = nullptr;
    const HoldResult* hold = nullptr;

    [[nodiscard]] bool passed() const { return !is_failure(status); }

    /// The text of each problem that no baseline accepts.
    [[nodiscard]] std::vector<std::string> failures() const;
};

/// The findings that have one cause, such as a pommel in the forearm through 30 clips. A problem
/// that is no finding is a cause by itself. It points into a RunVerdict.
struct Cause {
    const Outcome* outcome = nullptr;
    std::vector<const Problem*> problems;  ///< The worst first. They have one status.
    Severity severity = Severity::kGlaring;
    std::string text;    ///< One line, without the name of its pairing or hold.
    std::string remedy;  ///< The command or recipe line that is likely to clear it, if any.
};

/// Why a run failed, apart from what its check found.
struct RunFailure {
    bool is_error = false;  ///< It could not finish. With neither flag, --strict met a warning.
    std::string message;
    Where where;
    std::vector<std::string> details;
    bool is_of_size = false;  ///< The files passed `max_bytes`.

    [[nodiscard]] const char* kind() const {
        return is_error ? "error" : (is_of_size ? "size" : "strict");
    }
    /// The message, after its location if it has one.
    [[nodiscard]] std::string text() const;
};

/// Its message leaves the warnings out, so that a report is the same from any folder.
[[nodiscard]] RunFailure strict_failure(const Warnings& warnings);

struct RunVerdict {
    Status status = Status::kUnchecked;
    std::string subject;  ///< Such as "1 of 3 holds", which word() follows.
    std::optional<double> fps;
    std::vector<Outcome> outcomes;  ///< In the report's order.
    std::optional<RunFailure> failure;

    [[nodiscard]] bool passed() const { return !is_failure(status); }
    [[nodiscard]] const char* word() const { return passed() ? "passed" : "failed"; }
    [[nodiscard]] std::string headline() const { return subject + " " + word(); }

    /// The outcomes that fail, the most severe first.
    [[nodiscard]] std::vector<const Outcome*> failed() const;
};

[[nodiscard]] Outcome outcome_of(const PairingResult& result);
[[nodiscard]] Outcome outcome_of(const HoldResult& hold);
[[nodiscard]] RunVerdict run_verdict(const ClipReport& report, std::optional<RunFailure> failure);

/// All of a run's, those that matter most first and accepted ones last. Commands name
/// `recipe`, unless that is empty.
[[nodiscard]] std::vector<Cause> causes_of(const RunVerdict& verdict,
                                           const std::string& recipe = {});

/// As clip-report.json spells it.
[[nodiscard]] const char* severity_name(Severity severity);

[[nodiscard]] const char* hint_text(Hint hint);

/// One line each, without the pairing's name.
[[nodiscard]] std::string describe_contact(const PairingResult& result, const Finding& finding);
[[nodiscard]] std::string describe_mended(const FindingKey& key);

/// Such as "guard is 4.3 mm inside arm", for where the clip and the limit are shown apart.
[[nodiscard]] std::string brief_contact(const Finding& finding);

/// SPRITE/ANIMATION.
[[nodiscard]] std::string hold_name(const HoldResult& hold);

/// As clip-report.json spells it.
[[nodiscard]] const char* sprite_rule_name(SpriteRule rule);

/// Such as "2 pairings and 1 hold", or "2 pairings".
[[nodiscard]] std::string pairings_and_holds(std::size_t pairings, std::size_t holds);

}  // namespace haft::formats
