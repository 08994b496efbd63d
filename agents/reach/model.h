// The reach model keeps two views of a level in step: the space grid, which bounds what might be possible, and the move
// graph, which holds what the body has proven.
#pragma once

#include <deque>
#include <optional>
#include <span>
#include <vector>

#include "agents/character/input_driver.h"
#include "agents/reach/move_graph.h"
#include "sim/navigation/space_grid.h"

namespace levelproof {

// A target might be touched from a span, with the feet at these heights.
struct Touch {
  int target;
  Heights heights;
  int next;                  // in the same span
  bool is_measured = false;  // until then, the heights are only those of the target's bounds
};

class ReachModel {
 public:
  ReachModel(const World& world, const WorldState& state, const Body& body, const Box& window, int threads,
             const ReachModel* like = nullptr);

  // Both return the node.
  int add_target(Target target);
  int add_pose(const BodyState& standing);
  // The target that any death touches. It is added when first asked for.
  int death_node() { return death_target_ < 0 ? add_target(Target::death()) : node_of_target(death_target_); }

  // Halves the leaves, and finds the poses, links and touches in the new cells.
  void refine(std::span<const int> leaves);

  // Whether the body could stand there for ever, as it does at a node.
  [[nodiscard]] bool can_rest(const BodyState& state) const {
    return state.is_standing() && grid_.covers(state.feet) && world().is_calm(body(), state.feet);
  }
  // Walks the body from where it stands to a node close by.
  [[nodiscard]] std::optional<int> walk_to_node(InputDriver& driver) const;

  [[nodiscard]] const SpaceGrid& grid() const { return grid_; }
  [[nodiscard]] const MoveGraph& graph() const { return graph_; }
  [[nodiscard]] MoveGraph& graph() { return graph_; }
  [[nodiscard]] CharacterController& controller() { return controller_; }
  [[nodiscard]] const CharacterController& controller() const { return controller_; }
  // The work done among fine detail, where a step or a square costs many times the usual.
  [[nodiscard]] std::int64_t dense_work() const { return controller_.dense_work() + grid_.dense_work(); }
  [[nodiscard]] const Body& body() const { return controller_.body(); }
  [[nodiscard]] const World& world() const { return controller_.world(); }
  [[nodiscard]] const Target& target(int index) const { return targets_[index].target; }
  [[nodiscard]] int node_of_target(int index) const { return targets_[index].node; }
  [[nodiscard]] int target_count() const { return static_cast<int>(targets_.size()); }
  // The pads and teleporters that act on the body are the first targets, in the order of the world's.
  [[nodiscard]] int launcher_count() const { return launcher_count_; }
  [[nodiscard]] int void_target() const { return void_target_; }
  [[nodiscard]] int death_target() const { return death_target_; }
  // Where to aim for a node. One that only holds on to an edge cannot be landed on, but the edge can.
  [[nodiscard]] Vec3 aim_for(int node) const {
    const Stance* stance = stance_of(node);
    return stance != nullptr && !stance->is_firm ? stance->contact : graph_.nodes()[node].feet;
  }
  // The node that stands on the foothold, or -1.
  [[nodiscard]] int node_on(int foothold) const { return node_on_[foothold]; }
  // The nodes that are not at the centre of a cell.
  [[nodiscard]] const std::vector<int>& off_centre_nodes() const { return off_centre_nodes_; }
  // The node whose foothold a standing body is on, or -1.
  [[nodiscard]] int node_under(const BodyState& state) const;

  // Visits the nodes on the footholds in a box.
  template <typename Visit>
  void for_each_node_in(const Box& box, const Visit& visit) const {
    grid_.for_each_leaf(box, [&](int leaf) {
      grid_.for_each_foothold(leaf, [&](int foothold) {
        const int node = node_on_[foothold];
        if (node >= 0 && graph_.nodes()[node].feet.y >= box.min.y && graph_.nodes()[node].feet.y <= box.max.y)
          visit(node);
      });
    });
  }

  // Sight is costly, so a touch is measured only once it is asked for. `is_wanted` takes the target's index.
  template <typename IsWanted, typename Visit>
  void for_each_touch(int span, const IsWanted& is_wanted, const Visit& visit) const {
    for (int index = first_touch_[span]; index >= 0; index = touches_[index].next) {
      Touch& touch = touches_[index];
      if (is_wanted(touch.target) && is_possible(touch, span)) visit(touch);
    }
  }
  // The same and more, without measuring any.
  template <typename Visit>
  void for_each_rough_touch(int span, const Visit& visit) const {
    for (int index = first_touch_[span]; index >= 0; index = touches_[index].next) {
      if (touches_[index].heights.low <= touches_[index].heights.high) visit(touches_[index]);
    }
  }

 private:
  struct TargetNode {
    Target target;
    int node;
  };

  void absorb_new_cells();
  // Only a node at the centre of its cell has one.
  [[nodiscard]] const Stance* stance_of(int node) const {
    const Node& pose = graph_.nodes()[node];
    return pose.is_centred ? &grid_.stances()[grid_.footholds()[pose.foothold].stance] : nullptr;
  }
  void link_stances(int first_foothold);
  [[nodiscard]] bool is_plain_walk(int a, int b) const;
  [[nodiscard]] bool is_pit(int index) const;
  void find_wedged_poses(int first_span);
  [[nodiscard]] bool is_by_a_node(const Vec3& feet) const;
  void find_shaft_poses(int first_foothold);
  [[nodiscard]] bool is_bare_shaft_floor(int foothold) const;
  void settle_in(int node);
  void link_if_walkable(int a, int b);
  void find_touches(int target, int first_span);
  [[nodiscard]] bool is_possible(Touch& touch, int span) const;
  [[nodiscard]] std::vector<int> nodes_near(int foothold, const Vec3& feet) const;

  CharacterController controller_;
  SpaceGrid grid_;
  MoveGraph graph_;
  LargeVector<int> node_on_;           // by foothold
  std::vector<int> off_centre_nodes_;  // the nodes that are not at the centre of a cell
  std::deque<TargetNode> targets_;     // routes point into it
  int launcher_count_ = 0;
  int void_target_ = -1;
  int death_target_ = -1;
  std::vector<Triangle> deadly_faces_;  // empty until death is a target
  LargeVector<int> first_touch_;        // by span
  mutable std::vector<Touch> touches_;
};

}  // namespace levelproof
