#include "level/see_through.h"

#include "level/naming/naming.h"

namespace levelproof {

bool is_see_through(const Level& level, const Mesh& mesh) {
  if (mesh.material < 0) return false;
  const Material& material = level.materials[mesh.material];
  // Leaves are cut out by an alpha mask, yet a bush hides what is behind it.
  if (mesh.category == foliage_category && !material.transparent) return false;
  return material.is_see_through.value_or(material.transparent);
}

}  // namespace levelproof
