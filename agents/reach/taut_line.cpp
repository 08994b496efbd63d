// A ray from the last corner sweeps along the line until something blocks it. The next corner is where it grazes that
// obstacle. Rays cross the cells of the space grid, so their cost does not depend on the triangles.
#include "agents/reach/taut_line.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double first_sweep_m = 2;
constexpr double finest_sweep_m = 0.15;
constexpr double past_side_m = 1e-6;
// The cells follow the outline of an obstacle to within about this.
constexpr double outline_error_in_radii = 0.7;
constexpr double min_facing = 0.3;  // a cosine

struct Corner {
  Vec3 point;
  int foothold;
};

struct GroundRay {
  struct Entry {
    double along;  // m from the start
    int foothold;
  };
  std::vector<Entry> entries;
  Vec3 heading;
  double reached = 0;  // m
};

class StringPuller {
 public:
  StringPuller(const ReachModel& model, std::span<const Vec3> line) : model_(model), grid_(model.grid()), line_(line) {
    along_.push_back(0);
    for (std::size_t i = 1; i < line.size(); ++i)
      along_.push_back(along_.back() + horizontal_distance(line[i - 1], line[i]));
  }

  // With both ends.
  std::vector<Corner> pull(int foothold) {
    std::vector<Corner> corners{{line_.front(), foothold}};
    while (const std::optional<Corner> next = next_corner(corners.back())) {
      // A line that swerves behind an obstacle and back leaves a corner that holds nothing.
      while (corners.size() > 1 && trace(corners[corners.size() - 2], next->point, blocked_)) corners.pop_back();
      corners.push_back(*next);
    }
    while (corners.size() > 1 && trace(corners[corners.size() - 2], line_.back(), blocked_)) corners.pop_back();
    corners.push_back({line_.back(), -1});
    return corners;
  }

 private:
  // Nothing if the end of the line comes next.
  std::optional<Corner> next_corner(const Corner& from) {
    if (trace(from, line_.back(), blocked_)) return std::nullopt;
    double hidden = along_.back();
    double obstacle = blocked_.reached;
    bool has_ray = false;
    const auto look_at = [&](double along) {
      if (trace(from, point_at(along), blocked_)) {
        std::swap(clear_, blocked_);
        seen_ = along;
        return has_ray = true;
      }
      hidden = along;
      obstacle = blocked_.reached;
      return false;
    };
    const double seen_before = seen_;
    for (double stride = first_sweep_m; seen_ + stride < hidden && look_at(seen_ + stride);) stride *= 2;
    while (hidden - seen_ > finest_sweep_m) look_at((seen_ + hidden) / 2);
    if (!has_ray && !trace(from, point_at(seen_), clear_)) return next_point_of_line();
    if (seen_ == seen_before && clear_.reached < finest_sweep_m) return next_point_of_line();

    const double along = std::min(std::max(obstacle, finest_sweep_m), clear_.reached);
    const int foothold =
        std::prev(std::ranges::upper_bound(clear_.entries, along, {}, &GroundRay::Entry::along))->foothold;
    const int node = model_.node_on(foothold);
    const double height = node < 0 ? from.point.y : model_.graph().nodes()[node].feet.y;
    return Corner{horizontal(from.point + clear_.heading * along) + up(height), foothold};
  }

  // Where no ray gets on, as in a gap that is narrower than a cell, the line itself is kept.
  std::optional<Corner> next_point_of_line() {
    const auto next = std::ranges::upper_bound(along_, seen_);
    if (along_.end() - next <= 1) return std::nullopt;
    seen_ = *next;
    const Vec3& point = line_[next - along_.begin()];
    return Corner{point, foothold_near(point)};
  }

  [[nodiscard]] Vec3 point_at(double along) const {
    const auto next = std::ranges::upper_bound(along_, along) - along_.begin();
    if (next == std::ssize(along_)) return line_.back();
    return lerp(line_[next - 1], line_[next], (along - along_[next - 1]) / (along_[next] - along_[next - 1]));
  }

  [[nodiscard]] bool is_on_storey_of(int foothold, const Vec3& feet) const {
    const Foothold& ground = grid_.footholds()[foothold];
    const double leeway = min_height(model_.body()) / 2;
    return feet.y > ground.feet_low - leeway && feet.y < ground.feet_high + leeway;
  }

  [[nodiscard]] int foothold_near(const Vec3& feet) const {
    const int span = grid_.span_at(feet);
    int foothold = span < 0 ? -1 : grid_.spans()[span].first_foothold;
    while (foothold >= 0 && !is_on_storey_of(foothold, feet)) foothold = grid_.footholds()[foothold].next;
    return foothold;
  }

  // The foothold with a node that lies under the point, just past that side of the cell, or -1. A cell that overhangs a
  // drop or is precarious does not count.
  [[nodiscard]] int step_towards(int foothold, unsigned side, const Vec3& point) const {
    int leaf = grid_.cell_of_foothold(foothold).sides[side];
    if (leaf < 0) return -1;
    while (!grid_.cells()[leaf].is_leaf()) leaf = grid_.cells()[leaf].child_towards(point);
    const Foothold& from = grid_.footholds()[foothold];
    const double step = model_.body().step + height_tolerance_m;
    int found = -1;
    grid_.for_each_foothold(leaf, [&](int next) {
      const Foothold& to = grid_.footholds()[next];
      if (found < 0 && to.ground_low <= from.ground_high + step && from.ground_low <= to.ground_high + step &&
          model_.node_on(next) >= 0 && !model_.graph().nodes()[model_.node_on(next)].is_precarious &&
          grid_.spans()[to.span].low >= to.feet_low - step - grid_.cells()[leaf].square.size)
        found = next;
    });
    return found;
  }

  // Whether the ray gets to the point.
  bool trace(const Corner& from, const Vec3& to, GroundRay& ray) const {
    const double length = horizontal_distance(from.point, to);
    const Vec3 heading = ray.heading = normalized(horizontal(to - from.point));
    ray.entries.clear();
    ray.reached = 0;
    for (int foothold = from.foothold; foothold >= 0;) {
      ray.entries.push_back({ray.reached, foothold});
      const Square& area = grid_.cell_of_foothold(foothold).square;
      const auto exit_along = [&](double Vec3::*axis) {
        const double side = area.centre.*axis + std::copysign(area.size / 2, heading.*axis);
        return heading.*axis == 0 ? infinity : (side - from.point.*axis) / heading.*axis;
      };
      const auto axis = exit_along(&Vec3::x) < exit_along(&Vec3::z) ? &Vec3::x : &Vec3::z;
      ray.reached = std::clamp(exit_along(axis), ray.reached, length);
      if (ray.reached == length) return is_on_storey_of(foothold, to);
      Vec3 beyond = clamp_to({area.centre, area.size - past_side_m}, from.point + heading * ray.reached);
      beyond.*axis = area.centre.*axis + std::copysign(area.size / 2 + past_side_m, heading.*axis);
      foothold = step_towards(foothold, (axis == &Vec3::x ? 0U : 2U) + (heading.*axis > 0 ? 1U : 0U), beyond);
    }
    return false;
  }

  const ReachModel& model_;
  const SpaceGrid& grid_;
  std::span<const Vec3> line_;
  std::vector<double> along_;  // m to each point of the line
  double seen_ = 0;            // m along the line, to the furthest point that a ray has got to
  GroundRay clear_;            // the ray to that point
  GroundRay blocked_;
};

// Moves a corner from the outline of the cells onto the wall that it goes round, or away from a deadly one.
Vec3 against_wall(CharacterController& controller, const Vec3& before, const Vec3& corner, const Vec3& after) {
  const Vec3 inwards = normalized(normalized(horizontal(before - corner)) + normalized(horizontal(after - corner))) *
                       (outline_error_in_radii * controller.body().radius);
  const Vec3 outside = corner - inwards;
  const std::optional<SweepHit> hit = controller.first_hit(outside + up(controller.body().step / 2), inwards * 3);
  if (!hit) return corner;
  if (hit->triangle->kills) return outside;
  // A glancing hit is on the face before the wall's end, where the body would run straight into it.
  if (dot(normalized(horizontal(hit->contact.normal)), normalized(inwards)) > -min_facing) return corner;
  return outside + inwards * (3 * hit->share);
}

}  // namespace

std::vector<Vec3> taut_corners(const ReachModel& model, CharacterController& controller, int foothold,
                               std::span<const Vec3> line) {
  assert(line.size() >= 2);
  const std::vector<Corner> corners = StringPuller(model, line).pull(foothold);
  std::vector<Vec3> points;
  for (std::size_t i = 1; i + 1 < corners.size(); ++i)
    points.push_back(against_wall(controller, corners[i - 1].point, corners[i].point, corners[i + 1].point));
  points.push_back(line.back());
  return points;
}

}  // namespace levelproof
