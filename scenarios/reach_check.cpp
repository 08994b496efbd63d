#include "scenarios/reach_check.h"

#include <fmt/core.h>

#include "level/text.h"
#include "scenarios/reach.h"

namespace levelproof {
namespace {

bool run_reach(const CheckContext& context, Report& report) {
  Reach reach{context.workspace, report, context.workspace.survey(std::string(player_body))};
  const Vec3 size = context.workspace.world().bounds().size();
  if (const double extent = std::max({size.x, size.y, size.z});
      extent > 0 && extent < context.profile.player().height) {
    report.notes.push_back(fmt::format(
        "the whole level is {} m across, less than the player's height; is --scale right?", format_number(extent)));
  }
  check_markers(reach);
  place_spawns(reach);
  run_errands(reach);
  if (!reach.starts.empty()) {
    check_falls(reach);
    check_traps(reach);
    check_margins(reach);
    compare_with_navmesh(reach);
  }
  describe_ground(reach);
  return true;
}

std::vector<FindingCode> reach_codes() {
  return {
      {"unreachable", Severity::Error,
       "No route to this goal, item, key, room or spawn is possible from the first spawn, by any mix of walking, "
       "dropping and jumping. The cause names the limit that needs the least easing, and the obstacle's size: "
       "too-narrow (width), too-low (headroom), too-high (a ledge, or a fatal drop), too-steep (degrees), too-far (a "
       "gap), "
       "locked (a door), or sealed where there is no usable opening.",
       "Change the obstacle at the cause's position, or move the target. If it is meant to be out of reach, put it "
       "inside a secret_* volume. If the body is not your game's, set body.player in the profile."},
      {"trap", Severity::Error,
       "The player can get to this place alive, and from there no route to a goal is possible (to a spawn, where the "
       "level has no goal).",
       "Add a way out, close the way in, or fill the place with a kill_* volume."},
      {"fall-out", Severity::Error,
       "The player can leave the world here, and no kill volume catches it. It is a warning where the spawn was "
       "guessed.",
       "Close the hole, add a clip_* wall, or put a kill_* volume below. If the level is meant to have open edges, set "
       "world.open_edges = true."},
      {"spawn-blocked", Severity::Error,
       "The body does not fit at this spawn, or dies there. A spawn settles onto the floor below it, or up to a step "
       "above. The inside of a closed, outward-facing mesh is solid.",
       "Move the spawn at least the body's radius from walls, with its height free above. If the spawn is in a room "
       "made of one closed mesh, turn that mesh's faces inwards."},
      {"spawn-overlap", Severity::Error, "Two bodies would intersect if both of these spawns were used at once.",
       "Move the spawns at least a body's width apart."},
      {"missing-marker", Severity::Error,
       "The level has fewer markers of some kind than [require] in the profile asks for, or a door that must be locked "
       "is missing or opens freely.",
       "Add the marker. If it is there, run `levelproof inspect` to see how its name was read."},
      {"marginal", Severity::Warning,
       "The player gets there, but every route passes an obstacle by less than 3 cm. A game's controller may differ by "
       "that much.",
       "Leave at least 3 cm more room at the cause's position."},
      {"navmesh-mismatch", Severity::Warning,
       "A plain Recast bake for this body disagrees with physics about a way: it shuts one that the body walks, or "
       "opens one that it cannot. The game's NPCs will make the same mistake.",
       "Widen the way, or bake with smaller cells. Set navmesh.cell_size to the cell size that your game uses."},
      {"door-without-key", Severity::Warning,
       "No key has this door's ID and the door is not marked as locked, so it is taken to open on touch.",
       "Add a key_ID marker, or set \"locked\": true in the door's extras. If it is a plain door, set "
       "severity.door-without-key = \"off\"."},
  };
}

}  // namespace

Check reach_check() { return {"reach", reach_codes(), run_reach}; }

std::string Reach::at(const Vec3& position) const { return format_position(level().frame, position); }

Finding& Reach::add_finding(std::string code, Severity severity, std::string subject, const Vec3& position,
                            std::string message) const {
  return report.findings.emplace_back(
      Finding{std::move(code), severity, std::move(subject), std::string(player_body), position, std::move(message)});
}

Navmesh& navmesh_of(const Reach& reach) {
  std::vector<Vec3> focus;
  for (const int start : reach.starts) focus.push_back(reach.survey.graph().nodes()[start].feet);
  for (const Errand& errand : reach.errands) focus.push_back(reach.result_of(errand).position);
  return reach.workspace.navmesh(std::string(player_body), focus);
}

bool is_in_open_air(const Reach& reach, int node) {
  const Vec3 middle = reach.survey.graph().nodes()[node].feet + up(reach.walker().body().height / 2);
  const World& world = reach.workspace.world();
  return !world.inside_solid(middle, reach.workspace.doors()) && !world.inside_kill_volume(middle);
}

}  // namespace levelproof
