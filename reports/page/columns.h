// Packs numbers for the data of report.html, which web/data.js reads. Positions are in the level's space.
#pragma once

#include "reports/json/json_values.h"

namespace levelproof {

inline Json page_point(const Vec3& point) { return json_point(point, 1e3); }

// Rows of numbers. Each is stored in thousandths, as the difference from the row before, which deflates well.
class PackedColumn {
 public:
  explicit PackedColumn(std::size_t width = 1) : last_(width) {}

  // Infinity is stored as `endless`.
  void add(double value) {
    constexpr double endless = 1e12;
    const std::int64_t thousandths = std::llround(std::clamp(std::isnan(value) ? 0 : value, -endless, endless) * 1e3);
    std::int64_t& last = last_[deltas_.size() % last_.size()];
    deltas_.push_back(thousandths - last);
    last = thousandths;
  }
  void add(const Vec3& point) {
    for (const double value : {point.x, point.y, point.z}) add(value);
  }

  [[nodiscard]] Json json() const { return {{"$width", last_.size()}, {"deltas", deltas_}}; }

 private:
  std::vector<std::int64_t> last_;
  std::vector<std::int64_t> deltas_;
};

}  // namespace levelproof
