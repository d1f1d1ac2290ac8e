#include "cli/driver/checking.h"

#include <algorithm>
#include <set>

namespace haft {
namespace {

void add_note_once(std::vector<std::string>& notes, const std::string& note) {
    if (std::ranges::find(notes, note) == notes.end()) {
        notes.push_back(note);
    }
}

}  // namespace

CheckedPairings check_project(const Project& project, std::span<const PlannedPairing> selected,
                              const CheckSettings& settings) {
    std::set<std::string> names;
    for (const PlannedPairing& plan : selected) {
        names.insert(plan.name);
    }
    std::vector<const AssembledPairing*> chosen;
    std::vector<Pairing> pairings;
    for (const AssembledPairing& made : project.pairings) {
        if (names.contains(made.pairing.name)) {
            chosen.push_back(&made);
            pairings.push_back(made.pairing);
        }
    }

    CheckedPairings checked{{settings.fps, check_clips(pairings, settings)},
                            hash_pairings(pairings)};
    for (std::size_t at = 0; at < chosen.size(); ++at) {
        PairingResult& result = checked.report.pairings[at];
        for (const std::string& warning : result.warnings) {
            checked.warnings.push_back({Where{.file = result.name}, warning});
        }
        // The recipe's path is left out, since a report is the same from any folder.
        for (const Warning& warning : chosen[at]->warnings) {
            add_note_once(result.warnings, warning.where.key + ": " + warning.message);
        }
        for (const std::string& assumption : chosen[at]->assumptions) {
            add_note_once(result.assumptions, assumption);
        }
    }
    return checked;
}

}  // namespace haft
