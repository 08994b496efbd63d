// A wing is one of the rectangular blocks that buildings are made of. It is either solid or has rooms inside.
#pragma once

#include "generators/city/model.h"

namespace levelproof::city {

inline constexpr double storey_m = 3.5;

// A set of sides. The front is in the south.
enum Sides : std::uint8_t { NoSide = 0, Front = 1, Right = 2, Back = 4, Left = 8 };

enum class Inside : std::uint8_t {
  Rooms,
  Hall,      // one room, up to the eaves
  Upstairs,  // two storeys. It takes a width of 15 m, a depth of 9 m, a height of 7 m, and no opening at the back
};

struct Wing {
  Plot plot{};
  double height = 0;  // m, to the eaves
  MaterialKind facade = MaterialKind::Brick;
  int doors = NoSide;  // with none, it stays solid
  int windows = NoSide;
  Inside inside = Inside::Rooms;
};

void add_wing(Model& model, const Wing& wing, bool is_hollow);

// An upper floor over the whole room, and a ramp to it along the back. Returns the part of the room beside the ramp.
Plot add_upper_floor(Model& model, const Plot& room);

}  // namespace levelproof::city
