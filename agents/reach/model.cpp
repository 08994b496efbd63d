#include "agents/reach/model.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr std::size_t max_nodes_tried = 4;

}  // namespace

ReachModel::ReachModel(const World& world, const WorldState& state, const Body& body, const Box& window, int threads,
                       const ReachModel* like)
    : controller_(world, state, body),
      grid_(world, state, body, window, threads, like == nullptr ? nullptr : &like->grid_) {
  absorb_new_cells();
  for (const Launcher& launcher : world.zones().launchers()) {
    if (body.rides) add_target({.region = launcher.zone, .faces = launcher.faces, .launcher = launcher_count_++});
  }
}

int ReachModel::add_target(Target target) {
  const int index = static_cast<int>(targets_.size());
  if (target.is_void()) (target.is_death ? death_target_ : void_target_) = index;
  if (target.is_death) {
    world().any_triangle_in(world().bounds(), controller_.world_state(), [&](const Triangle& face) {
      if (face.kills) deadly_faces_.push_back(face);
      return false;
    });
  }
  const int node = graph_.add_node({.feet = target.is_void() ? Vec3{} : target.bounds().centre(), .target = index});
  targets_.push_back({std::move(target), node});
  find_touches(index, 0);
  return node;
}

int ReachModel::add_pose(const BodyState& standing) {
  const int node = graph_.add_node({.feet = standing.feet, .ground = standing.ground});
  off_centre_nodes_.push_back(node);
  settle_in(node);
  return node;
}

void ReachModel::refine(std::span<const int> leaves) {
  // The pose at the centre of a cell stays real when the cell is gone.
  for (const int leaf : leaves) {
    grid_.for_each_foothold(leaf, [&](int foothold) {
      const int node = node_on_[foothold];
      if (node >= 0 && graph_.nodes()[node].is_centred) {
        graph_.set_foothold(node, foothold);
        off_centre_nodes_.push_back(node);
      }
    });
  }
  grid_.split(leaves);
  absorb_new_cells();
}

void ReachModel::absorb_new_cells() {
  const int first_span = static_cast<int>(first_touch_.size());
  const int first_foothold = static_cast<int>(node_on_.size());
  first_touch_.grow_to(grid_.spans().size(), -1);
  node_on_.grow_to(grid_.footholds().size(), -1);
  link_stances(first_foothold);
  for (const int node : off_centre_nodes_) {
    if (!grid_.cell_of_foothold(graph_.nodes()[node].foothold).is_leaf()) settle_in(node);
  }
  find_wedged_poses(first_span);
  find_shaft_poses(first_foothold);
  for (int target = 0; target < std::ssize(targets_); ++target) find_touches(target, first_span);
}

// Gives a node that is not at the centre of a cell its foothold, and links it to the nodes around it.
void ReachModel::settle_in(int node) {
  const Node pose = graph_.nodes()[node];
  const int foothold = grid_.foothold_at(pose.feet, pose.ground);
  node_on_.grow_to(grid_.footholds().size(), -1);
  graph_.set_foothold(node, foothold);
  for (const int other : nodes_near(foothold, pose.feet)) link_if_walkable(other, node);
  if (node_on_[foothold] < 0) node_on_[foothold] = node;
}

void ReachModel::find_touches(int target, int first_span) {
  const auto for_each_new_span = [&](const Box& near, const auto& touch_in) {
    grid_.for_each_leaf(near.grown(body().radius + body().reach), [&](int leaf) {
      const Cell& cell = grid_.cells()[leaf];
      for (int span = std::max(cell.first_span, first_span); span < cell.first_span + cell.span_count; ++span) {
        const auto [heights, is_measured] = touch_in(cell.square, grid_.spans()[span]);
        if (heights.low > heights.high) continue;
        touches_.push_back({target, heights, first_touch_[span], is_measured});
        first_touch_[span] = static_cast<int>(touches_.size()) - 1;
      }
    });
  };
  const Target& wanted = targets_[target].target;
  for (const Triangle& face : wanted.is_death ? std::span(deadly_faces_) : std::span<Triangle>{}) {
    for_each_new_span(face.bounds, [&](const Square& area, const Span& span) {
      return std::pair(touch_heights(face, body(), area, span).value_or(no_heights), true);
    });
  }
  if (wanted.is_void() || wanted.range > 0) return;
  const Box bounds = wanted.bounds();
  const double range = (body().radius + body().reach + height_tolerance_m) * (wanted.drum ? wanted.drum->stretch : 1);
  const double below = wanted.mover >= 0 ? std::max(body().height, body().mantle_height) : body().height;
  const Heights rough{bounds.min.y - below - range, bounds.max.y + range};
  for_each_new_span(bounds, [&](const Square&, const Span& span) {
    return std::pair(overlap(rough, {span.low, span.high}), false);
  });
}

bool ReachModel::is_possible(Touch& touch, int span) const {
  if (!std::exchange(touch.is_measured, true)) {
    touch.heights =
        touch_heights(target(touch.target), controller_, grid_.cell_of_span(span).square, grid_.spans()[span])
            .value_or(no_heights);
  }
  return touch.heights.low <= touch.heights.high;
}

// The nearest few nodes within two steps of the foothold.
std::vector<int> ReachModel::nodes_near(int foothold, const Vec3& feet) const {
  std::vector<int> nodes;
  const auto add = [&](int other) {
    if (node_on_[other] >= 0 && std::ranges::find(nodes, node_on_[other]) == nodes.end())
      nodes.push_back(node_on_[other]);
  };
  add(foothold);
  grid_.for_each_step(foothold, [&](int next) {
    add(next);
    if (node_on_[next] < 0 && !grid_.footholds()[next].is_afloat) grid_.for_each_step(next, add);
  });
  std::ranges::stable_sort(nodes, {}, [&](int node) { return distance(graph_.nodes()[node].feet, feet); });
  nodes.resize(std::min(nodes.size(), max_nodes_tried));
  return nodes;
}

int ReachModel::node_under(const BodyState& state) const {
  if (!state.is_standing() || !grid_.covers(state.feet)) return -1;
  const int foothold = grid_.find_foothold(state.feet, state.ground);
  return foothold < 0 ? -1 : node_on_[foothold];
}

std::optional<int> ReachModel::walk_to_node(InputDriver& driver) const {
  const InputDriver::Checkpoint start = driver.checkpoint();
  const int foothold = grid_.find_foothold(start.state.feet, start.state.ground);
  if (foothold < 0) return std::nullopt;
  for (const int node : nodes_near(foothold, start.state.feet)) {
    if (driver.walk_to(graph_.nodes()[node].feet)) return node;
    driver.rewind(start);
  }
  return std::nullopt;
}

}  // namespace levelproof
