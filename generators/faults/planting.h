// Planting holds the tools that build a fault into a finished scene. Most faults stand on a plinth and use its
// coordinates: x runs from its front edge to the back, y is up from its top, and z is across, from its middle.
#pragma once

#include <string>

#include "generators/faults/free_ground.h"
#include "level/scene.h"

namespace levelproof::faults {

// The length of the free part of a plinth, in front of whatever stands on it.
inline constexpr double porch_m = 0.8;
inline constexpr double wall_m = 0.08;
inline constexpr double hut_height_m = 2.2;
// An item this far behind a barrier is out of the default player's reach from before it.
inline constexpr double out_of_reach_m = 1.1;

struct Planting {
  Scene& scene;
  const Level level;  // the scene as it was
  Random random;      // a fault and its twin draw the same numbers
  bool is_twin;
  double size;  // of the obstacle, where the fault has one

  Vec3 position{};   // of the fault
  double range = 2;  // m from there, within which its finding belongs
  std::vector<MarkerKind> starts{MarkerKind::Spawn, MarkerKind::Goal};  // ground is sought near these
  FreeGround free_ground{};

  // Takes free ground of this length, height and width. Throws InputError if the level has none.
  void claim(const Vec3& extent, double depth = 0);
  // Claims ground and builds a plinth on it.
  void claim_plinth(const Vec3& extent);
  // Claims ground and builds a plinth with a square shaft down through its middle. Returns the shaft.
  Box claim_shaft(double width, double depth, bool has_floor);

  [[nodiscard]] Vec3 at(const Vec3& local) const;
  [[nodiscard]] Shape placed(const Shape& local) const;
  void add(const std::string& name, const Shape& local, const NodeExtras& extras = {});
  void add_block(const std::string& name, const Box& local, const NodeExtras& extras = {});
  void mark(const std::string& name, const Vec3& local, const NodeExtras& extras = {});
  // Walls and a roof round the box, which is open at the front.
  void add_hut(const Box& inside);
  // Closes the front of a hut except for an opening. The wall is as thick as `opening`.
  void add_front(const Box& inside, const Box& opening);

  // Takes out of the scene's meshes whatever lies behind all of the planes.
  void cut(std::span<const Plane> planes);
  // Renames the player's markers of this kind, so that they are no longer markers.
  void retire(MarkerKind kind);
  // The scene's material of this name, which is added if it is new.
  [[nodiscard]] int material(const std::string& name);
};

// A box on the plinth that is centred across it.
[[nodiscard]] inline Box centred(double from_x, double to_x, double height, double width) {
  return {{from_x, 0, -width / 2}, {to_x, height, width / 2}};
}
// The size of a plinth for a hut.
[[nodiscard]] inline Vec3 extent_around(const Box& inside) {
  return {inside.max.x + wall_m, inside.max.y + wall_m, inside.size().z + 2 * wall_m};
}

// A statue 1.8 m high and 0.8 m wide, with about this many triangles.
[[nodiscard]] Shape statue_shape(const Vec3& foot, int triangles);

// Throws the InputError that says what the level lacks.
[[noreturn]] void refuse(std::string_view lack);

}  // namespace levelproof::faults
