// Levels for two teams.
#pragma once

#include "tests/support/checking.h"

namespace levelproof::test {

inline SceneBuilder& team_spawn(SceneBuilder& scene, const std::string& team, const Vec3& position) {
  scene.marker(MarkerKind::Spawn, "spawn_" + team, position).level().markers.back().team = team;
  return scene;
}

// A closed room from the origin, with red 2 m from its one end and blue 2 m from the other.
inline SceneBuilder yard(double length, double width, double height = 4) {
  SceneBuilder scene;
  scene.room({0, 0, 0}, {length, height, width});
  team_spawn(scene, "red", {2, 0, width / 2});
  return team_spawn(scene, "blue", {length - 2, 0, width / 2});
}

// With few points, and no matches unless the test asks for some.
inline Profile quick_balance(int matches = 0) {
  Profile profile;
  profile.balance.points = 1000;
  profile.balance.matches = matches;
  return profile;
}

inline Report weighed(const Level& level, const Profile& profile = quick_balance()) {
  return check(level, profile, {.only = {"balance"}});
}

}  // namespace levelproof::test
