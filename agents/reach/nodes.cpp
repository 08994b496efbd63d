#include "agents/reach/nodes.h"

namespace levelproof {

int nearest_pose(const MoveGraph& graph, const ComponentSet& components, const Vec3& point) {
  int nearest = -1;
  double least = infinity;
  for (const int component : components.components()) {
    graph.for_each_node_of(component, [&](int index) {
      const Node& node = graph.nodes()[index];
      if (node.target >= 0 || length_squared(node.feet - point) >= least) return;
      least = length_squared(node.feet - point);
      nearest = index;
    });
  }
  return nearest;
}

std::vector<int> copy_nodes(const ReachModel& from, const std::vector<int>& nodes, ReachModel& to) {
  std::vector<int> copies;
  for (const int index : nodes) {
    const Node& node = from.graph().nodes()[index];
    if (node.target >= 0) {
      copies.push_back(to.add_target(from.target(node.target)));
      continue;
    }
    if (to.body().radius == from.body().radius && min_height(to.body()) == min_height(from.body())) {
      copies.push_back(to.grid().covers(node.feet) ? to.add_pose(node.state()) : -1);
      continue;
    }
    // A flier may start in mid-air.
    if (from.body().moves == Locomotion::Fly) {
      const Vec3 feet = node.feet + up((from.body().height - to.body().height) / 2);
      copies.push_back(to.grid().covers(feet) ? to.add_pose(standing_at(feet, feet.y)) : -1);
      continue;
    }
    // Settling may lift a body by its step, which for a long-legged one could be another floor.
    Body short_legged = to.body();
    short_legged.step = std::min(short_legged.step, from.body().radius);
    const std::optional<BodyState> state =
        CharacterController(to.world(), to.controller().world_state(), short_legged).settle(node.feet);
    const bool is_same = state && state->is_standing() && distance(state->feet, node.feet) < 2 * from.body().radius;
    copies.push_back(is_same && to.grid().covers(state->feet) ? to.add_pose(*state) : -1);
  }
  return copies;
}

}  // namespace levelproof
