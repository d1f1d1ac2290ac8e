#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "formats/report/page/page.h"
#include "formats/report/problems.h"

/// The sections of report.html, and what they share.
namespace haft::formats::page {

struct StatusLook {
    const char* style;  ///< Its CSS class.
    const char* sign;   ///< So that it never shows by colour alone.
    const char* word;
};

[[nodiscard]] StatusLook look_of(Status status);
[[nodiscard]] std::string sign_html(Status status);

/// What the check found for one pairing in one clip, or at rest.
struct ClipOutcome {
    std::optional<std::string> clip;
    std::string anchor;
    std::size_t number = 0;  ///< Among its pairing's.
    std::size_t column = 0;  ///< In the grid.
    TimeRange span;
    Status status = Status::kPassed;
    std::vector<const Finding*> findings;  ///< The worst first.
    std::vector<const Undecided*> undecided;

    [[nodiscard]] double duration() const { return span.to - span.from; }
};

struct PairingOutcome {
    const PairingResult* result = nullptr;
    std::size_t number = 0;  ///< In the report.
    Status status = Status::kPassed;
    std::vector<ClipOutcome> clips;
    std::vector<const Picture*> pictures;
    std::vector<std::string> poseless;  ///< The text of each problem that belongs to no clip.

    /// The picture that stands for a finding, or null.
    [[nodiscard]] const Picture* picture_of(const Finding& finding) const;
};

/// The page's results by pairing and clip. They point into the `Page`.
struct PageOutcomes {
    std::vector<PairingOutcome> pairings;
    std::vector<std::optional<std::string>> columns;  ///< Every clip, in order of first use.

    /// Null for a sprite's hold.
    [[nodiscard]] const PairingOutcome* pairing_of(const Cause& cause) const;
};

[[nodiscard]] PageOutcomes outcomes_of(const Page& page, const RunVerdict& verdict);

/// These give HTML.
[[nodiscard]] std::string clip_label(const std::optional<std::string>& clip);
[[nodiscard]] std::string finding_label(const Finding& finding);
[[nodiscard]] std::string figure_html(const Picture& picture);
[[nodiscard]] std::string picture_link(const Picture& picture, const std::string& html);

/// The attributes by which the script plays and filters a finding, or for null a whole clip.
[[nodiscard]] std::string case_attributes(const PairingOutcome& pairing, const ClipOutcome& clip,
                                          const Finding* finding);

/// A finding's severity, or that it is accepted. It is also a CSS class.
[[nodiscard]] const char* rank_word(const Finding& finding);

/// Each gives a section's content, or nothing where it has none.
[[nodiscard]] std::string tally_html(std::span<const Cause> causes);
[[nodiscard]] std::string problems_section(const PageOutcomes& outcomes,
                                           std::span<const Cause> causes);
[[nodiscard]] std::string stills_section(const PageOutcomes& outcomes,
                                         std::span<const Cause> causes);
[[nodiscard]] std::string grid_section(const PageOutcomes& outcomes,
                                       std::span<const std::string> unchecked);
[[nodiscard]] std::string findings_section(std::span<const PairingOutcome> pairings);
[[nodiscard]] std::string sprites_section(const Page& page, const RunVerdict& verdict);

}  // namespace haft::formats::page
