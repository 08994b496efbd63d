// The work that every benchmark of a kind does, so that their rates can be compared.
#pragma once

#include <benchmark/benchmark.h>

#include <vector>

#include "agents/character/controller.h"

namespace levelproof::bench {

struct Workload {
  Level level;
  std::vector<BodyState> starts;             // spread over the largest walkable region
  std::vector<Input> inputs;                 // a few seconds of running, turning and jumping, played from each start
  std::vector<std::pair<Vec3, Vec3>> lines;  // between points at eye height over that region
};

void controller_ours(benchmark::State& state, const Workload& work);
void controller_bullet(benchmark::State& state, const Workload& work);
void rays_ours(benchmark::State& state, const Workload& work);
void rays_bullet(benchmark::State& state, const Workload& work);
void rays_embree(benchmark::State& state, const Workload& work);
void fans_ours(benchmark::State& state, const Workload& work);
void fans_embree(benchmark::State& state, const Workload& work);
void all_pairs_ours(benchmark::State& state, const Workload& work);
void all_pairs_embree(benchmark::State& state, const Workload& work);
void full_cast(benchmark::State& state);
void worst_view(benchmark::State& state);

}  // namespace levelproof::bench
