#include "formats/assimp/fbx_transform.h"

namespace levelproof {
namespace {

constexpr std::array<std::string_view, 9> transform_properties{"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                               "RotationOffset",  "RotationPivot", "PreRotation",
                                                               "PostRotation",    "ScalingOffset", "ScalingPivot"};
// The axes in the order in which they are turned about, for each value of `RotationOrder`.
constexpr std::array<std::string_view, 6> rotation_orders{"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};

TransformRange range_of_euler_angles(const std::vector<Eigen::Vector3d>& ends, std::string_view order,
                                     double sign = 1) {
  TransformRange range;
  for (const char letter : order) {
    const int axis = letter - 'X';
    range = TransformRange::of_turn(Eigen::Vector3d::Unit(axis) * sign, ends.front()[axis], ends.back()[axis]) * range;
  }
  return range;
}

}  // namespace

void FbxTransform::set(std::string_view property, const std::vector<double>& numbers) {
  if (property == "RotationOrder" && numbers.size() == 1 && numbers[0] >= 0 && numbers[0] < rotation_orders.size())
    rotation_order_ = static_cast<int>(numbers[0]);
  if (numbers.size() == 3 && std::ranges::find(transform_properties, property) != transform_properties.end())
    values_[property] = Eigen::Vector3d(numbers.data());
}

void FbxTransform::animate(std::string_view property, std::string_view axis, double least, double most) {
  if (axis != "d|X" && axis != "d|Y" && axis != "d|Z") return;
  auto& [low, high] = curves_.try_emplace({property, axis.back() - 'X'}, least, most).first->second;
  low = std::min(low, least);
  high = std::max(high, most);
}

std::optional<TransformRange> FbxTransform::range() const {
  return range_with(false).moves() ? std::optional(range_with(true)) : std::nullopt;
}

Eigen::Vector3d FbxTransform::value_of(std::string_view property) const {
  const auto value = values_.find(property);
  if (value != values_.end() && value->second.allFinite()) return value->second;
  return Eigen::Vector3d::Constant(property == "Lcl Scaling" ? 1 : 0);
}

std::vector<Eigen::Vector3d> FbxTransform::ends_of(std::string_view property, bool holds_rest) const {
  const Eigen::Vector3d rest = value_of(property);
  std::vector ends{rest, rest};
  for (int axis = 0; axis < 3; ++axis) {
    const auto curve = curves_.find({property, axis});
    if (curve == curves_.end()) continue;
    const auto [least, most] = curve->second;
    ends[0][axis] = holds_rest ? std::min(least, rest[axis]) : least;
    ends[1][axis] = holds_rest ? std::max(most, rest[axis]) : most;
  }
  return ends;
}

TransformRange FbxTransform::range_with(bool holds_rest) const {
  const auto shift = [](const Eigen::Vector3d& offset) { return TransformRange::of_translations({offset}); };
  const Eigen::Vector3d turn_pivot = value_of("RotationPivot");
  const Eigen::Vector3d scale_pivot = value_of("ScalingPivot");
  return TransformRange::of_translations(ends_of("Lcl Translation", holds_rest)) *
         shift(value_of("RotationOffset") + turn_pivot) * range_of_euler_angles({value_of("PreRotation")}, "XYZ") *
         range_of_euler_angles(ends_of("Lcl Rotation", holds_rest), rotation_orders.at(rotation_order_)) *
         range_of_euler_angles({value_of("PostRotation")}, "ZYX", -1) *
         shift(value_of("ScalingOffset") + scale_pivot - turn_pivot) *
         TransformRange::of_scales(ends_of("Lcl Scaling", holds_rest)) * shift(-scale_pivot);
}

}  // namespace levelproof
