// Splits the ground by height, so that no plan hides ground that matters under other ground.
#pragma once

#include <vector>

#include "scenarios/report.h"

namespace levelproof {

struct Storey {
  double low = -infinity;  // it holds the ground from `low` up to, but not at, `high`
  double high = infinity;

  [[nodiscard]] bool holds(double height) const { return height >= low && height < high; }
};

// Returns at least one storey, from the bottom up.
[[nodiscard]] std::vector<Storey> find_storeys(const Report& report);

// The height of the ground that a marker or finding belongs to: the nearest below it, or else its own.
[[nodiscard]] double ground_height_for(const Report& report, const Vec3& position);

}  // namespace levelproof
