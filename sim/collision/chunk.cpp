#include "sim/collision/chunk.h"

#include "core/parallel.h"

namespace levelproof {
namespace {

constexpr std::size_t faces_per_task = 1U << 14U;

// The crack that 32-bit rounding leaves between two pieces that were modelled to meet, 2 km from the origin.
constexpr double crack_m = 3e-4;
// Where the ground's outline meets a seam at a slant, a line beside the seam leaves the ground this early.
constexpr double loose_end_m = 5e-3;

struct Part {
  double from;  // m along the line
  double to;
};

// The horizontal unit normal of the edge, pointing out of the triangle.
Vec3 outwards_of(const Triangle& triangle, int edge) {
  const Vec3 aside = left_of(normalized(horizontal(triangle.edge_end(edge) - triangle.corners[edge])));
  return dot(aside, triangle.corners[(edge + 2) % 3] - triangle.corners[edge]) > 0 ? -aside : aside;
}

Part part_over(const Triangle& triangle, const Vec3& start, const Vec3& along) {
  Part part{-infinity, infinity};
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 outwards = outwards_of(triangle, edge);
    const double room = crack_m / 2 - dot(outwards, start - triangle.corners[edge]);
    const double rate = dot(outwards, along);
    if (rate > 0) part.to = std::min(part.to, room / rate);
    if (rate < 0) part.from = std::max(part.from, room / rate);
    if (rate == 0 && room < 0) return {0, -1};
  }
  return part;
}

// Whether coplanar triangles cover the far side of this edge of a horizontal triangle. This finds the seams whose two
// sides share no edge: T-junctions, and slabs that overlap.
bool is_flush_seam(const Chunk& chunk, const Triangle& triangle, int edge) {
  const Vec3 start = triangle.corners[edge] + outwards_of(triangle, edge) * crack_m;
  const Vec3 run = triangle.edge_end(edge) - triangle.corners[edge];
  if (length(run) < 4 * loose_end_m) return false;
  std::vector<Part> parts;
  chunk.any_triangle_in(segment_bounds(start, start + run).grown(crack_m), [&](const Triangle& other) {
    if (!other.is_level() || other.kills != triangle.kills || other.corners == triangle.corners) return false;
    if (const Part part = part_over(other, start, normalized(run)); part.from <= part.to) parts.push_back(part);
    return false;
  });
  std::ranges::sort(parts, {}, &Part::from);
  double covered = loose_end_m;
  for (const Part& part : parts) covered = part.from <= covered ? std::max(covered, part.to) : covered;
  return covered >= length(run) - loose_end_m;
}

// Faces that share an edge get opposite signs for it, so no line slips between them.
bool is_pierced(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& along) {
  const std::array sides{dot(along, cross(a, b)), dot(along, cross(b, c)), dot(along, cross(c, a))};
  const auto [least, most] = std::ranges::minmax(sides);
  if ((least < 0) == (most > 0)) return false;
  const double share = dot(a, cross(b, c)) / (sides[0] + sides[1] + sides[2]);
  return share > 0 && share <= 1;
}

}  // namespace

Chunk::Chunk(const ChunkSource& source, RayDevice device, int threads)
    : door_(source.door), mesh_(weld_chunk(source)), bounds_(bounds_of(mesh_.shape)), device_(std::move(device)) {
  parallel_for(2, mesh_.traits.size() > faces_per_task ? threads : 1, [&](int task) {
    if (task == 0) return mark_topology(mesh_);
    tree_ = BoxTree(
        mesh_.shape.triangles.size(), [&](std::uint32_t face) { return mesh_.bounds_of(face); }, origin());
  });
  mark_flush_seams(threads);
  made_ = std::vector<std::atomic<const Triangle*>>(tree_.leaf_count());
}

Chunk::~Chunk() {
  for (const std::atomic<const Triangle*>& triangles : made_) delete[] triangles.load(std::memory_order_relaxed);
}

void Chunk::mark_flush_seams(int threads) {
  constexpr std::uint8_t all_edges = 7;
  std::vector<std::uint8_t> seams(mesh_.traits.size());
  parallel_for(static_cast<int>(seams.size() / faces_per_task) + 1, threads, [&](int task) {
    const std::size_t first = task * faces_per_task;
    for (std::size_t face = first; face < std::min(first + faces_per_task, seams.size()); ++face) {
      const ChunkMesh::Traits& traits = mesh_.traits[face];
      if (!traits.is_obstacle() || traits.inner_edges == all_edges || mesh_.bounds_of(face).size().y > level_within_m)
        continue;
      const Triangle triangle = mesh_.triangle_of(face);
      for (int edge = 0; edge < 3 && triangle.is_level(); ++edge) {
        if (!has_bit(triangle.inner_edges, edge) && is_flush_seam(*this, triangle, edge)) seams[face] |= 1U << edge;
      }
    }
  });
  for (std::size_t face = 0; face < seams.size(); ++face) mesh_.traits[face].inner_edges |= seams[face];
}

// Two threads may make the same triangles at once. Those of the first to finish are kept.
const Triangle* Chunk::triangles_of(const BoxTree::Leaf& leaf) const {
  const Triangle* kept = made_[leaf.index].load(std::memory_order_acquire);
  if (kept != nullptr) return kept;
  auto made = std::make_unique<Triangle[]>(leaf.items.size());  // NOLINT(*-avoid-c-arrays)
  for (std::size_t i = 0; i < leaf.items.size(); ++i) {
    if (mesh_.traits[leaf.items[i]].is_obstacle()) made[i] = mesh_.triangle_of(leaf.items[i]);
  }
  return made_[leaf.index].compare_exchange_strong(kept, made.get()) ? made.release() : kept;
}

void Chunk::gather(const Box& box, std::vector<const Triangle*>& found) const {
  tree_.any_leaf_in(box, [&](const BoxTree::Leaf& leaf) {
    for (const Triangle& triangle : std::span(triangles_of(leaf), leaf.items.size())) {
      if (triangle.bounds.overlaps(box) && !triangle.bounds.empty()) found.push_back(&triangle);
    }
    return false;
  });
}

const std::shared_ptr<const Shape>& Chunk::solids() const {
  return solids_.get([&] {
    Shape shape{mesh_.shape.vertices};
    for (std::size_t face = 0; face < mesh_.traits.size(); ++face) {
      if (mesh_.traits[face].is_obstacle() && !mesh_.traits[face].kills)
        shape.triangles.push_back(mesh_.shape.triangles[face]);
    }
    return std::make_shared<const Shape>(std::move(shape));
  });
}

const RayScene& Chunk::sight() const {
  return sight_.get([&] {
    Shape opaque{mesh_.shape.vertices};
    for (std::size_t face = 0; face < mesh_.traits.size(); ++face) {
      if (mesh_.traits[face].stops_sight) opaque.triangles.push_back(mesh_.shape.triangles[face]);
    }
    return RayScene(device_, opaque, origin());
  });
}

std::optional<Triangle> Chunk::blocker_of(const Vec3& from, const Vec3& to) const {
  std::optional<Triangle> blocker;
  tree_.any_leaf_along(from, to, [&](const BoxTree::Leaf& leaf) {
    const auto found = std::ranges::find_if(leaf.items, [&](std::uint32_t face) {
      return mesh_.traits[face].stops_sight && is_pierced(mesh_.corner(face, 0) - from, mesh_.corner(face, 1) - from,
                                                          mesh_.corner(face, 2) - from, to - from);
    });
    if (found != leaf.items.end()) blocker = mesh_.triangle_of(*found);
    return blocker.has_value();
  });
  return blocker;
}

}  // namespace levelproof
