// These are the queries that a moving body makes of its nav grid.
#include "agents/navigation/nav_grid.h"

#include <set>

namespace levelproof {
namespace {

// No point of a lattice's square is further than this from a corner, in pitches.
constexpr double widest_miss = 0.75;
constexpr double usual_margin_m = 0.12;
constexpr double margin_tolerance_m = 0.02;
constexpr double gate_range_m = 2.5;
constexpr double turn_sample_m = 0.25;
// Two floors are at least this far apart.
constexpr double min_storey_m = 0.45;

}  // namespace

std::optional<NavGrid> NavGrid::parts_for(const Body& body, const std::vector<Vec3>& starts) const {
  const auto shape_of = [](const Body& one) {
    return std::tuple(one.moves, one.flies, one.radius, one.height, min_height(one), is_box(one), one.step,
                      one.max_slope);
  };
  if (!is_whole_ || body.moves != Locomotion::Walk || shape_of(body) != shape_of(body_)) return std::nullopt;
  std::set<int> parts;
  for (const Vec3& feet : starts) {
    const int node = node_near(feet, own_side());
    if (node < 0) return std::nullopt;
    parts.insert(nodes_[node].part);
  }
  NavGrid copy(body, pitch_);
  std::vector<int> numbers(nodes_.size(), -1);
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (!parts.contains(nodes_[node].part)) continue;
    numbers[node] = static_cast<int>(copy.nodes_.size());
    copy.add_node(nodes_[node]);
  }
  for (NavNode& node : copy.nodes_) {
    const int first = std::exchange(node.first_edge, static_cast<int>(copy.edges_.size()));
    for (const NavEdge& edge : std::span(edges_).subspan(first, node.edge_count))
      copy.edges_.emplace_back(edge).to = numbers[edge.to];
  }
  return copy;
}

void NavGrid::add_node(const NavNode& node) {
  nodes_.push_back(node);
  nodes_by_cell_.add(cell_of(node.feet), heights_of(node));
}

double NavGrid::height_off(int node, double y) const {
  const Heights own = heights_of(nodes_[node]);
  return std::max({0.0, own.low - y, y - own.high});
}

template <typename Visit>
void NavGrid::for_each_node_around(const Vec3& point, int cells, double rise, const Visit& visit) const {
  nodes_by_cell_.for_each_around(cell_of(point), cells, {point.y - rise, point.y + rise},
                                 [&](int node) { visit(node, horizontal_distance(nodes_[node].feet, point)); });
}

int NavGrid::node_near(const Vec3& feet, double range) const {
  std::pair<double, int> best{infinity, -1};
  const auto consider = [&](int node, double apart) {
    const double off = height_off(node, feet.y);
    if (apart <= range && off <= min_storey_m + apart) best = std::min(best, {apart + off, node});
  };
  for_each_node_around(feet, 0, min_storey_m + range, consider);
  if (best.first > pitch_ / 2)
    for_each_node_around(feet, static_cast<int>(std::ceil(range / pitch_)), min_storey_m + range, consider);
  return best.second;
}

std::vector<int> NavGrid::nodes_around(const Vec3& point, double range) const {
  std::vector<int> found;
  for_each_node_around(point, static_cast<int>(std::ceil(range / pitch_)), infinity, [&](int node, double apart) {
    if (apart <= range) found.push_back(node);
  });
  std::ranges::sort(found);
  return found;
}

int NavGrid::nearest_by_edges(int node, const Vec3& point, bool minds_height) const {
  const auto apart = [&](int other) {
    return length_squared(horizontal(nodes_[other].feet - point)) +
           (minds_height ? square(height_off(other, point.y)) : 0);
  };
  // Within half a pitch of one node of the lattice, no other is nearer.
  for (double least = apart(node); least > square(pitch_ / 2);) {
    const int from = node;
    for (const NavEdge& edge : edges_of(from)) {
      if (const double its = apart(edge.to); its < least) std::tie(least, node) = std::pair{its, edge.to};
    }
    if (node == from) break;
  }
  return node;
}

int NavGrid::track(int last, const Vec3& feet) const {
  if (last >= 0) {
    const int node = nearest_by_edges(last, feet, true);
    if (horizontal_distance(nodes_[node].feet, feet) <= 2 * pitch_ && height_off(node, feet.y) <= min_storey_m + pitch_)
      return node;
  }
  return node_near(feet, 2 * pitch_);
}

bool NavGrid::is_low(int node) const {
  const Heights& free = nodes_[node].free;
  return free.high - free.low < body_.altitude - height_of(body_) / 2 + flying_margin_m;
}

bool NavGrid::is_nook(int node) const {
  return body_.moves == Locomotion::Fly && nodes_[node].free.high - nodes_[node].free.low < 2 * flying_margin_m;
}

// The edge that gets on along the line and strays least from it.
const NavEdge* NavGrid::edge_along(int node, const Vec3& feet, const Vec3& direction, const Heights& free) const {
  const NavEdge* best = nullptr;
  double least = widest_miss * pitch_;
  for (const NavEdge& edge : edges_of(node)) {
    const Vec3& next = nodes_[edge.to].feet;
    if (dot(next - nodes_[node].feet, direction) < pitch_ / 4 || edge.low > free.high || edge.high < free.low) continue;
    if (const double aside = std::abs(dot(next - feet, left_of(direction))); aside < least) {
      least = aside;
      best = &edge;
    }
  }
  return best;
}

std::optional<StraightRun> NavGrid::straight_run(int from, const Vec3& feet, int to, const Vec3& point) const {
  const double run = horizontal_distance(feet, point);
  const Vec3 direction = normalized(horizontal(point - feet));
  // A body that is already nearer to a wall may stay as near.
  const double margin = std::min({outer_radius_of(body_) - body_.radius + usual_margin_m,
                                  std::max(clearance_at(from, feet), 0.0), std::max(clearance_at(to, point), 0.0)}) -
                        margin_tolerance_m;
  StraightRun line;
  double done = 0;
  for (int node = from; node != to;) {
    const std::span<const NavEdge> edges = edges_of(node);
    const auto last = run - done < 2 * pitch_ ? std::ranges::find(edges, to, &NavEdge::to) : edges.end();
    const NavEdge* edge = last != edges.end() ? &*last : edge_along(node, feet, direction, line.free);
    if (edge == nullptr || done > run) return std::nullopt;
    const double along = dot(nodes_[edge->to].feet - feet, direction);
    const double reached = std::clamp(along, 0.0, run);
    for (const double at : {(done + reached) / 2, reached}) {
      if (clearance_at(edge->to, feet + direction * at) < margin) return std::nullopt;
    }
    line.free = overlap(line.free, {edge->low, edge->high});
    if (line.free.low > line.free.high) return std::nullopt;
    if (feet.y < edge->low || feet.y > edge->high) line.leeway = std::min(line.leeway, std::max(done, 0.0));
    line.passes_low_gate = line.passes_low_gate || (done < gate_range_m && is_low(edge->to) != is_low(node));
    done = along;
    node = edge->to;
  }
  return line;
}

bool NavGrid::has_room_to_turn(int node, Vec3 feet, double heading, double angle, double run) const {
  const double margin = std::min(0.0, clearance_at(node, feet)) - margin_tolerance_m;
  const auto can_go = [&](double way, double turn) {
    const int count = static_cast<int>(std::ceil(way / turn_sample_m));
    for (int i = 0; i < count; ++i) {
      feet += heading_of(heading + turn * (i + 0.5) / count) * (way / count);
      node = nearest_by_edges(node, feet, false);
      if (clearance_at(node, feet) < margin || horizontal_distance(nodes_[node].feet, feet) > 1.5 * pitch_)
        return false;
    }
    heading += turn;
    return true;
  };
  return can_go(std::abs(angle) * turning_radius_of(body_), angle) && can_go(run, 0);
}

}  // namespace levelproof
