#include "sim/space_grid.h"

#include "sim/parallel.h"

namespace levelproof {
namespace {

// Above 0.83 radii, a chain of squares could cross a thin wall with none of them wholly blocked.
constexpr double base_size_in_radii = 0.8;
// Keeps the squares off the grid that a level was built on.
constexpr Vec3 off_grid_m{0.0137, 0, 0.0091};
constexpr std::size_t most_cells = 8'000'000;
constexpr int cells_per_batch = 4096;
constexpr int cells_per_task = 256;
// Down a face too steep to stand on, one of the four neighbours is lower by at least 0.7 of the fall across a square.
constexpr double least_slide_share = 0.35;

Square quadrant(const Square& parent, unsigned child) {
  const double quarter = parent.size / 4;
  return {parent.centre + Vec3{(child & 1U) != 0 ? quarter : -quarter, 0, (child & 2U) != 0 ? quarter : -quarter},
          parent.size / 2};
}

int child_towards(const Cell& cell, const Vec3& point) {
  return cell.first_child + (point.x > cell.square.centre.x ? 1 : 0) + (point.z > cell.square.centre.z ? 2 : 0);
}

}  // namespace

SpaceGrid::SpaceGrid(const World& world, WorldState state, const Body& body, const Box& window, int threads)
    : world_(world),
      state_(std::move(state)),
      body_(body),
      threads_(threads),
      base_size_(base_size_in_radii * body.radius) {
  // The margin leaves open air all round, which a body can fall into, or cross to another part of the level.
  const Box bounds = (window.empty() ? Box{{}, {}} : window).grown(4 * body.radius);
  window_ = bounds.grown({-2 * off_grid_m.x, infinity, -2 * off_grid_m.x});
  double size = 2 * base_size_;
  while (size < std::max(bounds.size().x, bounds.size().z)) size *= 2;
  cells_.push_back({.square = {horizontal(bounds.centre()) + off_grid_m, size}});
  subdivide({pending_for(0)});
}

void SpaceGrid::split(std::span<const int> leaves) {
  std::vector<Pending> pending;
  pending.reserve(leaves.size());
  for (const int leaf : leaves) pending.push_back(pending_for(leaf));
  subdivide(std::move(pending));
}

SpaceGrid::Pending SpaceGrid::pending_for(int cell) const {
  const Square& square = cells_[cell].square;
  const double reach = body_.radius + square.half_diagonal();
  std::vector<const Triangle*> found;
  world_.gather(Box{square.centre, square.centre}.grown({reach, infinity, reach}), state_, found);
  Pending pending{cell, {}};
  pending.near.reserve(found.size());
  for (const Triangle* triangle : found) pending.near.push_back({triangle, {}});
  return pending;
}

// Batches are examined in parallel and added in order, so indices do not depend on the threads.
void SpaceGrid::subdivide(std::vector<Pending> pending) {
  const int first_new = static_cast<int>(cells_.size());
  while (!pending.empty()) {
    if (cells_.size() > most_cells) {
      throw GridTooLarge(
          "the level has too much sloping ground or too many edges for a body of this size; is --scale right?");
    }
    const int count = std::min(static_cast<int>(pending.size()), cells_per_batch);
    const std::vector<Pending> batch(std::make_move_iterator(pending.end() - count),
                                     std::make_move_iterator(pending.end()));
    pending.resize(pending.size() - count);
    std::vector<std::array<Child, 4>> children(count);
    parallel_for((count + cells_per_task - 1) / cells_per_task, threads_, [&](int task) {
      ColumnBuilder builder(body_);
      for (int i = task * cells_per_task; i < std::min(count, (task + 1) * cells_per_task); ++i) {
        children[i] = examine_children(batch[i], builder);
      }
    });
    for (int i = 0; i < count; ++i) add_children(batch[i].cell, children[i], pending);
  }
  tighten_sides(first_new);
}

std::array<SpaceGrid::Child, 4> SpaceGrid::examine_children(const Pending& parent, ColumnBuilder& builder) const {
  std::array<Child, 4> children;
  std::vector<NearTriangle> near;
  near.reserve(parent.near.size());
  for (unsigned i = 0; i < 4; ++i) {
    const Square square = quadrant(cells_[parent.cell].square, i);
    // A cell that has a column keeps one in each of its parts, since a pose may lie there.
    if (cells_[parent.cell].span_count == 0 &&
        !window_.overlaps(Box{square.centre, square.centre}.grown(square.size / 2))) {
      children[i].column.emplace();
      continue;
    }
    select_near(square, body_, parent.near, near);
    children[i].is_plain = is_plain(square, body_, near);
    if (children[i].is_plain || square.size <= base_size_) {
      children[i].column = builder.build(square, near, children[i].is_plain);
    } else {
      children[i].near = near;
    }
  }
  return children;
}

void SpaceGrid::add_children(int parent, std::array<Child, 4>& children, std::vector<Pending>& pending) {
  const int first = static_cast<int>(cells_.size());
  cells_[parent].first_child = first;
  for (int i = 0; i < 4; ++i) {
    Cell cell{
        .square = quadrant(cells_[parent].square, i), .sides = cells_[parent].sides, .is_plain = children[i].is_plain};
    cell.sides[i % 2 == 0 ? 1 : 0] = first + (i ^ 1);
    cell.sides[i < 2 ? 3 : 2] = first + (i ^ 2);
    cells_.push_back(cell);
    if (children[i].column) {
      add_column(first + i, *children[i].column);
    } else {
      pending.push_back({first + i, std::move(children[i].near)});
    }
  }
}

void SpaceGrid::add_column(int cell, const Column& column) {
  const int first_span = static_cast<int>(spans_.size());
  cells_[cell].first_span = first_span;
  cells_[cell].span_count = static_cast<int>(column.spans.size());
  for (const Span& span : column.spans) spans_.emplace_back(span).cell = cell;
  for (auto [foothold, stance] : column.footholds) {
    foothold.span += first_span;
    const int added = add_foothold(foothold);
    if (stance) stances_.push_back({added, *stance});
  }
}

int SpaceGrid::add_foothold(Foothold foothold) {
  const int added = static_cast<int>(footholds_.size());
  foothold.next = std::exchange(spans_[foothold.span].first_foothold, added);
  footholds_.push_back(foothold);
  return added;
}

// Points each side at the smallest cell that still covers it, which shortens every later search for neighbours.
void SpaceGrid::tighten_sides(int first_cell) {
  for (Cell& cell : std::span(cells_).subspan(first_cell)) {
    if (!cell.is_leaf()) continue;
    for (int& side : cell.sides) {
      while (side >= 0 && !cells_[side].is_leaf() && cells_[side].square.size > cell.square.size) {
        side = child_towards(cells_[side], cell.square.centre);
      }
    }
  }
}

int SpaceGrid::span_at(const Vec3& feet) const {
  int index = 0;
  while (!cells_[index].is_leaf()) index = child_towards(cells_[index], feet);
  const Cell& cell = cells_[index];
  if (cell.span_count == 0) return -1;
  const auto outside = [&](const Span& span) { return std::max(span.low - feet.y, feet.y - span.high); };
  const auto spans = std::span(spans_).subspan(cell.first_span, cell.span_count);
  return cell.first_span + static_cast<int>(std::ranges::min_element(spans, {}, outside) - spans.begin());
}

int SpaceGrid::find_foothold(const Vec3& feet, double ground) const {
  const int span = span_at(feet);
  for (int index = span < 0 ? -1 : spans_[span].first_foothold; index >= 0; index = footholds_[index].next) {
    const Foothold& foothold = footholds_[index];
    if (ground >= foothold.ground_low - height_tolerance_m && ground <= foothold.ground_high + height_tolerance_m &&
        feet.y <= foothold.feet_high + height_tolerance_m && can_hold(index)) {
      return index;
    }
  }
  return -1;
}

int SpaceGrid::foothold_at(const Vec3& feet, double ground) {
  if (const int found = find_foothold(feet, ground); found >= 0) return found;
  if (span_at(feet) < 0) throw std::logic_error("a pose lies outside the space grid");
  const auto contact = static_cast<float>(ground);
  const auto height = static_cast<float>(feet.y);
  return add_foothold({contact, contact, height, height, height, span_at(feet)});
}

bool SpaceGrid::can_hold(int foothold) const {
  if (!footholds_[foothold].is_wedge) return true;
  const int span = footholds_[foothold].span;
  const double fall = least_slide_share * cell_of_span(span).square.size * std::tan(radians(body_.max_slope));
  bool slides_out = false;
  for_each_next_span(span, [&](int next) { slides_out = slides_out || spans_[next].low < spans_[span].low - fall; });
  return !slides_out;
}

}  // namespace levelproof
