// Raises the land, and sinks the bed, by their distance from the coast. The sea is at a height of 0.
#include "generators/recipes/nearest_sources.h"
#include "generators/recipes/noise.h"
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

// The coast lies just above the water, so that no ground is level with it.
constexpr double coast_height_m = 0.15;
constexpr Octaves variation{2, 24};

struct Shores {
  std::vector<bool> touches_land;
  std::vector<bool> touches_water;
};

Shores shores_of(const Draft& draft, const HeightField& relief) {
  Shores shores{std::vector<bool>(relief.vertices.size()), std::vector<bool>(relief.vertices.size())};
  for (const Facet& facet : relief.facets) {
    for (const int corner : facet.corners)
      (draft.is_open(facet.cell) ? shores.touches_land : shores.touches_water)[corner] = true;
  }
  return shores;
}

std::vector<double> distances_from_coast(const HeightField& relief, const Shores& shores) {
  const auto count = static_cast<int>(relief.vertices.size());
  const std::vector<std::vector<int>> links = relief.links();
  const auto apart = [&](int a, int b) { return horizontal_distance(relief.vertices[a], relief.vertices[b]); };
  const std::vector<int> nearest = nearest_sources(
      count, [&](int vertex) { return shores.touches_land[vertex] && shores.touches_water[vertex]; },
      [&](int vertex) -> const std::vector<int>& { return links[vertex]; }, apart);
  if (std::ranges::all_of(nearest, [](int source) { return source < 0; }))
    throw InputError("there is no coast: it needs both open cells, for land, and solid ones");
  std::vector<double> distances(count);
  for (int vertex = 0; vertex < count; ++vertex)
    distances[vertex] = nearest[vertex] < 0 ? infinity : apart(vertex, nearest[vertex]);
  return distances;
}

void raise_coasts(Draft& draft, const StageSettings& settings, Random& random) {
  HeightField& relief = draft.ground_to_change();
  const Shores shores = shores_of(draft, relief);
  const std::vector<double> distances = distances_from_coast(relief, shores);
  const std::uint64_t seed = random.next();
  for (std::size_t i = 0; i < distances.size(); ++i) {
    Vec3& vertex = relief.vertices[i];
    const double far = distances[i] * (1 + settings.number("variation") * layered_noise(seed, vertex, variation));
    const double depth = settings.number("depth");
    // The bed falls steeply at first, and levels out towards its greatest depth.
    const double sunk = depth * (1 - std::exp(-far * settings.number("fall") / depth));
    vertex.y += coast_height_m + (shores.touches_water[i] ? -sunk : far * settings.number("rise"));
  }
}

}  // namespace

StageKind coast_heights_stage() {
  return {"coast_heights",
          "takes open cells for land, which rises from the coast, and solid ones for a bed that deepens",
          {number_parameter("rise", 0.3, 0, 10, "metres up for each metre inland"),
           number_parameter("fall", 0.5, 0, 10, "metres down for each of the first metres out"),
           number_parameter("depth", 8, 0.5, 1000, "metres that the bed nears"),
           number_parameter("variation", 0.4, 0, 1, "the share by which noise changes both")},
          raise_coasts};
}

}  // namespace levelproof::stages
