// Gives each facet of the ground a material, by its height and its slope.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

void choose_materials(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  const std::array<std::pair<double, MaterialKind>, 4> bands{{{settings.number("sand"), MaterialKind::Sand},
                                                              {settings.number("grass"), MaterialKind::Grass},
                                                              {settings.number("forest"), MaterialKind::Forest},
                                                              {settings.number("snow"), MaterialKind::Snow}}};
  const double rock_slope = settings.number("rock_slope");
  HeightField& relief = draft.ground_to_change();
  for (Facet& facet : relief.facets) {
    facet.finish = MaterialKind::Seabed;
    for (const auto& [lowest, material] : bands) {
      if (relief.middle_of(facet).y >= lowest) facet.finish = material;
    }
    if (facet.finish != MaterialKind::Seabed && relief.slope_of(facet) > rock_slope) facet.finish = MaterialKind::Rock;
  }
}

}  // namespace

StageKind materials_stage() {
  return {
      "materials",
      "covers the ground by its height and slope",
      {number_parameter("sand", -1000, -10'000, 10'000, "the height in metres from which it is sand, and no seabed"),
       number_parameter("grass", -6, -10'000, 10'000, "from which it is grass"),
       number_parameter("forest", 1, -10'000, 10'000, "from which it is forest floor"),
       number_parameter("snow", 7, -10'000, 10'000, "from which it is snow"),
       number_parameter("rock_slope", 28, 0, 90, "degrees above which it is rock")},
      choose_materials,
      Scope::Local};
}

}  // namespace levelproof::stages
