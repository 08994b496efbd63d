// Gives each facet of the ground a material, by its height and its slope.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

void choose_materials(Draft& draft, const Dials& dials, Random& /*random*/) {
  const std::array<std::pair<double, Finish>, 4> bands{{{dials.number("sand"), Finish::Sand},
                                                        {dials.number("grass"), Finish::Grass},
                                                        {dials.number("forest"), Finish::Forest},
                                                        {dials.number("snow"), Finish::Snow}}};
  const double rock_slope = dials.number("rock_slope");
  Relief& relief = draft.ground_to_change();
  for (Facet& facet : relief.facets) {
    facet.finish = Finish::Seabed;
    for (const auto& [lowest, finish] : bands) {
      if (relief.middle_of(facet).y >= lowest) facet.finish = finish;
    }
    if (facet.finish != Finish::Seabed && relief.slope_of(facet) > rock_slope) facet.finish = Finish::Rock;
  }
}

}  // namespace

StageKind materials_stage() {
  return {"materials",
          "covers the ground by its height and slope",
          {number_knob("sand", -1000, -10'000, 10'000, "the height in metres from which it is sand, and no seabed"),
           number_knob("grass", -6, -10'000, 10'000, "from which it is grass"),
           number_knob("forest", 1, -10'000, 10'000, "from which it is forest floor"),
           number_knob("snow", 7, -10'000, 10'000, "from which it is snow"),
           number_knob("rock_slope", 28, 0, 90, "degrees above which it is rock")},
          choose_materials,
          Scope::Local};
}

}  // namespace levelproof::stages
