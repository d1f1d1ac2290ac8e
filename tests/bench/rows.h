#pragma once

#include "tests/bench/table.h"
#include "tests/bench/workload.h"

namespace haft::bench {

// Each runs one group of the benchmark's comparisons, and adds its rows and notes to the table.

void sampled_beside_blender(const Workload& work, Table& table);
void continuous_beside_blender(const Workload& work, Table& table);
void sampled_beside_fcl(const Workload& work, Table& table);
void two_jobs_beside_one(const Workload& work, Table& table);
void tenfold_triangles_beside_plain(const Workload& work, Table& table);
void tenfold_clips_beside_plain(const Workload& work, Table& table);
void tenfold_pairings_beside_plain(const Workload& work, Table& table);
void touches_beside_plain(const Workload& work, Table& table);
void baseline_beside_plain(const Workload& work, Table& table);
void bake_beside_gltfpack(const Workload& work, Table& table);
void large_scan_beside_small(const Workload& work, Table& table);
void warm_beside_cold(const Workload& work, Table& table);
void mend_real_cases(const Workload& work, Table& table);
void refit_real_outfit(const Workload& work, Table& table);
void edited_clip_beside_cold(const Workload& work, Table& table);
void pictures_beside_check(const Workload& work, Table& table);
void sample_beside_earlier_build(const Workload& work, Table& table);
void morph_targets_beside_none(const Workload& work, Table& table);
void many_beside_few(const Workload& work, Table& table);
void tenfold_cast_beside_plain(const Workload& work, Table& table);
void count_what_sampling_misses(const Workload& work, Table& table);

}  // namespace haft::bench
