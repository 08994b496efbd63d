// Simulates the cameras that follow the player, one tick at a time: planned, spring arm and first person.
#pragma once

#include <vector>

#include "agents/camera/stations.h"
#include "agents/character/controller.h"
#include "sim/navigation/sphere_probe.h"
#include "sim/visibility/sightlines.h"

namespace levelproof {

struct CameraState {
  Vec3 position{};
  Vec3 velocity{};        // m/s
  Vec3 facing{0, 0, -1};  // unit length
  double heading = 0;     // radians: where the player has lately been going
  Station station{};
  std::vector<Vec3> path{};  // the corners before the station, where it cannot go straight there
  double arm = 1;            // of a spring arm: the share of its length that is out
  int ticks = 0;
  int hidden_ticks = 0;  // since it last saw the player's head
  int replans = 0;       // new stations, because the old one would not do
  int searches = 0;      // of the voxel grid
  int cuts = 0;          // jumps to a new position, because it had lost the player
};

// The radius of a sphere around the camera that holds its body and the corners of its near plane.
[[nodiscard]] double hull_radius_of(const Camera& camera);

// It keeps off the ends of its range, so that it has room to lag and to lead.
[[nodiscard]] double preferred_distance_of(const Camera& camera);

class CameraRig {
 public:
  // With `lines`, which must outlive it, it sees through glass and clear materials.
  CameraRig(const World& world, const WorldState& state, const Camera& camera, const Body& player,
            const Sightlines* lines = nullptr)
      : world_(world),
        lines_(lines),
        doors_(state),
        probe_(world, state, hull_radius_of(camera)),
        camera_(camera),
        player_(player),
        stations_(camera, preferred_distance_of(camera), player) {}

  [[nodiscard]] CameraState start(const BodyState& player, double heading);
  [[nodiscard]] CameraState step(CameraState state, const BodyState& player);

  [[nodiscard]] Vec3 head_of(const BodyState& player) const {
    return posture_at(world_, doors_, player_, player.feet).axis_point(player.feet, infinity);
  }
  // Whether there is a position in range, at any bearing, where the camera fits and has a clear line to the head.
  [[nodiscard]] bool has_room(const BodyState& player);
  // The horizontal distance of the farthest such position, in range or not.
  [[nodiscard]] double max_room(const BodyState& player);
  [[nodiscard]] SphereProbe& probe() { return probe_; }

 private:
  [[nodiscard]] bool sees(const Vec3& from, const Vec3& to) {
    return probe_.sees(from, to) || (lines_ != nullptr && lines_->sees(from, to));
  }
  void step_planned(CameraState& state, const BodyState& player);
  void step_spring_arm(CameraState& state, const BodyState& player);
  void step_first_person(CameraState& state, const BodyState& player);
  void choose_station(CameraState& state, const BodyState& player);
  [[nodiscard]] double occlusion_cost(const Vec3& place, const BodyState& player, const Vec3& ahead);
  void plan_path(CameraState& state, const BodyState& player);
  [[nodiscard]] bool can_lag(const CameraState& state, const BodyState& player);
  void travel(CameraState& state, const BodyState& player);
  void aim(CameraState& state, const BodyState& player) const;
  [[nodiscard]] bool has_room_at(const BodyState& player, double distance);

  const World& world_;
  const Sightlines* lines_;
  WorldState doors_;
  SphereProbe probe_;
  Camera camera_;
  Body player_;
  Stations stations_;
};

}  // namespace levelproof
