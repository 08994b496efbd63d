// Lowers the ground wherever it is too steep for the profile's player.
#include "core/shortest_paths.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// A facet with a right angle is up to this many times as steep as its edges.
constexpr double facet_over_edge = std::numbers::sqrt2;

// Visits the vertices from the lowest up, as in Dijkstra's algorithm. Each caps the height of its neighbours.
void ease_slopes(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  HeightField& relief = draft.ground_to_change();
  const double gradient = std::tan(radians(draft.body.max_slope * settings.number("share"))) / facet_over_edge;
  ShortestPaths<double> heights;
  for (int vertex = 0; vertex < std::ssize(relief.vertices); ++vertex) heights.offer(vertex, relief.vertices[vertex].y);
  const std::vector<std::vector<int>> links = relief.links();
  for (int vertex = heights.settle_next(); vertex >= 0; vertex = heights.settle_next()) {
    Vec3& point = relief.vertices[vertex];
    point.y = heights.cost_of(vertex);
    for (const int next : links[vertex])
      heights.offer(next, point.y + gradient * horizontal_distance(point, relief.vertices[next]));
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
