#include "agents/moves/pad_sides.h"

namespace levelproof {
namespace {

Body unthrown(Body body) {
  body.rides = false;
  return body;
}

bool is_within(const Span& span, const Heights& heights) {
  return span.low <= heights.high && heights.low <= span.high;
}

// Calls `visit(span)` for each span that reaches into the box.
template <typename Visit>
void for_each_span_in(const SpaceGrid& grid, const Box& box, const Visit& visit) {
  grid.for_each_leaf(box, [&](int leaf) {
    const Cell& cell = grid.cells()[leaf];
    for (int span = cell.first_span; span < cell.first_span + cell.span_count; ++span) {
      if (is_within(grid.spans()[span], {box.min.y, box.max.y})) visit(span);
    }
  });
}

}  // namespace

PadSides::PadSides(const ReachModel& model, int launcher, const Box& feet)
    : model_(model),
      launcher_(launcher),
      feet_(feet.grown(height_tolerance_m)),
      inside_(model.world(), model.controller().world_state(), unthrown(model.body()), feet, 1),
      side_of_(inside_.spans().size(), -1) {
  std::vector<bool> is_left(inside_.spans().size());
  for_each_span_in(inside_, feet_, [&](int span) { is_left[span] = true; });
  for (int first = 0; first < std::ssize(is_left); ++first) {
    for (std::vector<int> pending{first}; !pending.empty();) {
      const int span = pending.back();
      pending.pop_back();
      if (!is_left[span]) continue;
      is_left[span] = false;
      side_of_[span] = first;
      inside_.for_each_next_span(span, [&](int next) { pending.push_back(next); });
    }
  }
}

bool PadSides::meets_another_pad() const {
  const std::vector<Launcher>& launchers = model_.world().zones().launchers();
  Box swept = feet_.grown({model_.body().radius, 0, model_.body().radius});
  swept.max.y += model_.body().height;
  return std::ranges::any_of(launchers, [&](const Launcher& other) {
    return &other != &launchers[launcher_] && !other.exit && other.zone.bounds().overlaps(swept);
  });
}

// The spans of the model that touch the pad.
std::vector<PadSides::Rim> PadSides::rims() const {
  const SpaceGrid& grid = model_.grid();
  const auto is_pad = [&](int target) { return target == launcher_; };
  std::vector<Rim> rims;
  for_each_span_in(grid, feet_, [&](int span) {
    model_.for_each_touch(span, is_pad, [&](const Touch& touch) {
      const Square& square = grid.cell_of_span(span).square;
      const Box place{square.centre + up(touch.heights.low), square.centre + up(touch.heights.high)};
      Rim& rim = rims.emplace_back(Rim{span, {}});
      for_each_span_in(inside_, place.grown({square.size / 2, 0, square.size / 2}), [&](int within) {
        if (side_of_[within] >= 0) rim.sides.insert(side_of_[within]);
      });
    });
  });
  return rims;
}

// With no side given, it is any.
std::vector<int> PadSides::spans_on(const std::vector<Rim>& rims, const std::set<int>& sides) {
  std::vector<int> spans;
  for (const Rim& rim : rims) {
    if (sides.empty() || std::ranges::any_of(rim.sides, [&](int side) { return sides.contains(side); }))
      spans.push_back(rim.span);
  }
  return spans;
}

std::vector<int> PadSides::outlets_from(const std::vector<bool>& is_open) const {
  const std::vector<Rim> all = rims();
  std::set<int> sides;
  for (const Rim& rim : all) {
    if (is_open[rim.span]) sides.insert(rim.sides.begin(), rim.sides.end());
  }
  // From inside another pad, the body comes in by no span.
  return sides.empty() && !meets_another_pad() ? std::vector<int>{} : spans_on(all, sides);
}

std::vector<int> PadSides::outlets_from(std::span<const Vec3> positions) const {
  std::set<int> sides;
  for (const Vec3& feet : positions) {
    const int span = inside_.span_at(feet);
    if (span >= 0 && side_of_[span] >= 0) sides.insert(side_of_[span]);
  }
  return spans_on(rims(), sides);
}

}  // namespace levelproof
