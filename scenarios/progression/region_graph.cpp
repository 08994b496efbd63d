#include "scenarios/progression/region_graph.h"

#include "agents/moves/flying.h"

namespace levelproof {
namespace {

constexpr int most_resting_ticks = 600;
// An enemy's spawn is at its feet.
constexpr double enemy_middle_m = 0.5;

std::optional<int> settle_at_node(Ground& ground, Pilot& pilot) {
  if (!pilot.state().is_standing() || !ground.grid().covers(pilot.state().feet)) return std::nullopt;
  const std::optional<int> node = ground.walk_to_node(pilot);
  return node ? node : ground.add_pose(pilot.state());
}

// The way that a flier came is known to be free.
std::optional<int> fly_back(Ground& ground, const std::vector<BodyState>& states, Route::Leg& leg) {
  std::vector<Vec3> way;
  for (const BodyState& state : states) {
    if (state.is_standing()) way.clear();
    way.push_back(state.feet);
  }
  std::ranges::reverse(way);
  Pilot pilot(ground.walker(), states.back());
  hover(pilot);
  fly_along(pilot, way);
  stop_flying(pilot);
  const std::optional<int> node = settle_at_node(ground, pilot);
  if (!node) return std::nullopt;
  std::ranges::copy(pilot.inputs(), std::back_inserter(leg.inputs));
  leg.ends_at = nullptr;
  return node;
}

// From the nearest pose of each place that has the target in sight, attacking it is a move that goes nowhere.
void add_vantages(Ground& ground, int target_node) {
  const Target& target = ground.target(ground.graph().nodes()[target_node].target);
  std::map<int, std::pair<double, int>> nearest;  // by place
  ground.for_each_node_in(target.bounds().grown(target.range + ground.body().height), [&](int index) {
    const Node& node = ground.graph().nodes()[index];
    const std::pair candidate{distance(node.feet, target.points.front()), index};
    const auto known = nearest.find(ground.graph().place_of(index));
    if ((known == nearest.end() || candidate < known->second) && touches(target, ground.walker(), node.state()))
      nearest[ground.graph().place_of(index)] = candidate;
  });
  for (const auto& entry : nearest) ground.graph().add_move({entry.second.second, target_node, MoveKind::Walk, {}});
}

}  // namespace

std::optional<int> come_to_rest(Ground& ground, Route::Leg& leg) {
  const std::vector<BodyState> states = replay(ground.walker(), leg);
  const BodyState& take_off =
      *std::find_if(states.rbegin(), states.rend(), [](const BodyState& s) { return s.is_standing(); });
  const BodyState& touching = states.back();
  if (touching.gait == Gait::Flying) return fly_back(ground, states, leg);
  // Back to the take-off, straight down, or straight on.
  for (const Vec3& aim : {take_off.feet, touching.feet, touching.feet + touching.velocity * most_resting_ticks}) {
    Pilot pilot(ground.walker(), touching);
    for (int tick = 0; tick < most_resting_ticks && pilot.state().is_alive() && !pilot.state().is_standing(); ++tick)
      pilot.apply({pilot.velocity_towards(aim, true)});
    const std::optional<int> node = settle_at_node(ground, pilot);
    if (!node) continue;
    std::ranges::copy(pilot.inputs(), std::back_inserter(leg.inputs));
    leg.ends_at = nullptr;
    return node;
  }
  return std::nullopt;
}

Atlas::Atlas(Workspace& workspace)
    : workspace_(workspace),
      locks_(workspace.locks()),
      barriers_(workspace.level(), locks_, workspace.profile().player()),
      survey_(workspace.world(), workspace.all_shut(), workspace.profile().player(), workspace.bounds(),
              workspace.threads()) {}

void Atlas::add_deed_targets(Survey& survey, std::vector<int>& nodes) const {
  for (const Deed& deed : locks_.deeds()) {
    const Marker& marker = workspace_.level().markers[deed.marker];
    const bool is_barrier = std::ranges::find(locks_.barriers(), deed.marker) != locks_.barriers().end();
    if (deed.kind == DeedKind::Trip || (deed.kind == DeedKind::Open && !is_barrier)) {
      nodes.push_back(-1);
    } else if (deed.kind == DeedKind::Defeat) {
      nodes.push_back(survey.ground().add_target({.points = {marker.position + up(enemy_middle_m), marker.position},
                                                  .range = survey.ground().body().attack_range}));
      add_vantages(survey.ground(), nodes.back());
    } else {
      nodes.push_back(survey.ground().add_target(is_barrier ? barriers_.target_of(deed.marker) : Target::of(marker)));
    }
  }
}

void Atlas::explore(const std::vector<int>& starts, const std::vector<int>& targets) {
  add_deed_targets(survey_, deed_nodes_);
  std::ranges::copy_if(targets, std::back_inserter(targets_),
                       [&](int node) { return survey_.graph().nodes()[node].target >= 0; });
  for (const int start : starts) explore_from(start);
  add_ventures();
  run_ventures();
}

// Examining a place, or coming to rest after a deed, can lead to more places.
void Atlas::explore_from(int node) {
  const MoveGraph& graph = survey_.graph();
  const auto first_new = static_cast<std::ptrdiff_t>(entries_.size());
  entries_.push_back(node);
  for (bool has_examined = true; has_examined;) {
    has_examined = false;
    PlaceSet examined(graph, examined_);
    for (const int place : graph.places_from(std::span(entries_).subspan(first_new))) {
      if (graph.nodes()[place].target >= 0 || examined.has(place)) continue;
      examine(place);
      examined = PlaceSet(graph, examined_);
      has_examined = true;
    }
    const std::size_t entries = entries_.size();
    add_deed_crossings();
    has_examined = has_examined || entries_.size() > entries;
  }
}

// A place that leads back to the examined one that it was reached from has the same ways on.
void Atlas::examine(int place) {
  const MoveGraph& graph = survey_.graph();
  const PlaceSet examined(graph, examined_);
  std::vector<int> before = graph.places_to(std::array{place});
  std::erase_if(before, [&](int other) { return !examined.has(other); });
  examined_.push_back(place);
  if (!before.empty() && survey_.ask({{place}, before, Question::Extent::AnyWanted}).any() == Answer::Proven) return;
  Question question{{place}, targets_, Question::Extent::Everywhere};
  std::ranges::copy_if(deed_nodes_, std::back_inserter(question.wanted), [](int node) { return node >= 0; });
  const Outcome outcome = survey_.ask(question);
  is_complete_ = is_complete_ && outcome.is_complete;
  examine_possible(place, outcome.possible);
}

// Ground that the body might get to matters only if it might not get back.
void Atlas::examine_possible(int place, const std::vector<int>& possible) {
  const MoveGraph& graph = survey_.graph();
  const PlaceSet reached(graph, graph.places_from(std::array{place}));
  std::vector<int> hopeful = graph.places_to(std::array{place});
  std::vector<int> suspects;
  const std::int64_t last_step = survey_.steps() + survey_.step_budget();
  const PlaceSet candidates(graph, possible);
  for (const int other : candidates.places()) {
    if (graph.nodes()[other].target >= 0 || reached.has(other)) continue;
    if (survey_.steps() > last_step) {
      is_complete_ = false;
      return;
    }
    (survey_.might_reach(other, hopeful) ? hopeful : suspects).push_back(other);
  }
  if (suspects.empty()) return;
  const Outcome outcome = survey_.ask({{place}, suspects});
  for (std::size_t i = 0; i < suspects.size(); ++i) {
    if (outcome.answers[i] != Answer::Undecided) continue;
    crossings_.push_back({{.from = place, .to = suspects[i], .is_proven = false}});
    entries_.push_back(suspects[i]);
  }
}

// Whoever opens a hatch had better not stand on it.
void Atlas::step_off_door(int door, Move& touch) const {
  const Ground& ground = survey_.ground();
  const std::vector<Node>& nodes = ground.graph().nodes();
  if (!barriers_.is_near(door, nodes[touch.from].feet, Barriers::clear_m)) return;
  const Vec3 first = nodes[touch.from].feet;
  double nearest = infinity;
  ground.for_each_node_in(barriers_.bounds_of(door).grown(ground.body().radius + ground.body().reach), [&](int node) {
    if (ground.graph().place_of(node) != ground.graph().place_of(touch.from) ||
        distance(nodes[node].feet, first) >= nearest || barriers_.is_near(door, nodes[node].feet, Barriers::clear_m) ||
        !touches(ground.target(nodes[touch.to].target), ground.walker(), nodes[node].state()))
      return;
    nearest = distance(nodes[node].feet, first);
    touch = {node, touch.to, MoveKind::Walk, {}};
  });
}

// A move ends with the touch, maybe in mid air, but a play goes on.
void Atlas::add_deed_crossings() {
  const MoveGraph& graph = survey_.graph();
  for (; moves_read_ < graph.moves().size(); ++moves_read_) {
    Move move = graph.moves()[moves_read_];
    const auto deed = static_cast<int>(std::ranges::find(deed_nodes_, move.to) - deed_nodes_.begin());
    if (deed == std::ssize(deed_nodes_)) continue;
    if (locks_.deeds()[deed].kind == DeedKind::Open) step_off_door(locks_.deeds()[deed].marker, move);
    Route::Leg leg{graph.nodes()[move.from].state(), move.inputs};
    const std::optional<int> end = move.inputs.empty() ? move.from : come_to_rest(survey_.ground(), leg);
    if (!end) continue;
    crossings_.push_back({{move.from, *end, deed}, {{leg}, move.kind == MoveKind::Walk}});
    if (graph.place_of(*end) != graph.place_of(move.from)) entries_.push_back(*end);
  }
}

void Atlas::add_crossing(Crossing crossing) {
  const int end = crossing.passage.to;
  crossings_.push_back(std::move(crossing));
  if (survey_.graph().nodes()[end].target < 0) explore_from(end);
}

int Atlas::area_of(const AreaMap& chart, int node) const {
  const auto found = chart.areas.find(survey_.graph().place_of(node));
  if (found != chart.areas.end()) return found->second;
  // Places can be joined or split after a chart is drawn.
  for (const auto& [place, area] : chart.areas) {
    if (survey_.graph().place_of(place) == survey_.graph().place_of(node)) return area;
  }
  return -1;
}

AreaMap Atlas::chart() const {
  const MoveGraph& graph = survey_.graph();
  std::vector<Crossing> crossings;
  std::multimap<int, int> exits;  // of links, by their entrance
  for (const Move& move : graph.moves()) {
    if (move.kind == MoveKind::Teleport) exits.emplace(move.from, move.to);
  }
  for (const Move& move : graph.moves()) {
    if (move.is_cut || move.kind == MoveKind::Teleport || std::ranges::count(deed_nodes_, move.to) > 0) continue;
    if (!exits.contains(move.to)) crossings.push_back({{move.from, move.to}});
    for (auto [exit, last] = exits.equal_range(move.to); exit != last; ++exit)
      crossings.push_back({{move.from, exit->second}});
  }
  const std::size_t move_count = crossings.size();
  std::ranges::copy(crossings_, std::back_inserter(crossings));

  std::map<int, int> vertices;  // by place
  const auto vertex_of = [&](int node) {
    return vertices.try_emplace(graph.place_of(node), vertices.size()).first->second;
  };
  std::ranges::for_each(entries_, vertex_of);
  std::vector<std::pair<int, int>> edges;
  edges.reserve(crossings.size());
  for (const Crossing& crossing : crossings) {
    const int from = vertex_of(crossing.passage.from);
    edges.emplace_back(from, vertex_of(crossing.passage.to));
  }
  edges.resize(move_count);
  const std::vector<int> components = components_of(static_cast<int>(vertices.size()), edges);

  std::vector<int> nodes(components.empty() ? 0 : std::ranges::max(components) + 1, -1);
  for (auto& [place, vertex] : vertices) {
    vertex = components[vertex];
    if (nodes[vertex] < 0) nodes[vertex] = place;
  }
  const auto area = [&](int node) { return vertices.at(graph.place_of(node)); };
  std::erase_if(crossings,
                [&](const Crossing& c) { return c.route.legs.empty() && area(c.passage.from) == area(c.passage.to); });
  std::vector<Passage> passages;
  for (const Crossing& crossing : crossings) {
    Passage& passage = passages.emplace_back(crossing.passage);
    for (const auto& [from, to, deed] : forced_) {
      if (from == passage.from && to == passage.to && deed != passage.deed) passage.needs.push_back(deed);
    }
    passage.from = area(passage.from);
    passage.to = area(passage.to);
  }
  Flags sinks;
  for (const int node : nodes) sinks.push_back(graph.nodes()[node].target >= 0 ? 1 : 0);
  return {std::move(crossings), std::move(vertices), std::move(nodes),
          Quest(locks_, std::move(passages), std::move(sinks))};
}

}  // namespace levelproof
