#include "scenarios/balance/balance_check.h"

#include <fmt/format.h>
#include <set>

#include "core/point_clusters.h"
#include "level/positions.h"
#include "scenarios/balance/chokes.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

// Plain spawns this near each other are one party's.
constexpr double party_spacing_m = 3;
// Each takes a search of the whole arena.
constexpr std::size_t most_posts = 64;
constexpr std::size_t most_goals = 16;
constexpr double second_turn_rad = radians(27);
constexpr Vec3 second_shift_m{0.19, 0, 0.31};

std::vector<const Marker*> markers_of(const Level& level, MarkerKind kind) {
  std::vector<const Marker*> markers;
  for (const Marker& marker : level.markers) {
    if (marker.kind == kind && marker.body == player_body) markers.push_back(&marker);
  }
  return markers;
}

std::vector<Camp> teams_of(const std::vector<const Marker*>& spawns) {
  std::vector<Camp> teams;
  for (const Marker* spawn : spawns) {
    if (spawn->team.empty()) continue;
    const auto team = std::ranges::find(teams, spawn->team, &Camp::name);
    (team != teams.end() ? *team : teams.emplace_back(Camp{spawn->team})).spawns.push_back(spawn);
  }
  return teams;
}

std::vector<Camp> parties_of(const std::vector<const Marker*>& spawns) {
  std::vector<Vec3> positions;
  positions.reserve(spawns.size());
  for (const Marker* spawn : spawns) positions.push_back(spawn->position);
  std::vector<Camp> parties;
  for (const std::vector<int>& chain : chains_of(positions, party_spacing_m)) {
    Camp& party = parties.emplace_back(Camp{spawns[chain.front()]->name});
    for (const int index : chain) party.spawns.push_back(spawns[index]);
  }
  return parties;
}

template <typename Item>
void thin_evenly(std::vector<Item>& items, std::size_t most, std::string_view what, Report& report) {
  if (items.size() <= most) return;
  report.notes.push_back(fmt::format("balance uses {} of the {} {}", most, items.size(), what));
  std::vector<Item> kept;
  kept.reserve(most);
  for (std::size_t i = 0; i < most; ++i) kept.push_back(items[i * items.size() / most]);
  items = std::move(kept);
}

// Leaves out the spawns where the body cannot stand. `reach` says why.
void settle_spawns(std::vector<Camp>& camps, Walker& walker, Report& report) {
  thin_evenly(camps, most_posts, "sides", report);
  for (Camp& camp : camps) {
    thin_evenly(camp.spawns, most_posts / camps.size(), "spawns of " + camp.name, report);
    std::erase_if(camp.spawns, [&](const Marker* spawn) {
      const std::optional<BodyState> state = walker.settle(spawn->position);
      const bool stands =
          state && state->is_standing() &&
          !walker.world().inside_solid(state->feet + up(walker.body().height / 2), walker.world_state());
      if (stands) camp.posts.push_back({*state, -1});
      if (!stands)
        report.notes.push_back(fmt::format("balance leaves out {}, where the player cannot stand", spawn->name));
      return !stands;
    });
  }
}

void find_posts(std::vector<Camp>& camps, const Arena& arena, bool has_teams, Report& report) {
  Walker walker = arena.walker();
  for (Camp& camp : camps) {
    Camp placed{camp.name};
    for (std::size_t i = 0; i < camp.posts.size(); ++i) {
      const int spot = spot_by(walker, arena.chart(), camp.posts[i].state);
      if (spot < 0) continue;
      placed.spawns.push_back(camp.spawns[i]);
      placed.posts.push_back({camp.posts[i].state, spot});
    }
    if (placed.posts.empty())
      doubt_fairness(report, has_teams, fmt::format("{} is left out of balance: it has no usable spawn", camp.name));
    camp = std::move(placed);
  }
  std::erase_if(camps, [](const Camp& camp) { return camp.posts.empty(); });
}

// All that favours one side is one finding.
void raise_unfairness(const Weighing& weighing) {
  for (const auto& [side, edges] : weighing.edges) {
    std::vector<std::string> facts;
    for (const Edge& edge : edges) facts.push_back(edge.fact);
    weighing.warn("unfair", weighing.name_of(side), edges.front().position,
                  fmt::format("{} has the advantage: {}. {}", weighing.name_of(side), fmt::join(facts, "; "),
                              edges.front().remedy));
  }
}

// Calls `weigh` with all that the stages need. False if the level has nothing to weigh.
bool with_battlefield(Workspace& workspace, Report& report, const std::function<void(Weighing&)>& weigh) {
  const Level& level = workspace.level();
  const std::vector<const Marker*> spawns = markers_of(level, MarkerKind::Spawn);
  std::vector<Camp> camps = teams_of(spawns);
  const bool has_teams = camps.size() > 1;
  if (!has_teams) camps = parties_of(spawns);
  if (camps.size() < 2) return false;

  const Setting setting = workspace.setting_of(workspace.locks().all_done());
  Walker walker(workspace.world(), setting.doors, setting.body);
  if (setting.body.flies) report.notes.emplace_back("balance is weighed on foot, though the player can fly");
  settle_spawns(camps, walker, report);
  std::vector<Vec3> starts;
  for (const Camp& camp : camps) {
    for (const Post& post : camp.posts) starts.push_back(post.state.feet);
  }
  const Sightlines lines(level, setting.doors);
  const Arena arena(level, walker, lines, EyeHeights::of(workspace.profile()), starts, workspace.threads());
  if (!arena.chart().is_whole()) {
    doubt_fairness(report, has_teams,
                   fmt::format("balance was not weighed: the player gets to more than {:.0f} m2 of ground; close the "
                               "map with clip_* walls",
                               arena.size() * arena.spot_area()));
    return false;
  }
  find_posts(camps, arena, has_teams, report);
  if (camps.size() < 2) return false;

  std::vector<const Marker*> goals = markers_of(level, MarkerKind::Goal);
  thin_evenly(goals, most_goals, "goals", report);
  const Battlefield field(arena, std::move(camps), has_teams, std::move(goals), workspace.threads());
  Weighing weighing{workspace, field, report, report.balance.emplace(Balance{has_teams})};
  weigh(weighing);
  return true;
}

bool run_balance(const CheckContext& context, Report& report) {
  return with_battlefield(context.workspace, report, [](Weighing& weighing) {
    for (const auto stage : {check_spawns, compare_sides, weigh_ground, hold_contests, confirm_edges}) stage(weighing);
    weighing.balance.chokes = find_chokes(weighing.field, weighing.random_for("chokes"));
    weighing.set_metric("chokes", static_cast<double>(weighing.balance.chokes.size()));
    raise_unfairness(weighing);
  });
}

Level turned(Level level) {
  const double cosine = std::cos(second_turn_rad);
  const double sine = std::sin(second_turn_rad);
  const auto turn = [&](Vec3& point) {
    point = Vec3{cosine * point.x + sine * point.z, point.y, cosine * point.z - sine * point.x} + second_shift_m;
  };
  for (Mesh& mesh : level.meshes) std::ranges::for_each(mesh.shape.vertices, turn);
  for (Volume& volume : level.volumes) std::ranges::for_each(volume.shape.vertices, turn);
  for (Marker& marker : level.markers) {
    turn(marker.position);
    std::ranges::for_each(marker.outline, turn);
    std::ranges::for_each(marker.zone.vertices, turn);
  }
  return level;
}

std::vector<FindingCode> balance_codes() {
  return {
      {"spawn-exposed", Severity::Warning,
       "Another side's spawn is in sight of this one, and within the weapon's range (bots.range).",
       "Put something opaque and taller than the player between them, or move one out of range."},
      {"unfair", Severity::Warning,
       "One side is better off: its way to a goal is shorter, or it has more of the items safely, by more than "
       "balance.max_advantage; or it has far more cover; or its bots win more than balance.max_win_share of the "
       "matches, and the 99% interval leaves out an even game.",
       "Even out what the message names. balance.png shows where the fights are won. If the sides are meant to differ, "
       "raise those settings."},
      {"no-cover", Severity::Warning,
       "On this ground, the nearest thing to crouch behind is further to walk than balance.max_cover_distance. Outer "
       "walls and foliage are no cover.",
       "Add something solid near the position, at least as high as a crouching player's eyes."},
      {"dominant-spot", Severity::Warning,
       "From here, a player can shoot at much of the ground in range, and either looks down on it and sees far more "
       "than "
       "is usual, or can duck out of most return fire.",
       "Break up its view, take away its parapet, or give it a weak side that another spot overlooks."},
  };
}

}  // namespace

Check balance_check() { return {"balance", balance_codes(), run_balance}; }

void confirm_edges(Weighing& weighing) {
  if (weighing.edges.empty()) return;
  const Level level = turned(weighing.workspace.level());
  Profile profile = weighing.workspace.profile();
  profile.balance.seed += 1;
  Workspace workspace(level, profile, weighing.workspace.threads());
  Report scratch;
  with_battlefield(workspace, scratch, [&](Weighing& again) {
    compare_sides(again);
    for (const auto& [side, edges] : weighing.edges) {
      for (const Edge& edge : edges) hold_contest_again(again, edge.kind);
    }
    std::set<std::pair<std::string, std::string>> confirmed;
    for (const auto& [side, edges] : again.edges) {
      for (const Edge& edge : edges) confirmed.emplace(again.name_of(side), edge.kind);
    }
    for (auto& entry : weighing.edges) {
      const std::string& name = weighing.name_of(entry.first);
      std::erase_if(entry.second, [&](const Edge& edge) {
        if (confirmed.contains({name, edge.kind})) return false;
        weighing.report.notes.push_back(fmt::format(
            "{} seemed better off, but not when the level was weighed again at another angle: {}", name, edge.fact));
        return true;
      });
    }
  });
  std::erase_if(weighing.edges, [](const auto& entry) { return entry.second.empty(); });
}

void doubt_fairness(Report& report, bool has_teams, const std::string& message) {
  if (has_teams) {
    report.doubts.push_back({.code = "unfair", .message = message});
  } else {
    report.notes.push_back(message);
  }
}

std::string Weighing::at(const Vec3& position) const { return format_position(report.frame, position); }

Random Weighing::random_for(std::string_view purpose) const {
  return Random::from_text(fmt::format("{:.0f}", rules().seed), purpose);
}

void Weighing::warn(std::string code, std::string subject, const Vec3& position, std::string message) const {
  report.findings.push_back(
      {std::move(code), Severity::Warning, std::move(subject), std::string(player_body), position, std::move(message)});
}

}  // namespace levelproof
