// What a plain Recast navmesh says of a level: it prints `x y z` for each marker to which Detour finds no path from
// the first spawn of that body. Every door is open, and bodies that fly are left out.
#include <fmt/core.h>

#include "level/profile/profile_keys.h"
#include "sim/navigation/navmesh.h"

namespace levelproof {
namespace {

// A third of the player's radius, as Recast's own guide advises for tight places.
constexpr double cell_m = 0.1;

// Detour ends a path on the nearest polygon, which may be on the other side of a wall, or on the roof.
bool leads_to(const NavmeshPath& path, const Vec3& target, const Body& body) {
  if (path.outcome != NavmeshPath::Outcome::Found) return false;
  const Vec3 rest = target - path.corners.back();
  return length(horizontal(rest)) <= body.reach && rest.y >= -body.reach && rest.y <= body.height + body.reach;
}

void print_unreached(const Level& level, const World& world, const std::string& name, const Body& body) {
  const auto is_its_spawn = [&](const Marker& m) { return m.kind == MarkerKind::Spawn && m.body == name; };
  const auto is_its_target = [&](const Marker& m) {
    const bool is_sought = m.kind == MarkerKind::Goal || m.kind == MarkerKind::Item || m.kind == MarkerKind::Key;
    return m.body == name && (is_sought || (m.kind == MarkerKind::Spawn && name == player_body));
  };
  const auto spawn = std::ranges::find_if(level.markers, is_its_spawn);
  if (spawn == level.markers.end() || std::ranges::none_of(level.markers, is_its_target)) return;
  Navmesh navmesh(world, all_doors_open(level), body, cell_m, {spawn->position}, 1);
  for (const Marker& target : level.markers) {
    const Vec3& at = target.position;
    if (is_its_target(target) && !leads_to(navmesh.find_path(spawn->position, at), at, body))
      fmt::print("{} {} {}\n", at.x, at.y, at.z);
  }
}

}  // namespace
}  // namespace levelproof

int main(int argc, char** argv) try {
  using namespace levelproof;
  if (argc != 2 && argc != 3) throw InputError("usage: levelproof_navmesh_query LEVEL [PROFILE]");
  const Profile profile = as_simulated(load_profile(argc == 3 ? argv[2] : "", {}));
  const Level level = load_level(argv[1], {.rules = profile.import_rules});
  const World world(level);
  for (const auto& [name, body] : profile.bodies) {
    if (body.moves != Locomotion::Fly) print_unreached(level, world, name, body);
  }
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  std::fputs("\n", stderr);
  return 2;
}
