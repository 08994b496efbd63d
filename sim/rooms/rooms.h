// Keeps a room graph together with the spatial index that refers to it.
#pragma once

#include <utility>

#include "level/room_index.h"

namespace levelproof {

struct Rooms {
  explicit Rooms(RoomGraph of_level) : graph(std::move(of_level)), index(graph) {}
  Rooms(const Rooms&) = delete;
  Rooms& operator=(const Rooms&) = delete;

  RoomGraph graph;
  RoomIndex index;
};

}  // namespace levelproof
