#include "sim/collision/world.h"

#include <tuple>

#include "sim/collision/chunk.h"
#include "sim/collision/one_way.h"

namespace levelproof {
namespace {

// Within this distance of a chunk's origin, a 32-bit coordinate is good to a tenth of a millimetre.
constexpr double chunk_size_m = 2048;
// Keeps the line that counts crossings off the edges and corners of a level built on a grid.
constexpr Vec3 off_grid_m{1.37e-4, 0, 0.91e-4};

// Each door is a chunk of its own. The rest is grouped by where it lies.
std::vector<ChunkSource> chunk_sources(const Level& level) {
  std::map<std::tuple<int, long, long>, ChunkSource> groups;
  std::optional<Vec3> anchor;
  const auto group_of = [&](const Shape& shape, int door) -> ChunkSource& {
    const Vec3 centre = bounds_of(shape).centre();
    if (!anchor) anchor = centre;
    const Vec3 cell = door >= 0 ? Vec3{} : (centre - *anchor) / chunk_size_m;
    ChunkSource& group = groups[{door, std::lround(cell.x), std::lround(cell.z)}];
    group.door = door;
    return group;
  };
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.shape.triangles.empty() && mesh.mover < 0 && !mesh.is_one_way && !mesh.is_pushable)
      group_of(mesh.shape, mesh.door).meshes.push_back(&mesh);
  }
  for (const Volume& volume : level.volumes) {
    if (volume.kind == VolumeKind::Kill && volume.team.empty() && !volume.shape.triangles.empty())
      group_of(volume.shape, -1).kill_volumes.push_back(&volume);
  }
  std::vector<ChunkSource> sources;
  sources.reserve(groups.size());
  for (auto& entry : groups) sources.push_back(std::move(entry.second));
  return sources;
}

// Null if the level has none.
std::shared_ptr<const Chunk> one_way_chunk(const Level& level, const RayDevice& device) {
  Mesh tops;
  for (const Mesh& mesh : level.meshes) {
    if (mesh.is_one_way && mesh.mover < 0 && mesh.surface.stops_bodies) append(tops.shape, tops_of(mesh.shape));
  }
  return tops.shape.triangles.empty() ? nullptr : std::make_shared<const Chunk>(ChunkSource{{&tops}, {}}, device, 1);
}

std::vector<Crate> crates_of(const Level& level) {
  std::vector<Crate> crates;
  std::map<int, std::size_t> of_object;
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.is_pushable || !mesh.surface.stops_bodies || mesh.shape.triangles.empty()) continue;
    const std::size_t index =
        mesh.object < 0 ? crates.size() : of_object.try_emplace(mesh.object, crates.size()).first->second;
    if (index == crates.size()) crates.push_back({mesh.name, {}, {}, {}});
    append(crates[index].shape, mesh.shape);
  }
  for (Crate& crate : crates) {
    merge_equal_vertices(crate.shape);
    crate.faces = triangles_of(crate.shape);
    crate.bounds = bounds_of(crate.shape);
  }
  return crates;
}

std::shared_ptr<const Chunk> crate_chunk(const Crate& crate, const Vec3& offset, const RayDevice& device) {
  Mesh mesh{.shape = crate.shape};
  for (Vec3& vertex : mesh.shape.vertices) vertex += offset;
  return std::make_shared<const Chunk>(ChunkSource{{&mesh}, {}}, device, 1);
}

std::vector<MovingSolid> moving_solids(const Level& level) {
  std::vector<Shape> shapes(level.movers.size());
  for (const Mesh& mesh : level.meshes) {
    if (mesh.mover >= 0 && mesh.surface.stops_bodies) append(shapes[mesh.mover], mesh.shape);
  }
  std::vector<MovingSolid> solids;
  for (std::size_t i = 0; i < shapes.size(); ++i) {
    if (area_of(shapes[i]) > 0) solids.emplace_back(level.movers[i], shapes[i]);
  }
  return solids;
}

}  // namespace

std::vector<Triangle> shell_of(const Shape& zone) {
  std::vector<Triangle> shell = triangles_of(zone);
  const Vec3 middle = bounds_of(zone).centre();
  std::erase_if(shell, [&](const Triangle& t) { return std::abs(t.normal.y) > 0.9 && t.bounds.centre().y < middle.y; });
  for (Triangle& triangle : shell) triangle.kills = true;
  return shell;
}

World::World(const Level& level, int threads)
    : crates_(crates_of(level)), zones_(level), movers_(moving_solids(level)), is_side_view_(level.frame.is_side_view) {
  device_ = std::make_shared<const RayDevice>();
  const RayDevice& device = *device_;
  for (const Crate& crate : crates_) {
    crate_chunks_.push_back(crate_chunk(crate, {}, device));
    bounds_.add(crate.bounds);
  }
  one_way_ = one_way_chunk(level, device);
  if (one_way_) bounds_.add(one_way_->bounds());
  for (const MovingSolid& mover : movers_) bounds_.add(mover.swept_bounds());
  for (const ChunkSource& source : chunk_sources(level)) {
    chunks_.push_back(std::make_shared<const Chunk>(source, device, threads));
    bounds_.add(chunks_.back()->bounds());
  }
  for (int marker = 0; marker < std::ssize(level.markers); ++marker) {
    if (level.markers[marker].kind == MarkerKind::Trigger)
      triggers_.emplace_back(marker, shell_of(level.markers[marker].zone));
  }
}

World::World(std::vector<std::shared_ptr<const Chunk>> chunks, const Level& volumes)
    : chunks_(std::move(chunks)), zones_(volumes) {
  for (const auto& chunk : chunks_) bounds_.add(chunk->bounds());
}

const Chunk& World::chunk_of(int crate, const WorldState& state) const {
  const auto moved = std::ranges::find(state.moved_crates, crate, &MovedCrate::crate);
  return moved == state.moved_crates.end() ? *crate_chunks_[crate] : *moved->chunk;
}

template <typename Test>
bool World::any_chunk(const WorldState& state, const Test& test) const {
  for (const auto& chunk : chunks_) {
    if (!state.is_open(chunk->door()) && test(*chunk)) return true;
  }
  for (int crate = 0; crate < std::ssize(crates_); ++crate) {
    if (crate != state.loose_crate && test(chunk_of(crate, state))) return true;
  }
  return false;
}

Solids World::solids(const WorldState& state) const {
  Solids shapes;
  any_chunk(state, [&](const Chunk& chunk) {
    if (!chunk.solids()->triangles.empty()) shapes.push_back(chunk.solids());
    return false;
  });
  return shapes;
}

WorldState World::with_crate_at(WorldState state, int crate, const Vec3& offset) const {
  std::erase_if(state.moved_crates, [&](const MovedCrate& moved) { return moved.crate == crate; });
  state.moved_crates.insert(std::ranges::lower_bound(state.moved_crates, crate, {}, &MovedCrate::crate),
                            {crate, offset, crate_chunk(crates_.at(crate), offset, *device_)});
  return state;
}

void World::gather(const Box& box, const WorldState& state, std::vector<const Triangle*>& found) const {
  stop_flag_.poll();
  any_chunk(state, [&](const Chunk& chunk) {
    chunk.gather(box, found);
    return false;
  });
  for (const auto& [marker, shell] : triggers_) {
    if (!state.is_armed(marker)) continue;
    for (const Triangle& triangle : shell) {
      if (triangle.bounds.overlaps(box)) found.push_back(&triangle);
    }
  }
}

void World::gather_one_way(const Box& box, std::vector<const Triangle*>& found) const {
  if (one_way_) one_way_->gather(box, found);
}

bool World::is_calm(const Body& body, const Vec3& feet) const {
  // A mover that lies flush with the floor carries the body too.
  const auto comes_by = [&](const MovingSolid& mover) {
    return mover.sweeps_near(feet, capsule_of(body).outer_radius() + height_tolerance_m, feet.y - height_tolerance_m,
                             feet.y + min_height(body));
  };
  return zones_.damage_at(body, feet) == 0 && std::ranges::none_of(movers_, comes_by);
}

void World::for_each_group_near(const Box& box, double range, const WorldState& state,
                                const std::function<void(const TriangleGroup&)>& visit) const {
  stop_flag_.poll();
  any_chunk(state, [&](const Chunk& chunk) {
    return chunk.tree().any_leaf_near(box, range, [&](const BoxTree::Leaf& leaf) {
      visit({&chunk.mesh(), leaf.items});
      return false;
    });
  });
  for (const auto& [marker, shell] : triggers_) {
    if (state.is_armed(marker)) visit({.shell = shell});
  }
}

std::vector<Triangle> TriangleGroup::triangles() const {
  std::vector<Triangle> made(shell.begin(), shell.end());
  made.reserve(faces.size());
  for (const std::uint32_t face : faces) {
    if (mesh->traits[face].is_obstacle()) made.push_back(mesh->triangle_of(face));
  }
  return made;
}

bool World::any_triangle_in(const Box& box, const WorldState& state,
                            const std::function<bool(const Triangle&)>& test) const {
  stop_flag_.poll();
  const auto in_chunk = [&](const Chunk& chunk) { return chunk.any_triangle_in(box, test); };
  const auto in_trigger = [&](const auto& trigger) {
    return state.is_armed(trigger.first) && std::ranges::any_of(trigger.second, [&](const Triangle& triangle) {
             return triangle.bounds.overlaps(box) && test(triangle);
           });
  };
  return any_chunk(state, in_chunk) || std::ranges::any_of(triggers_, in_trigger);
}

std::vector<Box> World::changes_between(const WorldState& one, const WorldState& other) const {
  std::vector<Box> changes;
  for (const auto& chunk : chunks_) {
    if (one.is_open(chunk->door()) != other.is_open(chunk->door())) changes.push_back(chunk->bounds());
  }
  for (int crate = 0; crate < std::ssize(crates_); ++crate) {
    if (one.offset_of(crate) == other.offset_of(crate) && (crate == one.loose_crate) == (crate == other.loose_crate))
      continue;
    changes.insert(changes.end(), {chunk_of(crate, one).bounds(), chunk_of(crate, other).bounds()});
  }
  for (const auto& [marker, shell] : triggers_) {
    if (one.is_armed(marker) == other.is_armed(marker)) continue;
    for (const Triangle& face : shell) changes.push_back(face.bounds);
  }
  return changes;
}

std::optional<Triangle> World::blocker_of(const Vec3& from, const Vec3& to, const WorldState& state) const {
  std::optional<Triangle> blocker;
  any_chunk(state, [&](const Chunk& chunk) { return (blocker = chunk.blocker_of(from, to)).has_value(); });
  return blocker;
}

bool World::in_sight(const Vec3& from, const Vec3& to, const WorldState& state) const {
  stop_flag_.poll();
  if (chunks_.size() == 1 && crates_.empty())
    return state.is_open(chunks_[0]->door()) || !chunks_[0]->sight().blocks(from, to);
  const Box reach = segment_bounds(from, to);
  return !any_chunk(
      state, [&](const Chunk& chunk) { return chunk.bounds().overlaps(reach) && chunk.sight().blocks(from, to); });
}

std::optional<Vec3> World::raycast(const Vec3& from, Vec3 to, const WorldState& state) const {
  stop_flag_.poll();
  const Box reach = segment_bounds(from, to);
  std::optional<Vec3> first;
  any_chunk(state, [&](const Chunk& chunk) {
    if (!chunk.bounds().overlaps(reach)) return false;
    if (const std::optional<RayHit> hit = chunk.sight().first_hit(from, to)) first = to = hit->point;
    return false;
  });
  return first;
}

bool World::inside_solid(const Vec3& point, const WorldState& state) const {
  const Vec3 start = point + off_grid_m;
  double innermost_volume = infinity;
  bool solid = false;
  any_chunk(state, [&](const Chunk& chunk) {
    if (!chunk.bounds().contains(start)) return false;
    std::vector<const Triangle*> above;
    chunk.gather({start, {start.x, chunk.bounds().max.y, start.z}}, above);
    std::map<int, int> windings;
    for (const Triangle* triangle : above) {
      double height = 0;
      if (triangle->shell >= 0 && height_at(*triangle, start.x, start.z, height) && height > start.y)
        windings[triangle->shell] += triangle->normal.y > 0 ? 1 : -1;
    }
    for (const auto& [shell, winding] : windings) {
      const double volume = std::abs(chunk.mesh().shells.volumes[shell]);
      if (winding == 0 || volume >= innermost_volume) continue;
      innermost_volume = volume;
      solid = winding > 0;
    }
    return false;
  });
  return solid;
}

bool World::inside_kill_volume(const Vec3& point) const {
  return std::ranges::any_of(chunks_, [&](const auto& chunk) {
    return std::ranges::any_of(chunk->mesh().kill_regions,
                               [&](const ConvexRegion& region) { return region.contains(point); });
  });
}

Capsule posture_at(const World& world, const WorldState& state, const Body& body, const Vec3& feet) {
  const Capsule lowest = capsule_of(body);
  if (lowest.height == body.height) return lowest;
  const Capsule upright{body.radius, body.height, lowest.is_box};
  std::vector<const Triangle*> near;
  world.gather(upright.bounds_at(feet), state, near);
  const auto is_in_the_way = [&](const Triangle* triangle) {
    return nearest_contact(*triangle, upright, feet).gap < -height_tolerance_m;
  };
  return std::ranges::any_of(near, is_in_the_way) ? lowest : upright;
}

}  // namespace levelproof
