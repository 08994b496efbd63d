// The `balance` check tests whether a multiplayer map is fair, and finds where fights happen and where there is no
// cover.
#include <fmt/format.h>

#include <set>

#include "core/point_clusters.h"
#include "level/naming/naming.h"
#include "level/positions.h"
#include "scenarios/balance/stages.h"
#include "scenarios/shared/built_in_checks.h"

namespace levelproof {
namespace {

// Spawns with no team that are this near each other count as one side.
constexpr double party_spacing_m = 3;
// Each takes a search of the whole tactical map.
constexpr std::size_t max_spawn_poses = 64;
constexpr std::size_t max_goals = 16;
constexpr double second_turn_rad = radians(27);
constexpr Vec3 second_shift_m{0.19, 0, 0.31};

std::vector<const Marker*> markers_of(const Level& level, MarkerKind kind) {
  std::vector<const Marker*> markers;
  for (const Marker& marker : level.markers) {
    if (marker.kind == kind && marker.body == player_body) markers.push_back(&marker);
  }
  return markers;
}

std::vector<SpawnGroup> teams_of(const std::vector<const Marker*>& spawns) {
  std::vector<SpawnGroup> teams;
  for (const Marker* spawn : spawns) {
    if (spawn->team.empty()) continue;
    const auto team = std::ranges::find(teams, spawn->team, &SpawnGroup::name);
    (team != teams.end() ? *team : teams.emplace_back(SpawnGroup{spawn->team})).spawns.push_back(spawn);
  }
  return teams;
}

std::vector<SpawnGroup> parties_of(const std::vector<const Marker*>& spawns) {
  std::vector<SpawnGroup> parties;
  for (const std::vector<int>& chain : cluster_points(mapped(spawns, &Marker::position), party_spacing_m)) {
    SpawnGroup& party = parties.emplace_back(SpawnGroup{spawns[chain.front()]->name});
    for (const int index : chain) party.spawns.push_back(spawns[index]);
  }
  return parties;
}

template <typename Item>
void thin_evenly(std::vector<Item>& items, std::size_t most, std::string_view what, CheckResult& output) {
  if (items.size() <= most) return;
  output.notes.push_back({NoteKind::LeftOut, fmt::format("balance uses {} of the {} {}", most, items.size(), what)});
  std::vector<Item> kept;
  kept.reserve(most);
  for (std::size_t i = 0; i < most; ++i) kept.push_back(items[i * items.size() / most]);
  items = std::move(kept);
}

// Leaves out the spawns where the body cannot stand. `reach` says why.
void settle_spawns(std::vector<SpawnGroup>& groups, CharacterController& controller, CheckResult& output) {
  thin_evenly(groups, max_spawn_poses, "sides", output);
  for (SpawnGroup& group : groups) {
    thin_evenly(group.spawns, max_spawn_poses / groups.size(), "spawns of " + group.name, output);
    std::erase_if(group.spawns, [&](const Marker* spawn) {
      const std::optional<BodyState> state = controller.settle(spawn->position);
      const bool stands =
          state && state->is_standing() &&
          !controller.world().inside_solid(state->feet + up(controller.body().height / 2), controller.world_state());
      if (stands) group.spawn_poses.push_back({*state, -1});
      if (!stands)
        output.notes.push_back(
            {NoteKind::LeftOut, fmt::format("balance leaves out {}, where the player cannot stand", spawn->name)});
      return !stands;
    });
  }
}

void find_spawn_poses(std::vector<SpawnGroup>& groups, const TacticalMap& map, bool has_teams, CheckResult& output) {
  CharacterController controller = map.controller();
  for (SpawnGroup& group : groups) {
    SpawnGroup placed{group.name};
    for (std::size_t i = 0; i < group.spawn_poses.size(); ++i) {
      const int node = node_by(controller, map.nav_grid(), group.spawn_poses[i].state);
      if (node < 0) continue;
      placed.spawns.push_back(group.spawns[i]);
      placed.spawn_poses.push_back({group.spawn_poses[i].state, node});
    }
    if (placed.spawn_poses.empty())
      doubt_fairness(output, has_teams, DoubtKind::Blocked,
                     fmt::format("{} is left out of balance: it has no usable spawn", group.name));
    group = std::move(placed);
  }
  std::erase_if(groups, [](const SpawnGroup& group) { return group.spawn_poses.empty(); });
}

// Plain spawns are sides in a duel, or in a race for one goal. Otherwise every player takes each in turn, so that being
// better off at one is no advantage to anybody.
void drop_advantages_of_respawns(BalanceContext& context) {
  const Battlefield& field = context.field;
  if (context.are_spawns_rivals() && (field.has_teams() || field.sides() == 2 || field.goals().size() == 1)) return;
  for (const auto& [side, advantages] : std::exchange(context.advantages, {})) {
    context.output.notes.push_back(
        {NoteKind::Remark, fmt::format("{} is the best place to start: {}. If the spawns are rivals, give them teams",
                                       context.name_of(side), fmt::join(mapped(advantages, &Advantage::fact), "; "))});
  }
}

// All the advantages of one side are one finding.
void report_unfairness(const BalanceContext& context) {
  for (const auto& [side, advantages] : context.advantages) {
    const std::vector<std::string> facts = mapped(advantages, &Advantage::fact);
    context.warn("unfair", context.name_of(side), advantages.front().position,
                 fmt::format("{} has the advantage: {}. {}", context.name_of(side), fmt::join(facts, "; "),
                             advantages.front().remedy));
  }
}

// Calls `weigh` with all that the stages need. Returns what they measured, or nothing if there are no two sides to
// compare.
std::optional<Balance> with_battlefield(Workspace& workspace, CheckResult& output,
                                        const std::function<void(BalanceContext&)>& weigh) {
  const Level& level = workspace.level();
  const std::vector<const Marker*> spawns = markers_of(level, MarkerKind::Spawn);
  std::vector<SpawnGroup> groups = teams_of(spawns);
  const bool has_teams = groups.size() > 1;
  if (!has_teams) groups = parties_of(spawns);
  if (groups.size() < 2) return std::nullopt;

  const ReachSetup setup = workspace.unlocked_setup();
  CharacterController controller(workspace.world(), setup.doors, setup.body);
  if (setup.body.flies)
    output.notes.push_back({NoteKind::Assumed, "balance is weighed on foot, though the player can fly"});
  settle_spawns(groups, controller, output);
  std::vector<Vec3> starts;
  for (const SpawnGroup& group : groups) {
    for (const SpawnPose& spawn_pose : group.spawn_poses) starts.push_back(spawn_pose.state.feet);
  }
  const Sightlines lines(level, setup.doors, workspace.ray_scenes());
  const TacticalMap map(level, controller, lines, EyeHeights::of(workspace.profile()), starts, workspace.threads());
  if (!map.nav_grid().is_whole()) {
    doubt_fairness(output, has_teams, DoubtKind::TooLarge,
                   fmt::format("balance was not weighed: the player gets to more than {:.0f} m2 of ground; close the "
                               "map with clip_* walls",
                               map.size() * map.node_area()));
    return std::nullopt;
  }
  find_spawn_poses(groups, map, has_teams, output);
  if (groups.size() < 2) return std::nullopt;

  std::vector<const Marker*> goals = markers_of(level, MarkerKind::Goal);
  thin_evenly(goals, max_goals, "goals", output);
  const Battlefield field(map, std::move(groups), has_teams, std::move(goals), workspace.threads());
  Balance balance{has_teams};
  BalanceContext context{workspace, field, output, balance};
  weigh(context);
  return balance;
}

// Bots ride no movers. Each stands still, and the floors at its stops are solid.
Level level_for_bots(Level level) {
  for (Mesh& mesh : level.meshes) {
    mesh.mover = -1;
    mesh.surface.stops_bodies |= mesh.category == mover_stop_category;
  }
  level.movers.clear();
  return level;
}

CheckResult weigh_balance(Workspace& workspace) {
  CheckResult output;
  std::optional<Balance> balance = with_battlefield(workspace, output, [](BalanceContext& stages) {
    for (const auto stage :
         {check_spawns, compare_sides, measure_ground, play_contests, drop_advantages_of_respawns, confirm_advantages})
      stage(stages);
    stages.balance.chokes = find_chokes(stages.field, stages.random_for("chokes"));
    stages.set_metric("chokes", static_cast<double>(stages.balance.chokes.size()));
    report_unfairness(stages);
  });
  if (!balance) output.why_not_checked = "it needs two teams, or several spawns to play against each other";
  output.add_details = [balance = std::move(balance)](Report& report) mutable { report.balance = std::move(balance); };
  return output;
}

CheckResult run_balance(const CheckContext& context) {
  Workspace& shared = context.workspace;
  if (shared.level().movers.empty()) return weigh_balance(shared);
  const Level level = level_for_bots(shared.level());
  Workspace own(level, shared.profile(), shared);
  return weigh_balance(own);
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

void confirm_advantages(BalanceContext& context) {
  if (context.advantages.empty()) return;
  const Level level = turned(context.workspace.level());
  Profile profile = context.workspace.profile();
  profile.balance.seed += 1;
  Workspace workspace(level, profile, context.workspace);
  CheckResult scratch;
  with_battlefield(workspace, scratch, [&](BalanceContext& again) {
    compare_sides(again);
    for (const auto& [side, advantages] : context.advantages) {
      for (const Advantage& advantage : advantages) play_contest_again(again, advantage.kind);
    }
    std::set<std::pair<std::string, std::string>> confirmed;
    for (const auto& [side, advantages] : again.advantages) {
      for (const Advantage& advantage : advantages) confirmed.emplace(again.name_of(side), advantage.kind);
    }
    for (auto& entry : context.advantages) {
      const std::string& name = context.name_of(entry.first);
      std::erase_if(entry.second, [&](const Advantage& advantage) {
        if (confirmed.contains({name, advantage.kind})) return false;
        context.output.notes.push_back(
            {NoteKind::Remark,
             fmt::format("{} seemed better off, but not when the level was weighed again at another angle: {}", name,
                         advantage.fact)});
        return true;
      });
    }
  });
  std::erase_if(context.advantages, [](const auto& entry) { return entry.second.empty(); });
}

void doubt_fairness(CheckResult& output, bool has_teams, DoubtKind kind, const std::string& message) {
  if (has_teams) {
    output.doubts.push_back({.code = "unfair", .message = message, .kind = kind});
  } else {
    output.notes.push_back({NoteKind::LeftOut, message});
  }
}

bool BalanceContext::are_spawns_rivals() const {
  const auto is_of_campaign = [](const Marker& marker) {
    return marker.kind == MarkerKind::Key || (marker.kind == MarkerKind::Spawn && marker.body != player_body);
  };
  const Level& level = workspace.level();
  const bool is_cooperative = !field.goals().empty() && std::ranges::any_of(level.markers, is_of_campaign);
  return field.has_teams() || !(level.has_spawn_pool || is_cooperative);
}

std::string BalanceContext::at(const Vec3& position) const {
  return format_position(workspace.level().frame, position);
}

Random BalanceContext::random_for(std::string_view purpose) const {
  return Random::from_text(fmt::format("{:.0f}", rules().seed), purpose);
}

void BalanceContext::warn(std::string code, std::string subject, const Vec3& position, std::string message) const {
  output.findings.push_back(
      {std::move(code), Severity::Warning, std::move(subject), std::string(player_body), position, std::move(message)});
}

}  // namespace levelproof
