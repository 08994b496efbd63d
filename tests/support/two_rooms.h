#pragma once

#include "level/rooms/build_graph.h"
#include "tests/support/scene_builder.h"

namespace levelproof::test {

// West and east of a wall from x = 6 to 6.4, with a doorway from z = 2.3 to 3.7. The wall's part from z = 4.5 on is
// left out, for a test to fill.
inline SceneBuilder two_rooms() {
  return SceneBuilder()
      .room({0, 0, 0}, {12.4, 3, 6})
      .block({6, 0, 0}, {6.4, 3, 2.3})
      .block({6, 2.2, 2.3}, {6.4, 3, 3.7})
      .block({6, 0, 3.7}, {6.4, 3, 4.5})
      .spawn({2, 0, 2})
      .goal({10, 0.5, 4})
      .volume(VolumeKind::Room, "room_west", {0, 0, 0}, {6.2, 3, 6})
      .volume(VolumeKind::Room, "room_east", {6.2, 0, 0}, {12.4, 3, 6});
}

inline SceneBuilder walled_rooms() {
  return two_rooms()
      .block({6, 0, 4.5}, {6.4, 3, 6})
      .volume(VolumeKind::Portal, "portal_main", {6.1, 0, 2.3}, {6.3, 2.2, 3.7});
}

inline Level with_rooms(Level level) {
  if (!level.room_graph) declare_rooms(level, {});
  return level;
}

}  // namespace levelproof::test
