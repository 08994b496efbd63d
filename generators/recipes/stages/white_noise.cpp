// Makes open cells solid at random.
#include "generators/recipes/stage.h"

namespace levelproof::stages {
namespace {

void scatter(Draft& draft, const StageSettings& settings, Random& random) {
  const Box inner = Box{{}, draft.extent()}.grown({-settings.number("margin"), 0, -settings.number("margin")});
  for (int cell = 0; cell < draft.cells(); ++cell) {
    if (draft.tiles[cell] != Tile::Open) continue;
    if (random.chance(settings.number("solid"))) draft.tiles[cell] = Tile::Solid;
    if (settings.number("margin") > 0 && (draft.is_on_border(cell) || !inner.contains(draft.centre_of(cell))))
      draft.tiles[cell] = Tile::KeptSolid;
  }
}

}  // namespace

StageKind white_noise_stage() {
  return {"white_noise",
          "makes open cells solid at random",
          {number_parameter("solid", 0.45, 0, 1, "the share that become solid"),
           number_parameter("margin", 1, 0, 500, "metres along the border that stay solid")},
          scatter};
}

}  // namespace levelproof::stages
