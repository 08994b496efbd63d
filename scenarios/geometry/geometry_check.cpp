// The `geometry` check finds faults that a player sees or bumps into, though they block no route.
#include "core/parallel.h"
#include "level/mesh/polygon.h"
#include "level/naming/loose_names.h"
#include "level/naming/naming.h"
#include "level/positions.h"
#include "metrics/findings/motion.h"
#include "scenarios/geometry/flaws.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

constexpr std::size_t max_listed = 20;

struct Stage {
  const char* code;
  std::vector<Flaw> (*find)(const GeometryContext&);
  const char* meaning;
  const char* remedy;
};

constexpr std::array stages{
    Stage{"z-fighting", find_z_fighting,
          "Two faces of different materials face the same way within 1 mm of each other, where the player can see "
          "them. They will flicker.",
          "Move one of them by a centimetre, or cut it out of the other."},
    Stage{"invisible-wall", find_invisible_walls,
          "A collider that is not drawn stops the player, with nothing drawn at it, and with ground that goes on "
          "behind it.",
          "Remove the collider, fit it to what it stands for, or draw something there."},
    Stage{"ghost-floor", find_ghost_floors,
          "A drawn floor has no collider, and a player who steps or jumps onto it falls through.",
          "Make it solid, or put a collider under it. Give water a transparent material."},
    Stage{"ghost-wall", find_ghost_walls,
          "The player can walk through a drawn wall. It has no collider there, and nothing declares it passable.",
          "Give it a collider, or make its collider cover it. If it is meant to be passable, begin its name with "
          "nocol_, or set \"solid\": false in its extras."},
    Stage{"void-visible", find_void_gaps,
          "From an enclosed space, the player sees out of the level through a gap, behind which nothing is drawn.",
          "Close the gap, or let the pieces on either side of it overlap. If it is a window, put a pane in it or a sky "
          "box behind it, or put `window` in the name of its wall."},
    Stage{"module-overlap", find_module_overlaps,
          "Two pieces of about one size share a good part of their floors, or one lies wholly in a copy of itself.",
          "Move one piece until they only meet, or remove it."},
    Stage{"floating-prop", find_floating_props,
          "A small object in view touches nothing, and is no platform that the player stands on.",
          "Lower it onto the ground, or add what it hangs from."},
    Stage{"back-face", find_back_faces,
          "The player sees a one-sided face from behind. The game will not draw it, and shows what lies beyond.",
          "Turn the faces over, close the mesh, or make its material double-sided."},
    Stage{"door-to-nowhere", find_doors_to_nowhere,
          "A door that the player gets to opens on a wall, or on a fall that kills.",
          "Cut the opening, build what lies behind it, or rename the door if it is only decoration."},
};

CheckResult run_geometry(const CheckContext& context) {
  CheckResult output;
  const Scenery scenery(context.workspace);
  if (scenery.eyes().empty()) {
    return {
        .why_not_checked = "the player has no ground to see the level from",
        .notes = {{NoteKind::LeftOut, "geometry was not checked, because the player has no ground to see it from"}}};
  }
  output.follows_player = true;
  for (const Stage& stage : stages) {
    context.workspace.world().stop_flag().poll();
    if (is_switched_off(context.profile, stage.code)) continue;
    const auto finding_of = [&](const Flaw& flaw) {
      return AssetFinding{
          flaw.mesh->asset.empty() ? asset_of(flaw.subject) : flaw.mesh->asset,
          flaw.size,
          {stage.code, Severity::Warning, flaw.subject, std::string(player_body), flaw.position, flaw.message}};
    };
    std::vector<Finding> findings =
        worst_of_each_asset(mapped(stage.find({context.workspace, scenery}), finding_of), context.level.frame);
    keep_first(findings, max_listed, "largest", stage.code, output);
    std::ranges::move(findings, std::back_inserter(output.findings));
  }
  output.metrics["geometry.viewpoints"] = static_cast<double>(scenery.eyes().size());
  return output;
}

}  // namespace

Check geometry_check() {
  Check check{"geometry", {}, run_geometry, {SharedInput::Ground}};
  for (const Stage& stage : stages) check.codes.push_back({stage.code, Severity::Warning, stage.meaning, stage.remedy});
  return check;
}

std::string GeometryContext::at(const Vec3& position) const {
  return format_position(workspace.level().frame, position);
}

std::vector<Flaw> flaws_of_each(const GeometryContext& context, const std::vector<SceneObject>& objects,
                                const std::function<std::vector<Flaw>(const SceneObject&)>& find) {
  std::vector<std::vector<Flaw>> found(objects.size());
  parallel_for(static_cast<int>(objects.size()), context.workspace.threads(),
               [&](int index) { found[index] = find(objects[index]); });
  std::vector<Flaw> flaws;
  for (std::vector<Flaw>& some : found) std::ranges::move(some, std::back_inserter(flaws));
  return flaws;
}

bool is_called(const Level& level, const Mesh& mesh, std::string_view words) {
  return is_among(mesh.category, words) || has_word_among(mesh.name, words) ||
         (mesh.material >= 0 && has_word_among(level.materials[mesh.material].name, words));
}

Vec3 spiral_direction(int index, int count) {
  const double y = 1 - 2 * (index + 0.5) / count;
  return heading_of(2 * std::numbers::pi * (index * std::numbers::phi)) * std::sqrt(1 - square(y)) + up(y);
}

Vec3 most_central(const std::vector<Vec3>& points) {
  assert(!points.empty());
  const Vec3 middle = mean_of(points);
  return std::ranges::min(points, {}, [&](const Vec3& point) { return distance(point, middle); });
}

std::vector<std::vector<Vec3>> groups_of(const std::vector<Vec3>& points, double spacing) {
  std::vector<std::vector<Vec3>> groups;
  for (const std::vector<int>& chain : cluster_points(points, spacing))
    groups.push_back(mapped(chain, [&](int index) { return points[index]; }));
  return groups;
}

}  // namespace levelproof
