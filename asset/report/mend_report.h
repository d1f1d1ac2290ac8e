#pragma once

#include <map>
#include <string>
#include <vector>

#include "asset/report/clip_report.h"

namespace haft {

constexpr const char* kMendReportName = "mend-report.json";

/// Whether a slip says that a pairing's mended clips cannot be played. It is of no one item.
[[nodiscard]] inline bool is_stale_mend(const Slip& slip) {
    return slip.item.empty();
}

enum class MendResult { kClear, kMended, kUnmended };

enum class FingerChange { kLeft, kClosed, kOpened };

/// Why a clip is unmended, by what its owner can do about it.
enum class MendCause { kMeantContact, kSeat, kHelmet, kStow, kLimits, kSwing, kShows };

/// An entry of a recipe's `touches`, for one clip.
struct TouchAdvice {
    std::string bone;  ///< Or else empty, and `item` is what is touched.
    std::string item;
    std::string part;
    double max_mm = 0;
};

struct MendAdvice {
    MendCause cause = MendCause::kLimits;
    std::string contact;   ///< What is in the way, such as "blade is 80 mm inside Helmet".
    std::string obstacle;  ///< Why the arms do not clear it.
    std::string glob;      ///< Selects the clip alone.
    std::vector<TouchAdvice> touches;
    /// Without `touches`: the stretches that are proved clear. An infinite end is the clip's own.
    /// With none, the clip is to be skipped.
    std::vector<TimeRange> keep;
};

struct ClipMend {
    std::string name;
    MendResult result = MendResult::kClear;
    double before_mm = 0;  ///< Of its deepest finding, or 0 with none.
    double after_mm = 0;
    bool was_adrift = false;              ///< That finding is a gap, and no depth.
    std::map<std::string, double> turns;  ///< The most degrees, by the name of an arm's joint.
    std::map<std::string, double> finger_turns;
    FingerChange fingers = FingerChange::kLeft;
    MendAdvice advice;   ///< Of an unmended clip.
    std::string source;  ///< A hash of the body's own keys.
    std::string inputs;  ///< A hash of all that the result rests on.

    /// Whether it passed as it was, and is mended only for the look of its fingers.
    [[nodiscard]] bool has_only_new_fingers() const {
        return result == MendResult::kMended && before_mm == 0;
    }
};

struct PairingMends {
    std::string name;
    std::string file;  ///< In the report's folder. Empty where no clip is mended.
    std::string hash;  ///< Of that file.
    std::vector<ClipMend> clips;
    std::vector<std::string> faults;  ///< What fails it outside those clips, as at rest.

    [[nodiscard]] std::size_t count(MendResult result) const {
        return static_cast<std::size_t>(std::ranges::count(clips, result, &ClipMend::result));
    }
};

using MendReport = std::vector<PairingMends>;

}  // namespace haft
