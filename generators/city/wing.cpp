#include "generators/city/wing.h"

namespace levelproof::city {
namespace {

constexpr double slab_m = 0.25;
constexpr double door_width_m = 2;
// The height of the top of doors and windows. No body fits between a sill and a lintel.
constexpr double lintel_m = 2.5;
constexpr double pier_m = 1.2;
constexpr double min_window_m = 1;
constexpr double pane_m = 0.04;
constexpr double ramp_width_m = 2.4;
constexpr double ramp_run_m = 9;
constexpr double ramp_foot_m = 2.4;
constexpr double counter_length_m = 2.4;
constexpr double counter_width_m = 0.8;
constexpr double min_divided_room_m = 12;
constexpr double min_furnished_width_m = 9.5;
constexpr double min_furnished_depth_m = 6;

struct Storey {
  double floor;    // m
  double ceiling;  // m
  int doors;
  int windows;
  bool is_glazed;
};

// A wall along x, with its middle at the origin and its outside to the south.
Model wall_model(double length, const Storey& storey, Sides side) {
  Model model;
  const auto add = [&](MaterialKind material, double from, double to, double bottom, double top) {
    const double half = (material == MaterialKind::Glass ? pane_m : wall_thickness_m) / 2;
    model.add_box(material, {from, -half, to, half}, storey.floor + bottom, storey.floor + top);
  };
  const bool has_door = (storey.doors & side) != 0;
  const bool has_windows = (storey.windows & side) != 0;
  const auto add_run = [&](double from, double to) {
    if (!has_windows || to - from < 2 * pier_m + min_window_m) return add(MaterialKind::Plaster, from, to, 0, lintel_m);
    add(MaterialKind::Plaster, from, from + pier_m, 0, lintel_m);
    add(MaterialKind::Plaster, to - pier_m, to, 0, lintel_m);
    add(MaterialKind::Plaster, from + pier_m, to - pier_m, 0, low_cover_m);
    if (storey.is_glazed) add(MaterialKind::Glass, from + pier_m, to - pier_m, low_cover_m, lintel_m);
  };
  const bool is_blank = !has_door && !has_windows;
  add(MaterialKind::Plaster, -length / 2, length / 2, is_blank ? 0 : lintel_m, storey.ceiling - storey.floor);
  if (has_door) {
    add_run(-length / 2, -door_width_m / 2);
    add_run(door_width_m / 2, length / 2);
    model.claims.push_back({-door_width_m / 2, 0, door_width_m / 2, 1});
  } else if (has_windows) {
    add_run(-length / 2, length / 2);
  }
  return model;
}

void merge(Model& model, const Model& other) {
  for (const auto& [material, shape] : other.parts) model.add_shape(material, shape);
  model.claims.insert(model.claims.end(), other.claims.begin(), other.claims.end());
}

void add_walls(Model& model, const Plot& plot, const Storey& storey) {
  int quarter_turns = 0;
  for (const Sides side : {Front, Right, Back, Left}) {
    const bool runs_east = side == Front || side == Back;
    const double length = runs_east ? plot.width() : plot.depth() - 2 * wall_thickness_m;
    const double out = ((runs_east ? plot.depth() : plot.width()) - wall_thickness_m) / 2;
    const Vec3 middle = Placement{plot.centre(), quarter_turns}.of(Vec3{0, 0, out});
    merge(model, wall_model(length, storey, side).placed({middle, quarter_turns++}));
  }
}

void add_counter(Model& model, const Plot& room, double share) {
  if (room.width() < min_furnished_width_m || room.depth() < min_furnished_depth_m) return;
  const double x = std::lerp(room.west, room.east, share);
  model.add_box(MaterialKind::Wood, Plot::around(x, room.centre().z, counter_width_m, counter_length_m), 0,
                low_cover_m);
}

void add_partition(Model& model, const Plot& room, double ceiling) {
  const Vec3 middle{std::lerp(room.west, room.east, 0.75), 0, room.centre().z};
  merge(model, wall_model(room.depth(), {0, ceiling, Front, NoSide, false}, Front).placed({middle, 1}));
}

// Returns the height of the topmost ceiling.
double add_interior(Model& model, const Wing& wing) {
  Plot room = wing.plot.grown(-wall_thickness_m);
  const bool has_upstairs = wing.inside == Inside::Upstairs;
  const double storeys = has_upstairs ? 2 : 1;
  const double ceiling = (wing.inside == Inside::Hall ? wing.height : storeys * storey_m) - slab_m;
  add_walls(model, wing.plot, {0, has_upstairs ? storey_m : ceiling, wing.doors, wing.windows, true});
  if (has_upstairs) {
    // These windows have no glass, so that they can be shot from.
    add_walls(model, wing.plot, {storey_m, ceiling, NoSide, wing.doors | wing.windows, false});
    room = add_upper_floor(model, room);
  }
  add_counter(model, room, 0.25);
  if (wing.inside != Inside::Rooms) {
    add_counter(model, room, 0.75);
  } else if (room.width() >= min_divided_room_m) {
    add_partition(model, room, ceiling);
  }
  model.nooks.push_back(room.centre() + up(has_upstairs ? storey_m : 0));
  return ceiling;
}

}  // namespace

Plot add_upper_floor(Model& model, const Plot& room) {
  const Plot ramp{room.west + ramp_foot_m, room.north, room.west + ramp_foot_m + ramp_run_m, room.north + ramp_width_m};
  const Plot beside{room.west, ramp.south, room.east, room.south};
  model.add_roof(MaterialKind::Concrete, MaterialKind::Concrete, ramp, {ramp.east, ramp.north, ramp.east, ramp.south},
                 0, storey_m);
  model.add_box(MaterialKind::Concrete, beside, storey_m - slab_m, storey_m);
  model.add_box(MaterialKind::Concrete, {ramp.east, ramp.north, room.east, ramp.south}, storey_m - slab_m, storey_m);
  return beside;
}

void add_wing(Model& model, const Wing& wing, bool is_hollow) {
  const double bottom = is_hollow && wing.doors != NoSide ? add_interior(model, wing) : 0;
  model.add_block(wing.facade, MaterialKind::FlatRoof, wing.plot, bottom, wing.height);
  model.claims.push_back(wing.plot);
  model.walls.push_back(wing.plot);
}

}  // namespace levelproof::city
