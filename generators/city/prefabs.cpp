// Models the buildings. All dimensions are in metres. No roof is under 5 m, so none can be reached from a prop.
#include "generators/city/prefabs.h"

#include "generators/city/wing.h"
#include "generators/shapes.h"

namespace levelproof::city {
namespace {

constexpr double column_m = 0.6;

double height_of(const Variant& variant, int fewest_storeys, int max_storeys) {
  return std::round(std::lerp(fewest_storeys, max_storeys, variant.tallness)) * storey_m;
}

enum class Ridge : std::uint8_t { Across, FrontToBack };

void add_gabled_wing(Model& model, const Wing& wing, const Variant& variant, Ridge direction, double rise) {
  add_wing(model, wing, variant.is_hollow);
  const Plot& eaves = wing.plot;
  const Vec3 middle = eaves.centre();
  const Plot ridge = direction == Ridge::Across ? Plot{eaves.west, middle.z, eaves.east, middle.z}
                                                : Plot{middle.x, eaves.north, middle.x, eaves.south};
  const bool is_shed = wing.facade == MaterialKind::Metal;
  model.add_roof(is_shed ? MaterialKind::Metal : MaterialKind::TiledRoof,
                 is_shed ? MaterialKind::Metal : MaterialKind::Plaster, eaves, ridge, wing.height, wing.height + rise);
}

void add_column(Model& model, double x, double z, double height) {
  model.add_box(MaterialKind::Concrete, Plot::around(x, z, column_m, column_m), 0, height);
}

Model house(const Variant& variant) {
  Model model;
  add_gabled_wing(model, {{-8, -5, 3, 5}, height_of(variant, 2, 3), MaterialKind::Stucco, Front | Back, Front | Left},
                  variant, Ridge::Across, 3.5);
  add_wing(model, {{3, -5, 8, 2}, 5, MaterialKind::Brick}, false);
  return model;
}

Model terrace(const Variant& variant) {
  Model model;
  const double height = height_of(variant, 2, 3);
  add_gabled_wing(model, {{-10, -6, -3.5, 6}, height, MaterialKind::Brick, Front | Back, Left}, variant,
                  Ridge::FrontToBack, 2.5);
  add_gabled_wing(model, {{-3.5, -6, 3.5, 4}, height + storey_m, MaterialKind::Stucco}, variant, Ridge::FrontToBack,
                  2.5);
  add_gabled_wing(model, {{3.5, -6, 10, 6}, height, MaterialKind::Brick, Front | Back, Right}, variant,
                  Ridge::FrontToBack, 2.5);
  return model;
}

Model apartments(const Variant& variant) {
  Model model;
  const double height = height_of(variant, 3, 8);
  add_wing(model, {{-10, 0, 10, 10}, height, MaterialKind::Brick, Front | Right, Front | Left, Inside::Upstairs},
           variant.is_hollow);
  add_wing(model, {{-10, -10, -1, 0}, height - storey_m, MaterialKind::Brick}, false);
  model.add_block(MaterialKind::Concrete, MaterialKind::Metal, {3, 3, 7, 7}, height, height + 2.5);
  return model;
}

Model courtyard(const Variant& variant) {
  Model model;
  const double height = height_of(variant, 2, 5);
  add_gabled_wing(model, {{-10, -10, 10, -3}, height, MaterialKind::Stucco, Front | Back, Back}, variant, Ridge::Across,
                  2.5);
  add_wing(model, {{-10, -3, -4.5, 10}, height, MaterialKind::Stucco}, false);
  add_wing(model, {{4.5, -3, 10, 10}, height, MaterialKind::Stucco}, false);
  return model;
}

Model tower(const Variant& variant) {
  Model model;
  const double podium = 2 * storey_m;
  const double height = height_of(variant, 7, 16);
  add_wing(model,
           {{-9, -9, 9, 9}, podium, MaterialKind::Stone, Front | Left | Right, Front | Left | Right, Inside::Upstairs},
           variant.is_hollow);
  model.add_block(MaterialKind::Offices, MaterialKind::Concrete, Plot::around(0, 0, 12, 12), podium, height);
  model.add_block(MaterialKind::Offices, MaterialKind::FlatRoof, Plot::around(0, 0, 7, 7), height,
                  height + 2 * storey_m);
  return model;
}

Model church(const Variant& variant) {
  Model model;
  const double height = height_of(variant, 4, 6);
  constexpr Plot belfry{-2.5, 5, 2.5, 10};
  add_gabled_wing(model, {{-5.5, -10, 5.5, 5}, 8, MaterialKind::Stone, Left | Right, Left | Right, Inside::Hall},
                  variant, Ridge::FrontToBack, 4.5);
  add_wing(model, {belfry, height, MaterialKind::Stone}, false);
  model.add_roof(MaterialKind::Metal, MaterialKind::Stone, belfry, belfry.grown(-belfry.width() / 2), height,
                 height + 9);
  return model;
}

Model market(const Variant& variant) {
  constexpr Plot roof{-9.5, -7, 9.5, 7};
  constexpr double eaves = 5.5;
  Model model{.claims = {roof}, .nooks = {Vec3{}}};
  for (const double z : {-6, 6}) {
    for (const double x : {-8.5, 0.0, 8.5}) add_column(model, x, z, eaves);
  }
  model.add_box(MaterialKind::Wood, {-6, -3, -2, -2}, 0, low_cover_m);
  model.add_box(MaterialKind::Wood, {2, 2, 6, 3}, 0, low_cover_m);
  model.add_box(MaterialKind::Wood, {3, -3.5, 6, -1}, 0, 2.6);
  model.add_roof(MaterialKind::TiledRoof, MaterialKind::Wood, roof, {-3, 0, 3, 0}, eaves,
                 eaves + std::lerp(2.5, 5, variant.tallness));
  return model;
}

// Two wings, and a bridge over the passage between them.
Model gatehouse(const Variant& variant) {
  constexpr Plot passage{-2.5, -4, 2.5, 4};
  Model model{.claims = {passage.grown(1)}};
  const double height = height_of(variant, 3, 5);
  for (const Plot& plot : {Plot{-10, -6, -2.5, 6}, Plot{2.5, -6, 10, 6}}) {
    add_wing(model, {plot, height, MaterialKind::Brick, Front | (plot.west < 0 ? Right : Left), Back},
             variant.is_hollow);
    model.add_roof(MaterialKind::TiledRoof, MaterialKind::Plaster, plot, plot.grown(-plot.width() / 2), height,
                   height + 3);
  }
  model.add_block(MaterialKind::Stucco, MaterialKind::FlatRoof, passage, 5, height - 2);
  return model;
}

Model warehouse(const Variant& variant) {
  Model model;
  add_gabled_wing(model,
                  {{-10, -8, 10, 8},
                   std::lerp(6, 9, variant.tallness),
                   MaterialKind::Metal,
                   Front | Left | Right,
                   NoSide,
                   Inside::Hall},
                  variant, Ridge::Across, 2);
  return model;
}

Model factory(const Variant& variant) {
  constexpr Plot hall{-10, -4, 8, 9};
  constexpr double eaves = 2 * storey_m;
  constexpr double tooth = 6;
  constexpr Plot boiler_house{3, -10, 8, -4};
  Model model;
  add_wing(model, {hall, eaves, MaterialKind::Brick, Front | Left, Front | Right, Inside::Hall}, variant.is_hollow);
  for (const double west : {hall.west, hall.west + tooth, hall.west + 2 * tooth}) {
    model.add_roof(MaterialKind::Metal, MaterialKind::Concrete, {west, hall.north, west + tooth, hall.south},
                   {west, hall.north, west, hall.south}, eaves, eaves + 2.5);
  }
  add_wing(model, {boiler_house, 5, MaterialKind::Concrete}, false);
  model.add_shape(MaterialKind::Rust,
                  lathe_shape(boiler_house.centre(), {{5, 1.5}, {std::lerp(18, 32, variant.tallness), 0.9}}, 8));
  return model;
}

// An open deck with a parapet, on columns. It is the one way to get above the street in a city with no interiors.
Model car_park(const Variant& /*variant*/) {
  constexpr Plot outside{-9, -8, 9, 8};
  constexpr double top = storey_m + low_cover_m;
  constexpr double beam = 3;
  const Plot deck = outside.grown(-wall_thickness_m);
  Model model{.claims = {outside}, .nooks = {up(storey_m)}};
  add_upper_floor(model, deck);
  model.add_box(MaterialKind::Plaster, {outside.west, outside.north, outside.east, deck.north}, 0, top);
  model.add_box(MaterialKind::Plaster, {outside.west, deck.south, outside.east, outside.south}, beam, top);
  model.add_box(MaterialKind::Plaster, {outside.west, deck.north, deck.west, deck.south}, beam, top);
  model.add_box(MaterialKind::Plaster, {deck.east, deck.north, outside.east, deck.south}, beam, top);
  for (const double x : {-8.7, 0.0, 8.7}) add_column(model, x, 7.7, beam);
  for (const double x : {-4.5, 4.5}) model.add_box(MaterialKind::Paint, Plot::around(x, 1.5, 1.8, 4.4), 0, low_cover_m);
  return model;
}

Model filling_station(const Variant& variant) {
  constexpr Plot canopy{-8, 0, 8, 9};
  Model model{.claims = {canopy}};
  add_wing(model, {{-7, -10, 7, -3}, 5, MaterialKind::Concrete, Front | Right, Front}, variant.is_hollow);
  for (const double x : {-4, 4}) {
    model.add_box(MaterialKind::Paint, Plot::around(x, 4.5, 1, 3), 0, 2);
    model.add_box(MaterialKind::Concrete, Plot::around(x, 4.5, column_m, column_m), 2, 5);
  }
  model.add_block(MaterialKind::Rust, MaterialKind::Plaster, canopy, 5, 5.8);
  return model;
}

constexpr std::array all_prefabs{
    Prefab{"house", false, 1, house},
    Prefab{"terrace", false, 1.2, terrace},
    Prefab{"apartments", false, 1.5, apartments},
    Prefab{"courtyard", false, 1.2, courtyard},
    Prefab{"gatehouse", false, 0.8, gatehouse},
    Prefab{"tower", false, 1, tower},
    Prefab{"church", false, 0.4, church},
    Prefab{"market", false, 0.4, market},
    Prefab{"car_park", true, 0.4, car_park},
    Prefab{"filling_station", true, 0.5, filling_station},
    Prefab{"warehouse", true, 2, warehouse},
    Prefab{"factory", true, 1.6, factory},
};

}  // namespace

std::span<const Prefab> prefabs() { return all_prefabs; }

}  // namespace levelproof::city
