#include "level/mesh/topology.h"

#include <map>
#include <tuple>

#include "core/disjoint_sets.h"

namespace levelproof {
namespace {

// Exporters store 32-bit coordinates, so a flat face of a rotated, distant box is not quite flat.
constexpr double convex_tolerance_m = 2e-3;
constexpr double min_face_area_m2 = 1e-10;

Vec3 mean_corner(const Shape& shape) {
  Vec3 sum;
  for (const auto& [a, b, c] : shape.triangles) sum += shape.vertices[a] + shape.vertices[b] + shape.vertices[c];
  return sum / (3.0 * static_cast<double>(shape.triangles.size()));
}

}  // namespace

void append(Shape& whole, const Shape& part) {
  const auto offset = static_cast<std::uint32_t>(whole.vertices.size());
  whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const auto& [a, b, c] : part.triangles) whole.triangles.push_back({a + offset, b + offset, c + offset});
}

Shape welded(const Shape& shape) {
  std::vector<bool> used(shape.vertices.size());
  for (const auto& [a, b, c] : shape.triangles) used[a] = used[b] = used[c] = true;
  std::vector<std::uint32_t> order;
  for (std::uint32_t vertex = 0; vertex < used.size(); ++vertex) {
    if (used[vertex]) order.push_back(vertex);
  }
  std::ranges::sort(order, {}, [&](std::uint32_t vertex) {
    return std::tie(shape.vertices[vertex].x, shape.vertices[vertex].y, shape.vertices[vertex].z);
  });

  Shape result;
  std::vector<std::uint32_t> remap(shape.vertices.size());
  for (const std::uint32_t vertex : order) {
    if (result.vertices.empty() || result.vertices.back() != shape.vertices[vertex]) {
      result.vertices.push_back(shape.vertices[vertex]);
    }
    remap[vertex] = static_cast<std::uint32_t>(result.vertices.size() - 1);
  }
  for (const auto& corners : shape.triangles) {
    const std::array<std::uint32_t, 3> merged{remap[corners[0]], remap[corners[1]], remap[corners[2]]};
    if (merged[0] != merged[1] && merged[1] != merged[2] && merged[2] != merged[0]) result.triangles.push_back(merged);
  }
  return result;
}

std::vector<HalfEdge> sorted_half_edges(const Shape& welded_shape) {
  std::vector<HalfEdge> halves;
  halves.reserve(3 * welded_shape.triangles.size());
  for (int triangle = 0; triangle < std::ssize(welded_shape.triangles); ++triangle) {
    for (int side = 0; side < 3; ++side) {
      const std::uint32_t from = welded_shape.triangles[triangle][side];
      const std::uint32_t to = welded_shape.triangles[triangle][(side + 1) % 3];
      halves.push_back({std::min(from, to), std::max(from, to), triangle, side, from < to});
    }
  }
  std::ranges::stable_sort(
      halves, {}, [](const HalfEdge& half) { return std::uint64_t{half.low_vertex} << 32U | half.high_vertex; });
  return halves;
}

std::vector<Shape> connected_parts_of(const Shape& object) {
  const Shape shape = welded(object);
  DisjointSets sets(static_cast<int>(shape.vertices.size()));
  for (const auto& [a, b, c] : shape.triangles) {
    sets.join(static_cast<int>(a), static_cast<int>(b));
    sets.join(static_cast<int>(a), static_cast<int>(c));
  }
  std::map<int, Shape> parts;
  std::vector<std::uint32_t> remap(shape.vertices.size());
  for (int vertex = 0; vertex < std::ssize(shape.vertices); ++vertex) {
    Shape& part = parts[sets.find(vertex)];
    remap[vertex] = static_cast<std::uint32_t>(part.vertices.size());
    part.vertices.push_back(shape.vertices[vertex]);
  }
  for (const auto& [a, b, c] : shape.triangles)
    parts[sets.find(static_cast<int>(a))].triangles.push_back({remap[a], remap[b], remap[c]});
  std::vector<Shape> shapes;
  shapes.reserve(parts.size());
  for (auto& part : parts) shapes.push_back(std::move(part.second));
  return shapes;
}

Shells find_shells(const Shape& welded_shape) {
  const int count = static_cast<int>(welded_shape.triangles.size());
  DisjointSets pieces(count);
  std::vector<int> at_open_edges;
  for_each_edge(welded_shape, [&](auto first, auto last) {
    int balance = 0;
    for (auto half = first; half != last; ++half) {
      pieces.join(first->triangle, half->triangle);
      balance += half->ascending ? 1 : -1;
    }
    if (balance != 0) at_open_edges.push_back(first->triangle);
  });
  std::vector<bool> open(count);
  for (const int triangle : at_open_edges) open[pieces.find(triangle)] = true;

  Shells shells{std::vector<int>(count, -1), {}};
  for (int piece = 0; piece < count; ++piece) {
    if (pieces.find(piece) != piece || open[piece]) continue;
    const Vec3 origin = welded_shape.vertices[welded_shape.triangles[piece][0]];
    double volume = 0;
    pieces.for_each_member(piece, [&](int triangle) {
      const auto corner = [&](int i) { return welded_shape.vertices[welded_shape.triangles[triangle][i]] - origin; };
      volume += dot(corner(0), cross(corner(1), corner(2))) / 6;
      shells.of_triangle[triangle] = static_cast<int>(shells.volumes.size());
    });
    shells.volumes.push_back(volume);
  }
  return shells;
}

bool is_closed_and_convex(const Shape& shape) {
  const Shape joined = welded(shape);
  if (joined.triangles.size() < 4) return false;
  bool closed = true;
  for_each_edge(joined, [&](auto first, auto last) { closed = closed && last - first == 2; });
  if (!closed) return false;
  const ConvexRegion region(joined);
  return region.contains(mean_corner(joined), -convex_tolerance_m) &&
         std::ranges::all_of(joined.vertices, [&](const Vec3& v) { return region.contains(v, convex_tolerance_m); });
}

ConvexRegion::ConvexRegion(const Shape& shape) : bounds_(bounds_of(shape)) {
  if (shape.triangles.empty()) return;
  const Vec3 middle = mean_corner(shape);
  for (const auto& [a, b, c] : shape.triangles) {
    const Vec3& corner = shape.vertices[a];
    const Vec3 across = cross(shape.vertices[b] - corner, shape.vertices[c] - corner);
    if (length(across) < min_face_area_m2) continue;
    const Vec3 normal = normalized(dot(across, corner - middle) < 0 ? -across : across);
    planes_.push_back({normal, dot(normal, corner)});
  }
}

bool ConvexRegion::contains(const Vec3& point, double margin) const {
  return bounds_.grown(margin).contains(point) && std::ranges::all_of(planes_, [&](const Plane& plane) {
           return dot(plane.normal, point) <= plane.offset + margin;
         });
}

std::pair<double, double> ConvexRegion::heights_at(const Vec3& point, double sideways_margin) const {
  double low = bounds_.min.y;
  double high = bounds_.max.y;
  for (const Plane& plane : planes_) {
    const Vec3 sideways = horizontal(plane.normal);
    const double room = plane.offset + sideways_margin * length(sideways) - dot(sideways, point);
    if (plane.normal.y > 0) high = std::min(high, room / plane.normal.y);
    if (plane.normal.y < 0) low = std::max(low, room / plane.normal.y);
    if (plane.normal.y == 0 && room < 0) return {infinity, -infinity};
  }
  return {low, high};
}

}  // namespace levelproof
