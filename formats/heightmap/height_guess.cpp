// A height map does not say how high it is, so its slopes are guesses until the profile does.
#include "formats/heightmap/heightmap.h"

namespace levelproof {
namespace {

// The true height is taken to be within this factor of the default, either way.
constexpr double height_leeway = 4;
// Of the default player: the steepest slope that it walks up, and about the highest ledge that it jumps onto.
constexpr double walkable_gradient = 1;
constexpr double jumpable_rise_m = 1.5;

}  // namespace

bool has_guessed_height(const Scene& scene, const ImportRules& rules) {
  return !rules.heightmap.height && scene.frame && scene.frame->cell_size > 0 && !scene.nodes.empty() &&
         scene.nodes.front().extras.category == "terrain";
}

void add_height_guess(Level& level) {
  if (level.meshes.empty()) return;
  const Shape& terrain = level.meshes.front().shape;
  Guess guess{.doubt = {.subject = level.meshes.front().name,
                        .message = "the verdict depends on how steep the terrain is, and the file does not say how "
                                   "high it is; set heightmap.height",
                        .kind = DoubtKind::Ambiguous}};
  for (const auto& corners : terrain.triangles) {
    Box face;
    for (const std::uint32_t corner : corners) face.add(terrain.vertices[corner]);
    const Vec3 size = face.size();
    const double walkable_rise = walkable_gradient * size.x;
    if (size.y * height_leeway > walkable_rise && size.y / height_leeway < std::max(walkable_rise, jumpable_rise_m))
      guess.swept.add(face);
  }
  if (!guess.swept.empty()) level.guesses.push_back(std::move(guess));
}

}  // namespace levelproof
