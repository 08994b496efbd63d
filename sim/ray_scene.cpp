#include "sim/ray_scene.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <stdexcept>

namespace levelproof {
namespace {

RTCRay ray_between(const Vec3& from, const Vec3& to) {
  const auto [x, y, z] = to_floats(from);
  const auto [dx, dy, dz] = to_floats(to - from);
  return {x, y, z, 0, dx, dy, dz, 0, 1, ~0U, 0, 0};
}

void attach_triangles(RTCDevice device, RTCScene scene, const Shape& shape, const Vec3& origin) {
  const std::shared_ptr<RTCGeometryTy> geometry(rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE), rtcReleaseGeometry);
  auto* vertices = static_cast<std::array<float, 3>*>(rtcSetNewGeometryBuffer(
      geometry.get(), RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 3 * sizeof(float), shape.vertices.size()));
  auto* triangles = static_cast<std::array<std::uint32_t, 3>*>(rtcSetNewGeometryBuffer(
      geometry.get(), RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 3 * sizeof(std::uint32_t), shape.triangles.size()));
  if (vertices == nullptr || triangles == nullptr) throw std::bad_alloc();
  std::ranges::transform(shape.vertices, vertices, [&](const Vec3& vertex) { return to_floats(vertex - origin); });
  std::ranges::copy(shape.triangles, triangles);
  rtcCommitGeometry(geometry.get());
  rtcAttachGeometry(scene, geometry.get());
}

}  // namespace

RayDevice make_ray_device() {
  // Threads are ours to hand out, so Embree starts none of its own.
  RTCDevice device = rtcNewDevice("threads=1");
  if (device == nullptr) throw std::runtime_error("Embree cannot start on this processor");
  return {device, rtcReleaseDevice};
}

RayScene::RayScene(const RayDevice& device, const Shape& shape, const Vec3& origin)
    : device_(device), scene_(rtcNewScene(device.get()), rtcReleaseScene), origin_(origin) {
  // Without this flag, rays leak through the edges that triangles share.
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST);
  if (!shape.triangles.empty()) attach_triangles(device.get(), scene_.get(), shape, origin);
  rtcCommitScene(scene_.get());
  if (rtcGetDeviceError(device.get()) != RTC_ERROR_NONE) throw std::runtime_error("Embree failed to build a scene");
}

bool RayScene::blocks(const Vec3& from, const Vec3& to) const {
  RTCRay ray = ray_between(from - origin_, to - origin_);
#if RTC_VERSION_MAJOR >= 4
  rtcOccluded1(scene_.get(), &ray);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcOccluded1(scene_.get(), &context, &ray);
#endif
  return ray.tfar < 0;
}

std::optional<RayHit> RayScene::first_hit(const Vec3& from, const Vec3& to) const {
  RTCRayHit query{ray_between(from - origin_, to - origin_), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
#if RTC_VERSION_MAJOR >= 4
  rtcIntersect1(scene_.get(), &query);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  rtcIntersect1(scene_.get(), &context, &query);
#endif
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  return RayHit{lerp(from, to, query.ray.tfar),
                static_cast<int>(query.hit.primID),
                {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}};
}

}  // namespace levelproof
