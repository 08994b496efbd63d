// The `reach` check tests that the player can get everywhere that it must, and nowhere that it must not.
#include "level/positions.h"
#include "scenarios/reach/shipped_navmesh.h"
#include "scenarios/reach/stages.h"
#include "scenarios/reach/wrong_frame.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

ReachableGround reachable_ground_of(const Reach& reach) {
  ReachableGround ground{reach.details.ground, reach.starts, reach.details.guessed_spawn.has_value()};
  const MoveGraph& graph = reach.solver->graph();
  for (const int start : reach.starts) ground.start_feet.push_back(graph.nodes()[start].feet);
  for (const int component : graph.components_from(reach.starts)) {
    if (graph.area_of(component) > 0) ground.middles.push_back(graph.nodes()[graph.middle_of(component)].feet);
  }
  return ground;
}

// One for each world that the player's spawns are in.
std::vector<Reach> teams_of(Workspace& workspace, CheckResult& output, ReachDetails& details) {
  std::vector<Reach> teams;
  const auto add = [&](const std::string& team) {
    if (std::ranges::count(teams, team, &Reach::team) > 0) return;
    Reach& reach = teams.emplace_back(Reach{workspace.of_team(team), output, details, team});
    reach.progress = workspace.locks().all_done();
    if (!workspace.locks().is_trivial()) reach.progression = std::make_unique<Progression>(reach.workspace);
    reach.solver = reach.progression ? &reach.progression->regions().solver()
                                     : &reach.workspace.solver(workspace.setup_of(reach.progress));
  };
  for (const Marker& spawn : workspace.level().markers) {
    if (spawn.kind == MarkerKind::Spawn && spawn.body == player_body)
      add(workspace.has_own_world(spawn.team) ? spawn.team : "");
  }
  if (teams.empty()) add("");
  return teams;
}

void check_play(Reach& reach) {
  check_spawn_routes(reach);
  check_falls(reach);
  check_traps(reach);
  check_soft_locks(reach);
  doubt_standing_on_breakables(reach);
  rate_difficulty(reach);
  check_margins(reach);
  check_forbidden_volumes(reach);
  check_sequences(reach);
  const Level& level = reach.level();
  const auto& severities = reach.workspace.profile().severity;
  if (const auto set = severities.find("navmesh-mismatch"); set != severities.end() && set->second == Severity::Off)
    return;
  if (!level.navmesh.triangles.empty()) {
    check_shipped_navmesh(reach);
  } else if (level.frame.cell_size == 0 || level.open_edges) {
    // A game on a flat grid finds its paths by the cells, and bakes no navmesh.
    compare_with_navmesh(reach);
  }
}

// Takes out what repeats one of the `known` first items, as when two teams find the same trap.
template <typename Item, typename IsSame>
void drop_repeats(std::vector<Item>& items, std::ptrdiff_t known, const IsSame& is_same) {
  const auto repeats = [&](const Item& item) {
    return std::any_of(items.begin(), items.begin() + known, [&](const Item& other) { return is_same(item, other); });
  };
  items.erase(std::remove_if(items.begin() + known, items.end(), repeats), items.end());
}

void check_play_of_later_team(Reach& reach) {
  CheckResult& output = reach.output;
  const std::array known{std::ssize(output.findings), std::ssize(output.doubts), std::ssize(output.notes)};
  check_play(reach);
  drop_repeats(output.findings, known[0], [](const Finding& a, const Finding& b) {
    return a.code == b.code && a.subject == b.subject && a.severity == b.severity &&
           distance(a.position, b.position) < same_obstacle_m;
  });
  drop_repeats(output.doubts, known[1], std::equal_to());
  drop_repeats(output.notes, known[2], [](const Note& a, const Note& b) { return a.message == b.message; });
}

void run_stages(const CheckContext& context, CheckResult& output, ReachDetails& details) {
  Workspace& workspace = context.workspace;
  workspace.progress().tell("reach", 0, "the grid");
  std::vector<Reach> teams = teams_of(workspace, output, details);
  Reach& reach = teams.front();
  const FrameWarnings misread = detect_wrong_frame(context.level, workspace.world(), context.profile.player());
  for (const std::string& warning : misread.warnings) output.notes.push_back({NoteKind::Assumed, warning});
  check_markers(reach);
  place_spawns(teams);
  workspace.progress().tell("reach", 0.3, "routes");
  run_objectives(teams);
  workspace.progress().tell("reach", 0.6, "falls and traps");
  for (Reach& team : teams) {
    if (!team.starts.empty()) (&team == &reach ? check_play : check_play_of_later_team)(team);
  }
  doubt_game_controller(reach);
  workspace.progress().tell("reach", 0.9, "the ground");
  describe_ground(teams);
  add_difficulty_metrics(output);
  record_routes(reach, workspace);
  if (teams.size() == 1 && reach.team.empty() && reach.solver->setup() == workspace.unlocked_setup())
    workspace.ground().get([&] { return reachable_ground_of(reach); });
  if (workspace.wants_links()) std::ranges::for_each(teams, find_navmesh_links);
}

CheckResult run_reach(const CheckContext& context) {
  CheckResult output;
  ReachDetails found;
  run_until_cut_short("reach", output, [&] { run_stages(context, output, found); });
  output.add_details = [details = std::move(found)](Report& report) mutable {
    auto& [guessed_spawn, islands, ground, steps, order_of_play, play, links] = details;
    report.guessed_spawn = guessed_spawn;
    report.islands = std::move(islands);
    report.ground = std::move(ground);
    report.steps = std::move(steps);
    report.order_of_play = std::move(order_of_play);
    report.play = std::move(play);
    report.links = std::move(links);
  };
  return output;
}

std::vector<FindingCode> reach_codes() {
  return {
      {"unreachable", Severity::Error,
       "No route to this goal, item, key or room is possible from any spawn, by any mix of walking, dropping and "
       "jumping. Of a spawn: none leads from it to a goal (its team's, if that has one), or to the main ground where "
       "the level has no goal. The cause names the limit that needs the least easing, and the obstacle's size: "
       "too-narrow (width), too-low (headroom), too-high (a ledge, or a fatal drop), too-steep (degrees), too-far (a "
       "gap), "
       "locked (a door), or sealed where a prop fills the way or there is no usable opening. One obstacle is one "
       "finding: "
       "all else that it cuts off is listed as its consequences.",
       "Move or change the object that the cause names, or move the target. If it is meant to be out of reach, put it "
       "inside a secret_* volume. If the body is not your game's, set body.player in the profile."},
      {"trap", Severity::Error,
       "The player can get to this place alive, and from there no route to a goal is possible (to a spawn, where the "
       "level has no goal). It is a warning if the player can die from there, since games respawn.",
       "Add a way out, close the way in, or fill the place with a kill_* volume."},
      {"soft-lock", Severity::Error,
       "The player can do these things in this order, and then never get to a goal, though every door being open would "
       "leave a way: "
       "a key was spent on the wrong door, or left behind a drop or a one-way link, or a trigger shut the way.",
       "Add a way back or another key, move the key to where it cannot be missed, or put its door before the one-way "
       "passage."},
      {"fall-out", Severity::Error,
       "The player can leave the world here, and no kill volume catches it. It is a warning where the spawn was "
       "guessed (or only a note, if the edge is open), and where the player gets out only by flying.",
       "Close the hole, add a clip_* wall, or put a kill_* volume below. If the level is meant to have open edges, set "
       "world.open_edges = true."},
      {"sequence-break", Severity::Error,
       "The player gets to this target without something that its \"after\" lists, or to both sides of a door of "
       "require.locked_doors without opening it. The finding's route does so.",
       "Play the route, and close the way that it takes: move what it climbs on, raise the wall or widen the gap. If "
       "the player may skip this, take it out of \"after\" or require.locked_doors."},
      {"lock-bypassed", Severity::Warning,
       "This locked door guards nothing: the player gets to its far side without opening it, and with no more keys "
       "than it takes to get to its near side. A shortcut that is opened from behind does not count.",
       "Play the route, and close the way that it takes. If it goes through the door, give the whole leaf a collider."},
      {"out-of-bounds", Severity::Error,
       "The player's feet can get into this forbidden_* volume. The finding's route does so.",
       "Play the route, and move what it climbs on or add a clip_* wall. If the player may go there, make the volume "
       "smaller."},
      {"spawn-blocked", Severity::Error,
       "The body does not fit at this spawn, or dies there. A spawn settles onto the floor below it, or up to a step "
       "above. The inside of a closed, outward-facing mesh is solid.",
       "Move the spawn at least the body's radius from walls, with its height free above. If the spawn is in a room "
       "made of one closed mesh, turn that mesh's faces inwards."},
      {"spawn-overlap", Severity::Error,
       "Two bodies would intersect if both of these spawns were used at once. Where the game picks a free spawn, as "
       "Quake does, all such spawns are one warning.",
       "Move the spawns at least a body's width apart."},
      {"missing-marker", Severity::Error,
       "The level has fewer markers of some kind than [require] in the profile asks for, or a door that must be locked "
       "is missing or opens freely, or a door, trigger or target names something that is not there, or Quake 3 would "
       "delete a flag.",
       "Add the marker. If it is there, run `levelproof inspect` to see how its name was read."},
      {"marginal", Severity::Warning,
       "The player gets there, but every route passes an obstacle, or makes a jump, by less than 3 cm. A game's "
       "controller may differ by that much.",
       "Leave at least 3 cm more room at the cause's position."},
      {"navmesh-mismatch", Severity::Warning,
       "The level's own navmesh, or else a plain Recast bake for this body, disagrees with physics: it shuts a way "
       "that the body walks, or leads where it cannot stand or walk. The game's NPCs will make the same mistake.",
       "If the level has its own, bake it again, for an agent of this body's size. Otherwise widen the way, or bake "
       "with smaller cells, and set navmesh.cell_size to the cell size that your game uses."},
      {"door-without-key", Severity::Warning,
       "This door is named for a key that the level lacks, and is not marked as locked, so it opens on touch.",
       "Add a key_ID marker, or set \"locked\": true in the door's extras. If it is a plain door, call it "
       "door or door_2."},
  };
}

}  // namespace

Check reach_check() { return {"reach", reach_codes(), run_reach, {SharedInput::Solver, SharedInput::Ground}}; }

const ReachableGround& reachable_ground(Workspace& workspace) {
  return workspace.ground().get([&] {
    CheckResult scratch;
    ReachDetails details;
    Reach reach{workspace, scratch, details, "", &workspace.solver(workspace.unlocked_setup())};
    add_links(workspace.level(), *reach.solver);
    place_spawns({&reach, 1});
    if (!reach.starts.empty())
      reach.possible_components = reach.solver->ask({reach.starts, {}, Question::Extent::Everywhere}).possible;
    describe_ground({&reach, 1});
    return reachable_ground_of(reach);
  });
}

std::string Reach::at(const Vec3& position) const { return format_position(level().frame, position); }

std::string Reach::name_of_end(const Objective& objective) const {
  const std::string& name = result_of(objective).name;
  return objective.is_spawn ? objective.end_name + " from " + name : name;
}

double Reach::whole_length_of(const TargetResult& target) const {
  double length = target.trail.length;
  for (int step = target.after; step >= 0; step = details.steps[step].after) length += details.steps[step].trail.length;
  return length;
}

Finding& Reach::add_finding(std::string code, Severity severity, std::string subject, const Vec3& position,
                            std::string message) const {
  return output.findings.emplace_back(
      Finding{std::move(code), severity, std::move(subject), std::string(player_body), position, std::move(message)});
}

bool is_in_open_air(const Reach& reach, int node) {
  const Vec3& feet = reach.solver->graph().nodes()[node].feet;
  const Vec3 middle = feet + up(min_height(reach.controller().body()) / 2);
  const World& world = reach.workspace.world();
  if (is_on_top_of_grid(reach.level(), feet) || is_above_side_view(reach.level(), feet)) return false;
  return !world.inside_solid(middle, reach.doors()) && !world.inside_kill_volume(middle);
}

}  // namespace levelproof
