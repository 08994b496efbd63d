#include "bench/workload.h"
#include "scenarios/budget/worst_view.h"
#include "tests/support/dungeons.h"

namespace levelproof::bench {

// The arguments are the seed of a dungeon, the culling, and 1 for the sweep in place of the search.
void worst_view(benchmark::State& state) {
  const Level level = test::level_of({"dungeon", std::to_string(state.range(0))});
  const Profile profile;
  Workspace workspace(level, profile, 1);
  const Renderables renderables(level, profile, all_doors_open(level));
  const Device device{.culling = static_cast<Culling>(state.range(1))};
  CameraPlaces places(workspace);
  WorstViews worst;
  for ([[maybe_unused]] auto round : state) {
    ViewCounter counter(renderables, device, profile.camera);
    worst = state.range(2) == 1 ? sweep_views(places, counter) : search_views(places, counter);
  }
  state.counters["draw_calls"] = worst.of(&ViewCost::draw_calls).value;
  state.counters["triangles"] = worst.of(&ViewCost::triangles).value;
  state.counters["views"] = static_cast<double>(worst.views);
}

}  // namespace levelproof::bench
