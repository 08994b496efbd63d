#include "level/mesh/connected_parts.h"

#include "core/disjoint_sets.h"
#include "level/mesh/topology.h"

namespace levelproof {

std::vector<Shape> connected_parts_of(const Shape& object) {
  const Shape shape = welded(object);
  DisjointSets sets(static_cast<int>(shape.vertices.size()));
  for (const auto& [a, b, c] : shape.triangles) {
    sets.join(static_cast<int>(a), static_cast<int>(b));
    sets.join(static_cast<int>(a), static_cast<int>(c));
  }
  std::map<int, Shape> parts;
  std::vector<std::uint32_t> numbers(shape.vertices.size());
  for (int vertex = 0; vertex < std::ssize(shape.vertices); ++vertex) {
    Shape& part = parts[sets.find(vertex)];
    numbers[vertex] = static_cast<std::uint32_t>(part.vertices.size());
    part.vertices.push_back(shape.vertices[vertex]);
  }
  for (const auto& [a, b, c] : shape.triangles)
    parts[sets.find(static_cast<int>(a))].triangles.push_back({numbers[a], numbers[b], numbers[c]});
  std::vector<Shape> shapes;
  shapes.reserve(parts.size());
  for (auto& part : parts) shapes.push_back(std::move(part.second));
  return shapes;
}

}  // namespace levelproof
