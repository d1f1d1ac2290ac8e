#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "asset/pairing/pairing.h"
#include "asset/report/clip_report.h"
#include "geometry/animation/playback.h"
#include "validate/penetration/surface_cache.h"

namespace haft::validate {

struct Kernels;
struct SearchMemo;
class Surfaces;

struct CheckSettings {
    /// Test the times 0, 1/fps, 2/fps ... and each clip's end. Absent: every instant.
    std::optional<double> fps;
    /// The most work for one item in half a second of a clip, or in 64 sampled poses. What is not
    /// proved by then is undecided.
    std::int64_t max_steps = 10'000'000;
    bool find_deepest = true;  ///< For the pairings that pass.
    /// Reports each region of the body apart, as a baseline needs. Each then has its own worst
    /// depth to be found, which takes longer.
    bool by_bone = false;
    const Kernels* kernels = nullptr;  ///< Null: the fastest that this processor runs.
    /// Told, from any thread, the fraction of the whole check that was just done. They add up to 1.
    std::function<void(double)> on_progress;
};

/// Measures how deep each pairing's items go into its body and into each other, in the sense of
/// docs/clips.md. Runs in parallel, and gives the same results on any number of threads.
/// `memos`, if given, has one for each pairing, which is consulted and brought up to date.
[[nodiscard]] std::vector<PairingResult> check_clips(std::span<const Pairing> pairings,
                                                     const CheckSettings& settings,
                                                     const SurfaceCache& prepared = SurfaceCache(),
                                                     SearchMemo* memos = nullptr);

/// The same, with surfaces that were built for these bodies, items, hands and touches. Where the
/// items are placed, their limits and the clips may differ.
[[nodiscard]] std::vector<PairingResult> check_clips(std::span<const Pairing> pairings,
                                                     const CheckSettings& settings,
                                                     const Surfaces& surfaces,
                                                     SearchMemo* memos = nullptr);

/// The findings of one pairing in one playback, in place of its own clips and rest pose.
[[nodiscard]] PairingResult check_playback(const Pairing& pairing, const Playback& played,
                                           const CheckSettings& settings, const Surfaces& surfaces);

}  // namespace haft::validate
