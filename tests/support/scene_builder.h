// Small levels for tests and benchmarks.
#pragma once

#include <string>
#include <vector>

#include "core/random.h"
#include "level/level.h"

namespace levelproof::test {

// Turns a level about the vertical axis and moves it.
struct Placement {
  double angle = 0;  // radians
  Vec3 offset{};

  [[nodiscard]] Vec3 operator()(const Vec3& point) const;
  // At any angle, and in half of the cases 2 km away.
  [[nodiscard]] static Placement random(Random& random);
};

class SceneBuilder {
 public:
  SceneBuilder& block(const Vec3& min, const Vec3& max);
  SceneBuilder& quad(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);
  // Walls, a ceiling and, if asked, a floor round this space: one surface, facing inwards.
  SceneBuilder& room(const Vec3& min, const Vec3& max, bool has_floor = true);
  // A wall across x, from z = 0 to `depth`, with an opening. With no thickness it is a sheet.
  SceneBuilder& wall_with_door(double x, double thickness, double depth, double height, double door_z,
                               double door_width, double door_height);
  SceneBuilder& marker(MarkerKind kind, const std::string& name, const Vec3& position);
  SceneBuilder& spawn(const Vec3& position) { return marker(MarkerKind::Spawn, "spawn", position); }
  SceneBuilder& goal(const Vec3& position) { return marker(MarkerKind::Goal, "goal", position); }
  // The ID is the name's second word.
  SceneBuilder& key(const std::string& name, const Vec3& position);
  SceneBuilder& door(const std::string& name, const Vec3& min, const Vec3& max);
  SceneBuilder& trigger(const Vec3& min, const Vec3& max, const std::string& shuts);
  [[nodiscard]] Marker& named(const std::string& name);
  SceneBuilder& volume(VolumeKind kind, const std::string& name, const Vec3& min, const Vec3& max);

  [[nodiscard]] Level& level() { return level_; }
  // Coordinates are rounded to 32 bits, as in a file.
  [[nodiscard]] Level build(const Placement& placement = {}) const;

 private:
  Level level_;
};

// A floor with random boxes, ramps and thin walls on it, in a closed room.
[[nodiscard]] SceneBuilder cluttered_room(Random& random, double size, int pieces);

}  // namespace levelproof::test
