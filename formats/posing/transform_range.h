// Bounds all the transforms that an animation passes through, by interval arithmetic on the entries of their matrices
// (Moore, Interval Analysis, 1966). The cost is linear in the keys, however many nodes lie below the animated one.
#pragma once

#include <Eigen/Geometry>
#include <optional>
#include <vector>

#include "level/geometry.h"

namespace levelproof {

class TransformRange {
 public:
  // The range that holds this transform alone.
  explicit TransformRange(const Eigen::Affine3d& fixed = Eigen::Affine3d::Identity());

  // Each takes one key or more. The first two hold every blend of their keys, and the last the shortest arc from each
  // key to the next.
  [[nodiscard]] static TransformRange of_translations(const std::vector<Eigen::Vector3d>& keys);
  [[nodiscard]] static TransformRange of_scales(const std::vector<Eigen::Vector3d>& keys);
  [[nodiscard]] static TransformRange of_rotations(const std::vector<Eigen::Quaterniond>& keys);
  // Every turn about the axis by an angle between these two.
  [[nodiscard]] static TransformRange of_turn(const Eigen::Vector3d& axis, double least_deg, double most_deg);

  void add(const TransformRange& other);

  // Whether its transforms differ by more than an exporter's rounding.
  [[nodiscard]] bool moves() const;

  [[nodiscard]] TransformRange operator*(const TransformRange& inner) const;
  // A box that holds the image of this one under every transform of the range.
  [[nodiscard]] Box operator*(const Box& box) const;

 private:
  using Entries = Eigen::Matrix<double, 3, 4>;

  // The same range, with `inner_` multiplied into its intervals.
  [[nodiscard]] TransformRange flattened() const;
  // These two use the intervals alone, without `inner_`.
  [[nodiscard]] TransformRange times(const TransformRange& inner) const;
  [[nodiscard]] Box image_of(const Box& box) const;

  Entries low_;
  Entries high_;
  // No transform lengthens a vector by more than this. It keeps intervals from growing along a chain of joints.
  double stretch_;
  // A fixed transform that comes before the intervals. Multiplied into them, the offset of a far pivot would widen
  // them, though it only brings the mesh to the axis.
  std::optional<Eigen::Affine3d> inner_;
};

// Takes a transform without shear apart. A mirror goes into the scale along x.
[[nodiscard]] std::pair<Eigen::Quaterniond, Eigen::Vector3d> rotation_and_scale_of(const Eigen::Affine3d& transform);

}  // namespace levelproof
