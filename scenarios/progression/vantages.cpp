#include "scenarios/progression/vantages.h"
#include "sim/collision/shadows.h"

#include <map>

namespace levelproof {
namespace {

// A line of sight passes this far beside an edge.
constexpr double grazing_m = 5e-4;
// Lines along one edge are this far apart, as seen from the enemy.
constexpr double fan_pitch_rad = 0.01;
constexpr int max_lines_per_edge = 400;

class VantageSearch {
 public:
  VantageSearch(ReachModel& model, const Target& target)
      : model_(model),
        target_(target),
        eye_height_(capsule_of(model.body()).axis_point({}, infinity).y),
        doors_(model.controller().world_state()) {}

  std::vector<BodyState> run() {
    std::vector<const Triangle*> near;
    model_.world().gather(target_.bounds().grown(target_.range), doors_, near);
    for (const Triangle* triangle : near) {
      for (int edge = 0; edge < 3 && !triangle->kills; ++edge) {
        for (const Vec3& point : target_.points) graze(point, *triangle, edge);
      }
    }
    std::vector<BodyState> poses;
    poses.reserve(found_.size());
    for (const auto& entry : found_) poses.push_back(entry.second);
    return poses;
  }

 private:
  void graze(const Vec3& point, const Triangle& triangle, int edge) {
    const Vec3& first = triangle.corners[edge];
    const Vec3& last = triangle.edge_end(edge);
    Vec3 outwards = normalized(cross(first - point, last - point));
    if (dot(outwards, triangle.corners[(edge + 2) % 3] - first) > 0) outwards = outwards * -1;
    const double nearest = std::max(model_.body().radius, distance(nearest_point(triangle, point), point));
    const int count =
        std::clamp(static_cast<int>(distance(first, last) / nearest / fan_pitch_rad), 1, max_lines_per_edge);
    for (int i = 0; i < count; ++i) {
      const Vec3 beside = lerp(first, last, (i + 0.5) / count) + outwards * grazing_m;
      if (distance(beside, point) > target_.range || !sees_marker(model_.world(), doors_, beside, point)) continue;
      const Vec3 far = point + normalized(beside - point) * target_.range;
      follow(beside, model_.world().raycast(beside, far, doors_).value_or(far));
    }
  }

  // Stands the body wherever the line is at the height of its eyes above some ground.
  void follow(const Vec3& from, const Vec3& to) {
    const int strides = 1 + static_cast<int>(distance(from, to) / model_.body().radius);
    for (int i = 0; i < strides; ++i) {
      const Vec3 first = lerp(from, to, 1.0 * i / strides) - up(eye_height_);
      const Vec3 last = lerp(from, to, (i + 1.0) / strides) - up(eye_height_);
      model_.for_each_node_in(segment_bounds(first, last).grown({0, model_.body().radius, 0}), [&](int node) {
        const double rise = last.y - first.y;
        const double share = rise == 0 ? 0 : (model_.graph().nodes()[node].feet.y - first.y) / rise;
        if (share >= 0 && share <= 1 && !found_.contains(model_.graph().component_of(node)))
          try_at(lerp(first, last, share));
      });
    }
  }

  void try_at(const Vec3& feet) {
    const std::optional<BodyState> state = model_.controller().settle(feet);
    const int under = state ? model_.node_under(*state) : -1;
    if (under >= 0 && touches(target_, model_.controller(), *state))
      found_.emplace(model_.graph().component_of(under), *state);
  }

  ReachModel& model_;
  const Target& target_;
  double eye_height_;
  const WorldState& doors_;
  std::map<int, BodyState> found_;  // by component
};

}  // namespace

std::vector<BodyState> vantages_through_gaps(ReachModel& model, const Target& target) {
  return VantageSearch(model, target).run();
}

}  // namespace levelproof
