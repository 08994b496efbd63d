#include "sim/navigation/navmesh.h"

#include <DetourNavMesh.h>
#include <DetourNavMeshQuery.h>

#include <deque>
#include <set>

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
constexpr double near_tiles_m = 3;

using TileKey = std::pair<int, int>;

// The occupied tiles, in rings outwards from the focus, up to the limit. `complete` says whether that was all.
std::vector<TileKey> choose_tiles(const World& world, const WorldState& state, const TileLayout& layout,
                                  const std::vector<Vec3>& focus, bool& complete) {
  std::set<TileKey> seen;
  std::vector<TileKey> queue;
  const auto enqueue = [&](const TileKey& key) {
    if (seen.insert(key).second) queue.push_back(key);
  };
  for (const Vec3& point : focus) {
    const Vec3 tile = (point - layout.origin) / layout.tile_size();
    enqueue({static_cast<int>(std::floor(tile.x)), static_cast<int>(std::floor(tile.z))});
  }
  std::vector<TileKey> chosen;
  std::vector<const Triangle*> found;
  complete = true;
  for (std::size_t next = 0; next < queue.size() && complete; ++next) {
    const auto [x, z] = queue[next];
    found.clear();
    world.gather(layout.bounds_of(x, z), state, found);
    if (found.empty()) continue;
    complete = chosen.size() < max_tiles;
    if (complete) chosen.emplace_back(x, z);
    for (const TileKey& key : {TileKey{x - 1, z}, {x + 1, z}, {x, z - 1}, {x, z + 1}}) enqueue(key);
  }
  return chosen;
}

}  // namespace

struct Navmesh::Detour {
  const World* world = nullptr;
  WorldState state;
  int threads = 1;
  TileLayout layout;
  bool complete = true;
  std::vector<TileKey> unbaked;
  std::deque<std::vector<unsigned char>> tiles;
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;

  void bake_within(const Box& box) {
    std::vector<TileKey> keys;
    std::erase_if(unbaked, [&](const TileKey& key) {
      const bool is_within = layout.bounds_of(key.first, key.second).overlaps(box);
      if (is_within) keys.push_back(key);
      return is_within;
    });
    const std::size_t first = tiles.size();
    tiles.resize(first + keys.size());
    parallel_for(static_cast<int>(keys.size()), threads, [&](int i) {
      std::vector<const Triangle*> triangles;
      world->gather(layout.bounds_of(keys[i].first, keys[i].second), state, triangles);
      tiles[first + i] = bake_tile(layout, keys[i].first, keys[i].second, triangles);
    });
    for (std::size_t i = first; i < tiles.size(); ++i) {
      if (!tiles[i].empty() &&
          dtStatusFailed(mesh.addTile(tiles[i].data(), static_cast<int>(tiles[i].size()), 0, 0, nullptr)))
        complete = false;
    }
  }

  void bake_all() { bake_within(Box{{}, {}}.grown(infinity)); }

  // The nearest polygon, or 0. Erosion and simplified contours can leave a body's position well off the mesh.
  dtPolyRef locate(const Vec3& point, std::array<float, 3>& nearest) const {
    const std::array centre = to_floats(point - layout.origin);
    const auto sideways = static_cast<float>(layout.body.radius + layout.body.reach + 2 * layout.cell_size);
    const std::array extents{sideways, static_cast<float>(layout.body.height * 0.75), sideways};
    dtPolyRef polygon = 0;
    query.findNearestPoly(centre.data(), extents.data(), &filter, &polygon, nearest.data());
    return polygon;
  }
};

Navmesh::Navmesh(const World& world, const WorldState& state, const Body& body, double cell_size,
                 const std::vector<Vec3>& focus, int threads, Baking baking)
    : detour_(std::make_unique<Detour>()) {
  const TileLayout& layout = detour_->layout = {world.bounds().empty() ? Vec3{} : world.bounds().min, cell_size, body};
  detour_->world = &world;
  detour_->state = state;
  detour_->threads = threads;
  detour_->unbaked = choose_tiles(world, state, layout, focus, detour_->complete);
  const auto tile_size = static_cast<float>(layout.tile_size());
  const dtNavMeshParams params{{0, 0, 0}, tile_size, tile_size, max_tiles, max_polygons_per_tile};
  if (dtStatusFailed(detour_->mesh.init(&params)) ||
      dtStatusFailed(detour_->query.init(&detour_->mesh, search_nodes))) {
    throw std::bad_alloc();
  }
  if (baking == Baking::AtOnce) detour_->bake_all();
}

Navmesh::~Navmesh() = default;

dtNavMesh& Navmesh::polygons() const { return detour_->mesh; }
const Vec3& Navmesh::origin() const { return detour_->layout.origin; }

NavmeshPath Navmesh::find_path(const Vec3& from, const Vec3& to) {
  detour_->bake_within(segment_bounds(from, to).grown(near_tiles_m));
  NavmeshPath path = search(from, to);
  if (path.outcome == NavmeshPath::Outcome::Found || detour_->unbaked.empty()) return path;
  detour_->bake_all();
  return search(from, to);
}

NavmeshPath Navmesh::search(const Vec3& from, const Vec3& to) {
  using enum NavmeshPath::Outcome;
  const auto unless_incomplete = [&](NavmeshPath::Outcome outcome) { return detour_->complete ? outcome : Unknown; };
  std::array<float, 3> start{};
  std::array<float, 3> end{};
  const dtPolyRef first = detour_->locate(from, start);
  const dtPolyRef last = detour_->locate(to, end);
  if (first == 0 || last == 0) return {unless_incomplete(first == 0 ? NoStart : NoEnd), {}};

  std::vector<dtPolyRef> polygons(max_path_polygons);
  int polygon_count = 0;
  const dtStatus status = detour_->query.findPath(first, last, start.data(), end.data(), &detour_->filter,
                                                  polygons.data(), &polygon_count, max_path_polygons);
  const bool arrived = polygon_count > 0 && polygons[polygon_count - 1] == last;
  // Success does not mean arrival, and a search that was cut short proves nothing.
  if (dtStatusFailed(status) || (!arrived && dtStatusDetail(status, DT_OUT_OF_NODES | DT_BUFFER_TOO_SMALL))) return {};

  std::vector<std::array<float, 3>> corners(polygon_count + 2);
  int corner_count = 0;
  detour_->query.findStraightPath(start.data(), end.data(), polygons.data(), polygon_count, corners[0].data(), nullptr,
                                  nullptr, &corner_count, static_cast<int>(corners.size()));
  NavmeshPath path{arrived ? Found : unless_incomplete(Disconnected), {}};
  for (int i = 0; i < corner_count; ++i)
    path.corners.push_back(detour_->layout.origin + Vec3{corners[i][0], corners[i][1], corners[i][2]});
  return path;
}

}  // namespace levelproof
