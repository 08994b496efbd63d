// This file has what all rigs share, and the spring arm and first-person rigs. The planned rig is in planned.cpp.
#include "agents/camera/rig.h"

namespace levelproof {
namespace {

constexpr double turning_time_s = 0.4;
constexpr double min_turning_speed = 0.5;  // m/s
constexpr double arm_return_time_s = 0.3;
constexpr double range_margin_share = 0.15;
// The head stays within this share of the way from the middle of the picture to its edge.
constexpr double framing_share = 0.8;

// The search for room is dense, because finding none is a finding.
constexpr int room_bearings = 180;
constexpr double room_pitch_m = 0.25;
constexpr int room_bisections = 6;

}  // namespace

double hull_radius_of(const Camera& camera) {
  const double half_height = std::tan(radians(camera.field_of_view / 2));
  const double corner = camera.near_plane * std::sqrt(1 + square(half_height) * (1 + square(camera.aspect)));
  return camera.rig == Rig::FirstPerson ? corner : std::max(corner, camera.radius);
}

double preferred_distance_of(const Camera& camera) {
  const double margin = range_margin_share * (camera.max_distance - camera.min_distance);
  return std::clamp(camera.distance, camera.min_distance + margin, camera.max_distance - margin);
}

CameraState CameraRig::start(const BodyState& player, double heading) {
  CameraState state{.position = head_of(player), .heading = heading, .station = {heading + std::numbers::pi}};
  if (camera_.rig == Rig::Planned) {
    state.hidden_ticks = std::numeric_limits<int>::max() / 2;
    state.cuts = -1;
  }
  return step(state, player);
}

CameraState CameraRig::step(CameraState state, const BodyState& player) {
  constexpr std::array rigs{&CameraRig::step_planned, &CameraRig::step_spring_arm, &CameraRig::step_first_person};
  if (length(horizontal(player.velocity)) > min_turning_speed)
    state.heading +=
        std::remainder(bearing_of(player.velocity) - state.heading, 2 * std::numbers::pi) * tick_s / turning_time_s;
  (this->*rigs[static_cast<std::size_t>(camera_.rig)])(state, player);
  aim(state, player);
  state.hidden_ticks = sees(state.position, head_of(player)) ? 0 : state.hidden_ticks + 1;
  ++state.ticks;
  return state;
}

// It snaps in to whatever is in the way, and eases out again.
void CameraRig::step_spring_arm(CameraState& state, const BodyState& player) {
  const Vec3 head = head_of(player);
  const Vec3 end = player.feet - heading_of(state.heading) * preferred_distance_of(camera_) + up(camera_.altitude);
  const std::optional<SweepHit> hit = probe_.first_hit(head, end);
  state.arm = std::min(hit ? hit->share : 1, std::lerp(state.arm, 1.0, tick_s / arm_return_time_s));
  const Vec3 position = lerp(head, end, state.arm);
  state.velocity = state.ticks == 0 ? Vec3{} : (position - state.position) * ticks_per_second;
  state.position = position;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it is a row of the table of rigs.
void CameraRig::step_first_person(CameraState& state, const BodyState& player) {
  state.velocity = (head_of(player) - state.position) * ticks_per_second;
  state.position = head_of(player);
}

// Pitches the camera to its set angle, as far as that keeps the player's head in the picture.
void CameraRig::aim(CameraState& state, const BodyState& player) const {
  const Vec3 sight = head_of(player) - state.position;
  if (length(horizontal(sight)) < contact_tolerance_m) {
    state.facing = heading_of(state.heading);
    return;
  }
  const double to_head = std::atan2(-sight.y, length(horizontal(sight)));
  const double leeway = framing_share * radians(camera_.field_of_view / 2);
  const double down = std::clamp(radians(camera_.angle), to_head - leeway, to_head + leeway);
  state.facing = normalized(horizontal(sight)) * std::cos(down) - up(std::sin(down));
}

// Bearings go by a stride that visits them all but soon samples every side.
bool CameraRig::has_room_at(const BodyState& player, double distance) {
  constexpr int stride = 67;
  const Vec3 head = head_of(player);
  for (int layer = 0; layer * room_pitch_m / 2 <= camera_.max_distance; ++layer) {
    const int rung = (layer + 1) / 2;
    const double rise = rung * room_pitch_m * (layer % 2 == 0 ? -1 : 1);
    for (int i = 0; i < room_bearings && rise > -player_.height / 2; ++i) {
      const Vec3 place = head + heading_of(2 * std::numbers::pi * i * stride / room_bearings) * distance + up(rise);
      // It sees through a pane, but cannot get to the far side.
      const bool is_open =
          probe_.sees(head, place) || (lines_ != nullptr && lines_->sees(head, place) && probe_.can_go(head, place));
      if (is_open && probe_.gap_at(place) >= 0) return true;
    }
  }
  return false;
}

bool CameraRig::has_room(const BodyState& player) {
  for (int ring = 0; camera_.min_distance + ring * 2 * room_pitch_m <= camera_.max_distance; ++ring) {
    if (has_room_at(player, camera_.min_distance + ring * 2 * room_pitch_m)) return true;
  }
  return false;
}

double CameraRig::max_room(const BodyState& player) {
  double fits = 0;
  double fails = camera_.max_distance;
  for (int i = 0; i < room_bisections; ++i)
    (has_room_at(player, (fits + fails) / 2) ? fits : fails) = (fits + fails) / 2;
  return fits;
}

}  // namespace levelproof
