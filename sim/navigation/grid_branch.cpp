#include "sim/navigation/grid_branch.h"

#include <utility>

#include "sim/navigation/one_way_column.h"

namespace levelproof {
namespace {

// A task splits a tile all the way down, so that near cells get near indices.
constexpr double tile_size_in_cells = 32;
constexpr int dense_triangles = 200;
// A column spends this many times as long on a triangle as a sweep does.
constexpr int work_per_triangle = 3;

Square quadrant(const Square& parent, unsigned child) {
  const double quarter = parent.size / 4;
  return {parent.centre + Vec3{(child & 1U) != 0 ? quarter : -quarter, 0, (child & 2U) != 0 ? quarter : -quarter},
          parent.size / 2};
}

std::optional<Heights> heights_in(const Medium& medium, const Body& body, const Vec3& point, double spread) {
  const auto [low, high] = medium.heights_for(body, point, spread);
  return low <= high && medium.speed_of(body) > 0 ? std::optional(Heights{low, high}) : std::nullopt;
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
  HeightSet afloat;
  for (const Medium& medium : zones.media()) {
    if (const auto heights = heights_in(medium, body, square.centre, square.half_diagonal())) afloat.add(*heights);
  }
  std::vector<Foothold> footholds;
  for (const Heights& heights : afloat.ranges()) {
    for (int span = 0; span < std::ssize(spans); ++span) {
      const auto low = static_cast<float>(std::max(heights.low, spans[span].low));
      const auto high = static_cast<float>(std::min(heights.high, spans[span].high));
      if (low <= high) footholds.push_back({low, high, low, high, low, span, -1, false, false, true});
    }
  }
  return footholds;
}

}  // namespace

SpaceGrid::Branch::Branch(const SpaceGrid& grid, const SpaceGrid* like)
    : grid_(grid), like_(like), footing_(grid.body_), builder_(grid.body_), open_builder_(grid.body_) {
  if (like != nullptr) changes_ = grid.world_.changes_between(grid.state_, like->state_);
}

double SpaceGrid::Branch::tile_size() const { return tile_size_in_cells * grid_.base_size_; }

void SpaceGrid::Branch::take_roots(std::vector<int>& pending) {
  roots_.clear();
  for (double work = 0; work < tile_size() && !pending.empty(); pending.pop_back()) {
    const Cell& cell = grid_.cells_[pending.back()];
    work += cell.square.size;
    roots_.emplace_back(pending.back(), cell);
  }
}

void SpaceGrid::Branch::grow() {
  new_cells.clear();
  spans.clear();
  footholds.clear();
  stances.clear();
  tilts.clear();
  unsplit.clear();
  dense_work = 0;
  for (const auto& [root, cell] : roots_) {
    if (cell.square.size > tile_size()) {
      split_large(-1 - root, cell);
    } else if (const Cell* original = unchanged_cell_at(cell.square)) {
      copy_children(-1 - root, *original);
    } else {
      split(-1 - root, cell, copy_triangles_near(cell.square), 0);
    }
  }
}

Box SpaceGrid::Branch::reach_of(const Square& square) const {
  const double reach = grid_.body_.radius + square.size / 2 + 2 * height_tolerance_m;
  return Box{square.centre, square.centre}.grown({reach, infinity, reach});
}

bool SpaceGrid::Branch::any_triangle_near(const Square& square,
                                          const std::function<bool(const Triangle&)>& test) const {
  const Box reach = reach_of(square);
  const auto has_such_a_face = [&](const Launcher& launcher) {
    return grid_.body_.rides && launcher.zone.bounds().overlaps(reach) && std::ranges::any_of(launcher.faces, test);
  };
  return grid_.world_.any_triangle_in(reach, grid_.state_, test) ||
         std::ranges::any_of(grid_.world_.zones().launchers(), has_such_a_face);
}

std::span<const NearTriangle> SpaceGrid::Branch::copy_triangles_near(const Square& square) {
  triangles_.clear();
  any_triangle_near(square, [&](const Triangle& triangle) {
    triangles_.push_back(triangle);
    return false;
  });
  copies_.clear();
  for (const Triangle& triangle : triangles_) copies_.push_back({&triangle, {}});
  return copies_;
}

// Returns the first.
int SpaceGrid::Branch::add_children(int index, const Square& square) {
  for (unsigned i = 0; i < 4; ++i) new_cells.push_back({{.square = quadrant(square, i)}, index});
  return static_cast<int>(new_cells.size()) - 4;
}

// A cell that has a column keeps one in each of its parts, since a pose may lie there.
bool SpaceGrid::Branch::is_needed(const Cell& parent, const Square& square) const {
  return parent.span_count > 0 || grid_.window_.overlaps(Box{square.centre, square.centre}.grown(square.size / 2));
}

// Only plain ground stays as large as a tile, and the first triangle usually shows that it is not.
void SpaceGrid::Branch::split_large(int index, const Cell& parent) {
  const int first = add_children(index, parent.square);
  for (int child = first; child < first + 4; ++child) {
    const Square square = new_cells[child].cell.square;
    if (!is_needed(parent, square)) continue;
    const auto breaks_it = [&](const Triangle& triangle) {
      return relief_of(square, grid_.body_, footing_, triangle) != Relief::Plain;
    };
    std::vector<NearTriangle> near;
    const bool is_plain = !any_triangle_near(square, breaks_it);
    if (is_plain) select_near(square, grid_.body_, copy_triangles_near(square), near);
    if (!is_plain || !add_column_if_fit(child, near)) unsplit.push_back(child);
  }
}

// NOLINTNEXTLINE(misc-no-recursion)
void SpaceGrid::Branch::split(int index, const Cell parent, std::span<const NearTriangle> around, std::size_t depth) {
  const int first = add_children(index, parent.square);
  if (near_by_depth_.size() == depth) near_by_depth_.emplace_back();
  std::vector<NearTriangle>& near = near_by_depth_[depth];
  for (int child = first; child < first + 4; ++child) {
    const Square& square = new_cells[child].cell.square;
    if (!is_needed(parent, square)) continue;
    select_near(square, grid_.body_, around, near);
    if (!add_column_if_fit(child, near)) split(child, new_cells[child].cell, near, depth + 1);
  }
}

// What all but the solids make of the square. It also finds the one-way platforms there.
Relief SpaceGrid::Branch::relief_of_things(const Square& square) {
  const World& world = grid_.world_;
  const Body& body = grid_.body_;
  one_way_tops_.clear();
  world.gather_one_way(reach_of(square), one_way_tops_);
  const double range = capsule_of(body).outer_radius() + square.half_diagonal() + 2 * height_tolerance_m;
  const auto has_edge = [&](const Triangle* top) { return relief_of(square, body, footing_, *top) != Relief::Plain; };
  const auto has_border = [&](const Hurt& hurt) { return hurt.has_border_near(square.centre, range); };
  const auto comes_by = [&](const MovingSolid& mover) {
    return mover.sweeps_near(square.centre, range, -infinity, infinity);
  };
  const bool is_broken = has_shore(world.zones(), body, square) || std::ranges::any_of(one_way_tops_, has_edge) ||
                         std::ranges::any_of(world.zones().hurts(), has_border) ||
                         std::ranges::any_of(world.movers(), comes_by);
  return is_broken ? Relief::Broken : Relief::Plain;
}

// Returns false if the cell is too large for what is near it.
bool SpaceGrid::Branch::add_column_if_fit(int index, std::span<const NearTriangle> near) {
  Cell& cell = new_cells[index].cell;
  const World& world = grid_.world_;
  const bool has_things = !world.zones().empty() || world.has_one_way() || !world.movers().empty();
  Relief relief = has_things ? relief_of_things(cell.square) : Relief::Plain;
  if (relief == Relief::Plain) relief = relief_of(cell.square, grid_.body_, footing_, near);
  if (relief == Relief::Rolling && !one_way_tops_.empty()) relief = Relief::Broken;
  const Column* column = nullptr;
  if (relief == Relief::Plain || cell.square.size <= grid_.base_size_) {
    column = &builder_.build(cell.square, near, relief == Relief::Plain);
  } else if (relief == Relief::Rolling) {
    column = open_builder_.build(cell.square, near);
  }
  if (column == nullptr) return false;
  if (std::ssize(near) > dense_triangles) dense_work += work_per_triangle * std::ssize(near);
  cell.is_plain = relief == Relief::Plain;
  cell.is_open = cell.is_plain || !column->tilts.empty();
  if (one_way_tops_.empty()) {
    add_column(index, *column);
  } else {
    Column with_tops = *column;
    add_one_way_tops(cell.square, grid_.body_, one_way_tops_, near, with_tops);
    add_column(index, with_tops);
  }
  return true;
}

void SpaceGrid::Branch::add_column(int index, const Column& column) {
  Cell& cell = new_cells[index].cell;
  cell.first_span = static_cast<int>(spans.size());
  cell.span_count = static_cast<int>(column.spans.size());
  for (Span span : column.spans) {
    span.cell = index;
    if (span.tilt >= 0) span.tilt += static_cast<int>(tilts.size());
    spans.push_back(span);
  }
  const World& world = grid_.world_;
  const bool is_restless = world.is_restless();
  tilts.insert(tilts.end(), column.tilts.begin(), column.tilts.end());
  for (const auto& [foothold, stance] : column.footholds) {
    footholds.emplace_back(foothold).span += cell.first_span;
    // Only where it is calm can a route stop, and go on later.
    if (!stance || (is_restless && !world.is_calm(grid_.body_, cell.square.centre + up(stance->feet)))) continue;
    footholds.back().stance = static_cast<int>(stances.size());
    stances.push_back(*stance);
  }
  if (grid_.world_.zones().media().empty()) return;
  for (Foothold afloat : afloat_footholds(grid_.world_.zones(), grid_.body_, cell.square, column.spans))
    footholds.emplace_back(afloat).span += cell.first_span;
}

// The same tile of the other grid, if it was split there and no door near it differs.
const Cell* SpaceGrid::Branch::unchanged_cell_at(const Square& square) const {
  const auto is_near = [&, reach = reach_of(square)](const Box& change) { return change.overlaps(reach); };
  if (like_ == nullptr || std::ranges::any_of(changes_, is_near)) return nullptr;
  const Cell* cell = like_->cells_.begin();
  while (cell->square.size > square.size && !cell->is_leaf()) cell = &like_->cells_[cell->child_towards(square.centre)];
  return cell->is_leaf() || cell->first_child >= like_->base_cells_ ? nullptr : cell;
}

// It leaves out what was added to the other grid on request.
// NOLINTNEXTLINE(misc-no-recursion)
void SpaceGrid::Branch::copy_children(int index, const Cell& original) {
  const int first = add_children(index, original.square);
  for (int i = 0; i < 4; ++i) {
    const Cell& from = like_->cells_[original.first_child + i];
    if (!from.is_leaf() && from.first_child < like_->base_cells_) {
      copy_children(first + i, from);
      continue;
    }
    new_cells[first + i].cell = {.square = from.square,
                                 .first_span = static_cast<int>(spans.size()),
                                 .span_count = from.span_count,
                                 .is_plain = from.is_plain,
                                 .is_open = from.is_open};
    for (Span span : std::span(like_->spans_).subspan(from.first_span, from.span_count)) {
      const std::size_t known = footholds.size();
      for (int at = std::exchange(span.first_foothold, -1); at >= 0; at = like_->footholds_[at].next) {
        if (at >= like_->base_footholds_) continue;
        Foothold& foothold = footholds.emplace_back(like_->footholds_[at]);
        foothold.span = static_cast<int>(spans.size());
        if (foothold.stance >= 0)
          stances.push_back(like_->stances_[std::exchange(foothold.stance, static_cast<int>(stances.size()))]);
      }
      std::reverse(footholds.begin() + static_cast<std::ptrdiff_t>(known), footholds.end());
      if (span.tilt >= 0) {
        tilts.push_back(like_->tilts_[span.tilt]);
        span.tilt = static_cast<int>(tilts.size()) - 1;
      }
      span.cell = first + i;
      spans.push_back(span);
    }
  }
}

}  // namespace levelproof
