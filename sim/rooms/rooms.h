#pragma once

#include <utility>

#include "level/room_index.h"

namespace levelproof {

// A room graph with its index.
struct Rooms {
  explicit Rooms(RoomGraph of_level) : graph(std::move(of_level)), index(graph) {}
  Rooms(const Rooms&) = delete;
  Rooms& operator=(const Rooms&) = delete;

  RoomGraph graph;
  RoomIndex index;
};

}  // namespace levelproof
