#include "sim/streaming/chunk_edges.h"

#include <cassert>

#include "sim/collision/triangle.h"
#include "sim/streaming/chunk_pieces.h"

namespace levelproof {
namespace {

// Of a unit normal: the upward part below which a face is upright, and the outward part above which it is a skirt.
constexpr double upright_normal = 0.02;
constexpr double outward_normal = 0.95;
constexpr double lined_share = 0.9;
constexpr double level_gradient = 1e-3;
constexpr double terraced_share = 0.75;
constexpr double max_inset_m = 0.01;

// In the border's own axes, with z the depth into the chunk.
Vec3 seen_from(int side, double size, const Vec3& point) {
  const double depth = side % 2 == 0 ? point.x : point.z;
  return {side % 2 == 0 ? point.z : point.x, point.y, side < 2 ? depth : size - depth};
}

// The triangle is cut just inside the border, to allow for an exporter's rounding, and extrapolated along its slope.
void add_triangle(ChunkEdge& edge, const std::array<Vec3, 3>& corners, bool is_ground, bool faces_up, double inset) {
  const auto [nearest, deepest] = std::minmax({corners[0].z, corners[1].z, corners[2].z});
  if (nearest > inset) return;
  const Vec3 normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
  if (std::abs(normal.z) > outward_normal && deepest >= -inset) edge.faces.push_back(corners);
  if (deepest <= inset || std::abs(normal.y) < upright_normal) return;
  std::vector<Vec3> ends;
  for_each_side(corners, [&](const Vec3& from, const Vec3& to) {
    if ((from.z > inset) == (to.z > inset)) return;
    const Vec3 cut = lerp(from, to, (inset - from.z) / (to.z - from.z));
    ends.push_back({cut.x, cut.y + inset * normal.z / normal.y, 0});
  });
  assert(ends.size() == 2);
  const auto [from, to] = std::ranges::minmax(ends, {}, &Vec3::x);
  // A facet that only touches the border with a corner would be carried past its neighbours.
  if (to.x - from.x > 4 * inset) edge.surfaces.push_back({from, to, is_ground, nearest < -inset, faces_up});
}

// The horizontal area of the level ground and of all ground, and whether any inner ground triangle is upright.
struct Terracing {
  double level_area = 0;
  double area = 0;
  bool has_riser = false;
};

void add_piece(ChunkEdges& edges, const ChunkPiece& piece, double size, double inset, Terracing& terracing) {
  for (const auto& [a, b, c] : piece.shape.triangles) {
    const std::array corners{piece.shape.vertices[a], piece.shape.vertices[b], piece.shape.vertices[c]};
    const Vec3 across = cross(corners[1] - corners[0], corners[2] - corners[0]);
    bool is_within = true;
    for (int side = 0; side < 4; ++side) {
      const std::array seen{seen_from(side, size, corners[0]), seen_from(side, size, corners[1]),
                            seen_from(side, size, corners[2])};
      add_triangle(edges.sides.at(side), seen, piece.is_large, across.y > 0, inset);
      is_within = is_within &&
                  std::ranges::any_of(seen, [&](const Vec3& corner) { return corner.z > size * (1 - lined_share); });
    }
    if (!piece.is_large) continue;
    terracing.area += std::abs(across.y);
    if (length(horizontal(across)) < level_gradient * std::abs(across.y)) terracing.level_area += std::abs(across.y);
    if (is_within && std::abs(across.y) < upright_normal * length(across)) terracing.has_riser = true;
  }
}

double height_of(const ChunkEdge::Stretch& stretch, double along) {
  return lerp(stretch.from, stretch.to, (along - stretch.from.x) / (stretch.to.x - stretch.from.x)).y;
}

using Layers = std::vector<const ChunkEdge::Stretch*>;

// The layers of ground at the point, from the bottom up. Props count only where there is no ground, undersides only
// where there is no top, and a deck that hangs over the border only where nothing ends at it.
Layers layers_at(const ChunkEdge& edge, double along) {
  const auto rank = [](const ChunkEdge::Stretch* one) {
    return std::tuple{one->is_ground, one->faces_up, !one->overhangs};
  };
  Layers layers;
  for (const ChunkEdge::Stretch& stretch : edge.surfaces) {
    if (along < stretch.from.x || along > stretch.to.x || (!layers.empty() && rank(&stretch) < rank(layers.front())))
      continue;
    if (!layers.empty() && rank(&stretch) > rank(layers.front())) layers.clear();
    layers.push_back(&stretch);
  }
  std::ranges::stable_sort(layers, {}, [&](const ChunkEdge::Stretch* one) { return height_of(*one, along); });
  if (!layers.empty() && layers.front()->overhangs) layers.resize(1);
  return layers;
}

// How much of the upright line from `low` to `high` no face of either side covers.
double left_open(const ChunkEdge& first, const ChunkEdge& second, double along, double low, double high) {
  std::vector<std::pair<double, double>> covers;
  for (const ChunkEdge* edge : {&first, &second}) {
    for (const std::array<Vec3, 3>& face : edge->faces) {
      Box span;
      for_each_side(face, [&](const Vec3& from, const Vec3& to) {
        if ((from.x > along) != (to.x > along)) span.add(lerp(from, to, (along - from.x) / (to.x - from.x)));
      });
      if (!span.empty()) covers.emplace_back(span.min.y, span.max.y);
    }
  }
  std::ranges::sort(covers);
  double open = 0;
  for (const auto& [bottom, top] : covers) {
    open += std::clamp(bottom, low, high) - low;
    low = std::clamp(top, low, high);
  }
  return open + high - low;
}

class BorderScan {
 public:
  BorderScan(const ChunkEdge& first, const ChunkEdge& second, SeamRule rule, double tolerance)
      : first_(first), second_(second), rule_(rule), tolerance_(tolerance) {}

  std::optional<BorderFault> worst(double size) {
    std::vector<double> breaks;
    for (const ChunkEdge* edge : {&first_, &second_}) {
      for (const ChunkEdge::Stretch& stretch : edge->surfaces)
        breaks.insert(breaks.end(), {stretch.from.x, stretch.to.x});
    }
    for (double& along : breaks) along = std::clamp(along, 0.0, size);
    std::ranges::sort(breaks);
    for (std::size_t i = 1; i < breaks.size(); ++i) {
      if (breaks[i] - breaks[i - 1] > shortest_span_m) compare(breaks[i - 1], breaks[i]);
    }
    if (edge_.size > 0) return edge_;
    return step_.size > tolerance_ ? std::optional(step_) : std::nullopt;
  }

 private:
  static constexpr double shortest_span_m = 2 * max_inset_m;
  static constexpr double nudge_share = 1e-3;

  void compare(double from, double to) {
    const double middle = (from + to) / 2;
    Layers more = layers_at(first_, middle);
    Layers fewer = layers_at(second_, middle);
    if (more.size() < fewer.size()) std::swap(more, fewer);
    if (more.empty() || (!more.front()->is_ground && (fewer.empty() || !fewer.front()->is_ground))) return;
    if (fewer.empty()) {
      // A cliff closes the edge of an island.
      const double top = height_of(*more.back(), middle);
      if (left_open(first_, second_, middle, top - 4 * tolerance_, top - 2 * tolerance_) > tolerance_)
        edge_ = {SeamKind::Edge, edge_.size + to - from, middle, top};
      return;
    }
    for (std::size_t i = rule_ == SeamRule::Exact ? 0 : fewer.size() - 1; i < fewer.size(); ++i) {
      const auto apart = [&](const ChunkEdge::Stretch* one) {
        return std::abs(height_of(*one, middle) - height_of(*fewer[i], middle));
      };
      const ChunkEdge::Stretch* match = more.size() == fewer.size() ? more[i] : std::ranges::min(more, {}, apart);
      for (const double along : {std::lerp(from, to, nudge_share), std::lerp(to, from, nudge_share)})
        measure(along, height_of(*match, along), height_of(*fewer[i], along), rule_ == SeamRule::Skirted || i > 0);
    }
  }

  void measure(double along, double one, double other, bool faces_count) {
    const auto [low, high] = std::minmax(one, other);
    if (high - low <= std::max(step_.size, tolerance_)) return;
    const double open = faces_count ? left_open(first_, second_, along, low, high) : high - low;
    if (open > step_.size) step_ = {SeamKind::Step, open, along, (low + high) / 2};
  }

  const ChunkEdge& first_;
  const ChunkEdge& second_;
  SeamRule rule_;
  double tolerance_;
  BorderFault step_{SeamKind::Step, 0, 0, 0};
  BorderFault edge_{SeamKind::Edge, 0, 0, 0};
};

ChunkEdges edges_of_pieces(const std::vector<ChunkPiece>& pieces, double size, double tolerance) {
  ChunkEdges edges;
  Box ground;
  Terracing terracing;
  for (const ChunkPiece& piece : pieces) {
    add_piece(edges, piece, size, std::min(tolerance, max_inset_m) / 2, terracing);
    if (piece.is_large) ground.add(piece.bounds);
  }
  for (int side = 0; side < 4 && !ground.empty(); ++side) {
    const Vec3 low = seen_from(side, size, ground.min);
    const Vec3 high = seen_from(side, size, ground.max);
    ChunkEdge& edge = edges.sides.at(side);
    edge.shortfall = std::min(low.z, high.z);
    edge.is_lined = high.x - low.x >= lined_share * size && edge.shortfall <= (1 - lined_share) * size;
  }
  edges.middle_height = ground.empty() ? 0 : ground.centre().y;
  edges.size = size;
  edges.is_terraced = terracing.has_riser && terracing.level_area >= terraced_share * terracing.area;
  return edges;
}

}  // namespace

ChunkEdges edges_of(const Level& chunk, double size, double tolerance) {
  return edges_of_pieces(ground_pieces_of(chunk, size), size, tolerance);
}

std::optional<ChunkEdges> drawn_edges_of(const Level& chunk, double size, double tolerance) {
  const auto is_collider = [](const Mesh& mesh) { return mesh.surface.stops_bodies && !mesh.drawn; };
  if (std::ranges::none_of(pieces_of(chunk, size, is_collider), &ChunkPiece::is_large)) return std::nullopt;
  const std::vector<ChunkPiece> drawn = drawn_ground_of(chunk, size);
  return drawn.empty() ? std::nullopt : std::optional(edges_of_pieces(drawn, size, tolerance));
}

std::optional<BorderFault> fault_between(const ChunkEdges& first, const ChunkEdges& second, int axis, SeamRule rule,
                                         double tolerance) {
  assert(axis == 0 || axis == 1);
  const ChunkEdge& before = first.sides.at(axis + 2);
  const ChunkEdge& after = second.sides.at(axis);
  if (before.is_lined && after.is_lined) {
    const double gap = before.shortfall + after.shortfall;
    if (gap > tolerance) return BorderFault{SeamKind::Gap, gap, first.size / 2, first.middle_height};
    // One reaches over the border to the other, so there is nothing on it to compare.
    if (before.surfaces.empty() || after.surfaces.empty()) return std::nullopt;
  }
  return BorderScan(before, after, rule, tolerance).worst(first.size);
}

}  // namespace levelproof
