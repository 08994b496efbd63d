#include "formats/posing/transform_range.h"

#include <cassert>

namespace levelproof {
namespace {

constexpr double widest_arc_step_rad = radians(5);
constexpr int keys_of_a_turn = 4;
constexpr double fixed_width = 1e-12;
constexpr double rounding_noise = 1e-4;
constexpr double float_noise_share = 1e-6;

struct EntryRange {
  double low = 0;
  double high = 0;

  void add_product(const EntryRange& a, const EntryRange& b) {
    const auto [least, most] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
    low += least;
    high += most;
  }
};

// The spectral norm, bounded by the greatest row sum of the Gram matrix. That is exact for a rotation times a scale.
double stretch_of(const Eigen::Matrix3d& linear) {
  const Eigen::Matrix3d gram = linear.transpose().lazyProduct(linear);
  return std::sqrt(gram.cwiseAbs().rowwise().sum().maxCoeff());
}

}  // namespace

TransformRange::TransformRange(const Eigen::Affine3d& fixed)
    : low_(fixed.affine()), high_(low_), stretch_(stretch_of(fixed.linear())) {}

TransformRange TransformRange::of_translations(const std::vector<Eigen::Vector3d>& keys) {
  assert(!keys.empty());
  const auto at = [](const Eigen::Vector3d& key) { return TransformRange(Eigen::Affine3d(Eigen::Translation3d(key))); };
  TransformRange range = at(keys.front());
  for (const Eigen::Vector3d& key : keys) range.add(at(key));
  return range;
}

TransformRange TransformRange::of_scales(const std::vector<Eigen::Vector3d>& keys) {
  assert(!keys.empty());
  const auto at = [](const Eigen::Vector3d& key) { return TransformRange(Eigen::Affine3d(key.asDiagonal())); };
  TransformRange range = at(keys.front());
  for (const Eigen::Vector3d& key : keys) range.add(at(key));
  return range;
}

TransformRange TransformRange::of_rotations(const std::vector<Eigen::Quaterniond>& keys) {
  assert(!keys.empty());
  TransformRange range{Eigen::Affine3d(keys.front().normalized())};
  double widest_step = 0;
  for (std::size_t i = 1; i < keys.size(); ++i) {
    const Eigen::Quaterniond from = keys[i - 1].normalized();
    const Eigen::Quaterniond to = keys[i].normalized();
    const double angle = from.angularDistance(to);
    const int steps = angle > 0 ? static_cast<int>(std::ceil(angle / widest_arc_step_rad)) : 1;
    widest_step = std::max(widest_step, angle / steps);
    for (int step = 1; step <= steps; ++step)
      range.add(TransformRange(Eigen::Affine3d(from.slerp(1.0 * step / steps, to))));
  }
  // Between two samples, an arc bulges beyond its chord by its sagitta.
  const double bulge = 1 - std::cos(widest_step / 2);
  range.low_.leftCols<3>().array() -= bulge;
  range.high_.leftCols<3>().array() += bulge;
  return range;
}

TransformRange TransformRange::of_turn(const Eigen::Vector3d& axis, double least_deg, double most_deg) {
  const double sweep = std::min(360.0, most_deg - least_deg);
  std::vector<Eigen::Quaterniond> keys;
  for (int step = 0; step <= keys_of_a_turn; ++step)
    keys.emplace_back(Eigen::AngleAxisd(radians(least_deg + sweep * step / keys_of_a_turn), axis.normalized()));
  return of_rotations(keys);
}

void TransformRange::add(const TransformRange& other) {
  *this = flattened();
  const TransformRange more = other.flattened();
  low_ = low_.cwiseMin(more.low_);
  high_ = high_.cwiseMax(more.high_);
  stretch_ = std::max(stretch_, more.stretch_);
}

bool TransformRange::moves() const {
  const Entries widths = high_ - low_;
  return widths.leftCols<3>().maxCoeff() > rounding_noise * stretch_ ||
         widths.col(3).maxCoeff() > rounding_noise + float_noise_share * high_.col(3).norm();
}

TransformRange TransformRange::operator*(const TransformRange& inner) const {
  const Eigen::Affine3d identity = Eigen::Affine3d::Identity();
  if ((inner.high_ - inner.low_).maxCoeff() > fixed_width) {
    TransformRange product = flattened().times(inner);
    product.inner_ = inner.inner_;
    return product;
  }
  Eigen::Affine3d fixed = identity;
  fixed.affine() = inner.low_;
  TransformRange product = *this;
  product.inner_ = inner_.value_or(identity) * fixed * inner.inner_.value_or(identity);
  return product;
}

Box TransformRange::operator*(const Box& box) const {
  return image_of(inner_ ? TransformRange(*inner_).image_of(box) : box);
}

TransformRange TransformRange::flattened() const { return inner_ ? times(TransformRange(*inner_)) : *this; }

TransformRange TransformRange::times(const TransformRange& inner) const {
  TransformRange product;
  product.stretch_ = stretch_ * inner.stretch_;
  for (int row = 0; row < 3; ++row) {
    for (int column = 0; column < 4; ++column) {
      EntryRange sum = column == 3 ? EntryRange{low_(row, 3), high_(row, 3)} : EntryRange{};
      for (int k = 0; k < 3; ++k)
        sum.add_product({low_(row, k), high_(row, k)}, {inner.low_(k, column), inner.high_(k, column)});
      const double limit = column == 3 ? infinity : product.stretch_;
      product.low_(row, column) = std::max(sum.low, -limit);
      product.high_(row, column) = std::min(sum.high, limit);
    }
  }
  return product;
}

Box TransformRange::image_of(const Box& box) const {
  if (box.empty()) return box;
  const std::array sides{EntryRange{box.min.x, box.max.x}, EntryRange{box.min.y, box.max.y},
                         EntryRange{box.min.z, box.max.z}};
  const auto along = [&](int row) {
    EntryRange sum{low_(row, 3), high_(row, 3)};
    for (int k = 0; k < 3; ++k) sum.add_product({low_(row, k), high_(row, k)}, sides.at(k));
    return sum;
  };
  const std::array image{along(0), along(1), along(2)};
  return {{image[0].low, image[1].low, image[2].low}, {image[0].high, image[1].high, image[2].high}};
}

std::pair<Eigen::Quaterniond, Eigen::Vector3d> rotation_and_scale_of(const Eigen::Affine3d& transform) {
  Eigen::Matrix3d axes = transform.linear();
  Eigen::Vector3d scale = axes.colwise().norm();
  const double determinant = axes.determinant();
  if (determinant == 0) return {Eigen::Quaterniond::Identity(), scale};
  if (determinant < 0) scale.x() = -scale.x();
  for (int axis = 0; axis < 3; ++axis) axes.col(axis) /= scale[axis];
  return {Eigen::Quaterniond(axes), scale};
}

}  // namespace levelproof
