#include "sim/navigation/space_grid.h"

#include <cassert>
#include <deque>

#include "core/large_vectors.h"
#include "core/parallel.h"

namespace levelproof {
namespace {

// Above 0.83 radii, a chain of squares could cross a thin wall with none of them wholly blocked.
constexpr double base_size_in_radii = 0.8;
// Keeps the squares off the grid that a level was built on.
constexpr Vec3 off_grid_m{0.0137, 0, 0.0091};
constexpr std::size_t max_cells = 8'000'000;
// A task splits cells of up to this many base sizes all the way down, so that near cells get near indices.
constexpr double branch_in_cells = 32;
constexpr std::size_t branches_per_batch = 64;
// Down a face too steep to stand on, one of the four neighbours is lower by at least 0.7 of the fall across a square.
constexpr double min_slide_share = 0.35;

Square quadrant(const Square& parent, unsigned child) {
  const double quarter = parent.size / 4;
  return {parent.centre + Vec3{(child & 1U) != 0 ? quarter : -quarter, 0, (child & 2U) != 0 ? quarter : -quarter},
          parent.size / 2};
}

int child_towards(const Cell& cell, const Vec3& point) {
  return cell.first_child + (point.x > cell.square.centre.x ? 1 : 0) + (point.z > cell.square.centre.z ? 2 : 0);
}

std::optional<Heights> heights_in(const Medium& medium, const Body& body, const Vec3& point, double spread) {
  const auto [low, high] = medium.heights_for(body, point, spread);
  return low <= high && medium.speed_of(body) > 0 ? std::optional(Heights{low, high}) : std::nullopt;
}

// The ranges are disjoint, and sorted from the bottom up.
std::vector<Heights> afloat_heights(const Zones& zones, const Body& body, const Square& square) {
  std::vector<Heights> each;
  for (const Medium& medium : zones.media()) {
    if (const auto heights = heights_in(medium, body, square.centre, square.half_diagonal())) each.push_back(*heights);
  }
  std::ranges::sort(each, {}, &Heights::low);
  std::vector<Heights> joined;
  for (const Heights& heights : each) {
    if (joined.empty() || heights.low > joined.back().high) joined.push_back(heights);
    joined.back().high = std::max(joined.back().high, heights.high);
  }
  return joined;
}

// Whether water or a ladder holds the body in only a part of the square.
bool has_shore(const Zones& zones, const Body& body, const Square& square) {
  const std::array corners = square.corner_offsets();
  return std::ranges::any_of(zones.media(), [&](const Medium& medium) {
    const auto holds_at = [&](const Vec3& corner) {
      return heights_in(medium, body, square.centre + corner, 0).has_value();
    };
    return heights_in(medium, body, square.centre, square.half_diagonal()) && !std::ranges::all_of(corners, holds_at);
  });
}

// Where water or a ladder might hold the body up, the foothold is as tall as they are. Foothold::span indexes `spans`.
std::vector<Foothold> afloat_footholds(const Zones& zones, const Body& body, const Square& square,
                                       std::span<const Span> spans) {
  std::vector<Foothold> footholds;
  for (const Heights& heights : afloat_heights(zones, body, square)) {
    for (int span = 0; span < std::ssize(spans); ++span) {
      const auto low = static_cast<float>(std::max(heights.low, spans[span].low));
      const auto high = static_cast<float>(std::min(heights.high, spans[span].high));
      if (low <= high) footholds.push_back({low, high, low, high, low, span, -1, false, false, true});
    }
  }
  return footholds;
}

}  // namespace

// What one task adds to the grid. Its own cells are numbered from 0, and the grid's from -1 downwards.
class SpaceGrid::Branch {
 public:
  struct NewCell {
    Cell cell;
    int parent;
  };

  Branch(const Body& body, const Zones& zones, const Box& window, double base_size)
      : body_(body), zones_(zones), window_(window), base_size_(base_size), builder_(body) {}

  // Takes one task's worth of cells from the end of `pending`.
  void take_roots(std::vector<Pending>& pending, const std::vector<Cell>& cells) {
    roots_.clear();
    for (double work = 0; work < branch_in_cells * base_size_ && !pending.empty(); pending.pop_back()) {
      const Cell& cell = cells[pending.back().cell];
      work += cell.square.size;
      roots_.emplace_back(std::move(pending.back()), cell);
    }
  }

  void grow() {
    new_cells.clear();
    spans.clear();
    footholds.clear();
    stances.clear();
    unsplit.clear();
    for (const auto& [root, cell] : roots_) split(-1 - root.cell, cell, root.near, 0);
  }

  std::vector<NewCell> new_cells;  // four in a row for each parent, which comes before them
  std::vector<Span> spans;
  std::vector<Foothold> footholds;
  std::vector<FoundStance> stances;
  std::vector<Pending> unsplit;  // too large for one task

 private:
  // NOLINTNEXTLINE(misc-no-recursion)
  void split(int index, const Cell parent, std::span<const NearTriangle> around, std::size_t depth) {
    const auto first = static_cast<int>(new_cells.size());
    for (unsigned i = 0; i < 4; ++i) new_cells.push_back({{.square = quadrant(parent.square, i)}, index});
    if (near_by_depth_.size() == depth) near_by_depth_.emplace_back();
    std::vector<NearTriangle>& near = near_by_depth_[depth];
    for (int child = first; child < first + 4; ++child) {
      Cell& cell = new_cells[child].cell;
      const Square& square = cell.square;
      // A cell that has a column keeps one in each of its parts, since a pose may lie there.
      if (parent.span_count == 0 && !window_.overlaps(Box{square.centre, square.centre}.grown(square.size / 2)))
        continue;
      select_near(square, body_, around, near);
      const Relief relief = relief_of(square, body_, near);
      const bool is_shore = has_shore(zones_, body_, square);
      cell.is_plain = relief == Relief::Plain && !is_shore;
      if ((relief != Relief::Broken && !is_shore) || square.size <= base_size_) {
        add_column(child, builder_.build(square, near, relief));
      } else if (square.size < branch_in_cells * base_size_) {
        split(child, cell, near, depth + 1);
      } else {
        unsplit.push_back({child, near});
      }
    }
  }

  void add_column(int index, const Column& column) {
    Cell& cell = new_cells[index].cell;
    cell.first_span = static_cast<int>(spans.size());
    cell.span_count = static_cast<int>(column.spans.size());
    for (const Span& span : column.spans) spans.emplace_back(span).cell = index;
    for (const auto& [foothold, stance] : column.footholds) {
      if (stance) stances.push_back({static_cast<int>(footholds.size()), *stance});
      footholds.emplace_back(foothold).span += cell.first_span;
    }
    for (Foothold afloat : afloat_footholds(zones_, body_, cell.square, column.spans))
      footholds.emplace_back(afloat).span += cell.first_span;
  }

  const Body& body_;
  const Zones& zones_;
  Box window_;
  double base_size_;
  std::vector<std::pair<Pending, Cell>> roots_;
  ColumnBuilder builder_;
  std::deque<std::vector<NearTriangle>> near_by_depth_;
};

SpaceGrid::SpaceGrid(const World& world, WorldState state, const Body& body, const Box& window, int threads)
    : world_(world),
      state_(std::move(state)),
      body_(body),
      threads_(threads),
      base_size_(base_size_in_radii * body.radius) {
  // The margin leaves open air all around, which a body can fall into, or cross to another part of the level.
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
  assert(cells_[cell].is_leaf());
  const Square& square = cells_[cell].square;
  const double reach = body_.radius + square.half_diagonal();
  std::vector<const Triangle*> found;
  const Box around = Box{square.centre, square.centre}.grown({reach, infinity, reach});
  world_.gather(around, state_, found);
  for (const Launcher& launcher : world_.zones().launchers()) {
    if (!body_.rides || !launcher.zone.bounds().overlaps(around)) continue;
    for (const Triangle& face : launcher.faces) found.push_back(&face);
  }
  Pending pending{cell, {}};
  pending.near.reserve(found.size());
  for (const Triangle* triangle : found) pending.near.push_back({triangle, {}});
  return pending;
}

// Branches grow in parallel and are merged in order, so indices do not depend on the threads. One batch is merged while
// the next grows.
void SpaceGrid::subdivide(std::vector<Pending> pending) {
  const int first_new = static_cast<int>(cells_.size());
  std::deque<Branch> growing;
  std::deque<Branch> grown;
  for (std::size_t ready = 0; ready > 0 || !pending.empty(); std::swap(growing, grown)) {
    world_.stop_flag().poll();
    if (cells_.size() > max_cells) {
      throw GridTooLarge(
          "the level has too much sloping ground or too many edges for a body of this size; is --scale right?");
    }
    std::size_t count = 0;
    for (; count < branches_per_batch && !pending.empty(); ++count) {
      if (growing.size() == count) growing.emplace_back(body_, world_.zones(), window_, base_size_);
      growing[count].take_roots(pending, cells_);
    }
    const int merge_tasks = ready > 0 ? 1 : 0;
    parallel_for(merge_tasks + static_cast<int>(count), threads_, [&](int task) {
      if (task >= merge_tasks) return growing[task - merge_tasks].grow();
      for (std::size_t i = 0; i < ready; ++i) merge_branch(grown[i], pending);
    });
    ready = count;
  }
  tighten_sides(first_new);
}

void SpaceGrid::merge_branch(Branch& branch, std::vector<Pending>& pending) {
  assert(branch.new_cells.size() % 4 == 0);
  const auto first_cell = static_cast<int>(cells_.size());
  const auto first_span = static_cast<int>(spans_.size());
  const auto first_foothold = static_cast<int>(footholds_.size());
  reserve_ahead(cells_, cells_.size() + branch.new_cells.size());
  reserve_ahead(spans_, spans_.size() + branch.spans.size());
  reserve_ahead(footholds_, footholds_.size() + branch.footholds.size());
  reserve_ahead(stances_, stances_.size() + branch.stances.size());
  for (int added = 0; added < std::ssize(branch.new_cells); ++added) {
    auto [cell, parent] = branch.new_cells[added];
    Cell& whole = cells_[parent < 0 ? -1 - parent : first_cell + parent];
    const int i = added % 4;
    whole.first_child = first_cell + added - i;
    cell.sides = whole.sides;
    cell.sides[i % 2 == 0 ? 1 : 0] = whole.first_child + (i ^ 1);
    cell.sides[i < 2 ? 3 : 2] = whole.first_child + (i ^ 2);
    cell.first_span += first_span;
    cells_.push_back(cell);
  }
  for (const Span& span : branch.spans) spans_.emplace_back(span).cell += first_cell;
  for (Foothold foothold : branch.footholds) {
    foothold.span += first_span;
    add_foothold(foothold);
  }
  for (const FoundStance& stance : branch.stances) stances_.emplace_back(stance).foothold += first_foothold;
  for (Pending& large : branch.unsplit) pending.emplace_back(std::move(large)).cell += first_cell;
}

int SpaceGrid::add_foothold(Foothold foothold) {
  assert(foothold.feet_low <= foothold.feet_high);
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
      while (side >= 0 && !cells_[side].is_leaf() && cells_[side].square.size > cell.square.size)
        side = child_towards(cells_[side], cell.square.centre);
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
        feet.y <= foothold.feet_high + height_tolerance_m && !foothold.is_afloat && can_hold(index)) {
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
  const double fall = min_slide_share * cell_of_span(span).square.size * std::tan(radians(body_.max_slope));
  bool slides_out = false;
  for_each_next_span(span, [&](int next) { slides_out = slides_out || spans_[next].low < spans_[span].low - fall; });
  return !slides_out;
}

}  // namespace levelproof
