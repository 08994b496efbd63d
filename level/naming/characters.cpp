#include "level/naming/characters.h"

#include <fmt/core.h>

#include "level/naming/loose_names.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"

namespace levelproof {
namespace {

constexpr std::array words_after_player{"", "body", "capsule", "character", "controller", "pawn"};
constexpr double largest_character_m = 3;
// A spawn may lie this far below a character's feet, and must lie this far below its top, or it stands on the body.
constexpr double spawn_leeway_m = 0.3;

std::vector<Vec3> spawn_points_of(const Scene& scene) {
  std::vector<Vec3> points;
  for (const SceneNode& node : scene.nodes) {
    std::optional<Marker> marker = read_name(role_or_name_of(node), {}).marker;
    // A body that is loosely named as a spawn, such as `StartGate`, would always stand on one.
    if (!marker && node.body < 0) marker = read_name(read_loose_name(node.name).role, {}).marker;
    if (node.origin && marker && marker->kind == MarkerKind::Spawn) points.push_back(*node.origin);
  }
  std::ranges::sort(points, {}, &Vec3::x);
  return points;
}

bool stands_on_a_spawn(const Box& body, const std::vector<Vec3>& spawns) {
  const Box around{body.min - up(spawn_leeway_m), body.max - up(spawn_leeway_m)};
  return std::any_of(std::ranges::lower_bound(spawns, body.min.x, {}, &Vec3::x),
                     std::ranges::upper_bound(spawns, body.max.x, {}, &Vec3::x),
                     [&](const Vec3& spawn) { return around.contains(spawn); });
}

// A platform is flatter than it is wide either way.
bool is_upright(const Box& body) { return body.size().y > std::min(body.size().x, body.size().z) / 2; }

std::map<int, Box> bounds_of_bodies(const Scene& scene) {
  std::map<int, Box> bodies;
  for (const SceneNode& node : scene.nodes) {
    if (node.body >= 0 && node.physics == NodePhysics::Collider) bodies[node.body].add(own_bounds_of(node));
  }
  return bodies;
}

}  // namespace

bool is_named_as_player(std::string_view name) {
  std::string letters = plain_name(name);
  if (letters.ends_with("3d")) letters.pop_back();
  std::erase_if(letters, [](char letter) { return letter < 'a' || letter > 'z'; });
  return std::ranges::any_of(words_after_player,
                             [&](const char* word) { return letters == std::string("player") + word; });
}

std::vector<bool> remove_characters(Scene& scene) {
  std::vector<bool> is_removed(scene.nodes.size());
  const std::map<int, Box> bodies = bounds_of_bodies(scene);
  if (bodies.empty()) return is_removed;
  const std::vector<Vec3> spawns = spawn_points_of(scene);
  for (const auto& [body, bounds] : bodies) {
    const Vec3 size = bounds.size();
    is_removed[body] = is_upright(bounds) && std::max({size.x, size.y, size.z}) <= largest_character_m &&
                       (is_named_as_player(scene.nodes[body].name) || stands_on_a_spawn(bounds, spawns));
    if (is_removed[body])
      scene.notes.push_back(fmt::format("{} is a character's own body, so it is not solid", scene.nodes[body].name));
  }
  for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
    SceneNode& node = scene.nodes[index];
    if (!bodies.contains(node.body)) continue;
    is_removed[index] = is_removed[node.body];
    if (is_removed[index]) {
      if (node.physics != NodePhysics::Unstated) node.parts.clear();
      node.physics = NodePhysics::Unstated;
      node.why_maybe_passable.clear();
      node.swept.reset();
    } else if (node.why_maybe_passable.empty() && node.physics != NodePhysics::Trigger &&
               is_upright(bodies.at(node.body))) {
      node.why_maybe_passable = "it is a kinematic body, which a script may move away";
    }
  }
  return is_removed;
}

}  // namespace levelproof
