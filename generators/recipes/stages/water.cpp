// Floods the ground up to one height.
#include "generators/recipes/stage.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

// The volume reaches further than a jump from the border, and a little under the bed.
constexpr double overhang_m = 12;
constexpr double under_bed_m = 2;

void flood(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  const double level = settings.number("level");
  const double lowest = std::ranges::min(draft.ground().vertices, {}, &Vec3::y).y;
  if (lowest >= level) return;
  Shape surface;
  add_face(surface, footprint_corners({{}, draft.extent()}));
  for (Vec3& vertex : surface.vertices) vertex.y = level;
  draft.add_mesh(draft.numbered("nocol_water"), "water", std::move(surface), MaterialKind::Water);

  const bool drowns = settings.is("deep", "drowns");
  const double top = drowns ? level - settings.number("wading") : level;
  const double overhang = draft.detail || !drowns ? 0 : overhang_m;
  const Box volume =
      Box{up(std::min(lowest, top) - under_bed_m), draft.extent() + up(top)}.grown({overhang, 0, overhang});
  draft.add_mesh(draft.numbered(drowns ? "kill_deep_water" : "water_volume"), "", box_shape(volume),
                 MaterialKind::None);
}

}  // namespace

StageKind water_stage() {
  return {"water",
          "floods the ground up to a height",
          {number_parameter("level", 0, -10'000, 10'000, "its height in metres"),
           choice_parameter("deep", {"drowns", "swim"}, "whether deep water kills, or is swum in"),
           number_parameter("wading", 0.5, 0, 100, "metres of water that do not drown")},
          flood,
          Scope::Local};
}

}  // namespace levelproof::stages
