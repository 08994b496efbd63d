// Lists the twelve kinds of building that a city is made of.
#pragma once

#include <span>

#include "generators/city/model.h"

namespace levelproof::city {

// Every prefab fits in a square of this size round the origin, and faces +z.
inline constexpr double lot_m = 20;

struct Variant {
  double tallness = 0.5;  // from 0 to 1
  bool is_hollow = false;
};

struct Prefab {
  const char* name;
  bool is_industrial;
  double frequency;  // relative to the other prefabs
  Model (*build)(const Variant&);
};

[[nodiscard]] std::span<const Prefab> prefabs();

}  // namespace levelproof::city
