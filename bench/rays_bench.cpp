#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "bench/workload.h"
#include "sim/visibility/visibility_graph.h"
#include "tests/support/bullet_referee.h"

namespace levelproof::bench {
namespace {

// The share that is blocked shows that each method answers the same question.
template <typename IsBlocked>
void cast_all(benchmark::State& state, const Workload& work, const IsBlocked& is_blocked) {
  std::int64_t blocked = 0;
  for ([[maybe_unused]] auto round : state) {
    for (const auto& [from, to] : work.lines) blocked += is_blocked(from, to) ? 1 : 0;
  }
  state.SetItemsProcessed(state.iterations() * std::ssize(work.lines));
  state.counters["blocked"] = static_cast<double>(blocked) / static_cast<double>(state.items_processed());
}

template <typename CountSeen>
void count_pairs(benchmark::State& state, const Workload& work, const CountSeen& count_seen) {
  constexpr int points = 2000;
  std::vector<Vec3> eyes(points);
  std::transform(work.lines.begin(), work.lines.begin() + points, eyes.begin(),
                 [](const auto& line) { return line.first; });
  std::int64_t seen = 0;
  for ([[maybe_unused]] auto round : state) seen += count_seen(eyes);
  state.SetItemsProcessed(state.iterations() * points * (points - 1) / 2);
  state.counters["blocked"] = 1 - static_cast<double>(seen) / static_cast<double>(state.items_processed());
}

// Level fans of 256 rays, 30 m long.
template <typename CountBlocked>
void cast_fans(benchmark::State& state, const Workload& work, const CountBlocked& count_blocked) {
  constexpr int fans = 200;
  constexpr int rays = 256;
  std::vector<std::vector<Vec3>> ends(fans);
  for (int fan = 0; fan < fans; ++fan) {
    for (int ray = 0; ray < rays; ++ray)
      ends[fan].push_back(work.lines[fan].first + heading_of(2 * std::numbers::pi * (ray + 0.3) / rays) * 30);
  }
  std::int64_t blocked = 0;
  for ([[maybe_unused]] auto round : state) {
    for (int fan = 0; fan < fans; ++fan) blocked += count_blocked(work.lines[fan].first, ends[fan]);
  }
  state.SetItemsProcessed(state.iterations() * fans * rays);
  state.counters["blocked"] = static_cast<double>(blocked) / static_cast<double>(state.items_processed());
}

// Embree with nothing of ours round it.
class BareEmbree {
 public:
  BareEmbree(const Level& level, const Vec3& origin) : origin_(origin) {
    for (const Mesh& mesh : level.meshes) {
      if (!mesh.surface.stops_sight) continue;
      for (const auto& triangle : mesh.shape.triangles) {
        for (const std::uint32_t corner : triangle) indices_.push_back(static_cast<unsigned>(corners_.size()) + corner);
      }
      for (const Vec3& vertex : mesh.shape.vertices) corners_.push_back(to_floats(vertex - origin));
    }
    corners_.emplace_back();  // Embree reads 16 bytes at the last vertex

    rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
    RTCGeometry geometry = rtcNewGeometry(device_.get(), RTC_GEOMETRY_TYPE_TRIANGLE);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, corners_.data(), 0, 12,
                               corners_.size() - 1);
    rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices_.data(), 0, 12,
                               indices_.size() / 3);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene_.get(), geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene_.get());
  }

  [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const {
    const auto [x, y, z] = to_floats(from - origin_);
    const auto [dx, dy, dz] = to_floats(to - from);
    RTCRay ray{x, y, z, 0, dx, dy, dz, 0, 1, ~0U, 0, 0};
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(scene_.get(), &ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene_.get(), &context, &ray);
#endif
    return ray.tfar < 0;
  }

  // Of the eight rays.
  [[nodiscard]] int count_blocked(const Vec3& from, std::span<const Vec3, 8> ends) const {
    alignas(32) static constexpr std::array lanes{-1, -1, -1, -1, -1, -1, -1, -1};
    RTCRay8 rays{};
    const auto [x, y, z] = to_floats(from - origin_);
    for (std::size_t i = 0; i < ends.size(); ++i) {
      const auto [dx, dy, dz] = to_floats(ends[i] - from);
      std::tie(rays.org_x[i], rays.org_y[i], rays.org_z[i], rays.tfar[i]) = std::tuple(x, y, z, 1.0F);
      std::tie(rays.dir_x[i], rays.dir_y[i], rays.dir_z[i], rays.mask[i]) = std::tuple(dx, dy, dz, ~0U);
    }
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded8(lanes.data(), scene_.get(), &rays);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded8(lanes.data(), scene_.get(), &context, &rays);
#endif
    return static_cast<int>(std::ranges::count_if(rays.tfar, [](float far) { return far < 0; }));
  }

 private:
  Vec3 origin_;
  std::vector<std::array<float, 3>> corners_;
  std::vector<unsigned> indices_;
  std::shared_ptr<RTCDeviceTy> device_{rtcNewDevice("threads=1"), rtcReleaseDevice};
  std::shared_ptr<RTCSceneTy> scene_{rtcNewScene(device_.get()), rtcReleaseScene};
};

}  // namespace

void rays_ours(benchmark::State& state, const Workload& work) {
  const World world(work.level);
  const WorldState doors;
  cast_all(state, work, [&](const Vec3& from, const Vec3& to) { return !world.in_sight(from, to, doors); });
}

void rays_bullet(benchmark::State& state, const Workload& work) {
  test::BulletReferee solids(work.level, work.starts.front().feet);
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher(&configuration);
  btDbvtBroadphase broadphase;
  btCollisionWorld world(&dispatcher, &broadphase, &configuration);
  world.addCollisionObject(&solids.object());
  cast_all(state, work, [&](const Vec3& from, const Vec3& to) {
    btCollisionWorld::ClosestRayResultCallback result(solids.local(from), solids.local(to));
    world.rayTest(result.m_rayFromWorld, result.m_rayToWorld, result);
    return result.hasHit();
  });
}

void rays_embree(benchmark::State& state, const Workload& work) {
  const BareEmbree embree(work.level, work.starts.front().feet);
  cast_all(state, work, [&](const Vec3& from, const Vec3& to) { return embree.blocks(from, to); });
}

void fans_ours(benchmark::State& state, const Workload& work) {
  const Sightlines lines(work.level, {});
  cast_fans(state, work, [&](const Vec3& from, std::span<const Vec3> ends) {
    const std::vector<bool> are_blocked = lines.sight().blocks_each(from, ends);
    return std::count(are_blocked.begin(), are_blocked.end(), true);
  });
}

void fans_embree(benchmark::State& state, const Workload& work) {
  const BareEmbree embree(work.level, work.starts.front().feet);
  cast_fans(state, work, [&](const Vec3& from, std::span<const Vec3> ends) {
    int blocked = 0;
    for (std::size_t first = 0; first < ends.size(); first += 8)
      blocked += embree.count_blocked(from, ends.subspan(first).first<8>());
    return blocked;
  });
}

void all_pairs_ours(benchmark::State& state, const Workload& work) {
  const Sightlines lines(work.level, {});
  count_pairs(state, work, [&](const std::vector<Vec3>& eyes) {
    const VisibilityGraph graph(lines, eyes, 1);
    std::int64_t ends = 0;
    for (int point = 0; point < graph.size(); ++point) ends += graph.connectivity(point);
    return ends / 2;
  });
}

void all_pairs_embree(benchmark::State& state, const Workload& work) {
  const BareEmbree embree(work.level, work.starts.front().feet);
  count_pairs(state, work, [&](const std::vector<Vec3>& eyes) {
    std::int64_t seen = 0;
    for (auto from = eyes.begin(); from != eyes.end(); ++from)
      seen += std::count_if(from + 1, eyes.end(), [&](const Vec3& to) { return !embree.blocks(*from, to); });
    return seen;
  });
}

}  // namespace levelproof::bench
