#include "pipeline/check/shards.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <map>
#include <numeric>
#include <utility>

#include "asset/pairing/playing.h"
#include "asset/pairing/shapes.h"
#include "core/error.h"
#include "pipeline/check/freshness.h"
#include "pipeline/outputs/output_folder.h"

namespace haft::pipeline {
namespace {

namespace fs = std::filesystem;

struct ShardFile {
    fs::path path;
    Shard shard;
    formats::StoredReport stored;
};

// At any depth, as a CI service unpacks each job's files into a folder of its own.
std::vector<fs::path> reports_under(const fs::path& folder) {
    std::vector<fs::path> paths;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().filename() == kClipReportName) {
            paths.push_back(entry->path());
        }
    }
    if (error) {
        throw InputError({folder.string()}, "cannot search this folder: " + error.message());
    }
    std::ranges::sort(paths);
    return paths;
}

// A folder may also hold a whole report, such as an earlier merge's, which is passed over. So is
// that of a run that ended in an error, and `broken` then says so, in case a shard is missing.
void add_shard_files(const fs::path& named, std::vector<ShardFile>& files, std::string& broken) {
    std::error_code error;
    const bool is_folder = fs::is_directory(named, error);
    const std::size_t before = files.size();
    for (const fs::path& path : is_folder ? reports_under(named) : std::vector{named}) {
        formats::StoredReport stored = formats::read_clip_report(path);
        if (stored.run.shard && stored.run.revision != formats::kCheckRevision) {
            throw InputError(
                {path.string()},
                "this shard was checked by another version of haft; run every shard again");
        }
        if (std::optional<Shard> shard = std::exchange(stored.run.shard, std::nullopt)) {
            files.push_back({path, std::move(*shard), std::move(stored)});
        } else if (stored.run.failure && stored.run.failure->is_error) {
            broken = fmt::format(" (the run that wrote {} ended in an error)", path.string());
        }
    }
    if (files.size() == before) {
        throw InputError({named.string()}, (is_folder ? "there is no shard's report in this folder"
                                                      : "this report is not a shard") +
                                               broken + "; name what haft check --shard I/N wrote");
    }
}

void find_subject(const Pairing& pairing, Finding& finding) {
    const Model& model = pairing.body->model;
    // A swing may be in a clip that its pairing skips.
    for (int clip = 0; clip < std::ssize(model.clips); ++clip) {
        if (model.clips[clip].name == finding.clip) {
            finding.subject.clip = clip;
        }
    }
    for (const Attachment& held : pairing.attachments) {
        const std::vector<Part>& parts = held.item->parts;
        const auto part = std::ranges::find_if(parts, [&](const Part& one) {
            return name_in_finding(held.shape, one.name) == finding.part;
        });
        if (held.socket == finding.socket && held.item->name == finding.item) {
            if (part != parts.end()) {
                finding.subject.shape = held.shape;
                finding.subject.has_hand = held.hand != kNone;
                finding.subject.part = static_cast<int>(part - parts.begin());
            }
        } else if (finding.kind != ContactKind::kHand && finding.kind != ContactKind::kBody &&
                   finding.kind != ContactKind::kShows &&
                   name_in_finding(held.shape, held.item->name) == finding.piece &&
                   model.nodes[held.bone].name == finding.bone) {
            finding.subject.other = id_of(held);
        }
    }
}

// Zero where the text is not a whole number.
std::size_t shard_number(std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? number : 0;
}

// Milliseconds of animation for each item. Whole numbers make every machine deal alike.
std::int64_t pairing_work(const Pairing& pairing) {
    std::int64_t milliseconds = 1;
    for (const int clip : pairing.clips) {
        for (const Playback& played : playbacks(pairing, clip)) {
            milliseconds += 1 + std::llround(1000 * (played.to - played.from));
        }
    }
    return milliseconds * std::ssize(pairing.attachments);
}

// Empty where the two belong together.
std::string shard_mismatch(const ShardFile& one, const ShardFile& other) {
    const ShardedRun& run = one.shard.run;
    const ShardedRun& theirs = other.shard.run;
    if (run.haft != theirs.haft) {
        return fmt::format("another version of haft ({}, not {})", run.haft, theirs.haft);
    }
    if (one.shard.count != other.shard.count) {
        return fmt::format("another number of shards ({}, not {})", one.shard.count,
                           other.shard.count);
    }
    if (one.stored.report.fps != other.stored.report.fps) {
        return "another --fps";
    }
    if (run.pairings != theirs.pairings) {
        return "other pairings, from another recipe or --only";
    }
    if (run.models != theirs.models) {
        return "other models, or a recipe that bakes them differently";
    }
    if (run.setup != theirs.setup) {
        return "a recipe with other fits, grips, limits or clips, or other sprites' holds";
    }
    return run.baseline != theirs.baseline ? "another --baseline" : "";
}

void require_one_whole_run(std::span<const ShardFile> files, const std::string& broken) {
    const ShardFile& first = files.front();
    const std::size_t count = first.shard.count;
    std::map<std::size_t, const ShardFile*> by_index;
    for (const ShardFile& file : files) {
        if (const std::string what = shard_mismatch(file, first); !what.empty()) {
            throw InputError({file.path.string()},
                             fmt::format("this shard does not match {}: it was checked with {}; "
                                         "run every shard again on the same inputs",
                                         first.path.string(), what));
        }
        if (const auto [earlier, added] = by_index.emplace(file.shard.index, &file); !added) {
            throw InputError({file.path.string()},
                             fmt::format("shard {}/{} is repeated: {} is the same one; name each "
                                         "shard once",
                                         file.shard.index, count, earlier->second->path.string()));
        }
    }
    for (std::size_t index = 1; index <= count; ++index) {
        if (!by_index.contains(index)) {
            throw InputError({},
                             fmt::format("shard {0}/{1} is missing ({2} of {1} are here){3}; run "
                                         "haft check --shard {0}/{1} and name its report too",
                                         index, count, files.size(), broken));
        }
    }
}

}  // namespace

Shard parse_shard(const std::string& text) {
    const std::string_view whole = text;
    const std::size_t slash = whole.find('/');
    const std::size_t index = shard_number(whole.substr(0, slash));
    const std::size_t count =
        slash == std::string_view::npos ? 0 : shard_number(whole.substr(slash + 1));
    constexpr std::size_t kMostShards = 1'000'000;
    if (index == 0 || index > count || count > kMostShards) {
        throw InputError({.key = "--shard"},
                         "must be I/N with I from 1 to N, such as 1/4, not \"" + text + "\"");
    }
    return {index, count};
}

// Graham's rule: the longest job first, each to the shard with the least work so far.
std::vector<std::size_t> deal_pairings(std::span<const Pairing> pairings, std::size_t count) {
    std::vector<std::int64_t> work(pairings.size());
    std::ranges::transform(pairings, work.begin(), pairing_work);
    std::vector<std::size_t> order(pairings.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::ranges::stable_sort(order, std::greater(), [&work](std::size_t at) { return work[at]; });

    std::vector<std::int64_t> loads(std::min(count, pairings.size()));
    std::vector<std::size_t> shards(pairings.size());
    for (const std::size_t at : order) {
        const auto least = std::ranges::min_element(loads);
        *least += work[at];
        shards[at] = static_cast<std::size_t>(least - loads.begin()) + 1;
    }
    return shards;
}

JoinedShards join_shards(Context& context, std::span<const std::string> named) {
    std::vector<ShardFile> files;
    std::string broken;
    for (const std::string& path : named) {
        add_shard_files(path, files, broken);
    }
    require_one_whole_run(files, broken);
    const ShardFile& first = files.front();
    formats::StoredReport whole{.report = {first.stored.report.fps},
                                .run = {.baseline = first.stored.run.baseline}};
    std::vector<fs::path> paths;
    std::multimap<std::string, std::pair<const ShardFile*, std::size_t>> results;
    for (const ShardFile& file : files) {
        context.inputs.note(paths.emplace_back(file.path));
        context.strict = context.strict || file.shard.strict;
        if (file.shard.warned && context.strict) {
            whole.run.failure = formats::strict_failure(
                {{Where{file.path.string()}, "this shard gave a warning; see its log"}});
        }
        if (file.shard.index == kShardWithHolds) {
            whole.report.holds = file.stored.report.holds;
        }
        for (std::size_t at = 0; at < file.stored.report.pairings.size(); ++at) {
            results.insert({file.stored.report.pairings[at].name, {&file, at}});
        }
    }
    for (const std::string& name : first.shard.run.pairings) {
        if (results.count(name) != 1) {
            throw InputError({}, fmt::format("the shards hold {} results for {}; run every shard "
                                             "again, and leave their reports as they are",
                                             results.count(name), name));
        }
        const auto [file, at] = results.extract(name).mapped();
        whole.report.pairings.push_back(file->stored.report.pairings[at]);
        whole.hashes.push_back(file->stored.hashes[at]);
    }
    if (!results.empty()) {
        const auto& [name, result] = *results.begin();
        throw InputError({result.first->path.string()},
                         name + " is no pairing of this run; run this shard again");
    }
    return {std::move(whole), first.shard.run.only, std::move(paths)};
}

void require_current_shards(Context& context, const JoinedShards& shards, const fs::path& recipe,
                            const Scope& selected, LazyProject& project) {
    const auto refuse = [&](const std::string& why) {
        throw InputError({recipe.string()},
                         "the shards do not match this recipe: " + why +
                             "; run every shard again, or name the recipe that they checked");
    };
    const ProjectStatus status =
        compare_with_report(context, shards.whole, recipe.parent_path(), selected, project);
    for (const auto* list : {&status.pairings, &status.holds}) {
        for (const auto& [name, state, detail] : *list) {
            if (state == CheckState::kChangedSince) {
                refuse(fmt::format("{} has changed since ({})", name, detail));
            } else if (state == CheckState::kNeverChecked) {
                refuse("they did not check " + name);
            }
        }
    }
    const ClipReport& report = shards.whole.report;
    if (report.pairings.size() != status.pairings.size() ||
        report.holds.size() != status.holds.size()) {
        refuse("they checked pairings or holds that it no longer has");
    }
}

ClipReport with_subjects(const Project& project, const ClipReport& stored) {
    ClipReport report = stored;
    for (const bake::AssembledPairing& made : project.pairings) {
        const int at = index_named(report.pairings, made.pairing.name);
        if (at == kNone) {
            continue;
        }
        PairingResult& result = report.pairings[at];
        for (const int clip : made.pairing.clips) {
            const Clip& keys = made.pairing.body->model.clips[clip];
            result.spans.push_back({keys.start, keys.duration});
        }
        for (Finding& finding : result.findings) {
            find_subject(made.pairing, finding);
            if (finding.subject.part == kNone) {
                throw InputError({}, fmt::format("{} has no part \"{}\"; run every shard again, "
                                                 "and leave their reports as they are",
                                                 result.name, finding.part));
            }
        }
    }
    return report;
}

}  // namespace haft::pipeline
