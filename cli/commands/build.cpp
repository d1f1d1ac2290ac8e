#include "cli/commands/commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "cli/exit_code.h"
#include "cli/terminal/github_actions.h"
#include "cli/terminal/log.h"
#include "cli/terminal/summary.h"
#include "core/figure_text.h"
#include "pipeline/job.h"

namespace haft::cli {
namespace {

std::string assets_counted(const pipeline::Scope& whole) {
    const bool plain = whole.sprites.empty() && whole.flights.empty();
    std::vector<std::string> parts;
    const auto add = [&parts](std::size_t count, const char* noun, bool even_none) {
        if (count > 0 || even_none) {
            parts.push_back(counted(count, noun));
        }
    };
    add(whole.items.size(), "item", plain);
    add(whole.sprites.size(), "sprite", false);
    add(whole.flights.size(), "flight", false);
    add(whole.bodies.size(), "manifest", plain);
    std::string text = parts.front();
    for (std::size_t at = 1; at < parts.size(); ++at) {
        text += (at + 1 == parts.size() ? " and " : ", ") + parts[at];
    }
    return text;
}

std::string assets_summary(const pipeline::Scope& whole, const ClipReport& report,
                           const std::filesystem::path& folder) {
    const std::size_t pairings = whole.pairings.size() - report.pairings.size();
    const std::size_t holds = whole.holds.size() - report.holds.size();
    return "baked " + assets_counted(whole) + " into " + folder.string() +
           (pairings + holds > 0
                ? ", with " + formats::pairings_and_holds(pairings, holds) + " unchecked"
                : "");
}

void print_job(const pipeline::Job& job, const pipeline::JobResult& result,
               const std::filesystem::path& folder, const CommonOptions& options) {
    const formats::RunVerdict verdict = result.verdict();
    const bool shipped = job.writes_assets && verdict.passed();
    if (shipped && !options.quiet) {
        std::ranges::for_each(result.item_summaries, print_result);
    }
    if (!verdict.outcomes.empty()) {
        print_check(verdict, job.recipe == pipeline::Job().recipe ? "" : job.recipe,
                    (folder / pipeline::kClipReportName).string(), options);
    }
    if (verdict.failure && verdict.failure->is_of_size) {
        log_error(diagnostic_line(verdict.failure->where, "error", verdict.failure->message));
    } else if (verdict.failure && result.shards_joined > 0) {
        std::ranges::for_each(verdict.failure->details, log_error);
        log_error(diagnostic_line({}, "error", verdict.failure->message));
    }
    if (!options.quiet) {
        if (!job.writes_assets && result.flights_selected > 0 && verdict.passed()) {
            print_result(counted(result.flights_selected, "flight") + " can be made");
        }
        std::ranges::for_each(result.notes, print_result);
        for (const std::string& hint : result.hints) {
            print_result(hint_line(hint));
        }
    }
    annotate_on_github(verdict, result.locations);
    if (const std::optional<Shard>& shard = result.checked.run.shard) {
        summarise_on_github(verdict, fmt::format(", shard {}/{}", shard->index, shard->count));
    } else if (result.shards_joined > 0) {
        summarise_on_github(verdict, ", " + counted(result.shards_joined, "shard") + " merged");
    } else if (!verdict.outcomes.empty() || verdict.failure) {
        summarise_on_github(verdict, "");
    }
    if (job.writes_assets && !options.quiet) {
        print_result(shipped ? assets_summary(result.whole, result.checked.report, folder)
                             : "no asset or manifest in " + folder.string() + " was changed");
    }
}

using JobRunner = pipeline::JobResult (*)(pipeline::Context&, const pipeline::Job&,
                                          pipeline::Reports&);

pipeline::Reports reports_of(const pipeline::Job& job, pipeline::Context& context, JobRunner run) {
    return {context, pipeline::output_folder(job), job.gate.junit,
            run == pipeline::run_merge || !job.shards.empty()};
}

// Call it while handling an exception.
void report_broken_run(const pipeline::Job& job, pipeline::Reports& reports) {
    const Fault fault = current_fault();
    const formats::RunFailure failure{true, fault.message, fault.where};
    pipeline::remove_stamp(job.step);
    if (job.checks) {
        reports.record_error(failure);
    }
    const formats::RunVerdict verdict = formats::run_verdict({}, failure);
    annotate_on_github(verdict, {});
    summarise_on_github(verdict, "");
}

// Gives `command` a body under which every way for the run to end reaches every report.
void bind_job(Command& command, const std::shared_ptr<pipeline::Job>& job, JobRunner run) {
    const auto cache_dir = std::make_shared<std::string>();
    command.arguments.push_back(cache_dir_argument(*cache_dir));
    command.run = [job, cache_dir, run](const CommonOptions& options, pipeline::Context& context) {
        job->only = options.only;
        job->cache = chosen_cache(options, *cache_dir);
        pipeline::Reports reports = reports_of(*job, context, run);
        try {
            const pipeline::JobResult result = run(context, *job, reports);
            print_job(*job, result, reports.folder(), options);
            return result.verdict().passed() ? ExitCode::kFine : ExitCode::kCheckFailed;
        } catch (...) {
            report_broken_run(*job, reports);
            throw;
        }
    };
    command.on_bad_usage = [job, run] {
        pipeline::Context context;
        pipeline::Reports reports = reports_of(*job, context, run);
        report_broken_run(*job, reports);
    };
}

Argument junit_argument(pipeline::GateOptions& options) {
    return {"--junit", "FILE", "Also write the results as JUnit XML", &options.junit};
}

std::vector<Argument> gate_arguments(pipeline::GateOptions& options) {
    return {{"--baseline", "FILE", "Accept the findings that FILE records", &options.baseline},
            {"--update-baseline", "", "Record this run's findings in the baseline",
             &options.update_baseline},
            junit_argument(options),
            {"--shard", "I/N", "With check: take part I of N of the pairings, for haft merge",
             &options.shard}};
}

Command job_command(pipeline::Job job, std::string name, std::string summary, std::string example) {
    const auto held = std::make_shared<pipeline::Job>(std::move(job));
    Command command{std::move(name), std::move(summary), std::move(example)};
    command.arguments = {
        {"RECIPE", "FILE",
         held->checks && !held->writes_assets
             ? "The recipe (default: haft.json), or a character with its props attached"
             : "The recipe (default: haft.json)",
         &held->recipe},
        {"-o,--output", "DIR", "Where to write (default: out, beside the recipe)", &held->output},
        {"--depfile", "FILE", "List every file read, for Make or Ninja", &held->step.depfile},
        {"--stamp", "FILE", "Touch this file on success", &held->step.stamp},
        {"--declared", "NAME", "Keep this asset out of the depfile, as the build file names it",
         &held->step.declared}};
    if (held->writes_assets) {
        command.arguments.push_back(
            {"--wear-files", "", "Also write one file for each state of wear", &held->wear_files});
    }
    if (held->checks) {
        command.arguments.push_back(
            {"--fps", "N", "Test N poses a second, instead of every instant", &held->fps});
        std::ranges::move(gate_arguments(held->gate), std::back_inserter(command.arguments));
    }
    if (held->checks && !held->pictures) {
        command.arguments.push_back(
            {"--pictures", "", "Draw each grip, and each failing part", &held->pictures});
    }
    if (held->checks && held->writes_assets) {
        command.arguments.push_back(
            {"--shards", "DIR", "Take the results of check --shard from DIR, instead of checking",
             &held->shards});
    }
    bind_job(command, held, pipeline::run_job);
    return command;
}

}  // namespace

Command merge_command() {
    const auto job = std::make_shared<pipeline::Job>(pipeline::Job{.checks = true});
    if (std::error_code absent; !std::filesystem::exists(job->recipe, absent)) {
        job->recipe.clear();
    }
    Command command{
        "merge",
        "Join the reports of check --shard into the one that a single run gives",
        "haft merge shard-1 shard-2 -o out --junit out/junit.xml",
        {{"REPORT", "PATH...", "The shards' reports, or folders that hold them", &job->shards,
          true},
         {"-o,--output", "DIR", "Where to write clip-report.json", &job->output, true},
         {"--recipe", "FILE", "Compare them with its files (default: haft.json, if it is here)",
          &job->recipe},
         junit_argument(job->gate)}};
    bind_job(command, job, pipeline::run_merge);
    return command;
}

Command bake_command() {
    return job_command({.writes_assets = true}, "bake",
                       "Write a recipe's assets, with its pairings marked unchecked",
                       "haft bake haft.json -o out");
}

Command check_command() {
    return job_command({.checks = true}, "check",
                       "Check a recipe's pairings for clipping, and write only the report",
                       "haft check haft.json --only 'orc/*' --fps 30");
}

Command build_command() {
    return job_command({.writes_assets = true, .checks = true, .pictures = true}, "build",
                       "Bake and check, and replace the assets only when the check passes",
                       "haft build haft.json -o out");
}

}  // namespace haft::cli
