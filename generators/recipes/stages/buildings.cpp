// Builds streets, a building or a park on each lot, and a wall round the town.
#include "core/polygon_2d.h"
#include "generators/recipes/stage.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr double kerb_m = 0.12;
constexpr double storey_height_m = 3;
constexpr double town_wall_m = 4;
constexpr double min_building_m = 2;
// Boxes reach into what they stand on, so that no two faces lie in one plane.
constexpr double footing_m = 0.05;
constexpr std::array facade_materials{MaterialKind::Brick, MaterialKind::Stucco, MaterialKind::Concrete,
                                      MaterialKind::Plaster};

void add_town_wall(Draft& draft) {
  Shape wall;
  for_each_side(footprint_corners({{}, draft.extent()}),
                [&](const Vec3& from, const Vec3& to) { add_upright_face(wall, to, from, 0, town_wall_m); });
  draft.add_mesh("town_wall", "wall", std::move(wall), MaterialKind::Rock);
}

void build_on(Draft& draft, const Zone& lot, const StageSettings& settings, Random& random) {
  const Box ground{box_over(lot.bounds).min * draft.cell_size, box_over(lot.bounds).max * draft.cell_size};
  const Box base = ground.grown({-settings.number("setback"), 0, -settings.number("setback")});
  const bool is_park =
      random.chance(settings.number("parks")) || std::min(base.size().x, base.size().z) < min_building_m;
  draft.add_mesh(draft.numbered(is_park ? "park" : "pavement"), "floor",
                 box_shape({ground.min - up(footing_m), ground.max + up(kerb_m)}),
                 is_park ? MaterialKind::Grass : MaterialKind::Pavement);
  for (const int cell : draft.cells_in(lot.bounds)) draft.tiles[cell] = is_park ? Tile::Open : Tile::Solid;
  if (is_park) return;
  const double height = storey_height_m * (1 + random.below(settings.count("storeys")));
  draft.add_mesh(draft.numbered("building"), "building",
                 box_shape({base.min + up(kerb_m - footing_m), base.max + up(kerb_m + height)}),
                 random.pick(facade_materials));
}

void build_town(Draft& draft, const StageSettings& settings, Random& random) {
  draft.require_grid();
  if (draft.zones.empty()) throw InputError("it needs lots, from `partition`");
  Shape streets;
  add_face(streets, footprint_corners({{}, draft.extent()}));
  draft.add_mesh("streets", "floor", std::move(streets), MaterialKind::Asphalt);
  add_town_wall(draft);
  for (const Zone& zone : draft.zones) {
    if (!zone.is_passage) build_on(draft, zone, settings, random);
  }
}

}  // namespace

StageKind buildings_stage() {
  return {"buildings",
          "builds streets in the gaps, a building or a park on each lot, and a wall all round",
          {count_parameter("storeys", 5, 1, 100, "of the tallest building"),
           number_parameter("setback", 1.5, 0, 20, "metres of pavement round a building"),
           number_parameter("parks", 0.12, 0, 1, "the share of the lots that are not built on")},
          build_town};
}

}  // namespace levelproof::stages
