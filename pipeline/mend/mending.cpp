#include "pipeline/mend/mending.h"

#include <fmt/format.h>

#include <algorithm>
#include <deque>

#include "asset/pairing/pairing_hashes.h"
#include "asset/report/baseline.h"
#include "asset/report/picture.h"
#include "core/figure_text.h"
#include "core/files.h"
#include "core/hash.h"
#include "core/parallel.h"
#include "formats/image/picture_file.h"
#include "formats/report/mend_report_file.h"
#include "formats/report/problems.h"
#include "formats/report/run_record.h"
#include "pipeline/mend/clip_mender.h"
#include "pipeline/mend/mend_folder.h"
#include "pipeline/outputs/writer.h"
#include "validate/mend/intent.h"
#include "validate/mend/one_clip.h"
#include "validate/penetration/checkable.h"
#include "validate/penetration/clip_check.h"
#include "validate/pictures/mend_strip.h"

namespace haft::pipeline {
namespace {

namespace fs = std::filesystem;

// Raise it when the same inputs would be mended differently, so that older results are redone.
constexpr int kMendRevision = 5;
constexpr const char* kMendPicturesFolder = "pictures";

/// One pairing on its way through a run.
struct PairingWork {
    Pairing pairing;
    std::vector<MendedClip> clips;  ///< By the pairing's clips.
    std::vector<bool> is_new;
    std::vector<std::string> faults;
};

MendReport earlier_mends(const fs::path& folder) try {
    return formats::read_mend_report(folder / kMendReportName);
} catch (const InputError&) {
    return {};
}

// For each clip, so that advice which is pasted for one leaves the others as they are.
std::vector<std::string> hash_mend_inputs(const Pairing& pairing, const MendLimits& limits) {
    std::vector<Pairing> each;
    for (const int clip : pairing.clips) {
        for (Attachment& held :
             each.emplace_back(validate::in_one_clip(pairing, clip)).attachments) {
            const auto is_elsewhere = [&](const Touch& touch) {
                return !touch.clips[clip] || std::ranges::count(touch.parts, true) == 0;
            };
            std::erase_if(held.touches, is_elsewhere);
            std::erase_if(held.item_touches, is_elsewhere);
        }
    }
    std::vector<std::string> hashes;
    for (const auto& [body, items, setup, fit, clips] : hash_pairings(each)) {
        StreamHasher hash;
        hash.add(kMendRevision, formats::kCheckRevision, body, items, setup, fit, clips);
        reflection::visit_members(limits, [&](const auto&... limit) { hash.add(limit...); });
        hashes.push_back(hash.hex());
    }
    return hashes;
}

// Takes from the folder each result whose inputs have not changed.
PairingWork begin_work(const Pairing& pairing, const MendLimits& limits, const fs::path& folder,
                       const MendReport& earlier) {
    const Model& body = pairing.body->model;
    const int listed = index_named(earlier, recorded_name(pairing.name));
    const PairingMends old = listed == kNone ? PairingMends{} : earlier[listed];
    std::vector<Clip> stored;
    try {
        stored = old.file.empty() ? stored : read_stored_mends(folder, old, body).keys.stored;
    } catch (const InputError&) {
        stored.clear();
    }
    PairingWork work{pairing};
    const std::vector<std::string> inputs = hash_mend_inputs(pairing, limits);
    for (std::size_t at = 0; at < inputs.size(); ++at) {
        const int clip = pairing.clips[at];
        const int entry = index_named(old.clips, recorded_name(body.clips[clip].name));
        const int keys = index_named(stored, body.clips[clip].name);
        const bool is_current = entry != kNone && old.clips[entry].inputs == inputs[at] &&
                                (old.clips[entry].result == MendResult::kMended) == (keys != kNone);
        work.is_new.push_back(!is_current);
        MendedClip& made = work.clips.emplace_back();
        if (is_current) {
            made = {old.clips[entry], keys == kNone ? std::nullopt : std::optional(stored[keys])};
        }
        made.entry.source = hash_source_clip(body, clip);
        made.entry.inputs = inputs[at];
    }
    return work;
}

// Slips, and what fails at rest or in a clip that only a swing is checked in.
std::vector<std::string> faults_outside_clips(const Pairing& pairing, const PairingResult& result) {
    std::vector<std::string> faults;
    for (const formats::Problem& problem : formats::outcome_of(result).problems) {
        if (std::ranges::none_of(pairing.clips, [&](int clip) {
                return problem.is_in(pairing.body->model.clips[clip].name);
            })) {
            faults.push_back(problem.text);
        }
    }
    return faults;
}

void mend_new_clips(std::vector<PairingWork>& works, const MendLimits& limits,
                    const validate::SurfaceCache& prepared, Context& context) {
    std::vector<Pairing> unchecked;
    std::vector<std::pair<std::size_t, std::size_t>> tasks;
    for (std::size_t at = 0; at < works.size(); ++at) {
        Pairing& pairing = unchecked.emplace_back(works[at].pairing);
        pairing.clips.clear();
        for (std::size_t clip = 0; clip < works[at].clips.size(); ++clip) {
            if (works[at].is_new[clip]) {
                pairing.clips.push_back(works[at].pairing.clips[clip]);
                tasks.emplace_back(at, clip);
            }
        }
        std::erase_if(pairing.spans, [&](const ClipSpan& span) {
            return std::ranges::count(pairing.clips, span.clip) == 0;
        });
    }
    validate::require_checkable(unchecked, std::nullopt, prepared);
    const validate::Surfaces surfaces(unchecked, prepared);
    const std::vector<PairingResult> results = validate::check_clips(
        unchecked,
        {.find_deepest = false,
         .on_progress = context.begin_step("checking " + counted(works.size(), "pairing"))},
        surfaces);
    std::deque<validate::FingerMender> fingers;
    for (std::size_t at = 0; at < works.size(); ++at) {
        works[at].faults = faults_outside_clips(works[at].pairing, results[at]);
        fingers.emplace_back(works[at].pairing, surfaces);
    }
    if (tasks.empty()) {
        return;
    }
    const Context::Advance advance = context.begin_step("mending " + counted(tasks.size(), "clip"));
    for_each_index(tasks.size(), [&](std::size_t task) {
        const auto [at, index] = tasks[task];
        const Pairing& pairing = works[at].pairing;
        const int clip = pairing.clips[index];
        const std::string& name = pairing.body->model.clips[clip].name;
        MendedClip made = mend_clip({pairing, limits, surfaces, prepared, fingers[at]}, clip,
                                    validate::result_in_clip(results[at], name));
        made.entry.source = works[at].clips[index].entry.source;
        made.entry.inputs = works[at].clips[index].entry.inputs;
        works[at].clips[index] = std::move(made);
        context.detail(fmt::format("worked on {} in \"{}\"", pairing.name, name));
        advance(1.0 / static_cast<double>(tasks.size()));
    });
}

PairingMends finish_work(const PairingWork& work, std::vector<Output>& outputs) {
    PairingMends entry{.name = recorded_name(work.pairing.name), .faults = work.faults};
    std::vector<Clip> keys;
    for (const MendedClip& clip : work.clips) {
        entry.clips.push_back(clip.entry);
        if (clip.keys) {
            keys.push_back(*clip.keys);
        }
    }
    if (!keys.empty()) {
        entry.file = mend_file_name(entry.name);
        outputs.push_back(
            {entry.file, formats::mend_glb(work.pairing.body->model, std::move(keys))});
        entry.hash = hash_bytes(outputs.back().bytes);
    }
    return entry;
}

std::string name_of_hand(const Project& project, const Pairing& pairing, int fist) {
    const Model& body = pairing.body->model;
    for (const bake::Holder& holder : project.holders) {
        for (const Socket& socket : holder.sockets) {
            if (holder.body == pairing.body && socket.hand != kNone &&
                is_under(body, fist, socket.hand)) {
                return socket.name;
            }
        }
    }
    return body.nodes[fist].name;
}

// From the keys, so that it is said again of results that were in the folder.
std::vector<HandGivenWay> hands_given_way(const Project& project, const PairingWork& work) {
    std::vector<HandGivenWay> hands;
    for (std::size_t at = 0; at < work.clips.size(); ++at) {
        const auto& [entry, keys] = work.clips[at];
        if (!keys || entry.turns.empty()) {
            continue;
        }
        for (const auto& [held, fist, metres] :
             validate::lost_hands(work.pairing, work.pairing.clips[at], *keys)) {
            const BakedItem& item = *held->item;
            const std::string hand = name_of_hand(project, work.pairing, fist);
            auto known = std::ranges::find_if(hands, [&](const HandGivenWay& one) {
                return one.item == item.name && one.hand == hand;
            });
            if (known == hands.end()) {
                known = hands.insert(
                    known,
                    {item.name, hand,
                     held->grips.empty() ? std::nullopt : std::optional(held->grips[0].cylinder),
                     item.grip_assumed});
            }
            known->clips.push_back(entry.name);
            known->most_mm = std::max(known->most_mm, metres / kMillimetre);
        }
    }
    return hands;
}

std::string strip_path(const PairingMends& pairing, const ClipMend& clip) {
    return picture_path(kMendPicturesFolder, pairing.name, {clip.name});
}

// From the file, so that they show what a game will play.
void draw_strips(Pairing pairing, const PairingMends& entry, const std::string& glb,
                 const validate::SurfaceCache& prepared, std::vector<Output>& pictures) {
    const Model& body = pairing.body->model;
    const std::vector<Clip> played = formats::read_mend_glb(glb, entry.file, body).played;
    const std::vector<Pairing> unmended{pairing};
    const validate::Surfaces surfaces(unmended, prepared);
    pairing.mended.resize(body.clips.size());
    for (const Clip& keys : played) {
        pairing.mended[index_named(body.clips, keys.name)] = std::make_shared<const Clip>(keys);
    }
    const std::size_t first = pictures.size();
    pictures.resize(first + played.size());
    for_each_index(played.size(), [&](std::size_t at) {
        const ClipMend& clip =
            entry.clips[index_named(entry.clips, recorded_name(played[at].name))];
        const std::string path = strip_path(entry, clip);
        const int source = index_named(body.clips, played[at].name);
        const PairingResult before =
            validate::check_one_clip(validate::in_one_clip(unmended[0], source), surfaces);
        const Image strip = validate::draw_mend_strip(pairing, source, before.findings, prepared,
                                                      formats::describe_repair(clip));
        pictures[first + at] = {path, formats::picture_png(strip, path, entry.name)};
    });
}

// Another recipe may share the folder, so only the user can tell that these are no longer wanted.
void keep_others_mends(const fs::path& folder, const MendReport& earlier, MendReport& report,
                       Context& context) {
    std::vector<std::string> files;
    for (const PairingMends& old : earlier) {
        if (std::error_code absent; index_named(report, old.name) == kNone && !old.file.empty() &&
                                    exists(folder / old.file, absent)) {
            report.push_back(old);
            files.push_back(old.file);
        }
    }
    if (!files.empty()) {
        std::ranges::sort(report, {}, &PairingMends::name);  // The same, whichever recipe ran last.
        context.info(fmt::format(
            "kept the mends of pairings that this recipe lacks; delete any that no recipe uses: {}",
            fmt::join(files, ", ")));
    }
}

// haft's own files that the report no longer accounts for.
std::vector<std::string> stale_mend_files(const fs::path& folder, const MendReport& earlier,
                                          const MendReport& report) {
    const OutputFolder files(folder);
    std::vector<std::string> stale;
    for (const PairingMends& old : earlier) {
        const int now = index_named(report, old.name);
        if (old.file == mend_file_name(old.name) && now != kNone && report[now].file.empty() &&
            files.has_hash(old.file, old.hash)) {
            stale.push_back(old.file);
        }
        for (const ClipMend& clip : old.clips) {
            const int same = now == kNone ? kNone : index_named(report[now].clips, clip.name);
            if ((same == kNone || report[now].clips[same].inputs != clip.inputs) &&
                formats::is_marked_as_output(folder, strip_path(old, clip))) {
                stale.push_back(strip_path(old, clip));
            }
        }
    }
    return stale;
}

}  // namespace

MendRun run_mend(Recipe recipe, const MendJob& job, Cache& cache) {
    Context& context = cache.context();
    recipe.mends.reset();
    const Scope whole = whole_recipe(recipe);
    const Scope scope = select_scope(recipe, whole.pairings, job.only);
    if (scope.pairings.empty()) {
        throw InputError(recipe.where, R"(there is no pairing to mend; add one to "used")");
    }
    const Project project = bake_project(recipe, scope, cache);
    context.warn(project.warnings);
    if (context.fails_strictly()) {
        return {};
    }
    MendRun run;
    MendReport earlier = earlier_mends(job.folder);
    std::vector<PairingWork> works;
    std::vector<std::string> replaced{kMendReportName};
    for (std::size_t at = 0; at < project.pairings.size(); ++at) {
        const Pairing& pairing = project.pairings[at].pairing;
        works.push_back(begin_work(pairing, recipe.mend, job.folder, earlier));
        run.reused += static_cast<std::size_t>(std::ranges::count(works.back().is_new, false));
        run.used.push_back(scope.pairings[at].used);
        replaced.push_back(mend_file_name(pairing.name));
    }
    require_own_outputs(context, job.folder, replaced);
    mend_new_clips(works, recipe.mend, *project.prepared, context);

    std::vector<Output> outputs;
    for (const PairingWork& work : works) {
        const PairingMends& entry = run.selected.emplace_back(finish_work(work, outputs));
        run.given_way.push_back(hands_given_way(project, work));
        if (job.pictures && !entry.file.empty()) {
            draw_strips(work.pairing, entry, std::string(outputs.back().bytes), *project.prepared,
                        outputs);
        }
    }
    earlier = earlier_mends(job.folder);  // A run on other pairings may have ended meanwhile.
    MendReport report;
    for (const bake::PlannedPairing& plan : whole.pairings) {
        for (const MendReport* from : {&run.selected, &earlier}) {
            if (const int at = index_named(*from, recorded_name(plan.name)); at != kNone) {
                report.push_back((*from)[at]);
                break;
            }
        }
    }
    keep_others_mends(job.folder, earlier, report, context);
    outputs.push_back({kMendReportName, formats::mend_report_json(report)});
    write_outputs(context, job.folder, outputs,
                  {.stale_pictures = stale_mend_files(job.folder, earlier, report)});
    return run;
}

}  // namespace haft::pipeline
