// Puts an inward-facing sky dome over the level.
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr int dome_sides = 24;
constexpr int dome_rings = 6;

void add_sky(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  const double radius = settings.number("radius") * length(draft.extent()) / 2;
  Shape dome;
  std::vector<Vec3> lower;
  // The dome begins below the horizon, because that part can be seen from a hill.
  for (int ring = -1; ring <= dome_rings; ++ring) {
    const double pitch = full_turn / 4 * ring / dome_rings;
    std::vector<Vec3> upper =
        regular_polygon(draft.extent() / 2 + up(radius * std::sin(pitch)), radius * std::cos(pitch), dome_sides, 0);
    upper.push_back(upper.front());
    for (std::size_t i = 0; i + 1 < lower.size(); ++i) {
      add_face(dome, std::array{lower[i + 1], lower[i], upper[i]});
      if (ring < dome_rings) add_face(dome, std::array{lower[i + 1], upper[i], upper[i + 1]});
    }
    lower = std::move(upper);
  }
  draft.add_mesh(draft.numbered("nocol_sky"), "sky", std::move(dome), MaterialKind::Sky);
}

}  // namespace

StageKind sky_stage() {
  return {"sky",
          "puts a dome over the start, for the game to carry along with the camera",
          {number_parameter("radius", 1.6, 1, 10, "times the distance from the middle to a corner")},
          add_sky,
          Scope::Start};
}

}  // namespace levelproof::stages
