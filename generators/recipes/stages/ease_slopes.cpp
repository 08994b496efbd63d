// Lowers the ground wherever it is too steep for the profile's player.
#include <queue>

#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// A facet with a right angle is up to this many times as steep as its edges.
constexpr double facet_over_edge = std::numbers::sqrt2;

// Visits the vertices from the lowest up, as in Dijkstra's algorithm. Each caps the height of its neighbours.
void ease_slopes(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  HeightField& relief = draft.ground_to_change();
  const double gradient = std::tan(radians(draft.body.max_slope * settings.number("share"))) / facet_over_edge;
  using Entry = std::pair<double, int>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (int vertex = 0; vertex < std::ssize(relief.vertices); ++vertex) queue.emplace(relief.vertices[vertex].y, vertex);
  const std::vector<std::vector<int>> links = relief.links();
  while (!queue.empty()) {
    const auto [height, vertex] = queue.top();
    queue.pop();
    if (height > relief.vertices[vertex].y) continue;
    for (const int next : links[vertex]) {
      const double highest = height + gradient * horizontal_distance(relief.vertices[vertex], relief.vertices[next]);
      if (relief.vertices[next].y <= highest) continue;
      relief.vertices[next].y = highest;
      queue.emplace(highest, next);
    }
  }
}

}  // namespace

StageKind ease_slopes_stage() {
  return {"ease_slopes",
          "lowers the ground wherever it is too steep for the profile's player",
          {number_parameter("share", 0.9, 0.1, 1, "of the body's `max_slope`")},
          ease_slopes,
          Scope::Start,
          true};
}

}  // namespace levelproof::stages
