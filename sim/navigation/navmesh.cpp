#include "sim/navigation/navmesh.h"

#include <DetourAlloc.h>
#include <DetourCommon.h>
#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>
#include <RecastAlloc.h>

#include <deque>
#include <set>
#include <unordered_set>
#include <utility>

#include "core/parallel.h"
#include "sim/navigation/navmesh_tile.h"

namespace levelproof {
namespace {

// A polygon reference has 22 bits for the tile and the polygon together.
constexpr int max_tiles = 256;
constexpr int max_polygons_per_tile = 1 << 14;
// Detour's largest pool. With its usual 2,048 nodes, long routes come back partial.
constexpr int search_nodes = 65535;
constexpr int max_path_polygons = 16384;
// With about this margin on both sides together, windows of this size cost least for each metre of a slanting walk.
constexpr double window_margin_cells = 12;
constexpr double cells_per_window = 1000;
// A second window leaves this much room for a way round what the body steps over.
constexpr double detour_m = 1;
// In heights of the body. What lies this far above or below a polygon does not change it.
constexpr double band_margin = 2;
constexpr double min_band_spare = 8;

// The occupied tiles, in rings outwards from the focus, up to the limit.
std::vector<TileKey> tiles_round(const World& world, const WorldState& state, const TileLayout& layout,
                                 const std::vector<Vec3>& focus) {
  std::set<TileKey> seen;
  std::vector<TileKey> queue;
  const auto enqueue = [&](const TileKey& key) {
    if (seen.insert(key).second) queue.push_back(key);
  };
  for (const Vec3& point : focus) enqueue(layout.tile_at(point));
  std::vector<TileKey> chosen;
  for (std::size_t next = 0; next < queue.size() && chosen.size() < max_tiles; ++next) {
    const auto [x, z] = queue[next];
    if (!world.any_triangle_in(layout.bounds_of(x, z), state, [](const Triangle&) { return true; })) continue;
    chosen.emplace_back(x, z);
    for (const TileKey& key : {TileKey{x - 1, z}, {x + 1, z}, {x, z - 1}, {x, z + 1}}) enqueue(key);
  }
  return chosen;
}

// The polygons that are joined to one, and the tiles that their edges lead into.
struct Island {
  std::unordered_set<dtPolyRef> polygons;
  std::set<TileKey> next_tiles;
  Heights heights = no_heights;
};

Island island_of(const dtNavMesh& mesh, const Vec3& origin, dtPolyRef first) {
  // By Detour's number of a tile's side, halved.
  constexpr std::array<TileKey, 4> steps{{{1, 0}, {0, 1}, {-1, 0}, {0, -1}}};
  Island island{{first}, {}};
  for (std::vector<dtPolyRef> open{first}; !open.empty();) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh.getTileAndPolyByRefUnsafe(open.back(), &tile, &polygon);
    open.pop_back();
    for (const std::size_t corner : std::span(polygon->verts).first(polygon->vertCount)) {
      const double y = origin.y + tile->verts[3 * corner + 1];
      island.heights = hull_of(island.heights, {y, y});
    }
    for (const unsigned neighbour : std::span(polygon->neis).first(polygon->vertCount)) {
      if (neighbour < DT_EXT_LINK) continue;
      const auto [x, z] = steps.at((neighbour - DT_EXT_LINK) / 2);
      island.next_tiles.emplace(tile->header->x + x, tile->header->y + z);
    }
    for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
      if (island.polygons.insert(tile->links[link].ref).second) open.push_back(tile->links[link].ref);
    }
  }
  return island;
}

// Whether the polygons that are joined to the first cover that much, as seen from above.
bool has_area(const dtNavMesh& mesh, dtPolyRef first, double area) {
  std::vector<dtPolyRef> found{first};
  for (std::size_t next = 0; next < found.size() && area > 0; ++next) {
    const dtMeshTile* tile = nullptr;
    const dtPoly* polygon = nullptr;
    mesh.getTileAndPolyByRefUnsafe(found[next], &tile, &polygon);
    const auto corner = [&](int index) { return &tile->verts[std::size_t{3} * polygon->verts[index]]; };
    for (int i = 2; i < polygon->vertCount; ++i) area -= std::abs(dtTriArea2D(corner(0), corner(i - 1), corner(i))) / 2;
    for (unsigned link = polygon->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
      if (std::ranges::count(found, tile->links[link].ref) == 0) found.push_back(tile->links[link].ref);
    }
  }
  return area <= 0;
}

}  // namespace

void make_recast_throw_bad_alloc() {
  const auto allocate = [](std::size_t bytes, auto /*hint*/) { return ::operator new(bytes); };
  const auto release = [](void* memory) { ::operator delete(memory); };
  rcAllocSetCustom(allocate, release);
  dtAllocSetCustom(allocate, release);
}

bool surely_bakes_a_way(const World& world, const WorldState& state, const Body& body, double cell_size,
                        std::span<const Vec3> walk) {
  const TileLayout layout = TileLayout::of(world, body, cell_size);
  const auto cells_in = [&](const Box& box) {
    return (box.size().x / cell_size + window_margin_cells) * (box.size().z / cell_size + window_margin_cells);
  };
  for (std::size_t first = 0, last = 0; last + 1 < walk.size(); first = last) {
    Box box{walk[first], walk[first]};
    const auto is_joined_within = [&](double cells, double margin) {
      while (last + 1 < walk.size() && cells_in(box) < cells) box.add(walk[++last]);
      return are_joined_within(layout, world, state, box.grown({margin, 0, margin}), walk[first], walk[last]);
    };
    if (!is_joined_within(cells_per_window, 0) && !is_joined_within(2 * cells_per_window, detour_m)) return false;
  }
  return walk.size() > 1;
}

struct Navmesh::Detour {
  const World* world = nullptr;
  WorldState state;
  int threads = 1;
  TileLayout layout;
  std::set<TileKey> baked;
  std::deque<std::vector<unsigned char>> tiles;
  bool is_full = false;  // Detour has refused a tile
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;

  void bake(std::vector<TileKey> keys) {
    std::erase_if(keys, [&](const TileKey& key) { return is_full || !baked.insert(key).second; });
    const std::size_t first = tiles.size();
    tiles.resize(first + keys.size());
    parallel_for(static_cast<int>(keys.size()), threads,
                 [&](int i) { tiles[first + i] = bake_tile(layout, *world, state, keys[i].first, keys[i].second); });
    for (std::size_t i = first; i < tiles.size(); ++i) {
      if (!tiles[i].empty() &&
          dtStatusFailed(mesh.addTile(tiles[i].data(), static_cast<int>(tiles[i].size()), 0, 0, nullptr)))
        is_full = true;
    }
  }

  [[nodiscard]] bool covers(const Heights& heights) const {
    const double margin = band_margin * layout.body.height;
    return heights.low >= layout.band.low + margin && heights.high <= layout.band.high - margin;
  }

  // Recast's cost grows with the square of the storeys, so only a band of heights is baked. If that must grow, it
  // doubles, all tiles are dropped, and this returns true.
  bool widen_to(const Heights& heights) {
    if (covers(heights)) return false;
    const Heights all{world->bounds().min.y, world->bounds().max.y};
    const Heights needed = hull_of(heights, overlap(layout.band, all));
    const double spare = std::max(min_band_spare * layout.body.height, (needed.high - needed.low) / 2);
    layout.band = {needed.low - spare > all.low ? needed.low - spare : -infinity,
                   needed.high + spare < all.high ? needed.high + spare : infinity};
    drop_tiles();
    return true;
  }

  void drop_tiles() {
    for (const auto& [x, z] : std::exchange(baked, {})) mesh.removeTile(mesh.getTileRefAt(x, z, 0), nullptr, nullptr);
    tiles.clear();
    is_full = false;
  }

  // The nearest polygon, or 0. Erosion and simplified contours can leave a body's position well off the mesh.
  dtPolyRef locate(const Vec3& point, std::array<float, 3>& nearest) {
    const double sideways = layout.body.radius + layout.body.reach + 2 * layout.cell_size;
    const Vec3 extents{sideways, layout.body.height * 0.75, sideways};
    const TileKey low = layout.tile_at(point - extents);
    const TileKey high = layout.tile_at(point + extents);
    std::vector<TileKey> near;
    for (int x = low.first; x <= high.first; ++x) {
      for (int z = low.second; z <= high.second; ++z) near.emplace_back(x, z);
    }
    bake(std::move(near));
    dtPolyRef polygon = 0;
    query.findNearestPoly(to_floats(point - layout.origin).data(), to_floats(extents).data(), &filter, &polygon,
                          nearest.data());
    return polygon;
  }

  // Of the tiles that the island may go on in, the nearest to the point.
  [[nodiscard]] std::optional<TileKey> next_tile(const Island& island, const Vec3& towards) const {
    const auto distance_of = [&](const TileKey& key) {
      return horizontal_distance(layout.corner_of(key.first + 0.5, key.second + 0.5), towards);
    };
    std::optional<TileKey> nearest;
    for (const TileKey& key : island.next_tiles) {
      if (!baked.contains(key) && (!nearest || distance_of(key) < distance_of(*nearest))) nearest = key;
    }
    return nearest;
  }

  // Whether the tiles that are there show the polygon to be shut in.
  [[nodiscard]] bool is_shut_in(dtPolyRef polygon) const {
    const Island island = island_of(mesh, layout.origin, polygon);
    return covers(island.heights) && !next_tile(island, {});
  }

  // It grows the island of each end towards the other, so the smaller one bounds the cost. Nothing if the band grew.
  std::optional<bool> bake_until_joined(dtPolyRef first, const Vec3& from, dtPolyRef last, const Vec3& to) {
    while (true) {
      const Island start = island_of(mesh, layout.origin, first);
      if (widen_to(start.heights)) return std::nullopt;
      if (start.polygons.contains(last)) return true;
      const Island end = island_of(mesh, layout.origin, last);
      if (widen_to(end.heights)) return std::nullopt;
      const std::optional<TileKey> onwards = next_tile(start, to);
      const std::optional<TileKey> backwards = next_tile(end, from);
      if (!onwards || !backwards || is_full) return false;
      bake({*onwards, *backwards});
    }
  }
};

Navmesh::Navmesh(const World& world, const WorldState& state, const Body& body, double cell_size,
                 const std::vector<Vec3>& focus, int threads)
    : detour_(std::make_unique<Detour>()) {
  const TileLayout& layout = detour_->layout = TileLayout::of(world, body, cell_size);
  detour_->world = &world;
  detour_->state = state;
  detour_->threads = threads;
  const auto tile_size = static_cast<float>(layout.tile_size());
  const dtNavMeshParams params{{0, 0, 0}, tile_size, tile_size, max_tiles, max_polygons_per_tile};
  if (dtStatusFailed(detour_->mesh.init(&params)) ||
      dtStatusFailed(detour_->query.init(&detour_->mesh, search_nodes))) {
    throw std::bad_alloc();
  }
  if (focus.empty()) detour_->layout.band = no_heights;
  detour_->bake(tiles_round(world, state, layout, focus));
}

Navmesh::~Navmesh() = default;

dtNavMesh& Navmesh::polygons() const { return detour_->mesh; }
const Vec3& Navmesh::origin() const { return detour_->layout.origin; }

double Navmesh::least_area() const { return TileLayout::min_region_cells * square(detour_->layout.cell_size); }

std::optional<Vec3> Navmesh::point_under(const Vec3& feet) {
  std::array<float, 3> nearest{};
  detour_->widen_to({feet.y, feet.y});
  dtPolyRef polygon = detour_->locate(feet, nearest);
  if (detour_->is_full) {
    detour_->drop_tiles();
    polygon = detour_->locate(feet, nearest);
  }
  const Vec3 point = origin() + Vec3{nearest[0], nearest[1], nearest[2]};
  const bool is_under = polygon != 0 && horizontal_distance(point, feet) < height_tolerance_m &&
                        std::abs(point.y - feet.y) < detour_->layout.body.height / 2;
  return is_under && has_area(detour_->mesh, polygon, least_area()) ? std::optional(point) : std::nullopt;
}

NavmeshPath Navmesh::find_path(const Vec3& from, const Vec3& to) {
  using enum NavmeshPath::Outcome;
  const auto unless_incomplete = [&](NavmeshPath::Outcome outcome) { return detour_->is_full ? Unknown : outcome; };
  std::array<float, 3> start{};
  std::array<float, 3> end{};
  dtPolyRef first = 0;
  dtPolyRef last = 0;
  detour_->widen_to({from.y, from.y});
  std::optional<bool> is_joined;
  while (!is_joined) {
    first = detour_->locate(from, start);
    if (first == 0) return {unless_incomplete(NoStart)};
    if (!detour_->covers({to.y, to.y}) && detour_->is_shut_in(first)) break;
    if (detour_->widen_to({to.y, to.y})) continue;
    last = detour_->locate(to, end);
    if (last == 0) return {unless_incomplete(NoEnd)};
    is_joined = detour_->bake_until_joined(first, from, last, to);
  }
  if (is_joined != true) return {unless_incomplete(Disconnected)};

  std::vector<dtPolyRef> polygons(max_path_polygons);
  int polygon_count = 0;
  const dtStatus status = detour_->query.findPath(first, last, start.data(), end.data(), &detour_->filter,
                                                  polygons.data(), &polygon_count, max_path_polygons);
  // Success does not mean arrival.
  if (dtStatusFailed(status) || polygon_count == 0 || polygons[polygon_count - 1] != last) return {};

  std::vector<std::array<float, 3>> corners(polygon_count + 2);
  int corner_count = 0;
  detour_->query.findStraightPath(start.data(), end.data(), polygons.data(), polygon_count, corners[0].data(), nullptr,
                                  nullptr, &corner_count, static_cast<int>(corners.size()));
  NavmeshPath path{Found};
  for (int i = 0; i < corner_count; ++i)
    path.corners.push_back(detour_->layout.origin + Vec3{corners[i][0], corners[i][1], corners[i][2]});
  return path;
}

}  // namespace levelproof
