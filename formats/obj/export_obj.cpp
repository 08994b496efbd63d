// Writes a level's solid meshes as a Wavefront OBJ.
#include <fmt/format.h>

#include "core/text.h"
#include "formats/export.h"
#include "level/mesh/topology.h"

namespace levelproof {

std::string export_obj(const Level& level) {
  std::string text;
  const auto out = std::back_inserter(text);
  std::size_t first = 1;
  const Mesh* last = nullptr;
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.surface.stops_bodies) continue;
    if (last == nullptr || last->name != mesh.name) fmt::format_to(out, "o {}\n", printable(mesh.name));
    last = &mesh;
    const Shape shape = welded(mesh.shape);
    for (const Vec3& vertex : shape.vertices) fmt::format_to(out, "v {} {} {}\n", vertex.x, vertex.y, vertex.z);
    for (const auto& [a, b, c] : shape.triangles) fmt::format_to(out, "f {} {} {}\n", first + a, first + b, first + c);
    first += shape.vertices.size();
  }
  return text;
}

}  // namespace levelproof
