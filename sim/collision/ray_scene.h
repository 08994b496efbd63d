// Casts rays against triangles with Embree. No other module includes Embree, whose versions 3 and 4 differ.
#pragma once

#include <memory>
#include <span>

#include "core/once.h"
#include "level/level.h"

struct RTCDeviceTy;
struct RTCSceneTy;

namespace levelproof {

// Embree starts when the first scene is built. Copies share the device.
class RayDevice {
 public:
  // Embree cannot be used again once it has lacked the memory to start, so that calls std::terminate.
  [[nodiscard]] RTCDeviceTy* get() const;

 private:
  using Started = Once<std::shared_ptr<RTCDeviceTy>>;
  std::shared_ptr<Started> device_ = std::make_shared<Started>();
};

struct RayHit {
  Vec3 point;
  int triangle;
  Vec3 normal;  // by the winding, and not of unit length
};

// Triangles that stop rays from both sides. Threads may share it.
class RayScene {
 public:
  // Embree works in 32-bit floats, so it gets coordinates relative to `origin`.
  RayScene(const RayDevice& device, const Shape& shape, const Vec3& origin);

  [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;
  [[nodiscard]] std::optional<RayHit> first_hit(const Vec3& from, const Vec3& to) const;
  // The same for a fan of rays. They are cast in packets, which is faster if consecutive ends are close together.
  [[nodiscard]] std::vector<bool> blocks_each(const Vec3& from, std::span<const Vec3> ends) const;
  [[nodiscard]] std::vector<std::optional<RayHit>> first_hits(const Vec3& from, std::span<const Vec3> ends) const;

 private:
  RayDevice device_;
  std::shared_ptr<RTCSceneTy> scene_;
  Vec3 origin_;
};

}  // namespace levelproof
