#include "agents/reach/model.h"

#include <cassert>
#include "core/large_vectors.h"

namespace levelproof {
namespace {

constexpr std::size_t max_nodes_tried = 4;
constexpr int max_sliding_ticks = 30;
constexpr int shaft_probes = 6;  // along each side of a cell
// The body cannot sink between two contacts that are this near to each other.
constexpr double bridged_gap_in_radii = 1.4;

}  // namespace

ReachModel::ReachModel(const World& world, const WorldState& state, const Body& body, const Box& window, int threads,
                       const ControllerFactory& controller)
    : controller_(world, state, body, controller), grid_(world, state, body, window, threads) {
  absorb_new_cells();
  for (const Launcher& launcher : world.zones().launchers()) {
    if (body.rides) add_target({.region = launcher.zone, .faces = launcher.faces, .launcher = launcher_count_++});
  }
}

int ReachModel::add_target(Target target) {
  const int index = static_cast<int>(targets_.size());
  if (target.is_void()) (target.is_death ? death_target_ : void_target_) = index;
  if (target.is_death) {
    world().gather(world().bounds(), controller_.world_state(), deadly_faces_);
    std::erase_if(deadly_faces_, [](const Triangle* face) { return !face->kills; });
  }
  const int node = graph_.add_node({.feet = target.is_void() ? Vec3{} : target.bounds().centre(), .target = index});
  stances_.emplace_back();
  targets_.push_back({std::move(target), node});
  find_touches(index, 0);
  return node;
}

int ReachModel::add_pose(const BodyState& standing) {
  const int node = graph_.add_node({.feet = standing.feet, .ground = standing.ground});
  stances_.emplace_back();
  off_centre_nodes_.push_back(node);
  settle_in(node);
  return node;
}

void ReachModel::refine(std::span<const int> leaves) {
  // The pose at the centre of a cell stays real when the cell is gone.
  for (const int leaf : leaves) {
    grid_.for_each_foothold(leaf, [&](int foothold) {
      const int node = node_on_[foothold];
      if (node >= 0 && std::exchange(stances_[node], std::nullopt)) off_centre_nodes_.push_back(node);
    });
  }
  grid_.split(leaves);
  absorb_new_cells();
}

void ReachModel::absorb_new_cells() {
  const int first_span = static_cast<int>(first_touch_.size());
  const int first_foothold = static_cast<int>(node_on_.size());
  grow_to(first_touch_, grid_.spans().size(), -1);
  grow_to(node_on_, grid_.footholds().size(), -1);
  link_stances(grid_.take_stances());
  for (const int node : off_centre_nodes_) {
    if (!grid_.cell_of_foothold(graph_.nodes()[node].foothold).is_leaf()) settle_in(node);
  }
  find_wedged_poses(first_foothold);
  find_shaft_poses(first_foothold);
  for (int target = 0; target < std::ssize(targets_); ++target) find_touches(target, first_span);
}

// Plain walks are linked untested, and proven when a route uses them. The rest are walked at once, but only where that
// would join two components.
void ReachModel::link_stances(const std::vector<FoundStance>& stances) {
  assert(stances_.size() == graph_.nodes().size());
  std::vector<std::pair<int, int>> doubtful;
  graph_.expect_nodes(stances.size());
  reserve_ahead(stances_, stances_.size() + stances.size());
  for (const auto& [foothold, stance] : stances) {
    const Square& area = grid_.cell_of_foothold(foothold).square;
    const int node = graph_.add_node({area.centre + up(stance.feet), stance.contact.y,
                                      static_cast<float>(square(area.size)), foothold, -1, stance.faces_up});
    stances_.emplace_back(stance);
    node_on_[foothold] = node;
    grid_.for_each_step(foothold, [&](int next) {
      const int other = node_on_[next];
      if (other < 0) return;
      if (is_plain_walk(node, other)) {
        graph_.add_link(other, node);
      } else {
        doubtful.emplace_back(other, node);
      }
    });
  }
  for (const auto& [a, b] : doubtful) link_if_walkable(a, b);
}

bool ReachModel::is_plain_walk(int a, int b) const {
  if (!stances_[a] || !stances_[b] || stances_[a]->is_tight || stances_[b]->is_tight) return false;
  const Stance& first = *stances_[a];
  const Stance& second = *stances_[b];
  const double run = horizontal_distance(graph_.nodes()[a].feet, graph_.nodes()[b].feet);
  const double climb = std::max(body().step, run * std::min(first.gradient, second.gradient));
  const double bridged =
      std::max(bridged_gap_in_radii * body().radius, first.is_firm && second.is_firm ? run + 0.01 : 0);
  return std::abs(first.contact.y - second.contact.y) <= climb + height_tolerance_m &&
         horizontal_distance(first.contact, second.contact) <= bridged;
}

void ReachModel::link_if_walkable(int a, int b) {
  if (graph_.component_of(a) == graph_.component_of(b)) return;
  const Node& first = graph_.nodes()[a];
  const Node& second = graph_.nodes()[b];
  if (InputDriver(controller_, first.state()).walk_to(second.feet) &&
      InputDriver(controller_, second.state()).walk_to(first.feet)) {
    graph_.add_link(a, b);
  }
}

// Gives a node that is not at the centre of a cell its foothold, and links it to the nodes around it.
void ReachModel::settle_in(int node) {
  const Node pose = graph_.nodes()[node];
  const int foothold = grid_.foothold_at(pose.feet, pose.ground);
  node_on_.resize(grid_.footholds().size(), -1);
  graph_.set_foothold(node, foothold);
  for (const int other : nodes_near(foothold, pose.feet)) link_if_walkable(other, node);
  if (node_on_[foothold] < 0) node_on_[foothold] = node;
}

// A pit with steep sides has no ground, so the body is dropped into it to see where it sticks.
void ReachModel::find_wedged_poses(int first_foothold) {
  const int last = static_cast<int>(grid_.footholds().size());
  for (int foothold = first_foothold; foothold < last; ++foothold) {
    const Foothold wedge = grid_.footholds()[foothold];
    if (!wedge.is_wedge || !grid_.can_hold(foothold)) continue;
    const Vec3 centre = grid_.cell_of_foothold(foothold).square.centre;
    const Span& span = grid_.spans()[wedge.span];
    if (span.clear_low > wedge.feet_high + body().height || !nodes_near(foothold, centre).empty()) continue;
    BodyState state{.feet = centre + up(span.clear_low), .ground = span.clear_low};
    for (int tick = 0; tick < max_sliding_ticks && !state.is_standing() && state.launcher < 0; ++tick)
      state = controller_.step(state, {});
    if (state.is_standing() && grid_.covers(state.feet) && node_under(state) < 0) add_pose(state);
  }
}

// The floor of a narrow shaft can lie between the centres of the cells. Without a node, nobody would ask the way out.
void ReachModel::find_shaft_poses(int first_foothold) {
  const int last = static_cast<int>(grid_.footholds().size());
  for (int foothold = first_foothold; foothold < last; ++foothold) {
    if (!is_bare_shaft_floor(foothold)) continue;
    const Square area = grid_.cell_of_foothold(foothold).square;
    const double floor = grid_.footholds()[foothold].feet_high;
    const double lowest = grid_.footholds()[foothold].feet_low - body().radius;
    const auto offset = [&](int probe) { return area.size * ((probe + 0.5) / shaft_probes - 0.5); };
    for (int probe = 0; probe < shaft_probes * shaft_probes && node_on_[foothold] < 0; ++probe) {
      const std::optional<BodyState> state = controller_.settle(
          area.centre + Vec3{offset(probe % shaft_probes), floor, offset(probe / shaft_probes)}, lowest);
      if (state && state->is_standing() && grid_.find_foothold(state->feet, state->ground) == foothold)
        add_pose(*state);
    }
  }
}

bool ReachModel::is_bare_shaft_floor(int foothold) const {
  const Foothold& ground = grid_.footholds()[foothold];
  const Span& span = grid_.spans()[ground.span];
  const bool is_open_floor = ground.landing <= span.low + body().step && span.high > span.low + body().step;
  if (node_on_[foothold] >= 0 || ground.is_wedge || ground.is_afloat || !is_open_floor) return false;
  bool is_bare = true;
  grid_.for_each_next_span(ground.span,
                           [&](int next) { is_bare = is_bare && grid_.spans()[next].low > span.low - body().radius; });
  if (is_bare) grid_.for_each_step(foothold, [&](int next) { is_bare = is_bare && node_on_[next] < 0; });
  return is_bare && nodes_near(foothold, {}).empty();
}

template <typename HeightsIn>
void ReachModel::add_touches(int target, int first_span, const Box& near, const HeightsIn& heights_in) {
  grid_.for_each_leaf(near.grown(body().radius + body().reach), [&](int leaf) {
    const Cell& cell = grid_.cells()[leaf];
    for (int span = std::max(cell.first_span, first_span); span < cell.first_span + cell.span_count; ++span) {
      const std::optional<Heights> heights = heights_in(cell.square, grid_.spans()[span]);
      if (!heights) continue;
      touches_.push_back({target, *heights, first_touch_[span]});
      first_touch_[span] = static_cast<int>(touches_.size()) - 1;
    }
  });
}

void ReachModel::find_touches(int target, int first_span) {
  const Target& wanted = targets_[target].target;
  if (wanted.is_death) {
    for (const Triangle* face : deadly_faces_) {
      add_touches(target, first_span, face->bounds,
                  [&](const Square& area, const Span& span) { return touch_heights(*face, body(), area, span); });
    }
  }
  if (wanted.is_void() || wanted.range > 0) return;
  add_touches(target, first_span, wanted.bounds(),
              [&](const Square& area, const Span& span) { return touch_heights(wanted, controller_, area, span); });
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
