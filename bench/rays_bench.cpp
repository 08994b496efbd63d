#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include "bench/workload.h"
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

std::array<float, 3> floats_of(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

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

// Embree with nothing of ours round it.
void rays_embree(benchmark::State& state, const Workload& work) {
  const Vec3 origin = work.starts.front().feet;
  std::vector<std::array<float, 3>> corners;
  std::vector<unsigned> indices;
  for (const Mesh& mesh : work.level.meshes) {
    for (const auto& triangle : mesh.shape.triangles) {
      for (const std::uint32_t corner : triangle) indices.push_back(static_cast<unsigned>(corners.size()) + corner);
    }
    for (const Vec3& vertex : mesh.shape.vertices) corners.push_back(floats_of(vertex - origin));
  }
  corners.emplace_back();  // Embree reads 16 bytes at the last vertex

  RTCDevice device = rtcNewDevice("threads=1");
  RTCScene scene = rtcNewScene(device);
  rtcSetSceneFlags(scene, RTC_SCENE_FLAG_ROBUST);
  RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, corners.data(), 0, 12,
                             corners.size() - 1);
  rtcSetSharedGeometryBuffer(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, indices.data(), 0, 12,
                             indices.size() / 3);
  rtcCommitGeometry(geometry);
  rtcAttachGeometry(scene, geometry);
  rtcCommitScene(scene);
  cast_all(state, work, [&](const Vec3& from, const Vec3& to) {
    const auto [x, y, z] = floats_of(from - origin);
    const auto [dx, dy, dz] = floats_of(to - from);
    RTCRay ray{x, y, z, 0, dx, dy, dz, 0, 1, ~0U, 0, 0};
#if RTC_VERSION_MAJOR >= 4
    rtcOccluded1(scene, &ray);
#else
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    rtcOccluded1(scene, &context, &ray);
#endif
    return ray.tfar < 0;
  });
  rtcReleaseGeometry(geometry);
  rtcReleaseScene(scene);
  rtcReleaseDevice(device);
}

}  // namespace levelproof::bench
