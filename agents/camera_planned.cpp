// The rig that moves round what is in the way (Savidis, "There is more to PCG than Meets the Eye"). It samples rings
// round the player for the best station, finds a way there over a voxel grid, and travels it.
#include "agents/camera_rig.h"

namespace levelproof {
namespace {

constexpr int ticks_per_choice = 3;
constexpr int bearings = 24;
// Within the least distance, these shares of it are the last resort.
constexpr std::array inner_rings{0.6, 0.25};
constexpr double look_ahead_s = 0.3;
// A station is safe if it would still see the head from this far to either side.
constexpr double sight_margin_m = 0.35;

// Costs are in metres of travel.
constexpr double behind_cost = 0.45;  // for each radian from behind the player
constexpr double distance_cost = 1.1;
constexpr double altitude_cost = 1.2;
constexpr double too_near_cost = 5;
constexpr double blind_ahead_cost = 2.5;
constexpr double blind_aside_cost = 3;
constexpr double blind_on_the_way_cost = 4;
constexpr double hemmed_in_cost = 3;
constexpr double elbow_room_m = 0.2;

constexpr double arrival_time_s = 0.14;
// In the air it follows on a softer spring, so that a jump does not shake the picture.
constexpr double airborne_arrival_time_s = 0.4;
constexpr double most_acceleration = 90;  // m/s^2
constexpr double corner_m = 0.3;
constexpr int most_hidden_ticks = 60;

Vec3 place_of(const Station& station, const BodyState& player) {
  return player.feet + heading_of(station.bearing) * station.distance + up(station.altitude);
}

}  // namespace

// The bearings are counted from the present station, so that staying is one of the choices.
std::vector<std::pair<double, Station>> CameraRig::costed_stations(const CameraState& state,
                                                                   const BodyState& player) const {
  const double best = preferred_distance_of(camera_);
  const double least = camera_.min_distance;
  const double level = head_of(player).y - player.feet.y;
  const std::array rings{best,
                         std::lerp(best, least, 0.5),
                         std::lerp(best, least, 0.9),
                         std::lerp(best, camera_.max_distance, 0.5),
                         camera_.max_distance,
                         least * inner_rings[0],
                         least * inner_rings[1]};
  // Up a stair, the camera that leads must be higher than usual, and down one lower.
  const std::array layers{camera_.altitude, level, level - player_.height / 3, camera_.altitude + player_.height / 2};
  std::vector<std::pair<double, Station>> stations;
  stations.reserve(bearings * rings.size() * layers.size());
  for (int i = 0; i < bearings; ++i) {
    const double bearing =
        std::remainder(state.station.bearing + 2 * std::numbers::pi * i / bearings, 2 * std::numbers::pi);
    const Vec3 outwards = heading_of(bearing);
    const double turn = std::abs(std::remainder(bearing - state.heading - std::numbers::pi, 2 * std::numbers::pi));
    for (const double ring : rings) {
      for (const double altitude : layers) {
        const double travel = distance(player.feet + outwards * ring + up(altitude), state.position);
        stations.emplace_back(travel + behind_cost * turn * (1 + ring) + distance_cost * std::abs(ring - best) +
                                  altitude_cost * std::abs(altitude - camera_.altitude) +
                                  (ring < least ? too_near_cost : 0),
                              Station{bearing, ring, altitude});
      }
    }
  }
  return stations;
}

// Infinite where the place does not see the head now. `ahead` is how far the player will soon have gone.
double CameraRig::blindness_of(const Vec3& place, const BodyState& player, const Vec3& ahead) {
  const Vec3 head = head_of(player);
  if (!probe_.sees(place, head)) return infinity;
  const Vec3 aside = normalized(left_of(head - place)) * sight_margin_m;
  double cost = 0;
  for (const double share : {0.25, 0.6, 1.0})
    cost += probe_.sees(place + ahead * share, head + ahead * share) ? 0 : blind_ahead_cost;
  for (const double side : {-1, 1})
    cost += probe_.sees(place + aside * side, head + aside * (side / 2)) ? 0 : blind_aside_cost;
  return cost;
}

void CameraRig::choose_station(CameraState& state, const BodyState& player) {
  const Vec3 head = head_of(player);
  const Vec3 ahead = probe_.slide(head, horizontal(player.velocity) * look_ahead_s) - head;
  const Vec3 old = place_of(state.station, player);
  const bool still_serves = probe_.sees(old, head) && probe_.gap_at(old) >= 0;
  std::pair<double, Station> best{infinity, {state.station.bearing, 0, head.y - player.feet.y}};
  // Mostly one of the first few is taken, so a heap spares sorting the rest.
  std::vector<std::pair<double, Station>> stations = costed_stations(state, player);
  const auto is_dearer = [](const auto& a, const auto& b) { return a.first > b.first; };
  for (std::ranges::make_heap(stations, is_dearer); !stations.empty() && stations.front().first < best.first;
       stations.pop_back()) {
    std::ranges::pop_heap(stations, is_dearer);
    auto [cost, station] = stations.back();
    const Vec3 place = place_of(station, player);
    cost += blindness_of(place, player, ahead);
    for (const double share : {0.25, 0.5, 0.75}) {
      if (cost < best.first && !probe_.sees(lerp(state.position, place, share), head + ahead * (share / 2)))
        cost += blind_on_the_way_cost;
    }
    if (cost >= best.first) continue;
    const double gap = probe_.gap_at(place, elbow_room_m);
    cost += gap < 0 ? infinity : gap < elbow_room_m ? hemmed_in_cost : 0;
    if (cost < best.first && probe_.can_go(head, place)) best = {cost, station};
  }
  state.replans += still_serves || state.ticks == 0 ? 0 : 1;
  state.station = best.second;
}

// If the grid has no way, the camera makes for the player, who got there somehow.
void CameraRig::plan_way(CameraState& state, const BodyState& player) {
  const Vec3 place = place_of(state.station, player);
  state.way.clear();
  if (probe_.can_go(state.position, place)) return;
  ++state.searches;
  state.way = probe_.find_way(state.position, place);
  if (state.way.empty()) {
    state.way.push_back(head_of(player));
  } else {
    state.way.pop_back();
  }
}

// The further it has to go, the faster it goes.
void CameraRig::travel(CameraState& state, const BodyState& player) {
  while (!state.way.empty() && distance(state.way.front(), state.position) < corner_m)
    state.way.erase(state.way.begin());
  const Vec3 place = place_of(state.station, player);
  Vec3 wanted = horizontal(player.velocity) + (place - state.position) / arrival_time_s;
  if (player.gait == Gait::Falling) wanted.y *= arrival_time_s / airborne_arrival_time_s;
  if (!state.way.empty()) {
    const double left = distance(state.position, state.way.front()) + distance(state.way.front(), place);
    wanted = normalized(state.way.front() - state.position) *
             (length(horizontal(player.velocity)) + left / arrival_time_s / 2);
  }
  state.velocity += clamp_length(clamp_length(wanted, camera_.max_speed) - state.velocity, most_acceleration * tick_s);
  const Vec3 position = probe_.slide(state.position, state.velocity * tick_s);
  state.velocity = (position - state.position) * ticks_per_second;
  state.position = position;
}

void CameraRig::step_planned(CameraState& state, const BodyState& player) {
  const double apart = horizontal_distance(state.position, player.feet);
  const bool is_lost = state.hidden_ticks >= most_hidden_ticks;
  const bool is_out_of_range =
      apart > camera_.max_distance || (apart < camera_.min_distance) != (state.station.distance < camera_.min_distance);
  const Vec3 before = state.position;
  if (is_lost) state.position = head_of(player);
  if (is_lost || is_out_of_range || state.hidden_ticks > 0 || state.ticks % ticks_per_choice == 0) {
    choose_station(state, player);
    plan_way(state, player);
  }
  // A player that is thinner than the camera can be where the camera fits nowhere. It then waits outside.
  if (!is_lost || (state.ticks > 0 && probe_.gap_at(place_of(state.station, player)) < 0)) {
    state.position = before;
    return travel(state, player);
  }
  ++state.cuts;
  state.position = place_of(state.station, player);
  state.velocity = horizontal(player.velocity);
}

}  // namespace levelproof
