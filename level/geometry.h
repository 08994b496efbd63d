// Defines vectors and axis-aligned boxes. Space is right-handed, Y is up, and lengths are metres. These are plain
// structs so that the public headers need no third-party library.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace levelproof {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend constexpr bool operator==(const Vec3&, const Vec3&) = default;
};

constexpr Vec3 operator+(const Vec3& a, const Vec3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Vec3 operator-(const Vec3& a, const Vec3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 operator-(const Vec3& a) { return {-a.x, -a.y, -a.z}; }
constexpr Vec3 operator*(const Vec3& a, double s) { return {a.x * s, a.y * s, a.z * s}; }
constexpr Vec3 operator/(const Vec3& a, double s) { return {a.x / s, a.y / s, a.z / s}; }
constexpr Vec3& operator+=(Vec3& a, const Vec3& b) { return a = a + b; }
constexpr Vec3& operator-=(Vec3& a, const Vec3& b) { return a = a - b; }

constexpr double square(double value) { return value * value; }
constexpr double radians(double angle_deg) { return angle_deg * std::numbers::pi / 180; }
constexpr double degrees(double angle_rad) { return angle_rad * 180 / std::numbers::pi; }

constexpr double dot(const Vec3& a, const Vec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
constexpr Vec3 cross(const Vec3& a, const Vec3& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
constexpr Vec3 up(double height) { return {0, height, 0}; }
constexpr Vec3 horizontal(const Vec3& a) { return {a.x, 0, a.z}; }
constexpr Vec3 lerp(const Vec3& a, const Vec3& b, double share) { return a + (b - a) * share; }
constexpr double length_squared(const Vec3& a) { return dot(a, a); }
inline double length(const Vec3& a) { return std::sqrt(dot(a, a)); }
inline double distance(const Vec3& a, const Vec3& b) { return length(a - b); }
inline double horizontal_distance(const Vec3& a, const Vec3& b) { return length(horizontal(a - b)); }
inline bool is_finite(const Vec3& a) { return std::isfinite(a.x) && std::isfinite(a.y) && std::isfinite(a.z); }

// For the libraries that work in 32 bits.
constexpr std::array<float, 3> to_floats(const Vec3& a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}

// The zero vector stays zero.
inline Vec3 normalized(const Vec3& a) {
  const double size = length(a);
  return size > 0 ? a / size : a;
}

inline Vec3 clamp_length(const Vec3& a, double limit) {
  const double size_squared = length_squared(a);
  return size_squared > square(limit) ? a * (limit / std::sqrt(size_squared)) : a;
}

// An axis-aligned box. It is empty until a point is added.
struct Box {
  Vec3 min{infinity, infinity, infinity};
  Vec3 max{-infinity, -infinity, -infinity};

  [[nodiscard]] constexpr bool empty() const { return min.x > max.x; }
  [[nodiscard]] constexpr Vec3 size() const { return max - min; }
  [[nodiscard]] constexpr Vec3 centre() const { return (min + max) * 0.5; }
  [[nodiscard]] constexpr Box grown(const Vec3& margin) const { return {min - margin, max + margin}; }
  [[nodiscard]] constexpr Box grown(double margin) const { return grown({margin, margin, margin}); }
  // The intersection with another box, which must overlap this one.
  [[nodiscard]] constexpr Box clipped_to(const Box& other) const {
    return {{std::max(min.x, other.min.x), std::max(min.y, other.min.y), std::max(min.z, other.min.z)},
            {std::min(max.x, other.max.x), std::min(max.y, other.max.y), std::min(max.z, other.max.z)}};
  }

  [[nodiscard]] constexpr bool overlaps(const Box& other) const {
    return min.x <= other.max.x && max.x >= other.min.x && min.z <= other.max.z && max.z >= other.min.z &&
           min.y <= other.max.y && max.y >= other.min.y;
  }
  [[nodiscard]] constexpr bool contains(const Box& other) const {
    return min.x <= other.min.x && max.x >= other.max.x && min.z <= other.min.z && max.z >= other.max.z &&
           min.y <= other.min.y && max.y >= other.max.y;
  }
  [[nodiscard]] constexpr bool contains(const Vec3& point) const { return contains(Box{point, point}); }

  // The squared distance between the two boxes; 0 if they overlap.
  [[nodiscard]] constexpr double gap_squared(const Box& other) const {
    return square(std::max({0.0, min.x - other.max.x, other.min.x - max.x})) +
           square(std::max({0.0, min.y - other.max.y, other.min.y - max.y})) +
           square(std::max({0.0, min.z - other.max.z, other.min.z - max.z}));
  }

  constexpr void add(const Box& other) {
    min = {std::min(min.x, other.min.x), std::min(min.y, other.min.y), std::min(min.z, other.min.z)};
    max = {std::max(max.x, other.max.x), std::max(max.y, other.max.y), std::max(max.z, other.max.z)};
  }
  constexpr void add(const Vec3& point) { add(Box{point, point}); }

  friend constexpr bool operator==(const Box&, const Box&) = default;
};

}  // namespace levelproof
