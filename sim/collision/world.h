// The collision world answers overlap, sight and containment queries over immutable chunks. Threads may share it.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "core/stop_flag.h"
#include "level/controller.h"
#include "level/level.h"
#include "sim/collision/moving_solid.h"
#include "sim/collision/zones.h"

namespace levelproof {

class Chunk;
class ControllerPool;
class RayDevice;
struct ChunkMesh;

// A few obstacles that lie together: faces of a chunk, or the shell of a trigger.
struct TriangleGroup {
  const ChunkMesh* mesh = nullptr;
  std::span<const std::uint32_t> faces{};
  std::span<const Triangle> shell{};

  // It is the same each time that the group is found.
  [[nodiscard]] const void* key() const {
    return mesh != nullptr ? static_cast<const void*>(faces.data()) : shell.data();
  }
  [[nodiscard]] std::vector<Triangle> triangles() const;
};

// A crate that the player can push, where the level has it.
struct Crate {
  std::string name;
  Shape shape;
  std::vector<Triangle> faces;
  Box bounds;
};

// A crate that has been pushed, at rest.
struct MovedCrate {
  int crate;
  Vec3 offset;
  std::shared_ptr<const Chunk> chunk;

  friend bool operator==(const MovedCrate& a, const MovedCrate& b) {
    return a.crate == b.crate && a.offset == b.offset;
  }
};

// What changes during play. The caller owns it, so that the world does not change.
struct WorldState {
  std::vector<bool> open_doors{};  // by marker index; a door beyond the end is shut
  // By marker index. An armed trigger kills, so that no route trips one unnoticed.
  std::vector<bool> armed_triggers{};
  std::vector<MovedCrate> moved_crates{};  // in order
  // The crate that gives way to the body, which then moves it itself. No query finds it. The others are as solid as
  // walls.
  int loose_crate = -1;

  [[nodiscard]] Vec3 offset_of(int crate) const {
    const auto moved = std::ranges::find(moved_crates, crate, &MovedCrate::crate);
    return moved == moved_crates.end() ? Vec3{} : moved->offset;
  }
  [[nodiscard]] bool is_open(int door) const { return door >= 0 && door < std::ssize(open_doors) && open_doors[door]; }
  [[nodiscard]] bool is_armed(int trigger) const {
    return trigger < std::ssize(armed_triggers) && armed_triggers[trigger];
  }
  friend bool operator==(const WorldState&, const WorldState&) = default;
};

[[nodiscard]] inline WorldState all_doors_open(const Level& level) { return {std::vector(level.markers.size(), true)}; }

// A trigger's faces, marked as deadly. The underside is left out: it lies on the floor, which must stay safe inside.
[[nodiscard]] std::vector<Triangle> shell_of(const Shape& zone);

class World {
 public:
  // Volumes and links that act on one team alone are left out.
  explicit World(const Level& level, int threads = 1);
  // Makes a world from prebuilt chunks. `volumes` holds their water, ladders and jump pads.
  World(std::vector<std::shared_ptr<const Chunk>> chunks, const Level& volumes);

  // Appends the solid triangles and the faces of kill volumes whose bounds overlap the box.
  void gather(const Box& box, const WorldState& state, std::vector<const Triangle*>& found) const;

  // Appends the tops of one-way platforms whose bounds overlap the box. No other query finds those, or the movers.
  void gather_one_way(const Box& box, std::vector<const Triangle*>& found) const;

  // Visits the groups that hold at least those within `range` of the box, which `visit` may shrink.
  void for_each_group_near(const Box& box, double range, const WorldState& state,
                           const std::function<void(const TriangleGroup&)>& visit) const;

  // Calls `test` on a passing copy of each that `gather` finds, until it returns true. It leaves nothing in
  // memory, so it suits a pass over the whole level.
  bool any_triangle_in(const Box& box, const WorldState& state, const std::function<bool(const Triangle&)>& test) const;

  // Any one triangle that stops sight along the line. It is for a few lines, and needs no ray scene, which is built
  // for the first call of `in_sight` or `raycast`.
  [[nodiscard]] std::optional<Triangle> blocker_of(const Vec3& from, const Vec3& to, const WorldState& state) const;
  [[nodiscard]] bool in_sight(const Vec3& from, const Vec3& to, const WorldState& state) const;
  // Where the line first meets something that stops sight.
  [[nodiscard]] std::optional<Vec3> raycast(const Vec3& from, Vec3 to, const WorldState& state) const;
  // Whether the innermost closed shell around the point faces outwards.
  [[nodiscard]] bool inside_solid(const Vec3& point, const WorldState& state) const;
  [[nodiscard]] bool inside_kill_volume(const Vec3& point) const;

  [[nodiscard]] const std::vector<Crate>& crates() const { return crates_; }
  // The state with the crate this far from where the level has it.
  [[nodiscard]] WorldState with_crate_at(WorldState state, int crate, const Vec3& offset) const;

  // The bounds of the doors, crates and triggers that are there in only one of the two states.
  [[nodiscard]] std::vector<Box> changes_between(const WorldState& one, const WorldState& other) const;

  [[nodiscard]] const Box& bounds() const { return bounds_; }
  [[nodiscard]] const Zones& zones() const { return zones_; }
  [[nodiscard]] const std::vector<MovingSolid>& movers() const { return movers_; }
  [[nodiscard]] bool has_one_way() const { return one_way_ != nullptr; }
  [[nodiscard]] bool is_side_view() const { return is_side_view_; }
  // Whether the body could stand there for ever: nothing hurts it, and no mover comes by.
  [[nodiscard]] bool is_calm(const Body& body, const Vec3& feet) const;
  // Whether it may not be so everywhere.
  [[nodiscard]] bool is_restless() const { return !movers().empty() || !zones().hurts().empty(); }

  // Once this is raised, queries throw Stopped. A long loop that makes no query polls it too.
  [[nodiscard]] const StopFlag& stop_flag() const { return stop_flag_; }
  void stop_with(const StopFlag& flag) { stop_flag_ = flag; }

  // Null unless a game's own controller moves the player. The world holds it, so that no run can be made without it.
  [[nodiscard]] const std::shared_ptr<ControllerPool>& player_controllers() const { return player_controllers_; }
  void move_player_by(std::shared_ptr<ControllerPool> controllers) { player_controllers_ = std::move(controllers); }
  // What that controller is given.
  [[nodiscard]] Solids solids(const WorldState& state) const;

 private:
  // Calls `test` on each chunk that is there in the state, until it returns true.
  template <typename Test>
  bool any_chunk(const WorldState& state, const Test& test) const;
  [[nodiscard]] const Chunk& chunk_of(int crate, const WorldState& state) const;

  std::vector<std::shared_ptr<const Chunk>> chunks_;
  std::shared_ptr<const RayDevice> device_;
  std::vector<Crate> crates_;
  std::vector<std::shared_ptr<const Chunk>> crate_chunks_;
  std::vector<std::pair<int, std::vector<Triangle>>> triggers_;  // by marker
  Box bounds_;
  Zones zones_;
  std::shared_ptr<const Chunk> one_way_;
  std::vector<MovingSolid> movers_;
  bool is_side_view_ = false;
  StopFlag stop_flag_;
  std::shared_ptr<ControllerPool> player_controllers_;
};

// The walls that keep the body of a side view in its plane do not count.
[[nodiscard]] inline bool is_wall_to_jump_off(const World& world, const Triangle& face) {
  constexpr double max_lean = 0.26;  // 15 degrees
  return !face.kills && std::abs(face.normal.y) <= max_lean && !(world.is_side_view() && std::abs(face.normal.z) > 0.5);
}

// The body at its full height, or crouched if it has no room to stand there.
[[nodiscard]] Capsule posture_at(const World& world, const WorldState& state, const Body& body, const Vec3& feet);

}  // namespace levelproof
