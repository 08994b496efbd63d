// The atlas's surveys of the world in other settings.
#include "core/lists.h"
#include "level/jump.h"
#include "scenarios/progression/region_graph.h"

namespace levelproof {
namespace {

// A door's surroundings reach this far beyond the widest gap that the body clears.
constexpr double window_margin_m = 0.5;
// Ground this near to an open door is worth refining the grid for.
constexpr double doorstep_m = 1.2;

constexpr int crossing_shortening_passes = 2;

}  // namespace

class Atlas::Probe {
 public:
  // Says whether the chart already leads to a node, or to the target of a deed.
  using IsKnown = std::function<bool(int node)>;

  Probe(Atlas& atlas, const WorldState& doors, std::vector<int> abilities, const Box& window, bool is_whole)
      : atlas_(atlas),
        main_(atlas.survey_.ground()),
        abilities_(std::move(abilities)),
        survey_(main_.world(), doors, atlas.locks_.body_with(main_.body(), abilities_), window,
                atlas.workspace_.threads()) {
    if (!is_whole) return;
    add_links(atlas.workspace_.level(), survey_);
    std::vector<int> deeds;
    atlas.add_deed_targets(survey_, deeds);
    for (std::size_t deed = 0; deed < deeds.size(); ++deed) copies_[atlas.deed_nodes_[deed]] = deeds[deed];
  }

  // Adds a crossing to each of the stops and of the wanted nodes that the body gets to. Only the wanted are pursued.
  std::vector<Answer> run(const std::vector<int>& sources, const std::vector<int>& stops,
                          const std::vector<int>& wanted, const IsKnown& is_known) {
    sources_ = sources;
    stops_ = stops;
    Question question{copies_of(sources), copies_of(wanted), Question::Extent::Everywhere};
    std::vector<Answer> answers = survey_.ask(question).answers;
    const PlaceSet reached(survey_.graph(), survey_.graph().places_from(question.starts));
    std::vector<int> ends;
    const auto add = [&](int node) {
      if (is_known(node) || PlaceSet(main_.graph(), main_.graph().places_from(ends)).has(node)) return true;
      const std::optional<int> end = cross_to(node);
      if (end) ends.push_back(*end);
      return end.has_value();
    };
    for (const int stop : stops) {
      const int under =
          copies_.contains(stop) ? copies_.at(stop) : survey_.ground().node_under(main_.graph().nodes()[stop].state());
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
    const int target = survey_.ground().add_target({.region = zone, .faces = shell_of(trigger.zone)});
    const Answer answer = survey_.ask({copies_of(sources_), {target}}).any();
    std::optional<Route> route = answer == Answer::Proven ? travel(copies_of(sources_), target) : std::nullopt;
    const std::optional<int> end = route ? go_on_to_stop(*route) : std::nullopt;
    if (end) record(std::move(*route), *end, -1, -1);
    atlas_.has_unplayed_trip_ = atlas_.has_unplayed_trip_ || (!end && answer != Answer::Impossible);
  }

 private:
  std::vector<int> copies_of(const std::vector<int>& nodes) {
    std::vector<int> copies;
    for (const int index : nodes) {
      const Node& node = main_.graph().nodes()[index];
      if (!copies_.contains(index))
        copies_[index] = node.target >= 0 ? survey_.ground().add_target(main_.target(node.target))
                                          : survey_.ground().add_pose(node.state());
      copies.push_back(copies_.at(index));
    }
    return copies;
  }

  std::optional<Route> travel(const std::vector<int>& starts, int goal) {
    const std::optional<Route> route = survey_.travel(starts, goal);
    return route ? std::optional(shortened(survey_.ground().walker(), *route, crossing_shortening_passes))
                 : std::nullopt;
  }

  // Lengthens a route that ends with a touch, until it ends on a node of the main survey.
  std::optional<int> go_on_to_stop(Route& route) {
    const std::optional<int> rest = come_to_rest(survey_.ground(), route.legs.back());
    if (!rest) return std::nullopt;
    const Vec3 feet = survey_.graph().nodes()[*rest].feet;
    std::vector<int> choices = sources_;
    if (survey_.ask({{*rest}, copies_of(sources_), Question::Extent::AnyWanted}).any() != Answer::Proven) {
      choices = stops_;
      std::ranges::stable_sort(choices, {}, [&](int node) { return distance(main_.graph().nodes()[node].feet, feet); });
    }
    for (const int stop : choices) {
      const int copy = copies_of({stop}).front();
      if (!PlaceSet(survey_.graph(), survey_.graph().places_from(std::array{*rest})).has(copy)) continue;
      const std::optional<Route> onward = travel({*rest}, copy);
      if (!onward) return std::nullopt;
      append(route, *onward);
      return stop;
    }
    return std::nullopt;
  }

  // Returns the node at which the crossing ends.
  std::optional<int> cross_to(int node) {
    std::optional<Route> route = travel(copies_of(sources_), copies_of({node}).front());
    if (!route) return std::nullopt;
    const auto deed = static_cast<int>(std::ranges::find(atlas_.deed_nodes_, node) - atlas_.deed_nodes_.begin());
    const bool is_deed = deed < std::ssize(atlas_.deed_nodes_);
    const std::optional<int> end = is_deed ? go_on_to_stop(*route) : node;
    if (end) record(std::move(*route), *end, is_deed ? deed : -1, node);
    return end;
  }

  // A door can be in the way of a touch without being in the way of the body.
  void add_doors_in_sight(const Target& target, const std::vector<BodyState>& states, std::vector<int>& crossed) {
    const WorldState& doors = survey_.ground().walker().world_state();
    const auto touching =
        std::ranges::find_if(states, [&](const BodyState& s) { return touches(target, survey_.ground().walker(), s); });
    WorldState fewer = doors;
    for (const int door : atlas_.locks_.barriers()) {
      if (touching == states.end() || !doors.is_open(door) || has(crossed, door)) continue;
      fewer.open_doors[door] = false;
      if (touches(target, Walker(main_.world(), fewer, survey_.ground().body()), *touching)) continue;
      fewer.open_doors[door] = true;
      crossed.push_back(door);
    }
  }

  void record(Route route, int end, int deed, int touched) {
    const Vec3 start = route.legs.front().start.feet;
    const int from =
        std::ranges::min(sources_, {}, [&](int node) { return distance(main_.graph().nodes()[node].feet, start); });
    const std::vector<BodyState> states = replay(survey_.ground().walker(), route);
    Passage passage{from, end, deed, atlas_.barriers_.crossed_by(states), abilities_};
    if (const int target = touched < 0 ? -1 : main_.graph().nodes()[touched].target; target >= 0)
      add_doors_in_sight(main_.target(target), states, passage.barriers);
    // The probe's own targets do not outlive it.
    for (Route::Leg& leg : route.legs) leg.ends_at = nullptr;
    if (const int target = main_.graph().nodes()[end].target; target >= 0)
      route.legs.back().ends_at = &main_.target(target);
    atlas_.add_crossing({std::move(passage), std::move(route), abilities_});
  }

  Atlas& atlas_;
  Ground& main_;
  std::vector<int> abilities_;
  Survey survey_;
  std::map<int, int> copies_;  // by node of the main survey
  std::vector<int> sources_;
  std::vector<int> stops_;
};

// Each barrier alone, each cluster together, each ability alone, and all abilities together. Any other mix is looked
// at only when a verdict would rest on it.
void Atlas::add_ventures() {
  for (const std::vector<int>& cluster : barriers_.clusters()) {
    for (const int barrier : cluster) ventures_.push_back({.opened = {barrier}});
    if (cluster.size() > 1) ventures_.push_back({.opened = cluster});
  }
  for (const int ability : locks_.abilities()) ventures_.push_back({.abilities = {ability}});
  if (locks_.abilities().size() > 1) ventures_.push_back({.abilities = locks_.abilities()});
  for (Venture& venture : ventures_) {
    const Box window = window_of(venture);
    const double margin = widest_gap(survey_.ground().body(), 0) + window_margin_m;
    venture.stops =
        stops_for(venture.opened, window, venture.opened.empty() ? window : window.grown({-margin, 0, -margin}));
  }
}

// Its heights are those of the barriers, and no limit.
Box Atlas::window_of(const Venture& venture) const {
  if (venture.opened.empty()) return workspace_.bounds();
  Box box;
  for (const int barrier : venture.opened) box.add(barriers_.bounds_of(barrier));
  const double margin = widest_gap(survey_.ground().body(), 0) + window_margin_m;
  return box.grown({margin, 0, margin});
}

bool Atlas::rests_on(int barrier, const Vec3& feet) const {
  return locks_.trip_of(barrier) < 0 && barriers_.is_near(barrier, feet, Barriers::clear_m);
}

// The pose of each place that is nearest to the focus, and does not rest on one of the barriers.
std::vector<int> Atlas::stops_for(const std::vector<int>& opened, const Box& window, const Box& focus) const {
  const MoveGraph& graph = survey_.graph();
  std::map<int, std::pair<double, int>> nearest;  // by place
  survey_.ground().for_each_node_in(window.grown({0, infinity, 0}), [&](int node) {
    const Vec3& feet = graph.nodes()[node].feet;
    // Of those that are as near, the one before the middle is the easiest to walk on from.
    const std::pair candidate{std::sqrt(focus.gap_squared({feet, feet})) + distance(focus.centre(), feet) / 2, node};
    const auto known = nearest.find(graph.place_of(node));
    if ((known != nearest.end() && known->second < candidate) || !window.grown({0, infinity, 0}).contains(feet)) return;
    if (std::ranges::none_of(opened, [&](int barrier) { return rests_on(barrier, feet); }))
      nearest[graph.place_of(node)] = candidate;
  });
  std::vector<std::pair<double, int>> sorted;
  sorted.reserve(nearest.size());
  for (const auto& entry : nearest) sorted.push_back(entry.second);
  std::ranges::sort(sorted);
  std::vector<int> stops;
  stops.reserve(sorted.size());
  for (const auto& entry : sorted) stops.push_back(entry.second);
  return stops;
}

void Atlas::run_ventures() {
  for (bool has_run = true; has_run;) {
    has_run = false;
    for (Venture& venture : ventures_) has_run = run_venture(venture) || has_run;
  }
}

// An open hatch can part its place in two, so the way through begins where the body stands once it has opened it.
void Atlas::start_where_it_is_opened(const Venture& venture, std::vector<int>& sources) const {
  const MoveGraph& graph = survey_.graph();
  for (const Crossing& crossing : crossings_) {
    const Passage& opening = crossing.passage;
    const auto is_under_it = [&](int barrier) { return rests_on(barrier, graph.nodes()[opening.to].feet); };
    if (opening.deed < 0 || !has(venture.opened, locks_.deeds()[opening.deed].marker) ||
        std::ranges::any_of(venture.opened, is_under_it) ||
        !window_of(venture).grown({0, infinity, 0}).contains(graph.nodes()[opening.to].feet))
      continue;
    std::ranges::replace_if(
        sources, [&](int node) { return graph.place_of(node) == graph.place_of(opening.to); }, opening.to);
  }
}

// From each area there that the body gets to. Returns whether there was a new one.
bool Atlas::run_venture(Venture& venture) {
  const MoveGraph& graph = survey_.graph();
  const Body& body = survey_.ground().body();
  WorldState doors = workspace_.all_shut();
  for (const int barrier : venture.opened) {
    doors.open_doors[barrier] = locks_.trip_of(barrier) < 0;
    doors.armed_triggers[barrier] = false;
  }
  const auto is_at_hand = [&](int node) {
    const Node& stop = graph.nodes()[node];
    if (stop.target < 0)
      return std::ranges::any_of(venture.opened,
                                 [&](int barrier) { return barriers_.is_near(barrier, stop.feet, doorstep_m); });
    const Target& target = survey_.ground().target(stop.target);
    return venture.opened.empty() ||
           (target.range == 0 && !target.region && std::ranges::any_of(venture.opened, [&](int barrier) {
              return barriers_.bounds_of(barrier).grown(body.reach + doorstep_m).overlaps(target.bounds());
            }));
  };
  std::vector<int> sought = venture.stops;
  std::ranges::copy(targets_, std::back_inserter(sought));
  for (int deed = 0; deed < std::ssize(deed_nodes_); ++deed) {
    if (deed_nodes_[deed] >= 0 && !has(venture.opened, locks_.deeds()[deed].marker))
      sought.push_back(deed_nodes_[deed]);
  }

  std::optional<Probe> probe;
  for (;;) {
    const PlaceSet examined(graph, examined_);
    const auto source =
        std::ranges::find_if(venture.stops, [&](int stop) { return examined.has(stop) && !has(venture.probed, stop); });
    if (source == venture.stops.end()) return probe.has_value();
    const PlaceSet ahead(graph, graph.places_from(std::array{*source}));
    const PlaceSet behind(graph, graph.places_to(std::array{*source}));
    std::vector<int> sources;
    std::ranges::copy_if(venture.stops, std::back_inserter(sources),
                         [&](int stop) { return ahead.has(stop) && behind.has(stop); });
    std::ranges::copy(sources, std::back_inserter(venture.probed));
    start_where_it_is_opened(venture, sources);
    std::vector<int> wanted;
    std::ranges::copy_if(sought, std::back_inserter(wanted),
                         [&](int node) { return !ahead.has(node) && is_at_hand(node); });

    if (!probe) probe.emplace(*this, doors, venture.abilities, window_of(venture), venture.opened.empty());
    const std::vector<Answer> answers =
        probe->run(sources, venture.stops, wanted, [&](int node) { return ahead.has(node); });
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (answers[i] == Answer::Undecided && graph.nodes()[wanted[i]].target < 0)
        add_crossing({{.from = *source, .to = wanted[i], .barriers = venture.opened, .is_proven = false}});
    }
    for (const int barrier : venture.opened) {
      if (locks_.trip_of(barrier) >= 0) probe->step_into(workspace_.level().markers[barrier]);
    }
  }
}

std::vector<Answer> Atlas::look_beyond(const AreaMap& chart, int start, const Facts& facts, bool arms_triggers,
                                       const Flags& known, const std::vector<int>& wanted) {
  const auto is_known = [&](int node) {
    const int area = area_of(chart, node);
    return area >= 0 && known[area] != 0;
  };
  std::vector<int> sought = wanted;
  for (int deed = 0; deed < std::ssize(deed_nodes_); ++deed) {
    const auto does_it = [&](const Passage& p) {
      return p.deed == deed && known[p.from] != 0 && chart.quest.after(p, facts);
    };
    if (deed_nodes_[deed] >= 0 && locks_.can_do(deed, facts) && std::ranges::none_of(chart.quest.passages(), does_it))
      sought.push_back(deed_nodes_[deed]);
  }
  WorldState doors = locks_.state_of(facts);
  if (!arms_triggers) doors.armed_triggers.clear();
  const Box whole = workspace_.bounds();
  const Vec3 feet = survey_.graph().nodes()[start].feet;
  std::vector<Answer> answers = Probe(*this, doors, locks_.abilities_of(facts), whole, true)
                                    .run({start}, stops_for(locks_.barriers(), whole, {feet, feet}), sought, is_known);
  run_ventures();
  const bool might_do_more = std::any_of(answers.begin() + std::ssize(wanted), answers.end(),
                                         [](Answer a) { return a != Answer::Impossible; });
  answers.resize(wanted.size());
  if (might_do_more || (arms_triggers && has_unplayed_trip_))
    std::ranges::replace(answers, Answer::Impossible, Answer::Undecided);
  return answers;
}

}  // namespace levelproof
