// Turns the moves that the player has proven into off-mesh links between the parts of a Recast navmesh.
//
// The navmesh stays away from edges and leaves out small ledges. So the body travels each move again, from the nearest
// navmesh before it, and on by further moves until it is on the navmesh once more.
#include <unordered_map>
#include <unordered_set>

#include "agents/moves/leap.h"
#include "metrics/findings/trail.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"
#include "sim/navigation/navmesh.h"

namespace levelproof {
namespace {

// Links are the same if both their ends are this near, and on the same parts.
constexpr double same_link_m = 2;
// Another bake has its edges up to this many cells further in.
constexpr double edge_error_cells = 2;

using LinkPath = std::vector<Hop>;

bool is_on_fixed_ground(const BodyState& state) { return state.is_standing() && state.carrier < 0; }

// A run, with the input after each state.
struct LinkRun {
  std::vector<BodyState> states;
  std::vector<Input> inputs;

  // It begins where this one ends. Its states are as `replay` gives them.
  void add(const Route& route, std::span<const BodyState> its_states) {
    if (!states.empty()) {
      states.pop_back();
      inputs.pop_back();
    }
    states.insert(states.end(), its_states.begin(), its_states.end());
    for (const Route::Leg& leg : route.legs) {
      if (&leg != route.legs.data()) states[inputs.size()].is_teleported = true;
      inputs.insert(inputs.end(), leg.inputs.begin(), leg.inputs.end());
      inputs.emplace_back();
    }
  }
};

LinkMove link_move_of(const Body& body, std::span<const BodyState> run, std::span<const Input> inputs) {
  const auto is_carried = [](const BodyState& s) { return s.carrier >= 0 || s.launcher >= 0 || s.is_teleported; };
  const auto leaps = [](const Input& input) { return input.jump || input.buttons.dash || input.buttons.mantle; };
  const auto drops = [&](const BodyState& a, const BodyState& b) {
    return a.is_in_air() && a.ground - b.ground > body.step + height_tolerance_m;
  };
  if (std::ranges::any_of(run.subspan(1), is_carried)) return LinkMove::Ride;
  if (std::ranges::any_of(run, &BodyState::is_afloat)) return LinkMove::Climb;
  if (std::ranges::any_of(inputs, leaps)) return LinkMove::Jump;
  return std::ranges::adjacent_find(run, drops) != run.end() ? LinkMove::Drop : LinkMove::Walk;
}

// The indices of the states at which the body takes off and lands.
std::vector<std::pair<std::size_t, std::size_t>> flights_in(std::span<const BodyState> run) {
  std::vector<std::pair<std::size_t, std::size_t>> flights;
  std::size_t stood = 0;
  for (std::size_t tick = 1; tick < run.size(); ++tick) {
    if (!is_on_fixed_ground(run[tick])) continue;
    if (tick > stood + 1 || run[tick].is_teleported) flights.emplace_back(stood, tick);
    stood = tick;
  }
  return flights;
}

class NavmeshLinker {
 public:
  NavmeshLinker(const Reach& reach, std::vector<NavmeshLink>& links)
      : model_(reach.solver->model()),
        graph_(model_.graph()),
        controller_(reach.controller()),
        navmesh_(model_.world(), reach.doors(), model_.body(), reach.workspace.profile().navmesh_cell_size, {},
                 reach.workspace.threads()),
        team_(reach.team),
        links_(links) {
    for (int move = 0; move < std::ssize(graph_.moves()); ++move) {
      const Move& made = graph_.moves()[move];
      if (!made.is_cut && made.kind != MoveKind::Fly) moves_from_[made.from].push_back(move);
    }
  }

  // Offers each part of the run that lies between two ticks on the navmesh.
  void link(const LinkRun& run) {
    std::size_t left = 0;
    std::optional<Vec3> start;
    for (std::size_t tick = 0; tick < run.states.size(); ++tick) {
      const BodyState& state = run.states[tick];
      if (state.mode == MovementMode::Flying) start.reset();
      const std::optional<Vec3> end = is_on_fixed_ground(state) ? navmesh_.point_under(state.feet) : std::nullopt;
      if (!end) continue;
      if (start && (tick > left + 1 || state.is_teleported)) {
        const std::span part = std::span(run.states).subspan(left, tick + 1 - left);
        const LinkMove move = link_move_of(model_.body(), part, std::span(run.inputs).subspan(left, tick - left));
        offer({.start = *start, .end = *end, .move = move, .team = team_}, part);
      }
      start = end;
      left = tick;
    }
  }

  void link(int move) {
    const Move& made = graph_.moves()[move];
    if (made.is_cut || made.kind == MoveKind::Fly || !may_have_navmesh(made.from)) return;
    const std::vector<LinkPath> onward = paths_to_navmesh({made.to, move}, true);
    const std::vector<LinkPath> back = onward.empty() ? onward : paths_to_navmesh({made.from, -1}, false);
    if (back.empty()) return;
    for (const LinkPath& rest : onward) {
      LinkPath path(back.front().rbegin(), back.front().rend());
      path.insert(path.end(), rest.begin(), rest.end());
      travel(path);
    }
  }

 private:
  [[nodiscard]] bool may_have_navmesh(int node) const {
    return graph_.nodes()[node].target < 0 && graph_.area_of(node) >= navmesh_.least_area();
  }

  // The walk to the nearest node that is on the navmesh. Where there is none, it may go on by each move from there.
  [[nodiscard]] std::vector<LinkPath> paths_to_navmesh(const Hop& first, bool may_go_on) {
    std::vector<LinkPath> paths;
    std::unordered_map<int, Hop> came_from;
    std::unordered_set<int> entered;
    for (std::deque<std::pair<int, Hop>> entries{{-1, first}}; !entries.empty(); entries.pop_front()) {
      const auto [before, entry] = entries.front();
      if (!entered.insert(graph_.component_of(entry.node)).second) continue;
      came_from[entry.node] = {before, entry.move};
      std::vector<int> walked{entry.node};
      if (walk_to_navmesh(walked, came_from)) {
        LinkPath& path = paths.emplace_back();
        for (int node = walked.back(); node >= 0; node = came_from[node].node)
          path.push_back({node, came_from[node].move});
        std::ranges::reverse(path);
      } else if (may_go_on) {
        for (const int node : walked) {
          const auto moves = moves_from_.find(node);
          if (moves == moves_from_.end()) continue;
          for (const int move : moves->second) entries.emplace_back(node, Hop{graph_.moves()[move].to, move});
        }
      }
    }
    return paths;
  }

  // Adds the nodes of the first one's component, the nearest first, until the last is on the navmesh.
  bool walk_to_navmesh(std::vector<int>& nodes, std::unordered_map<int, Hop>& came_from) {
    const bool may_find = may_have_navmesh(nodes.front());
    for (std::size_t next = 0; next < nodes.size(); ++next) {
      const int node = nodes[next];
      if (may_find && navmesh_.point_under(graph_.nodes()[node].feet) &&
          model_.can_rest(graph_.nodes()[node].state())) {
        nodes.resize(next + 1);
        return true;
      }
      graph_.for_each_link(node, [&](int other) {
        if (came_from.try_emplace(other, Hop{node, -1}).second) nodes.push_back(other);
      });
    }
    return false;
  }

  void travel(const LinkPath& path) {
    const FollowedPath followed = follow_path(model_, controller_, graph_.nodes()[path.front().node].state(), path);
    if (!followed.route) return;
    LinkRun run;
    run.add(*followed.route, followed.states);
    link(run);
  }

  // Where a part is too large to tell, they count as two.
  [[nodiscard]] bool are_joined(const Vec3& one, const Vec3& other) {
    return navmesh_.find_path(one, other).outcome == NavmeshPath::Outcome::Found;
  }

  // Whether the link leads from near the one point to near the other.
  [[nodiscard]] bool leads(const NavmeshLink& link, const Vec3& from, const Vec3& to) {
    return link.team == team_ && distance(from, link.start) < same_link_m && distance(to, link.end) < same_link_m &&
           are_joined(from, link.start) && are_joined(to, link.end);
  }

  void offer(NavmeshLink link, std::span<const BodyState> run) {
    for (NavmeshLink& known : links_) {
      if (leads(known, link.start, link.end)) return;
      if (!leads(known, link.end, link.start)) continue;
      known.move_back = known.move_back.value_or(link.move);
      return;
    }
    if (are_joined(link.start, link.end)) return;
    if (link.move == LinkMove::Walk) {
      const std::vector<Vec3> corners = trail_through(mapped(run, &BodyState::feet), {}).legs.front().points;
      link.via.assign(corners.begin() + 1, corners.end() - 1);
      if (walks_back(run)) link.move_back = LinkMove::Walk;
    } else {
      const auto flights = flights_in(run);
      for (std::size_t i = 0; i + 1 < flights.size(); ++i) link.via.push_back(run[flights[i].second].feet);
      if (link.move == LinkMove::Jump || link.move == LinkMove::Drop) link.move_back = travel_back(run);
    }
    links_.push_back(std::move(link));
  }

  [[nodiscard]] bool walks_back(std::span<const BodyState> run) {
    InputDriver driver(controller_, standing_at(run.back().feet, run.back().ground));
    for (std::size_t tick = run.size(); tick-- > 0;) driver.walk_towards(run[tick].feet);
    return driver.walk_to(run.front().feet);
  }

  // The move by which the body gets from the end of the run to its start, over the same ledges.
  [[nodiscard]] std::optional<LinkMove> travel_back(std::span<const BodyState> run) {
    const Body& body = model_.body();
    const std::vector<MoveType> moves = moves_of(body, model_.world());
    InputDriver driver(controller_, standing_at(run.back().feet, run.back().ground));
    std::vector<BodyState> states;
    driver.keep_states(states);
    const auto flights = flights_in(run);
    for (std::size_t i = flights.size(); i-- > 0;) {
      const Vec3& take_off = run[flights[i].first].feet;
      const Vec3& earlier = run[i == 0 ? 0 : flights[i - 1].second].feet;
      const Vec3 aim = take_off + clamp_length(horizontal(earlier - take_off), stride_of(body));
      driver.walk_towards(run[flights[i].second].feet);
      Leaper leaper{driver, [&] { return driver.state().is_standing() && driver.walk_to(earlier); }};
      const Gap gap{aim, normalized(horizontal(aim - driver.state().feet))};
      if (!leaper.attempt([] {}) && !cross_gap(leaper, moves, gap, Round::Uncommon)) return std::nullopt;
    }
    return link_move_of(body, states, driver.inputs());
  }

  const ReachModel& model_;
  const MoveGraph& graph_;
  CharacterController controller_;
  Navmesh navmesh_;
  std::string team_;
  std::vector<NavmeshLink>& links_;
  std::unordered_map<int, std::vector<int>> moves_from_;  // by node
};

// A navmesh may also end where the body only walks. Most stretches of the routes are cleared of that without a bake.
void link_routes(const Reach& reach, NavmeshLinker& linker) {
  const Runs& runs = *reach.runs;
  std::map<int, bool> broken;  // by stretch
  const auto may_be_broken = [&](int index) {
    const auto [entry, is_new] = broken.try_emplace(index, true);
    if (is_new && runs[index].route.is_on_foot) {
      entry->second = !surely_bakes_a_way(reach.workspace.world(), reach.doors(), reach.controller().body(),
                                          reach.workspace.profile().navmesh_cell_size,
                                          mapped(runs[index].states, &BodyState::feet));
    }
    return entry->second;
  };
  std::set<std::pair<int, int>> linked;  // the first and the last stretch
  for (const Objective& objective : reach.objectives) {
    const std::vector<int> chain = objective.run ? runs.stretches_of(*objective.run) : std::vector<int>{};
    for (auto next = chain.begin(); (next = std::find_if(next, chain.end(), may_be_broken)) != chain.end();) {
      // A stretch may end off the navmesh, so the one before and the one after belong to it.
      const auto first = next == chain.begin() ? next : next - 1;
      next = std::find_if_not(next, chain.end(), may_be_broken);
      const auto last = next == chain.end() ? next - 1 : next;
      if (!linked.emplace(*first, *last).second) continue;
      LinkRun run;
      for (auto index = first; index <= last; ++index) run.add(runs[*index].route, runs[*index].states);
      linker.link(run);
    }
  }
}

}  // namespace

void find_navmesh_links(const Reach& reach) {
  NavmeshLinks& found = reach.details.links;
  found.body = reach.controller().body();
  found.cell_size = reach.workspace.profile().navmesh_cell_size;
  found.radius = found.body.radius + edge_error_cells * found.cell_size;
  const MoveGraph& graph = reach.solver->graph();
  const ComponentSet reached(graph, graph.components_from(reach.starts));
  NavmeshLinker linker(reach, found.links);
  // A route may pass a crate before that is where the navmesh has it.
  if (reach.runs && reach.doors().moved_crates.empty()) link_routes(reach, linker);
  for (int move = 0; move < std::ssize(graph.moves()); ++move) {
    if (reached.has(graph.moves()[move].from)) linker.link(move);
  }
}

}  // namespace levelproof
