#include "agents/camera/stations.h"

#include <functional>

#include "core/polygon_2d.h"

namespace levelproof {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;
// Within the least distance, these shares of it are the last resort.
constexpr std::array inner_rings{0.6, 0.25};

// Costs are in metres of travel.
constexpr double behind_cost = 0.45;  // for each radian from behind the player
constexpr double distance_cost = 1.1;
constexpr double altitude_cost = 1.2;
constexpr double too_near_cost = 5;

}  // namespace

Stations::Stations(const Camera& camera, double preferred_distance, const Body& player) {
  const double best = preferred_distance;
  const double least = camera.min_distance;
  const std::array<double, rings> distances{best,
                                            std::lerp(best, least, 0.5),
                                            std::lerp(best, least, 0.9),
                                            std::lerp(best, camera.max_distance, 0.5),
                                            camera.max_distance,
                                            least * inner_rings[0],
                                            least * inner_rings[1]};
  std::ranges::transform(distances, rings_.begin(), [&](double ring) {
    return Option{ring, distance_cost * std::abs(ring - best) + (ring < least ? too_near_cost : 0)};
  });
  // Up a stair, the camera that leads must be higher than usual, and down one lower.
  const double head = player.height - player.radius;
  const std::array<double, layers> altitudes{camera.altitude, head, head - player.height / 3,
                                             camera.altitude + player.height / 2};
  std::ranges::transform(altitudes, layers_.begin(), [&](double altitude) {
    return Option{altitude, altitude_cost * std::abs(altitude - camera.altitude)};
  });
  for (int i = 0; i < bearings; ++i) headings_[i] = heading_of(whole_turn * i / bearings);
}

double Stations::bearing_at(int bearing) const {
  return std::remainder(first_bearing_ + whole_turn * bearing / bearings, whole_turn);
}

double Stations::turn_at(int bearing) const {
  const double turn = first_turn_ + whole_turn * bearing / bearings;
  return std::min(std::abs(turn), std::abs(turn - whole_turn));
}

double Stations::plan_travel_squared(int bearing, int ring) const {
  return length_squared(headings_[bearing] * rings_[ring].size - horizontal(camera_));
}

double Stations::ring_cost(double turn, int ring) const {
  return behind_cost * turn * (1 + rings_[ring].size) + rings_[ring].cost;
}

void Stations::begin(const Vec3& feet, const Vec3& camera, double bearing, double heading) {
  first_bearing_ = bearing;
  first_turn_ = std::remainder(bearing - heading - std::numbers::pi, whole_turn);
  const Vec3 outwards = heading_of(bearing);
  const Vec3 offset = camera - feet;
  camera_ = {dot(offset, outwards), offset.y, -dot(offset, left_of(outwards))};
  heap_.clear();
  for (int i = 0; i < bearings; ++i) {
    const double turn = turn_at(i);
    double least = infinity;
    for (int ring = 0; ring < rings; ++ring)
      least = std::min(least, std::sqrt(plan_travel_squared(i, ring)) + ring_cost(turn, ring));
    heap_.push_back({least, i});
  }
  std::make_heap(heap_.begin(), heap_.end(), std::greater());
}

void Stations::open(int bearing) {
  const double turn = turn_at(bearing);
  for (int ring = 0; ring < rings; ++ring) {
    for (int layer = 0; layer < layers; ++layer) {
      const double travel = std::sqrt(plan_travel_squared(bearing, ring) + square(layers_[layer].size - camera_.y));
      heap_.push_back({travel + ring_cost(turn, ring) + layers_[layer].cost, bearing, ring, layer});
      std::push_heap(heap_.begin(), heap_.end(), std::greater());
    }
  }
}

std::optional<std::pair<double, Station>> Stations::next_below(double limit) {
  while (!heap_.empty() && heap_.front().cost < limit) {
    std::pop_heap(heap_.begin(), heap_.end(), std::greater());
    const Entry entry = heap_.back();
    heap_.pop_back();
    if (entry.ring >= 0)
      return {{entry.cost, {bearing_at(entry.bearing), rings_[entry.ring].size, layers_[entry.layer].size}}};
    open(entry.bearing);
  }
  return std::nullopt;
}

}  // namespace levelproof
