#include "scenarios/progression/region_graph.h"

#include "agents/moves/flying.h"
#include "agents/moves/free_play.h"
#include "agents/reach/ways_home.h"
#include "scenarios/progression/vantages.h"

namespace levelproof {
namespace {

constexpr int max_resting_ticks = 600;
// An enemy's spawn is at its feet.
constexpr double enemy_middle_m = 0.5;

std::optional<int> settle_at_node(ReachModel& model, InputDriver& driver) {
  if (!model.can_rest(driver.state())) return std::nullopt;
  const std::optional<int> node = model.walk_to_node(driver);
  return node ? node : model.add_pose(driver.state());
}

// A flier goes back along the path that it came by, which is known to be free.
std::optional<int> fly_back(ReachModel& model, const std::vector<BodyState>& states, Route::Leg& leg) {
  std::vector<Vec3> path;
  for (const BodyState& state : states) {
    if (state.is_standing()) path.clear();
    path.push_back(state.feet);
  }
  std::ranges::reverse(path);
  InputDriver driver(model.controller(), states.back());
  hover(driver);
  fly_along(driver, path);
  stop_flying(driver);
  const std::optional<int> node = settle_at_node(model, driver);
  if (!node) return std::nullopt;
  std::ranges::copy(driver.inputs(), std::back_inserter(leg.inputs));
  leg.ends_at = nullptr;
  return node;
}

// From a mover, or from ground where it cannot stay.
std::optional<int> play_on_to_rest(ReachModel& model, const BodyState& start, Route::Leg& leg) {
  std::optional<int> node;
  const auto settles = [&](std::span<const Input> inputs) {
    InputDriver driver(model.controller(), start);
    driver.play(inputs);
    node = model.walk_to_node(driver);
    if (node) std::ranges::copy(driver.inputs(), std::back_inserter(leg.inputs));
    return node.has_value();
  };
  const auto is_at_a_node = [&](const BodyState& state) { return model.node_under(state) >= 0; };
  if (play_freely(model.controller(), start, {.aim = leg.start.feet, .may_end = is_at_a_node, .accept = settles}))
    leg.ends_at = nullptr;
  return node;
}

// Adds an attack on the target, as a move of no length, from the nearest pose of each component that has it in sight.
void add_attack_moves(ReachModel& model, int target_node) {
  const Target& target = model.target(model.graph().nodes()[target_node].target);
  std::map<int, std::pair<double, int>> nearest;  // by component
  model.for_each_node_in(target.bounds().grown(target.range + model.body().height), [&](int index) {
    const Node& node = model.graph().nodes()[index];
    const std::pair candidate{distance(node.feet, target.points.front()), index};
    const auto known = nearest.find(model.graph().component_of(index));
    if ((known == nearest.end() || candidate < known->second) && touches(target, model.controller(), node.state()))
      nearest[model.graph().component_of(index)] = candidate;
  });
  for (const auto& entry : nearest) model.graph().add_move({entry.second.second, target_node, MoveKind::Walk, {}});
}

}  // namespace

std::optional<int> come_to_rest(ReachModel& model, Route::Leg& leg) {
  const std::vector<BodyState> states = replay(model.controller(), leg);
  const BodyState& take_off =
      *std::find_if(states.rbegin(), states.rend(), [](const BodyState& s) { return s.is_standing(); });
  const BodyState& touching = states.back();
  if (touching.mode == MovementMode::Flying) return fly_back(model, states, leg);
  // Back to the take-off, straight down, or straight on.
  for (const Vec3& aim : {take_off.feet, touching.feet, touching.feet + touching.velocity * max_resting_ticks}) {
    InputDriver driver(model.controller(), touching);
    for (int tick = 0; tick < max_resting_ticks && driver.state().is_alive() && !driver.state().is_standing(); ++tick)
      driver.apply({driver.velocity_towards(aim, true)});
    const std::optional<int> node = settle_at_node(model, driver);
    if (!node) continue;
    std::ranges::copy(driver.inputs(), std::back_inserter(leg.inputs));
    leg.ends_at = nullptr;
    return node;
  }
  const auto is_calm = [&](const BodyState& state) { return model.world().is_calm(model.body(), state.feet); };
  return is_calm(take_off) && is_calm(touching) ? std::nullopt : play_on_to_rest(model, touching, leg);
}

RegionGraph::RegionGraph(Workspace& workspace)
    : workspace_(workspace),
      locks_(workspace.locks()),
      barriers_(workspace.level(), locks_, workspace.profile().player()),
      solver_(workspace.world(), workspace.all_shut(), workspace.profile().player(), workspace.bounds(),
              workspace.threads()) {}

void RegionGraph::add_action_targets(ReachSolver& solver, std::vector<int>& nodes) const {
  for (const Action& action : locks_.actions()) {
    const Marker& marker = workspace_.level().markers[action.marker];
    const bool is_barrier = std::ranges::find(locks_.barriers(), action.marker) != locks_.barriers().end();
    if (action.kind == ActionKind::Trip || (action.kind == ActionKind::Open && !is_barrier)) {
      nodes.push_back(-1);
    } else if (action.kind == ActionKind::Defeat) {
      nodes.push_back(solver.model().add_target({.points = {marker.position + up(enemy_middle_m), marker.position},
                                                 .range = solver.model().body().attack_range}));
      add_attack_moves(solver.model(), nodes.back());
    } else {
      nodes.push_back(solver.model().add_target(is_barrier ? barriers_.target_of(action.marker) : Target::of(marker)));
    }
  }
}

void RegionGraph::explore(const std::vector<int>& starts, const std::vector<int>& targets) {
  add_action_targets(solver_, action_nodes_);
  std::ranges::copy_if(targets, std::back_inserter(targets_),
                       [&](int node) { return solver_.graph().nodes()[node].target >= 0; });
  for (const int start : starts) explore_from(start);
  add_probe_tasks();
  run_probe_tasks();
}

bool RegionGraph::look_through_gaps(int action) {
  ReachModel& model = solver_.model();
  const int enemy = action_nodes_[action];
  const std::size_t known = crossings_.size();
  for (const BodyState& pose : vantages_through_gaps(model, model.target(model.graph().nodes()[enemy].target))) {
    const int node = model.add_pose(pose);
    if (!ComponentSet(model.graph(), model.graph().components_to(std::array{enemy})).has(node))
      model.graph().add_move({node, enemy, MoveKind::Walk, {}});
  }
  add_action_crossings();
  return crossings_.size() > known;
}

// Examining a component, or coming to rest after an action, can lead to more components.
void RegionGraph::explore_from(int node) {
  const MoveGraph& graph = solver_.graph();
  const auto first_new = static_cast<std::ptrdiff_t>(entries_.size());
  entries_.push_back(node);
  for (bool has_examined = true; has_examined;) {
    has_examined = false;
    ComponentSet examined(graph, examined_);
    for (const int component : graph.components_from(std::span(entries_).subspan(first_new))) {
      if (graph.nodes()[component].target >= 0 || examined.has(component)) continue;
      examine(component);
      examined = ComponentSet(graph, examined_);
      has_examined = true;
    }
    const std::size_t entries = entries_.size();
    add_action_crossings();
    has_examined = has_examined || entries_.size() > entries;
  }
}

// A component that leads back to an examined one that leads to it has the same exits, and needs no search.
void RegionGraph::examine(int component) {
  const MoveGraph& graph = solver_.graph();
  const ComponentSet examined(graph, examined_);
  std::vector<int> before = graph.components_to(std::array{component});
  std::erase_if(before, [&](int other) { return !examined.has(other); });
  examined_.push_back(component);
  if (!before.empty() && solver_.ask({{component}, before, Question::Extent::AnyWanted}).any() == Answer::Proven)
    return;
  Question question{{component}, targets_, Question::Extent::Everywhere};
  std::ranges::copy_if(action_nodes_, std::back_inserter(question.wanted), [](int node) { return node >= 0; });
  const Outcome outcome = solver_.ask(question);
  is_complete_ = is_complete_ && outcome.is_complete;
  examine_possible(component, outcome.possible);
}

// Ground that the body might get to matters only if it might not get back.
void RegionGraph::examine_possible(int component, std::vector<int> possible) {
  const MoveGraph& graph = solver_.graph();
  const ComponentSet reached(graph, graph.components_from(std::array{component}));
  std::erase_if(possible, [&](int other) { return reached.has(other); });
  const std::vector<int> suspects = with_no_way_home(solver_, possible, {component});
  if (suspects.empty()) return;
  const Outcome outcome = solver_.ask({{component}, suspects});
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (outcome.answers[i] != Answer::Undecided) continue;
    crossings_.push_back({{.from = component, .to = suspects[i], .is_proven = false}});
    entries_.push_back(suspects[i]);
  }
}

// Moves the start of the touch off the door, so that the body does not open a hatch while it stands on it.
void RegionGraph::step_off_door(int door, Move& touch) const {
  const ReachModel& model = solver_.model();
  const LargeVector<Node>& nodes = model.graph().nodes();
  if (!barriers_.is_near(door, nodes[touch.from].feet, Barriers::clear_m)) return;
  const Vec3 first = nodes[touch.from].feet;
  double nearest = infinity;
  model.for_each_node_in(barriers_.bounds_of(door).grown(model.body().radius + model.body().reach), [&](int node) {
    if (model.graph().component_of(node) != model.graph().component_of(touch.from) ||
        distance(nodes[node].feet, first) >= nearest || barriers_.is_near(door, nodes[node].feet, Barriers::clear_m) ||
        !touches(model.target(nodes[touch.to].target), model.controller(), nodes[node].state()))
      return;
    nearest = distance(nodes[node].feet, first);
    touch = {node, touch.to, MoveKind::Walk, {}};
  });
}

// A move ends with the touch, maybe in mid-air, so its crossing goes on until the body is at rest.
void RegionGraph::add_action_crossings() {
  const MoveGraph& graph = solver_.graph();
  for (; moves_read_ < graph.moves().size(); ++moves_read_) {
    Move move = graph.moves()[moves_read_];
    const auto action = static_cast<int>(std::ranges::find(action_nodes_, move.to) - action_nodes_.begin());
    if (action == std::ssize(action_nodes_)) continue;
    if (locks_.actions()[action].kind == ActionKind::Open) step_off_door(locks_.actions()[action].marker, move);
    Route::Leg leg{graph.nodes()[move.from].state(), move.inputs};
    const std::optional<int> end = move.inputs.empty() ? move.from : come_to_rest(solver_.model(), leg);
    if (!end) continue;
    crossings_.push_back({{move.from, *end, action}, {{leg}, move.kind == MoveKind::Walk}});
    if (graph.component_of(*end) != graph.component_of(move.from)) entries_.push_back(*end);
  }
}

void RegionGraph::add_crossing(Crossing crossing) {
  const int end = crossing.passage.to;
  crossings_.push_back(std::move(crossing));
  if (solver_.graph().nodes()[end].target < 0) explore_from(end);
}

int RegionGraph::area_of(const AreaMap& area_map, int node) const {
  const auto found = area_map.areas.find(solver_.graph().component_of(node));
  if (found != area_map.areas.end()) return found->second;
  // Components can be joined or split after an area map is built.
  for (const auto& [component, area] : area_map.areas) {
    if (solver_.graph().component_of(component) == solver_.graph().component_of(node)) return area;
  }
  return -1;
}

AreaMap RegionGraph::area_map() const {
  const MoveGraph& graph = solver_.graph();
  std::vector<Crossing> crossings;
  std::multimap<int, int> exits;  // of links, by their entrance
  for (const Move& move : graph.moves()) {
    if (move.kind == MoveKind::Teleport) exits.emplace(move.from, move.to);
  }
  for (const Move& move : graph.moves()) {
    if (move.is_cut || move.kind == MoveKind::Teleport || std::ranges::count(action_nodes_, move.to) > 0) continue;
    if (!exits.contains(move.to)) crossings.push_back({{move.from, move.to}});
    for (auto [exit, last] = exits.equal_range(move.to); exit != last; ++exit)
      crossings.push_back({{move.from, exit->second}});
  }
  const std::size_t move_count = crossings.size();
  std::ranges::copy(crossings_, std::back_inserter(crossings));

  std::map<int, int> vertices;  // by component
  const auto vertex_of = [&](int node) {
    return vertices.try_emplace(graph.component_of(node), vertices.size()).first->second;
  };
  std::ranges::for_each(entries_, vertex_of);
  std::vector<std::pair<int, int>> edges;
  edges.reserve(crossings.size());
  for (const Crossing& crossing : crossings) {
    const int from = vertex_of(crossing.passage.from);
    edges.emplace_back(from, vertex_of(crossing.passage.to));
  }
  edges.resize(move_count);
  const std::vector<int> strong_components = strong_components_of(static_cast<int>(vertices.size()), edges);

  std::vector<int> nodes(strong_components.empty() ? 0 : std::ranges::max(strong_components) + 1, -1);
  for (auto& [component, vertex] : vertices) {
    vertex = strong_components[vertex];
    if (nodes[vertex] < 0) nodes[vertex] = component;
  }
  const auto area = [&](int node) { return vertices.at(graph.component_of(node)); };
  std::erase_if(crossings,
                [&](const Crossing& c) { return c.route.legs.empty() && area(c.passage.from) == area(c.passage.to); });
  std::vector<Passage> passages;
  for (const Crossing& crossing : crossings) {
    Passage& passage = passages.emplace_back(crossing.passage);
    for (const auto& [from, to, action] : forced_) {
      if (from == passage.from && to == passage.to && action != passage.action) passage.needs.push_back(action);
    }
    passage.from = area(passage.from);
    passage.to = area(passage.to);
  }
  Flags sinks;
  for (const int node : nodes) sinks.push_back(graph.nodes()[node].target >= 0 ? 1 : 0);
  return {std::move(crossings), std::move(vertices), std::move(nodes),
          ProgressionSearch(locks_, std::move(passages), std::move(sinks))};
}

}  // namespace levelproof
