// The questions that a moving body asks of its chart.
#include "agents/navigation/nav_grid.h"

#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

// No point of a lattice's square is further than this from a corner, in pitches.
constexpr double widest_miss = 0.75;
constexpr double usual_margin_m = 0.12;
constexpr double margin_tolerance_m = 0.02;
constexpr double gate_range_m = 2.5;
constexpr double turn_sample_m = 0.25;
// Two floors are at least this far apart.
constexpr double least_storey_m = 0.45;

}  // namespace

std::uint64_t Chart::cell_of(const Vec3& point) const {
  return key_of({static_cast<int>(std::lround(point.x / pitch_)), 0, static_cast<int>(std::lround(point.z / pitch_))});
}

double Chart::height_off(int spot, double y) const {
  const Spot& here = spots_[spot];
  return body_.moves == Locomotion::Fly ? std::max({0.0, here.free.low - y, y - here.free.high})
                                        : std::abs(here.feet.y - y);
}

template <typename Visit>
void Chart::for_each_spot_round(const Vec3& point, int cells, const Visit& visit) const {
  for (int x = -cells; x <= cells; ++x) {
    for (int z = -cells; z <= cells; ++z) {
      const auto [first, last] = spots_by_cell_.equal_range(cell_of(point + Vec3{x * pitch_, 0, z * pitch_}));
      for (auto entry = first; entry != last; ++entry)
        visit(entry->second, horizontal_distance(spots_[entry->second].feet, point));
    }
  }
}

int Chart::spot_near(const Vec3& feet, double range) const {
  std::pair<double, int> best{infinity, -1};
  const auto consider = [&](int spot, double apart) {
    const double off = height_off(spot, feet.y);
    if (apart <= range && off <= least_storey_m + apart) best = std::min(best, {apart + off, spot});
  };
  for_each_spot_round(feet, 0, consider);
  if (best.first > pitch_ / 2) for_each_spot_round(feet, static_cast<int>(std::ceil(range / pitch_)), consider);
  return best.second;
}

std::vector<int> Chart::spots_round(const Vec3& point, double range) const {
  std::vector<int> found;
  for_each_spot_round(point, static_cast<int>(std::ceil(range / pitch_)), [&](int spot, double apart) {
    if (apart <= range) found.push_back(spot);
  });
  std::ranges::sort(found);
  return found;
}

int Chart::nearest_by_lanes(int spot, const Vec3& point, bool minds_height) const {
  const auto apart = [&](int other) {
    return length_squared(horizontal(spots_[other].feet - point)) +
           (minds_height ? square(height_off(other, point.y)) : 0);
  };
  // Within half a pitch of one spot of the lattice, no other is nearer.
  for (double least = apart(spot); least > square(pitch_ / 2);) {
    const int from = spot;
    for (const Lane& lane : lanes_of(from)) {
      if (const double its = apart(lane.to); its < least) std::tie(least, spot) = std::pair{its, lane.to};
    }
    if (spot == from) break;
  }
  return spot;
}

int Chart::track(int last, const Vec3& feet) const {
  if (last >= 0) {
    const int spot = nearest_by_lanes(last, feet, true);
    if (horizontal_distance(spots_[spot].feet, feet) <= 2 * pitch_ &&
        height_off(spot, feet.y) <= least_storey_m + pitch_)
      return spot;
  }
  return spot_near(feet, 2 * pitch_);
}

bool Chart::is_low(int spot) const {
  const Heights& free = spots_[spot].free;
  return free.high - free.low < body_.altitude - height_of(body_) / 2 + flying_margin_m;
}

bool Chart::is_nook(int spot) const {
  return body_.moves == Locomotion::Fly && spots_[spot].free.high - spots_[spot].free.low < 2 * flying_margin_m;
}

// The lane that gets on along the line and strays least from it.
const Lane* Chart::lane_along(int spot, const Vec3& feet, const Vec3& direction, const Heights& free) const {
  const Lane* best = nullptr;
  double least = widest_miss * pitch_;
  for (const Lane& lane : lanes_of(spot)) {
    const Vec3& next = spots_[lane.to].feet;
    if (dot(next - spots_[spot].feet, direction) < pitch_ / 4 || lane.low > free.high || lane.high < free.low) continue;
    if (const double aside = std::abs(dot(next - feet, left_of(direction))); aside < least) {
      least = aside;
      best = &lane;
    }
  }
  return best;
}

std::optional<Beeline> Chart::beeline(int from, const Vec3& feet, int to, const Vec3& point) const {
  const double run = horizontal_distance(feet, point);
  const Vec3 direction = normalized(horizontal(point - feet));
  // A body that is already nearer to a wall may stay as near.
  const double margin = std::min({outer_radius_of(body_) - body_.radius + usual_margin_m,
                                  std::max(clearance_at(from, feet), 0.0), std::max(clearance_at(to, point), 0.0)}) -
                        margin_tolerance_m;
  Beeline line;
  double done = 0;
  for (int spot = from; spot != to;) {
    const std::span<const Lane> lanes = lanes_of(spot);
    const auto last = run - done < 2 * pitch_ ? std::ranges::find(lanes, to, &Lane::to) : lanes.end();
    const Lane* lane = last != lanes.end() ? &*last : lane_along(spot, feet, direction, line.free);
    if (lane == nullptr || done > run) return std::nullopt;
    const double along = dot(spots_[lane->to].feet - feet, direction);
    const double reached = std::clamp(along, 0.0, run);
    for (const double at : {(done + reached) / 2, reached}) {
      if (clearance_at(lane->to, feet + direction * at) < margin) return std::nullopt;
    }
    line.free = {std::max<double>(line.free.low, lane->low), std::min<double>(line.free.high, lane->high)};
    if (line.free.low > line.free.high) return std::nullopt;
    if (feet.y < lane->low || feet.y > lane->high) line.leeway = std::min(line.leeway, std::max(done, 0.0));
    line.passes_low_gate = line.passes_low_gate || (done < gate_range_m && is_low(lane->to) != is_low(spot));
    done = along;
    spot = lane->to;
  }
  return line;
}

bool Chart::has_room_to_turn(int spot, Vec3 feet, double heading, double angle, double run) const {
  const double margin = std::min(0.0, clearance_at(spot, feet)) - margin_tolerance_m;
  const auto can_go = [&](double way, double turn) {
    const int count = static_cast<int>(std::ceil(way / turn_sample_m));
    for (int i = 0; i < count; ++i) {
      feet += heading_of(heading + turn * (i + 0.5) / count) * (way / count);
      spot = nearest_by_lanes(spot, feet, false);
      if (clearance_at(spot, feet) < margin || horizontal_distance(spots_[spot].feet, feet) > 1.5 * pitch_)
        return false;
    }
    heading += turn;
    return true;
  };
  return can_go(std::abs(angle) * turning_radius_of(body_), angle) && can_go(run, 0);
}

}  // namespace levelproof
