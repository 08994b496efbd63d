// Holds the transform of an FBX model, with its pivots and offsets, and the range through which its curves take it.
#pragma once

#include <map>
#include <optional>
#include <string_view>

#include "formats/posing/transform_range.h"

namespace levelproof {

// Properties have the names that the file gives them, such as "Lcl Rotation". Those of no transform are ignored.
class FbxTransform {
 public:
  void set(std::string_view property, const std::vector<double>& numbers);
  // `axis` is "d|X", "d|Y" or "d|Z".
  void animate(std::string_view property, std::string_view axis, double least, double most);

  // Within the model's parent. Gives nothing if its curves are all constant.
  [[nodiscard]] std::optional<TransformRange> range() const;

 private:
  [[nodiscard]] Eigen::Vector3d value_of(std::string_view property) const;
  // The least and the greatest value along each axis. With `holds_rest`, they hold the model's own value too.
  [[nodiscard]] std::vector<Eigen::Vector3d> ends_of(std::string_view property, bool holds_rest) const;
  [[nodiscard]] TransformRange range_with(bool holds_rest) const;

  std::map<std::string_view, Eigen::Vector3d> values_;
  std::map<std::pair<std::string_view, int>, std::pair<double, double>> curves_;  // by property and axis
  int rotation_order_ = 0;
};

}  // namespace levelproof
