// Implements the region graph's probes, which find the crossings that an open door or an ability adds.
#include "core/lists.h"
#include "level/jump.h"
#include "scenarios/progression/region_graph.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// A door's surroundings reach this far beyond the widest gap that the body clears.
constexpr double window_margin_m = 0.5;
// Ground this near to an open door is worth refining the grid for.
constexpr double doorstep_m = 1.2;

}  // namespace

class RegionGraph::Probe {
 public:
  // Says whether the area map already leads to a node, or to the target of an action.
  using IsKnown = std::function<bool(int node)>;

  Probe(RegionGraph& regions, const WorldState& doors, std::vector<int> abilities, const Box& window, bool is_whole)
      : regions_(regions),
        main_(regions.solver_.model()),
        abilities_(std::move(abilities)),
        solver_(main_.world(), doors, regions.locks_.body_with(main_.body(), abilities_), window,
                regions.workspace_.threads(), &main_) {
    if (!is_whole) return;
    add_links(regions.workspace_.level(), solver_);
    std::vector<int> actions;
    regions.add_action_targets(solver_, actions);
    for (std::size_t action = 0; action < actions.size(); ++action)
      copies_[regions.action_nodes_[action]] = actions[action];
  }

  // Adds a crossing to each stop and wanted node that the body gets to. Only the wanted nodes are searched for.
  std::vector<Answer> run(const std::vector<int>& sources, const std::vector<int>& stops,
                          const std::vector<int>& wanted, const IsKnown& is_known) {
    sources_ = sources;
    stops_ = stops;
    Question question{copies_of(sources), copies_of(wanted), Question::Extent::Everywhere};
    std::vector<Answer> answers = solver_.ask(question).answers;
    const ComponentSet reached(solver_.graph(), solver_.graph().components_from(question.starts));
    std::vector<int> ends;
    const auto add = [&](int node) {
      if (is_known(node) || ComponentSet(main_.graph(), main_.graph().components_from(ends)).has(node)) return true;
      const std::optional<int> end = cross_to(node);
      if (end) ends.push_back(*end);
      return end.has_value();
    };
    for (const int stop : stops) {
      const int under =
          copies_.contains(stop) ? copies_.at(stop) : solver_.model().node_under(main_.graph().nodes()[stop].state());
      if (under >= 0 && reached.has(under)) add(stop);
    }
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (answers[i] == Answer::Proven && !add(wanted[i])) answers[i] = Answer::Undecided;
    }
    return answers;
  }

  // The player may step into a trigger that is not in the way, and out again.
  void step_into(const Marker& trigger) {
    const ConvexRegion zone(trigger.zone);
    // Whoever is inside has tripped it already.
    if (zone.contains(main_.graph().nodes()[sources_.front()].feet + up(main_.body().height / 2))) return;
    const int target = solver_.model().add_target({.region = zone, .faces = shell_of(trigger.zone)});
    const Answer answer = solver_.ask({copies_of(sources_), {target}}).any();
    std::optional<Route> route = answer == Answer::Proven ? solver_.travel(copies_of(sources_), target) : std::nullopt;
    const std::optional<int> end = route ? go_on_to_stop(*route) : std::nullopt;
    if (end) record(std::move(*route), *end, -1, -1);
    regions_.has_unplayed_trip_ = regions_.has_unplayed_trip_ || (!end && answer != Answer::Impossible);
  }

 private:
  std::vector<int> copies_of(const std::vector<int>& nodes) {
    std::vector<int> copies;
    for (const int index : nodes) {
      const Node& node = main_.graph().nodes()[index];
      if (!copies_.contains(index))
        copies_[index] = node.target >= 0 ? solver_.model().add_target(main_.target(node.target))
                                          : solver_.model().add_pose(node.state());
      copies.push_back(copies_.at(index));
    }
    return copies;
  }

  // Lengthens a route that ends with a touch, until it ends on a node of the main solver.
  std::optional<int> go_on_to_stop(Route& route) {
    const std::optional<int> rest = come_to_rest(solver_.model(), route.legs.back());
    if (!rest) return std::nullopt;
    const Vec3 feet = solver_.graph().nodes()[*rest].feet;
    std::vector<int> choices = sources_;
    if (solver_.ask({{*rest}, copies_of(sources_), Question::Extent::AnyWanted}).any() != Answer::Proven) {
      choices = stops_;
      std::ranges::stable_sort(choices, {}, [&](int node) { return distance(main_.graph().nodes()[node].feet, feet); });
    }
    for (const int stop : choices) {
      const int copy = copies_of({stop}).front();
      if (!ComponentSet(solver_.graph(), solver_.graph().components_from(std::array{*rest})).has(copy)) continue;
      const std::optional<Route> onward = solver_.travel({*rest}, copy);
      if (!onward) return std::nullopt;
      append(route, *onward);
      return stop;
    }
    return std::nullopt;
  }

  // Returns the node at which the crossing ends.
  std::optional<int> cross_to(int node) {
    std::optional<Route> route = solver_.travel(copies_of(sources_), copies_of({node}).front());
    if (!route) return std::nullopt;
    const auto action =
        static_cast<int>(std::ranges::find(regions_.action_nodes_, node) - regions_.action_nodes_.begin());
    const bool is_action = action < std::ssize(regions_.action_nodes_);
    const std::optional<int> end = is_action ? go_on_to_stop(*route) : node;
    if (end) record(std::move(*route), *end, is_action ? action : -1, node);
    return end;
  }

  // A door can be in the way of a touch without being in the way of the body.
  void add_doors_in_sight(const Target& target, const std::vector<BodyState>& states, std::vector<int>& crossed) {
    const WorldState& doors = solver_.model().controller().world_state();
    const auto touching = std::ranges::find_if(
        states, [&](const BodyState& s) { return touches(target, solver_.model().controller(), s); });
    WorldState fewer = doors;
    for (const int door : regions_.locks_.barriers()) {
      if (touching == states.end() || !doors.is_open(door) || has(crossed, door)) continue;
      fewer.open_doors[door] = false;
      if (touches(target, CharacterController(main_.world(), fewer, solver_.model().body()), *touching)) continue;
      fewer.open_doors[door] = true;
      crossed.push_back(door);
    }
  }

  void record(Route route, int end, int action, int touched) {
    const Vec3 start = route.legs.front().start.feet;
    const int from =
        std::ranges::min(sources_, {}, [&](int node) { return distance(main_.graph().nodes()[node].feet, start); });
    const std::vector<BodyState> states = replay(solver_.model().controller(), route);
    Passage passage{from, end, action, regions_.barriers_.crossed_by(states), abilities_};
    if (const int target = touched < 0 ? -1 : main_.graph().nodes()[touched].target; target >= 0)
      add_doors_in_sight(main_.target(target), states, passage.barriers);
    // The probe's own targets do not outlive it.
    for (Route::Leg& leg : route.legs) leg.ends_at = nullptr;
    if (const int target = main_.graph().nodes()[end].target; target >= 0)
      route.legs.back().ends_at = &main_.target(target);
    regions_.add_crossing({std::move(passage), std::move(route), abilities_});
  }

  RegionGraph& regions_;
  ReachModel& main_;
  std::vector<int> abilities_;
  ReachSolver solver_;
  std::map<int, int> copies_;  // by node of the main solver
  std::vector<int> sources_;
  std::vector<int> stops_;
};

// Each barrier alone, each cluster together and each pair that one leap passes; then the whole level and all of those
// again with each ability, and with all abilities. Any other mix is looked at only when a verdict would rest on it.
void RegionGraph::add_probe_tasks() {
  std::vector<std::vector<int>> openings;
  std::vector<int> earlier;  // the barriers of other clusters
  for (const std::vector<int>& cluster : barriers_.clusters()) {
    for (const int barrier : cluster) {
      openings.push_back({barrier});
      for (const int other : earlier) {
        if (is_one_leap(other, barrier)) openings.push_back({other, barrier});
      }
    }
    if (cluster.size() > 1) openings.push_back(cluster);
    earlier.insert(earlier.end(), cluster.begin(), cluster.end());
  }
  std::vector<std::vector<int>> mixes;
  for (const int ability : locks_.abilities()) mixes.push_back({ability});
  if (mixes.size() > 1) mixes.push_back(locks_.abilities());
  for (const std::vector<int>& opened : openings) probe_tasks_.push_back({.opened = opened});
  for (const std::vector<int>& abilities : mixes) probe_tasks_.push_back({.abilities = abilities});
  for (const std::vector<int>& abilities : mixes) {
    for (const std::vector<int>& opened : openings) probe_tasks_.push_back({opened, abilities});
  }
  for (ProbeTask& task : probe_tasks_) {
    Box focus = task.opened.empty() ? workspace_.bounds() : Box{};
    for (const int barrier : task.opened) focus.add(barriers_.bounds_of(barrier));
    task.window = task.opened.empty() ? focus : window_of(task, focus);
    task.stops = stops_for(task.opened, task.window, focus);
  }
}

// Whether the two are within a jump and in sight of each other, with somewhere between that has no floor to land on.
bool RegionGraph::is_one_leap(int first, int second) {
  const Box& a = barriers_.bounds_of(first);
  const Box& b = barriers_.bounds_of(second);
  const Body body = locks_.body_with(solver_.model().body(), locks_.abilities());
  const double drop = std::min(body.max_drop, std::max(a.max.y - b.min.y, b.max.y - a.min.y));
  if (a.grown(up(infinity)).gap_squared(b) > square(widest_gap(body, -drop))) return false;
  WorldState doors = workspace_.all_shut();
  doors.open_doors[first] = doors.open_doors[second] = true;
  if (!workspace_.world().in_sight(a.centre(), b.centre(), doors)) return false;
  doors.armed_triggers.clear();
  CharacterController controller(workspace_.world(), doors, body);
  const int strides = 2 + static_cast<int>(horizontal_distance(a.centre(), b.centre()) / stride_of(body));
  for (int i = 1; i < strides; ++i) {
    const std::optional<BodyState> state = controller.settle(lerp(a.centre(), b.centre(), 1.0 * i / strides));
    if (state && (!state->is_standing() || state->ground < std::max(a.min.y, b.min.y) - highest_ledge(body)))
      return true;
  }
  return false;
}

// The surroundings of the barriers. A leap is longer where it ends below them, or begins above and in sight of them.
Box RegionGraph::window_of(const ProbeTask& task, const Box& focus) const {
  const Body body = locks_.body_with(solver_.model().body(), task.abilities);
  WorldState doors = workspace_.all_shut();
  for (const int barrier : task.opened) doors.open_doors[barrier] = true;
  const double level_range = widest_gap(body, 0);
  const double longest = widest_gap(body, -std::min(body.max_drop, workspace_.bounds().size().y));
  const Box column = focus.grown(up(infinity));
  Box window = focus.grown({level_range, 0, level_range});
  solver_.model().for_each_node_in(column.grown(longest), [&](int node) {
    const Vec3& feet = solver_.graph().nodes()[node].feet;
    const Vec3 level_feet = horizontal(feet) + up(focus.centre().y);
    const double drop = std::abs(feet.y - focus.min.y);
    if (window.contains(level_feet) || drop > body.max_drop + focus.size().y ||
        column.gap_squared({feet, feet}) > square(widest_gap(body, -drop)))
      return;
    if (feet.y < focus.min.y || workspace_.world().in_sight(feet + up(body.height), focus.centre(), doors))
      window.add(level_feet);
  });
  return window.grown({window_margin_m, 0, window_margin_m});
}

// The components that the source leads to with no more than a part of what the task opens and grants.
std::vector<int> RegionGraph::known_from(int source, const ProbeTask& task) const {
  const MoveGraph& graph = solver_.graph();
  std::vector<int> ends{source};
  const auto is_part_of = [](const std::vector<int>& part, const std::vector<int>& whole) {
    return std::ranges::all_of(part, [&](int item) { return has(whole, item); });
  };
  for (std::size_t known = 0; !task.opened.empty() && !task.abilities.empty() && known < ends.size();) {
    known = ends.size();
    const ComponentSet ahead(graph, graph.components_from(ends));
    for (const Crossing& crossing : crossings_) {
      const Passage& passage = crossing.passage;
      if (!ahead.has(passage.from) || !is_part_of(passage.barriers, task.opened) ||
          !is_part_of(crossing.abilities, task.abilities))
        continue;
      for (const int end : {passage.to, passage.action < 0 ? -1 : action_nodes_[passage.action]}) {
        if (end >= 0 && !ahead.has(end)) ends.push_back(end);
      }
    }
  }
  return graph.components_from(ends);
}

bool RegionGraph::rests_on(int barrier, const Vec3& feet) const {
  return locks_.trip_of(barrier) < 0 && barriers_.is_near(barrier, feet, Barriers::clear_m);
}

// The pose of each component that is nearest to the focus, and does not rest on one of the barriers.
std::vector<int> RegionGraph::stops_for(const std::vector<int>& opened, const Box& window, const Box& focus) const {
  const MoveGraph& graph = solver_.graph();
  std::map<int, std::pair<double, int>> nearest;  // by component
  solver_.model().for_each_node_in(window.grown({0, infinity, 0}), [&](int node) {
    const Vec3& feet = graph.nodes()[node].feet;
    // Among equally near poses, the one in front of the middle is the easiest to walk on from.
    const std::pair candidate{std::sqrt(focus.gap_squared({feet, feet})) + distance(focus.centre(), feet) / 2, node};
    const auto known = nearest.find(graph.component_of(node));
    if ((known != nearest.end() && known->second < candidate) || !window.grown({0, infinity, 0}).contains(feet)) return;
    if (std::ranges::none_of(opened, [&](int barrier) { return rests_on(barrier, feet); }))
      nearest[graph.component_of(node)] = candidate;
  });
  std::vector<std::pair<double, int>> sorted = mapped(nearest, [](const auto& entry) { return entry.second; });
  std::ranges::sort(sorted);
  return mapped(sorted, &std::pair<double, int>::second);
}

void RegionGraph::run_probe_tasks() {
  for (bool has_run = true; has_run;) {
    has_run = false;
    for (ProbeTask& task : probe_tasks_) has_run = run_probe_task(task) || has_run;
  }
}

// An open hatch can split its component in two, so the crossing begins where the body stands once it has opened it.
void RegionGraph::start_where_it_is_opened(const ProbeTask& task, std::vector<int>& sources) const {
  const MoveGraph& graph = solver_.graph();
  for (const Crossing& crossing : crossings_) {
    const Passage& opening = crossing.passage;
    const auto is_under_it = [&](int barrier) { return rests_on(barrier, graph.nodes()[opening.to].feet); };
    if (opening.action < 0 || !has(task.opened, locks_.actions()[opening.action].marker) ||
        std::ranges::any_of(task.opened, is_under_it) ||
        !task.window.grown({0, infinity, 0}).contains(graph.nodes()[opening.to].feet))
      continue;
    std::ranges::replace_if(
        sources, [&](int node) { return graph.component_of(node) == graph.component_of(opening.to); }, opening.to);
  }
}

// Probes from each reached area in the task's window. Returns whether there was a new one.
bool RegionGraph::run_probe_task(ProbeTask& task) {
  const MoveGraph& graph = solver_.graph();
  const Body& body = solver_.model().body();
  WorldState doors = workspace_.all_shut();
  for (const int barrier : task.opened) {
    doors.open_doors[barrier] = locks_.trip_of(barrier) < 0;
    doors.armed_triggers[barrier] = false;
  }
  const auto is_at_hand = [&](int node) {
    const Node& stop = graph.nodes()[node];
    if (stop.target < 0)
      return std::ranges::any_of(task.opened,
                                 [&](int barrier) { return barriers_.is_near(barrier, stop.feet, doorstep_m); });
    const Target& target = solver_.model().target(stop.target);
    return task.opened.empty() ||
           (target.range == 0 && !target.region && std::ranges::any_of(task.opened, [&](int barrier) {
              return barriers_.bounds_of(barrier).grown(body.reach + doorstep_m).overlaps(target.bounds());
            }));
  };
  std::vector<int> sought = task.stops;
  std::ranges::copy(targets_, std::back_inserter(sought));
  for (int action = 0; action < std::ssize(action_nodes_); ++action) {
    if (action_nodes_[action] >= 0 && !has(task.opened, locks_.actions()[action].marker))
      sought.push_back(action_nodes_[action]);
  }

  std::optional<Probe> probe;
  for (;;) {
    const ComponentSet examined(graph, examined_);
    const auto source =
        std::ranges::find_if(task.stops, [&](int stop) { return examined.has(stop) && !has(task.probed, stop); });
    if (source == task.stops.end()) return probe.has_value();
    const ComponentSet ahead(graph, graph.components_from(std::array{*source}));
    const ComponentSet behind(graph, graph.components_to(std::array{*source}));
    std::vector<int> sources;
    std::ranges::copy_if(task.stops, std::back_inserter(sources),
                         [&](int stop) { return ahead.has(stop) && behind.has(stop); });
    std::ranges::copy(sources, std::back_inserter(task.probed));
    start_where_it_is_opened(task, sources);
    const ComponentSet known(graph, known_from(*source, task));
    std::vector<int> wanted;
    std::ranges::copy_if(sought, std::back_inserter(wanted),
                         [&](int node) { return !known.has(node) && is_at_hand(node); });

    if (!probe) probe.emplace(*this, doors, task.abilities, task.window, task.opened.empty());
    const std::vector<Answer> answers =
        probe->run(sources, task.stops, wanted, [&](int node) { return known.has(node); });
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (answers[i] == Answer::Undecided && graph.nodes()[wanted[i]].target < 0)
        add_crossing(
            {{.from = *source, .to = wanted[i], .barriers = task.opened, .needs = task.abilities, .is_proven = false}});
    }
    for (const int barrier : task.opened) {
      if (locks_.trip_of(barrier) >= 0 && task.abilities.empty()) probe->step_into(workspace_.level().markers[barrier]);
    }
  }
}

std::vector<Answer> RegionGraph::look_beyond(const AreaMap& area_map, int start, const ProgressState& progress,
                                             bool arms_triggers, const Flags& known, const std::vector<int>& wanted) {
  const auto is_known = [&](int node) {
    const int area = area_of(area_map, node);
    return area >= 0 && known[area] != 0;
  };
  std::vector<int> sought = wanted;
  for (int action = 0; action < std::ssize(action_nodes_); ++action) {
    const auto does_it = [&](const Passage& p) {
      return p.action == action && known[p.from] != 0 && area_map.search.after(p, progress);
    };
    if (action_nodes_[action] >= 0 && locks_.can_do(action, progress) &&
        std::ranges::none_of(area_map.search.passages(), does_it))
      sought.push_back(action_nodes_[action]);
  }
  WorldState doors = locks_.state_of(progress);
  if (!arms_triggers) doors.armed_triggers.clear();
  const Box whole = workspace_.bounds();
  const Vec3 feet = solver_.graph().nodes()[start].feet;
  std::vector<Answer> answers = Probe(*this, doors, locks_.abilities_of(progress), whole, true)
                                    .run({start}, stops_for(locks_.barriers(), whole, {feet, feet}), sought, is_known);
  run_probe_tasks();
  const bool might_do_more = std::any_of(answers.begin() + std::ssize(wanted), answers.end(),
                                         [](Answer a) { return a != Answer::Impossible; });
  answers.resize(wanted.size());
  if (might_do_more || (arms_triggers && has_unplayed_trip_))
    std::ranges::replace(answers, Answer::Impossible, Answer::Undecided);
  return answers;
}

}  // namespace levelproof
