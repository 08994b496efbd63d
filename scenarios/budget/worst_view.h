// Searches for the costliest camera view by each measure, for the `budget` check.
#pragma once

#include "metrics/costs/view_cost.h"
#include "scenarios/shared/camera_places.h"

namespace levelproof {

struct Measure {
  std::string_view name;
  double ViewCost::*field;
  double effort;  // share of the hill climbing that is spent on it; with 0, it is only recorded in passing
};

inline constexpr std::array measures{
    Measure{"draw_calls", &ViewCost::draw_calls, 1},
    Measure{"draw_calls_unbatched", &ViewCost::unbatched_draw_calls, 0},
    Measure{"draw_calls_batched", &ViewCost::batched_draw_calls, 0},
    Measure{"draw_calls_instanced", &ViewCost::instanced_draw_calls, 0},
    Measure{"triangles", &ViewCost::triangles, 1},
    Measure{"vertices", &ViewCost::vertices, 0.1},
    Measure{"lights", &ViewCost::lights, 0},
    Measure{"lights_per_mesh", &ViewCost::lights_per_mesh, 0},
    Measure{"creatures", &ViewCost::creatures, 0.1},
    Measure{"transparent_meshes", &ViewCost::transparent_meshes, 0.2},
    Measure{"frame_ms", &ViewCost::frame_ms, 0.5},
};

struct WorstView {
  double value = -1;
  Pose pose{};
};

// The maximum cost of the horizontal views from one head position.
struct PlaceCost {
  Vec3 head{};
  double draw_calls = 0;
  double triangles = 0;
};

struct WorstViews {
  std::array<WorstView, measures.size()> by_measure{};
  std::vector<Pose> see_through{};  // views with many transparent meshes, from several places
  std::int64_t views = 0;
  std::vector<PlaceCost> places{};
  double pitch = 0;  // m between the head positions

  void note(const Pose& pose, const ViewCost& cost);
  [[nodiscard]] const WorstView& of(double ViewCost::*field) const {
    return by_measure[std::ranges::find(measures, field, &Measure::field) - measures.begin()];
  }
};

// Scatters views over the level, and hill-climbs from the costliest, in rounds that each keep the better half. The work
// grows with the area. `thoroughness` scales it.
[[nodiscard]] WorstViews search_views(CameraPlaces& places, ViewCounter& counter, double thoroughness = 1,
                                      int threads = 1);

// The brute-force reference for tests and benchmarks: every 0.5 m, at 16 headings and 3 pitches.
[[nodiscard]] WorstViews sweep_views(CameraPlaces& places, ViewCounter& counter);

}  // namespace levelproof
