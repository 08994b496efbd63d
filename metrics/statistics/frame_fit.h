// Fits a device's cost model to frame times that were measured on it.
#pragma once

#include "metrics/costs/view_cost.h"

namespace levelproof {

struct TimedView {
  ViewCost cost;
  double frame_ms;
};

struct FrameFit {
  FrameModel model;
  double error_percent;   // of the mean frame time
  double plain_error_ms;  // of always guessing the median, cross-validated in the same way
};

// Ten rows for each of the model's five numbers.
inline constexpr std::size_t min_timed_views = 50;

// No cost is negative, and hitches get less weight. Throws an InputError that says why, if the rows allow no fit.
[[nodiscard]] FrameFit fit_frame_model(const std::vector<TimedView>& views);

}  // namespace levelproof
