#include "level/naming/slim_volumes.h"

#include "level/mesh/oriented_box.h"
#include "level/mesh/topology.h"
#include "level/naming/loose_names.h"
#include "level/naming/volume_shapes.h"

namespace levelproof {
namespace {

// A room that is narrower than this many players may as well be a thick wall or a pillar.
constexpr double narrowest_sure_room = 2.5;
constexpr double marker_leeway_m = 0.05;

// The least width of a convex mesh across any of its faces, in multiples of the player's size that way.
double players_across(const Shape& convex, const Vec3& player) {
  double least = infinity;
  const Shape shape = welded(convex);
  for (const auto& [a, b, c] : shape.triangles) {
    const Vec3& corner = shape.vertices[a];
    const Vec3 normal = normalized(cross(shape.vertices[b] - corner, shape.vertices[c] - corner));
    double width = 0;
    for (const Vec3& vertex : shape.vertices) width = std::max(width, std::abs(dot(normal, vertex - corner)));
    const double needed = player.x + (player.y - player.x) * std::abs(normal.y);
    if (normal != Vec3{}) least = std::min(least, width / needed);
  }
  return least;
}

bool holds_a_marker(const SceneRoles& roles, const std::vector<int>& markers, const Shape& shape) {
  const ConvexRegion region(shape);
  return std::ranges::any_of(markers, [&](int node) {
    const Vec3 point = place_of(roles.tree.nodes[node], roles.tree.bounds[node]);
    return region.contains(point + up(2 * marker_leeway_m), -marker_leeway_m);
  });
}

void judge_room_or_secret(SceneRoles& roles, int node, const std::vector<int>& markers, const Vec3& player_size) {
  NodeRole& role = roles.nodes[node];
  const Shape shape = shape_of(roles.tree.nodes[node]);
  if (!is_closed_and_convex(shape)) return;
  const bool is_room = role.meaning.volume == VolumeKind::Room;
  const bool is_slim = players_across(shape, player_size) < 1;
  const bool is_narrow = 2 * oriented_box_of(shape.vertices).half_size.z < narrowest_sure_room * player_size.x;
  const bool is_structure = ends_in_word_among(roles.tree.nodes[node].name, structure_words);
  if (is_room && is_slim) {
    role.meaning.volume.reset();
  } else if ((is_slim || is_narrow || is_structure) && !holds_a_marker(roles, markers, shape)) {
    if (!is_room || !is_structure)
      role.why_solidity_is_unsure = "is named as a volume, but is narrow and has no marker in it";
    if (!is_room || is_structure) role.meaning.volume.reset();
  } else if (is_room && faces_inwards(shape)) {
    role.why_solidity_is_unsure = "is named as a volume, but faces inwards, as a room's own walls do";
  }
}

}  // namespace

void judge_slim_volumes(SceneRoles& roles, const Vec3& player_size) {
  std::vector<int> markers;
  for (int node = 0; node < std::ssize(roles.nodes); ++node) {
    const std::optional<Marker>& marker = roles.nodes[node].meaning.marker;
    if (marker && marker->kind != MarkerKind::Door) markers.push_back(node);
  }
  for (int index = 0; index < std::ssize(roles.nodes); ++index) {
    const SceneNode& node = roles.tree.nodes[index];
    std::optional<VolumeKind>& volume = roles.nodes[index].meaning.volume;
    if (volume != VolumeKind::Room && volume != VolumeKind::Secret && volume != VolumeKind::Portal) continue;
    if (node.extras.solid == true) volume.reset();
    const bool is_settled = has_given_role(node) || node.extras.solid || !node.extras.shuts.empty();
    if (!is_settled && volume != VolumeKind::Portal && node.physics != NodePhysics::Trigger &&
        roles.tree.children[index].empty())
      judge_room_or_secret(roles, index, markers, player_size);
  }
}

}  // namespace levelproof
