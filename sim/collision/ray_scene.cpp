#include "sim/collision/ray_scene.h"

#if __has_include(<embree4/rtcore.h>)
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

#include <cerrno>
#include <cstdlib>

namespace levelproof {
namespace {

RTCRay ray_between(const Vec3& from, const Vec3& to) {
  const auto [x, y, z] = to_floats(from);
  const auto [dx, dy, dz] = to_floats(to - from);
  return {x, y, z, 0, dx, dy, dz, 0, 1, ~0U, 0, 0};
}

constexpr std::size_t packet_size = 8;
// A compact scene takes half the memory, and its rays take a little longer.
constexpr std::size_t min_compact_triangles = 1'000'000;

// Fills the packet with as many of the ends as fit. Returns its lane mask: -1 where there is a ray, and 0 elsewhere.
std::array<int, packet_size> fill_packet(RTCRay8& packet, const Vec3& from, std::span<const Vec3> ends,
                                         const Vec3& origin) {
  std::array<int, packet_size> lanes{};
  const Vec3 start = from - origin;
  const auto [x, y, z] = to_floats(start);
  for (std::size_t i = 0; i < std::min(packet_size, ends.size()); ++i) {
    const auto [dx, dy, dz] = to_floats(ends[i] - origin - start);
    lanes[i] = -1;
    packet.org_x[i] = x;
    packet.org_y[i] = y;
    packet.org_z[i] = z;
    packet.dir_x[i] = dx;
    packet.dir_y[i] = dy;
    packet.dir_z[i] = dz;
    packet.tfar[i] = 1;
    packet.mask[i] = ~0U;
  }
  return lanes;
}

// Embree calls it an unknown error when its task scheduler cannot allocate.
[[noreturn]] void throw_embree_error(RTCError error, const char* message) {
  if (error == RTC_ERROR_OUT_OF_MEMORY || (error == RTC_ERROR_UNKNOWN && errno == ENOMEM)) throw std::bad_alloc();
  throw std::runtime_error(message);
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

// Calls an Embree query. Version 3 takes a context before the ray, and version 4 takes optional arguments after it.
template <typename Query, typename Ray, typename... Leading>
void trace(Query query, Ray* ray, Leading... leading) {
#if RTC_VERSION_MAJOR >= 4
  query(leading..., ray, nullptr);
#else
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  // The rays of a packet are a fan.
  if (sizeof...(leading) > 1) context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  query(leading..., &context, ray);
#endif
}

std::shared_ptr<RTCDeviceTy> start_device() {
  // The program manages its own threads, so Embree starts none.
  std::string settings = "threads=1";
  // Distances differ in their last bits between instruction sets, so fix the set to compare hashes across machines.
  if (const char* isa = std::getenv("LEVELPROOF_RAY_ISA")) settings += std::string(",max_isa=") + isa;
  RTCDevice device = rtcNewDevice(settings.c_str());
  if (device == nullptr) throw_embree_error(rtcGetDeviceError(nullptr), "Embree cannot start on this processor");
  return {device, rtcReleaseDevice};
}

}  // namespace

RTCDeviceTy* RayDevice::get() const {
  try {
    return device_->get(start_device).get();
  } catch (const std::bad_alloc&) {
    std::terminate();
  }
}

RayScene::RayScene(const RayDevice& device, const Shape& shape, const Vec3& origin)
    : device_(device), scene_(rtcNewScene(device.get()), rtcReleaseScene), origin_(origin) {
  const RTCSceneFlags layout =
      shape.triangles.size() >= min_compact_triangles ? RTC_SCENE_FLAG_COMPACT : RTC_SCENE_FLAG_NONE;
  // Unless it is robust, rays leak through the edges that triangles share.
  rtcSetSceneFlags(scene_.get(), RTC_SCENE_FLAG_ROBUST | layout);
  if (!shape.triangles.empty()) attach_triangles(device.get(), scene_.get(), shape, origin);
  rtcCommitScene(scene_.get());
  if (const RTCError error = rtcGetDeviceError(device.get()); error != RTC_ERROR_NONE) {
    // Embree aborts or hangs if these are released after a failed build.
    rtcRetainScene(scene_.get());
    rtcRetainDevice(device.get());
    throw_embree_error(error, "Embree failed to build a scene");
  }
}

bool RayScene::blocks(const Vec3& from, const Vec3& to) const {
  RTCRay ray = ray_between(from - origin_, to - origin_);
  trace(rtcOccluded1, &ray, scene_.get());
  return ray.tfar < 0;
}

std::optional<RayHit> RayScene::first_hit(const Vec3& from, const Vec3& to) const {
  RTCRayHit query{ray_between(from - origin_, to - origin_), {}};
  query.hit.geomID = RTC_INVALID_GEOMETRY_ID;
  trace(rtcIntersect1, &query, scene_.get());
  if (query.hit.geomID == RTC_INVALID_GEOMETRY_ID) return std::nullopt;
  return RayHit{lerp(from, to, query.ray.tfar),
                static_cast<int>(query.hit.primID),
                {query.hit.Ng_x, query.hit.Ng_y, query.hit.Ng_z}};
}

std::vector<bool> RayScene::blocks_each(const Vec3& from, std::span<const Vec3> ends) const {
  std::vector<bool> are_blocked(ends.size());
  RTCRay8 packet{};
  for (std::size_t first = 0; first < ends.size(); first += packet_size) {
    alignas(32) const std::array lanes = fill_packet(packet, from, ends.subspan(first), origin_);
    trace(rtcOccluded8, &packet, lanes.data(), scene_.get());
    for (std::size_t i = 0; i < packet_size && first + i < ends.size(); ++i)
      are_blocked[first + i] = packet.tfar[i] < 0;
  }
  return are_blocked;
}

std::vector<std::optional<RayHit>> RayScene::first_hits(const Vec3& from, std::span<const Vec3> ends) const {
  std::vector<std::optional<RayHit>> hits(ends.size());
  RTCRayHit8 query{};
  for (std::size_t first = 0; first < ends.size(); first += packet_size) {
    alignas(32) const std::array lanes = fill_packet(query.ray, from, ends.subspan(first), origin_);
    std::ranges::fill(query.hit.geomID, RTC_INVALID_GEOMETRY_ID);
    trace(rtcIntersect8, &query, lanes.data(), scene_.get());
    const RTCHit8& hit = query.hit;
    for (std::size_t i = 0; i < packet_size && first + i < ends.size(); ++i) {
      if (hit.geomID[i] == RTC_INVALID_GEOMETRY_ID) continue;
      hits[first + i] = {lerp(from, ends[first + i], query.ray.tfar[i]),
                         static_cast<int>(hit.primID[i]),
                         {hit.Ng_x[i], hit.Ng_y[i], hit.Ng_z[i]}};
    }
  }
  return hits;
}

}  // namespace levelproof
