// The planned camera rig avoids obstacles (Savidis, "There is more to PCG than Meets the Eye"). It samples rings around
// the player for the best station, finds a path there over a voxel grid, and follows it.
#include "agents/camera/rig.h"

namespace levelproof {
namespace {

constexpr int ticks_per_choice = 3;
constexpr double look_ahead_s = 0.3;
// A station is safe if it would still see the head from this far to either side.
constexpr double sight_margin_m = 0.35;

// Costs are in metres of travel.
constexpr double occluded_ahead_cost = 2.5;
constexpr double occluded_aside_cost = 3;
constexpr double occluded_in_transit_cost = 4;
constexpr double hemmed_in_cost = 3;
constexpr double elbow_room_m = 0.2;

constexpr double arrival_time_s = 0.14;
// It follows a jump or a fall more slowly, so that a jump does not shake the picture.
constexpr double airborne_arrival_time_s = 0.4;
constexpr double spring_rate = 5;  // radians/s, in flight
constexpr double lag_look_ahead_s = 0.2;
constexpr double max_acceleration = 90;  // m/s^2
constexpr double corner_m = 0.3;
constexpr int max_hidden_ticks = 60;

Vec3 position_of(const Station& station, const BodyState& player) {
  return player.feet + heading_of(station.bearing) * station.distance + up(station.altitude);
}

// A jump is soon over, but a flier's climb goes on.
Vec3 followed_velocity(const BodyState& player) {
  return player.mode == MovementMode::Flying ? player.velocity : horizontal(player.velocity);
}

// The velocity after a tick on a critically damped spring, whose other end is at `place`.
Vec3 sprung_velocity(const CameraState& state, const Vec3& place, const BodyState& player) {
  const Vec3 stretch = place - player.velocity * tick_s - state.position;
  return state.velocity +
         (stretch * square(spring_rate) + (player.velocity - state.velocity) * (2 * spring_rate)) * tick_s;
}

}  // namespace

// The cost is infinite if the head is hidden from `place`. `ahead` is how far the player will soon have moved.
double CameraRig::occlusion_cost(const Vec3& place, const BodyState& player, const Vec3& ahead) {
  const Vec3 head = head_of(player);
  if (!sees(place, head)) return infinity;
  const Vec3 aside = normalized(left_of(head - place)) * sight_margin_m;
  double cost = 0;
  for (const double share : {0.25, 0.6, 1.0})
    cost += sees(place + ahead * share, head + ahead * share) ? 0 : occluded_ahead_cost;
  for (const double side : {-1, 1})
    cost += sees(place + aside * side, head + aside * (side / 2)) ? 0 : occluded_aside_cost;
  return cost;
}

void CameraRig::choose_station(CameraState& state, const BodyState& player) {
  const Vec3 head = head_of(player);
  const Vec3 ahead = probe_.slide(head, followed_velocity(player) * look_ahead_s) - head;
  const Vec3 old = position_of(state.station, player);
  const bool still_serves = sees(old, head) && probe_.gap_at(old) >= 0;
  std::pair<double, Station> best{infinity, {state.station.bearing, 0, head.y - player.feet.y}};
  stations_.begin(player.feet, state.position, state.station.bearing, state.heading);
  while (const auto next = stations_.next_below(best.first)) {
    auto [cost, station] = *next;
    const Vec3 place = position_of(station, player);
    cost += occlusion_cost(place, player, ahead);
    for (const double share : {0.25, 0.5, 0.75}) {
      if (cost < best.first && !sees(lerp(state.position, place, share), head + ahead * (share / 2)))
        cost += occluded_in_transit_cost;
    }
    if (cost >= best.first) continue;
    const double gap = probe_.gap_at(place, elbow_room_m);
    cost += gap < 0 ? infinity : gap < elbow_room_m ? hemmed_in_cost : 0;
    if (cost < best.first && probe_.can_go(head, place)) best = {cost, station};
  }
  state.replans += still_serves || state.ticks == 0 ? 0 : 1;
  state.station = best.second;
}

// If the grid has no path, the camera heads for the player, who got there somehow.
void CameraRig::plan_path(CameraState& state, const BodyState& player) {
  const Vec3 place = position_of(state.station, player);
  state.path.clear();
  if (probe_.can_go(state.position, place)) return;
  ++state.searches;
  state.path = probe_.find_path(state.position, place);
  if (state.path.empty()) {
    state.path.push_back(head_of(player));
  } else {
    state.path.pop_back();
  }
}

// Keeping the player in sight and at a distance comes before the feel of flight.
bool CameraRig::can_lag(const CameraState& state, const BodyState& player) {
  const Vec3 head = head_of(player);
  const Vec3 soon = state.position + state.velocity * lag_look_ahead_s;
  const Vec3 head_soon = head + player.velocity * lag_look_ahead_s;
  return state.hidden_ticks == 0 && horizontal_distance(soon, head_soon) > camera_.min_distance &&
         sees(soon, head_soon) && sees(state.position, head_soon);
}

// The further it has to go, the faster it goes.
void CameraRig::travel(CameraState& state, const BodyState& player) {
  while (!state.path.empty() && distance(state.path.front(), state.position) < corner_m)
    state.path.erase(state.path.begin());
  const Vec3 place = position_of(state.station, player);
  Vec3 wanted = horizontal(player.velocity) + (place - state.position) / arrival_time_s;
  if (player.mode == MovementMode::Falling) wanted.y *= arrival_time_s / airborne_arrival_time_s;
  if (player.mode == MovementMode::Flying && can_lag(state, player)) wanted = sprung_velocity(state, place, player);
  if (!state.path.empty()) {
    const double left = distance(state.position, state.path.front()) + distance(state.path.front(), place);
    wanted = normalized(state.path.front() - state.position) *
             (length(followed_velocity(player)) + left / arrival_time_s / 2);
  }
  state.velocity += clamp_length(clamp_length(wanted, camera_.max_speed) - state.velocity, max_acceleration * tick_s);
  const Vec3 position = probe_.slide(state.position, state.velocity * tick_s);
  state.velocity = (position - state.position) * ticks_per_second;
  state.position = position;
}

void CameraRig::step_planned(CameraState& state, const BodyState& player) {
  const double apart = horizontal_distance(state.position, player.feet);
  const bool is_lost = state.hidden_ticks >= max_hidden_ticks;
  const bool is_out_of_range =
      apart > camera_.max_distance || (apart < camera_.min_distance) != (state.station.distance < camera_.min_distance);
  const Vec3 before = state.position;
  if (is_lost) state.position = head_of(player);
  if (is_lost || is_out_of_range || state.hidden_ticks > 0 || state.ticks % ticks_per_choice == 0) {
    choose_station(state, player);
    plan_path(state, player);
  }
  // A player that is thinner than the camera can be where the camera fits nowhere. It then waits outside.
  if (!is_lost || (state.ticks > 0 && probe_.gap_at(position_of(state.station, player)) < 0)) {
    state.position = before;
    return travel(state, player);
  }
  ++state.cuts;
  state.position = position_of(state.station, player);
  state.velocity = followed_velocity(player);
}

}  // namespace levelproof
