#include "bench/workload.h"
#include "tests/support/dungeons.h"
#include "tests/support/full_cast.h"

namespace levelproof::bench {

// Two minutes of play in the generated dungeon whose seed is the argument. The charts are made beforehand.
void full_cast(benchmark::State& state) {
  constexpr int ticks = 7200;
  const Level level = test::with_full_cast(test::level_of({"dungeon", std::to_string(state.range(0))}));
  const Profile profile;
  Workspace workspace(level, profile, 1);
  const Population population(workspace);
  for ([[maybe_unused]] auto round : state) {
    test::FullCast cast(population);
    for (int tick = 0; tick < ticks; ++tick) cast.step();
    benchmark::DoNotOptimize(cast.player());
  }
  state.counters["times_real_time"] = {ticks * tick_s, benchmark::Counter::kIsIterationInvariantRate};
}

}  // namespace levelproof::bench
