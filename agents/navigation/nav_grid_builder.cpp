// Grows a nav grid from its seeds, by trying the proxy body at each lattice point and between them.

#include <bit>
#include <cassert>

#include "agents/navigation/nav_grid.h"
#include "core/disjoint_sets.h"
#include "sim/navigation/free_heights.h"
#include "sim/navigation/grid_search.h"

namespace levelproof {
namespace {

constexpr double pitch_in_radii = 1.25;
constexpr double sample_pitch_in_radii = 1.2;
constexpr double finest_sample_m = 0.06;
// Each start gets its surroundings, however large the nav grid already is.
constexpr std::size_t min_nodes_per_start = 4'000;
constexpr double tile_in_pitches = 4;
// Triangles are gathered in bands of this height, so that a node pays nothing for the other storeys.
constexpr double band_m = 6;
constexpr double crawlers_slack_m = 0.012;
constexpr double min_slit_m = 0.15;
constexpr double kill_margin_m = 0.1;
// A flier's edge that is less high than this is swept, because samples can miss a beam or the slope of a roof.
constexpr double swept_slit_m = 1.2;
// Where the body does not fit on the lattice, it is tried this many pitches to the side, which finds doorways.
constexpr std::array sidesteps{0.24, -0.24, 0.48, -0.48};
constexpr Heights all_heights{-infinity, infinity};
constexpr std::array<Vec3, 8> compass{
    {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 1}, {-1, 0, 1}, {1, 0, -1}, {-1, 0, -1}}};

// A round body slides into a gap of just its own size, but a box jams.
Body with_slack(Body body) {
  if (body.moves == Locomotion::Crawl) body.radius += crawlers_slack_m;
  return body;
}

double size_of(const Heights& heights) { return heights.high - heights.low; }

}  // namespace

// It works in the proxy body's stretched heights.
class NavGridBuilder {
 public:
  NavGridBuilder(NavGrid& nav_grid, const World& world, const WorldState& state)
      : nav_grid_(nav_grid),
        world_(world),
        state_(state),
        proxy_(proxy_body_for(with_slack(nav_grid.body_))),
        body_(proxy_.body),
        footing_(body_),
        finder_(capsule_of(body_)),
        flies_(body_.moves == Locomotion::Fly),
        steepest_gradient_(std::tan(radians(body_.max_slope))) {}

  // Does nothing if there is a node within `range` horizontally and `rise` vertically already.
  void spread_from(const Vec3& feet, double range, std::size_t limit, double rise = infinity) {
    const int known = nav_grid_.node_near(feet, range);
    if (known >= 0 && std::abs(nav_grid_[known].feet.y - feet.y) <= rise) return;
    start_height_ = feet.y;
    const std::optional<Placement> seed = placement_near(stretched(feet, proxy_.stretch));
    if (!seed) return;
    auto next = static_cast<std::size_t>(add(*seed));
    for (; next < placements_.size() && placements_.size() < limit; ++next) spread(static_cast<int>(next));
    if (next < placements_.size()) nav_grid_.is_whole_ = false;
  }

  // The missing edges of the nodes added since the last call. A node on a beam has a border on either side.
  [[nodiscard]] std::vector<std::pair<int, Vec3>> take_borders() {
    std::vector<std::pair<int, Vec3>> borders;
    for (; borders_taken_ < std::ssize(placements_); ++borders_taken_) {
      const auto lacks = [&](std::size_t point) { return (linked_[borders_taken_] >> point & 1U) == 0; };
      Vec3 outwards;
      for (std::size_t point = 0; point < compass.size(); ++point) outwards += lacks(point) ? compass[point] : Vec3{};
      if (outwards != Vec3{}) borders.emplace_back(borders_taken_, normalized(outwards));
      // At a corner, the ground may go on along either side.
      const bool is_corner =
          lacks(0) != lacks(1) && lacks(2) != lacks(3) && std::popcount(linked_[borders_taken_] & 0xFFU) <= 3;
      const bool is_tip = std::popcount(linked_[borders_taken_] & 0xFU) <= 1;
      for (std::size_t point = 0; point < compass.size() / 2; ++point) {
        if (lacks(point) && (is_corner || is_tip || dot(compass[point], outwards) <= 0))
          borders.emplace_back(borders_taken_, compass[point]);
      }
    }
    return borders;
  }

  void finish(const RoomIndex& rooms) {
    std::vector<NavNode>& nodes = nav_grid_.nodes_;
    for (const auto& [from, edge] : edges_) {
      ++nodes[from].edge_count;
      ++nodes[edge.to].edge_count;
    }
    int first = 0;
    for (NavNode& node : nodes) node.first_edge = std::exchange(first, first + std::exchange(node.edge_count, 0));
    nav_grid_.edges_.resize(first);
    DisjointSets parts(static_cast<int>(placements_.size()));
    for (const auto& [from, edge] : edges_) {
      nav_grid_.edges_[nodes[from].first_edge + nodes[from].edge_count++] = edge;
      NavNode& other = nodes[edge.to];
      nav_grid_.edges_[other.first_edge + other.edge_count++] = {from, edge.length, edge.low, edge.high};
      parts.join(from, edge.to);
    }
    int room = -1;
    for (int index = 0; index < std::ssize(placements_); ++index) {
      NavNode& node = nav_grid_.nodes_[index];
      node.part = parts.find(index);
      room = node.room = rooms.track(room, node.feet + up(height_of(nav_grid_.body_) / 2));
    }
  }

 private:
  struct Placement {
    Vec3 point;  // only x and z count
    Slot slot;

    [[nodiscard]] Heights free() const { return {slot.low, slot.high}; }
    [[nodiscard]] double ground() const { return slot.rest.rest_point.y; }
  };

  const Triangle* as_stretched(const Triangle* triangle) {
    if (proxy_.stretch == 1) return triangle;
    const auto [entry, is_new] = stretched_.try_emplace(triangle);
    if (is_new) {
      const auto corner = [&](int at) { return stretched(triangle->corners[at], proxy_.stretch); };
      entry->second = make_triangle(corner(0), corner(1), corner(2));
      entry->second.kills = triangle->kills;
    }
    return &entry->second;
  }

  // Keeps the triangles that matter to the edges from one point, where the feet are at these heights.
  void gather_near(const Vec3& point, const Heights& free) {
    const double side = tile_in_pitches * nav_grid_.pitch_;
    const double range = body_.radius + 2 * nav_grid_.pitch_;
    const double climb = climb_over(range);
    const double head = body_.flies ? body_.altitude + body_.height : body_.height;
    const auto around = [&](double low, double high) { return Heights{low - climb, high + climb + head}; };
    const double band = std::floor(free.low / band_m);
    const Voxel tile{static_cast<int>(std::lround(point.x / side)), flies_ ? 0 : static_cast<int>(band),
                     static_cast<int>(std::lround(point.z / side))};
    const auto [entry, is_new] = tiles_.try_emplace(key_of(tile));
    if (is_new) {
      const Heights tall = flies_ ? all_heights : around(band * band_m, (band + 1) * band_m);
      const Vec3 centre{tile[0] * side, 0, tile[2] * side};
      const Box column{centre + up(tall.low / proxy_.stretch), centre + up(tall.high / proxy_.stretch)};
      world_.gather(column.grown({side / 2 + range, height_tolerance_m, side / 2 + range}), state_, entry->second);
      for (const Triangle*& triangle : entry->second) triangle = as_stretched(triangle);
    }
    gathered_ = flies_ ? Heights{(band - 1) * band_m, (std::ceil(free.high / band_m) + 1) * band_m + head}
                       : around(free.low, free.low);
    const Box box{{point.x - range, gathered_.low, point.z - range},
                  {point.x + range, gathered_.high, point.z + range}};
    near_.clear();
    walls_.clear();
    for (const Triangle* triangle : entry->second) {
      if (!triangle->bounds.overlaps(box)) continue;
      near_.push_back(triangle);
      if (triangle->kills || !footing_.is_walkable(*triangle)) walls_.push_back(triangle);
    }
  }

  // Whether only floors and ceilings lie along the line.
  [[nodiscard]] bool is_open_between(const Vec3& from, const Vec3& to) const {
    const Box swept = segment_bounds(from, to).grown({body_.radius, infinity, body_.radius});
    return std::ranges::all_of(walls_, [&](const Triangle* wall) {
      if (!wall->bounds.overlaps(swept)) return true;
      const auto [least, most] = std::minmax({dot(horizontal(wall->normal), from - wall->corners[0]),
                                              dot(horizontal(wall->normal), to - wall->corners[0])});
      return std::max(least, -most) > body_.radius + std::abs(wall->normal.y) * wall->bounds.size().y;
    });
  }

  // A start against a wall lacks the slack that the nav grid leaves.
  [[nodiscard]] std::optional<Placement> placement_near(const Vec3& feet) {
    gather_near(feet, flies_ ? all_heights : Heights{feet.y, feet.y});
    for (std::size_t i = 0; i <= compass.size(); ++i) {
      const Vec3 point = i == 0 ? feet : feet + compass[i - 1] * (2 * crawlers_slack_m);
      const auto off = [&](const Slot& s) {
        return flies_ ? std::max(s.low - point.y, point.y - s.high) : std::abs(s.low - point.y);
      };
      const Slot slot = std::ranges::min(finder_.slots_at(point, near_), {}, off);
      if (off(slot) <= climb_over(body_.radius) && (flies_ || holds(slot))) return Placement{point, slot};
    }
    return std::nullopt;
  }

  [[nodiscard]] double climb_over(double run) const { return body_.step + run * steepest_gradient_; }

  [[nodiscard]] bool holds(const Slot& slot) const {
    return slot.floor != nullptr && !slot.floor->kills &&
           footing_.holds(*slot.floor, rest_normal_y(slot.rest, capsule_of(body_)));
  }

  // A body that hangs out over a drop is held too, but should not be sent there.
  [[nodiscard]] bool is_over_floor(const Placement& placement) const {
    return placement.slot.rest.rests_on_face || std::ranges::any_of(near_, [&](const Triangle* triangle) {
             double height = 0;
             return height_at(*triangle, placement.point.x, placement.point.z, height) &&
                    height <= placement.ground() + height_tolerance_m &&
                    height >= placement.ground() - climb_over(body_.radius);
           });
  }

  // A path along the very edge of a kill volume would dip into it between two nodes. One under the floor is safe.
  [[nodiscard]] bool is_near_kill_volume(const Placement& placement) const {
    return std::ranges::any_of(walls_, [&](const Triangle* face) {
      return face->kills && face->bounds.max.y > placement.slot.floor->bounds.min.y &&
             nearest_contact(*face, capsule_of(body_), horizontal(placement.point) + up(placement.slot.low)).gap <
                 kill_margin_m;
    });
  }

  // The slot at the point that a body on the ground would come to.
  [[nodiscard]] std::optional<Placement> placement_after(const Placement& from, const Vec3& point) {
    const double climb = climb_over(horizontal_distance(from.point, point));
    if (finder_.is_walled_off(
            point, {from.slot.low, std::min(from.slot.high, from.slot.low + climb + contact_tolerance_m)}, walls_))
      return std::nullopt;
    for (const Slot& slot : finder_.slots_at(point, near_)) {
      if (std::abs(slot.low - from.slot.low) <= climb && slot.low <= from.slot.high && slot.high >= from.slot.low)
        return Placement{point, slot};
    }
    return std::nullopt;
  }

  [[nodiscard]] bool is_one_step(const Placement& from, const Placement& to) const {
    const auto rise = [&](const Placement& placement) {
      if (!placement.slot.rest.rests_on_face) return 0.0;
      const double normal_y = std::abs(placement.slot.floor->normal.y);
      return (horizontal_distance(from.point, to.point) + body_.radius) * gradient_of(normal_y);
    };
    return std::abs(to.ground() - from.ground()) <= std::max({body_.step, rise(from), rise(to)}) + height_tolerance_m;
  }

  // Halves the segment until each piece is short and has no ledge.
  [[nodiscard]] bool can_walk(const Placement& from, const Placement& to) {  // NOLINT(misc-no-recursion)
    const double run = horizontal_distance(from.point, to.point);
    const bool is_plain = from.slot.floor == to.slot.floor && from.slot.rest.rests_on_face &&
                          to.slot.rest.rests_on_face && is_open_between(from.point, to.point);
    if (is_plain || (run <= sample_pitch_in_radii * body_.radius && is_one_step(from, to))) return true;
    if (run <= finest_sample_m) return false;
    // One try can fall where the body is rolling up a riser.
    for (const double share : {0.5, 0.35}) {
      const std::optional<Placement> middle = placement_after(from, lerp(from.point, to.point, share));
      if (!middle) return false;
      if (holds(middle->slot)) return can_walk(from, *middle) && can_walk(*middle, to);
    }
    return false;
  }

  // The heights at which the body gets from one to the other.
  [[nodiscard]] std::optional<Heights> passage(const Placement& from, const Placement& to) {
    Heights free = overlap(from.free(), to.free());
    const double run = horizontal_distance(from.point, to.point);
    if (!flies_) {
      const bool is_near = size_of(free) >= 0 && std::abs(to.slot.low - from.slot.low) <= climb_over(run);
      return is_near && can_walk(from, to) ? std::optional(all_heights) : std::nullopt;
    }
    if (size_of(free) < min_slit_m) return std::nullopt;
    const int pieces = is_open_between(from.point, to.point)
                           ? 1
                           : static_cast<int>(std::ceil(run / (sample_pitch_in_radii * body_.radius)));
    for (int i = 1; i < pieces && size_of(free) >= min_slit_m; ++i) {
      Heights widest{0, -infinity};
      for (const Slot& slot : finder_.slots_at(lerp(from.point, to.point, 1.0 * i / pieces), near_))
        widest = std::ranges::max(widest, overlap(free, {slot.low, slot.high}), {}, size_of);
      free = widest;
    }
    if (size_of(free) < min_slit_m) return std::nullopt;
    const Vec3 start = horizontal(from.point) + up((free.low + free.high) / 2);
    const auto is_in_the_way = [&](const Triangle* triangle) {
      return sweep(*triangle, capsule_of(body_), start, horizontal(to.point - from.point)).has_value();
    };
    return size_of(free) < swept_slit_m && std::ranges::any_of(near_, is_in_the_way) ? std::nullopt
                                                                                     : std::optional(free);
  }

  [[nodiscard]] double cruising_height(const Heights& free) const {
    const double wanted = std::isfinite(free.low) ? free.low + body_.altitude - body_.radius : start_height_;
    return nearest_within(free, wanted, NavGrid::flying_margin_m);
  }

  int add(const Placement& placement) {
    assert(placements_.size() == nav_grid_.nodes_.size());
    const auto index = static_cast<int>(placements_.size());
    placements_.push_back(placement);
    linked_.push_back(0);
    const Heights free{placement.slot.low / proxy_.stretch, placement.slot.high / proxy_.stretch};
    const Vec3 feet = horizontal(placement.point) + up(flies_ ? cruising_height(free) : free.low);
    nav_grid_.add_node({feet, free});
    return index;
  }

  void add_edge(int a, int b, const Heights& free) {
    assert(a != b);
    // A flier may have to climb or dive to get through.
    const Vec3& from = nav_grid_[a].feet;
    const Vec3& to = nav_grid_[b].feet;
    const double height = std::clamp(from.y, free.low, free.high);
    const auto cost =
        static_cast<float>(length(horizontal(to - from) + up(std::abs(height - from.y) + std::abs(to.y - height))));
    edges_.push_back({a, {b, cost, static_cast<float>(free.low), static_cast<float>(free.high)}});
    const Vec3 step = nav_grid_.lattice_point(to) - nav_grid_.lattice_point(from);
    linked_[a] |= 1U << (std::ranges::find(compass, step) - compass.begin());
    linked_[b] |= 1U << (std::ranges::find(compass, -step) - compass.begin());
  }

  // On the ground, a ceiling that is far above is not looked for, so the free heights may run on into the next storey.
  [[nodiscard]] bool share_a_layer(const Placement& a, const Placement& b) const {
    return size_of(overlap(a.free(), b.free())) >= 0 &&
           (flies_ || std::abs(a.slot.low - b.slot.low) <= climb_over(2 * nav_grid_.pitch_));
  }

  // Calls `visit(node)` for those in the square of the point that are at about the heights of the placement.
  template <typename Visit>
  void for_each_near(const Vec3& point, const Placement& placement, const Visit& visit) const {
    const double climb = climb_over(3 * nav_grid_.pitch_);  // no edge is this long
    const Heights heights = flies_ ? placement.free() : Heights{placement.slot.low - climb, placement.slot.low + climb};
    nav_grid_.nodes_by_cell_.for_each_around(nav_grid_.cell_of(point), 0,
                                             {heights.low / proxy_.stretch, heights.high / proxy_.stretch}, visit);
  }

  // The slots at the point that a flier might get into.
  [[nodiscard]] std::vector<Slot> fliers_slots_at(const Vec3& point, const Placement& from) {
    const auto find = [&] {
      std::vector<Slot> slots = finder_.slots_at(point, near_);
      std::erase_if(slots, [&](const Slot& slot) {
        return size_of(overlap(from.free(), {slot.low, slot.high})) < min_slit_m;
      });
      return slots;
    };
    if (finder_.is_walled_off(point, {from.slot.low + min_slit_m / 2, from.slot.high - min_slit_m / 2}, walls_))
      return {};
    std::vector<Slot> slots = find();
    if (slots.empty() || (slots.front().low >= gathered_.low && slots.back().high + body_.height <= gathered_.high))
      return slots;
    // A shaft goes on beyond what was gathered.
    gather_near(from.point, all_heights);
    return find();
  }

  // Adds the nodes at the point that are one edge from `index`, unless that square has them already.
  bool add_nodes_at(int index, const Vec3& point) {
    const Placement from = placements_[index];
    std::vector<Placement>& found = found_;
    found.clear();
    if (flies_) {
      for (const Slot& slot : fliers_slots_at(point, from)) found.push_back({point, slot});
    } else if (const std::optional<Placement> placement = placement_after(from, point);
               placement && holds(placement->slot) && is_over_floor(*placement) && !is_near_kill_volume(*placement)) {
      found.push_back(*placement);
    }
    bool has_added = false;
    for (const Placement& placement : found) {
      bool is_known = false;
      for_each_near(point, placement,
                    [&](int other) { is_known = is_known || share_a_layer(placements_[other], placement); });
      if (is_known) continue;
      if (const std::optional<Heights> free = passage(from, placement)) {
        add_edge(index, add(placement), *free);
        has_added = true;
      }
    }
    return has_added;
  }

  void spread(int index) {
    const Placement from = placements_[index];
    gather_near(from.point, from.free());
    const double pitch = nav_grid_.pitch_;
    const Vec3 centre = nav_grid_.lattice_point(from.point);
    const Box limits = world_.bounds().grown({pitch, infinity, pitch});
    for (const Vec3& direction : compass) {
      const Vec3 point = (centre + direction) * pitch;
      bool is_covered = false;
      for_each_near(point, from, [&](int other) {
        is_covered = is_covered || share_a_layer(from, placements_[other]);
        // The earlier of two nodes has tried their edge, if the later was there by then.
        if (other < index && index < nodes_when_spread_[other]) return;
        if (const std::optional<Heights> free = passage(from, placements_[other])) add_edge(index, other, *free);
      });
      if ((is_covered && (!flies_ || is_open_between(from.point, point))) || !limits.contains(point)) continue;
      is_covered = add_nodes_at(index, point) || is_covered;
      for (const double side : sidesteps) {
        if (!is_covered && length_squared(direction) == 1)
          is_covered = add_nodes_at(index, point + left_of(direction) * (side * pitch));
      }
    }
    nodes_when_spread_.resize(placements_.size());
    nodes_when_spread_[index] = static_cast<int>(placements_.size());
  }

  NavGrid& nav_grid_;
  const World& world_;
  const WorldState& state_;
  ProxyBody proxy_;
  const Body& body_;
  Footing footing_;
  SlotFinder finder_;
  bool flies_;
  double steepest_gradient_;
  double start_height_ = 0;  // which a flier keeps where there is no floor
  std::unordered_map<const Triangle*, Triangle> stretched_;
  std::unordered_map<std::uint64_t, std::vector<const Triangle*>> tiles_;
  Heights gathered_{};  // of the triangles in `near_`
  std::vector<const Triangle*> near_;
  std::vector<const Triangle*> walls_;  // those of them that are too steep to stand on
  std::vector<Placement> placements_;
  std::vector<int> nodes_when_spread_;
  std::vector<Placement> found_;
  std::vector<unsigned> linked_;  // by node: the points of the compass that it has an edge to
  int borders_taken_ = 0;
  std::vector<std::pair<int, NavEdge>> edges_;  // without their twins
};

NavGrid::NavGrid(const World& world, const WorldState& state, const Body& body, const RoomIndex& rooms,
                 const Seeds& seeds)
    : NavGrid(world, state, body, rooms, seeds, Scope{}) {}

NavGrid::NavGrid(const World& world, const WorldState& state, const Body& body, const RoomIndex& rooms,
                 const Seeds& seeds, const Scope& scope)
    : body_(body), pitch_(std::max(scope.min_pitch, pitch_in_radii * body.radius)) {
  NavGridBuilder builder(*this, world, state);
  for (const Vec3& feet : seeds.starts)
    builder.spread_from(feet, own_side(), std::max(scope.max_nodes, nodes_.size() + min_nodes_per_start));
  for (const Vec3& feet : seeds.more) {
    if (nodes_.size() < scope.max_nodes) builder.spread_from(feet, 2 * pitch_, scope.max_nodes);
  }
  while (scope.beyond_borders && is_whole_) {
    const std::vector<std::pair<int, Vec3>> borders = builder.take_borders();
    if (borders.empty()) break;
    for (const Vec3& feet : scope.beyond_borders(*this, borders))
      builder.spread_from(feet, own_side(), scope.max_nodes, body.step);
  }
  builder.finish(rooms);
  measure_walls(world, state);
  measure_drops();
}

}  // namespace levelproof
