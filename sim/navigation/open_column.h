// Computes the column (column.h) of a large square of rolling ground, in one look at each triangle.
//
// Near such a square there are only unbroken sheets that the body can walk on, however finely they are cut. Each lies
// between two parallel planes, and the body surely fits, or surely does not, between one sheet and the next.
#pragma once

#include "sim/navigation/column.h"

namespace levelproof {

// Holds scratch space, so each thread needs its own.
class OpenColumnBuilder {
 public:
  explicit OpenColumnBuilder(const Body& body) : body_(body), capsule_(capsule_of(body)) {}

  // For a square whose relief is rolling. Null if a sheet is too uneven or too near to another. The column is valid
  // until the next call.
  [[nodiscard]] const Column* build(const Square& square, std::span<const NearTriangle> near);

 private:
  struct Sheet {
    Heights heights;
    Vec3 normals{};  // summed by area
    Heights offsets{infinity, -infinity};
    const Triangle* under_centre = nullptr;
    bool kills = false;
    bool is_safe = false;
    BlockedHeights rest{};
    const Triangle* floor = nullptr;  // that the body rests on at the centre
    bool faces_up = false;

    [[nodiscard]] Vec3 gradient() const { return horizontal(normals) / -normals.y; }
    [[nodiscard]] Slope slope(double shift) const;
  };

  [[nodiscard]] Heights offsets_of(const Triangle& triangle, const Vec3& gradient) const;
  void find_sheets(std::span<const NearTriangle> near);
  void rest_on(const Triangle& triangle, Sheet& sheet) const;
  [[nodiscard]] bool add_span(const Sheet* below, const Sheet* above);

  Body body_;
  Capsule capsule_;
  Square square_{};
  double reach_ = 0;  // m from the centre along an axis, to the furthest that a body in the square touches
  Column column_;
  HeightSet layers_;
  std::vector<Sheet> sheets_;
  std::vector<double> heights_;  // one of each near triangle, which tells its sheet
};

}  // namespace levelproof
