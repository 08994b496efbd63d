#include "sim/column.h"

#include "level/jump.h"

namespace levelproof {
namespace {

// The generous body is this much thinner, so that rounding never closes a way that the walker takes.
constexpr double slack_m = 1e-4;
// A face that is more upright than this is a wall, and nothing slides down it.
constexpr double least_slide_normal_y = 0.02;
// A wedge lies at the foot of its square: at most this many square sizes above the lowest floor.
constexpr double wedge_depth_in_squares = 3;

double influence_of(const Square& square, const Body& body) { return body.radius + square.half_diagonal(); }

float narrow(double value) { return static_cast<float>(value); }

}  // namespace

void select_near(const Square& square, const Body& body, std::span<const NearTriangle> triangles,
                 std::vector<NearTriangle>& near) {
  const double influence = influence_of(square, body);
  const Box reach = Box{square.centre, square.centre}.grown({influence, infinity, influence});
  near.clear();
  for (const NearTriangle& other : triangles) {
    if (!other.triangle->bounds.overlaps(reach)) continue;
    const double apart = horizontal_distance(nearest_in_plan(*other.triangle, square.centre), square.centre);
    if (apart < influence) near.push_back({other.triangle, apart});
  }
}

bool is_plain(const Square& square, const Body& body, std::span<const NearTriangle> near) {
  return std::ranges::all_of(near, [&](const NearTriangle& other) {
    const Triangle& triangle = *other.triangle;
    if (!triangle.is_level()) return false;
    for (int edge = 0; edge < 3; ++edge) {
      if (has_bit(triangle.inner_edges, edge)) continue;
      const Vec3 on_edge = nearest_in_plan(triangle.corners[edge], triangle.edge_end(edge), square.centre);
      if (horizontal_distance(on_edge, square.centre) < influence_of(square, body)) return false;
    }
    return true;
  });
}

ColumnBuilder::ColumnBuilder(const Body& body)
    : body_(body),
      capsule_(capsule_of(body)),
      footing_(body),
      overhang_(edge_overhang(body) + height_tolerance_m),
      sag_(edge_sag(body) + height_tolerance_m),
      steepest_gradient_(std::tan(radians(body.max_slope))) {}

Column ColumnBuilder::build(const Square& square, std::span<const NearTriangle> near, bool plain) {
  square_ = square;
  obstacles_.clear();
  for (const NearTriangle& other : near) {
    obstacles_.push_back(plain ? sheet_of(*other.triangle) : obstacle_of(other));
  }
  Column column;
  find_spans(column);
  for (int span = 0; span < std::ssize(column.spans); ++span) {
    find_clear_heights(column.spans[span]);
    find_footholds(column, span);
  }
  find_stances(column);
  return column;
}

ColumnBuilder::Obstacle ColumnBuilder::obstacle_of(const NearTriangle& near) const {
  const Triangle& triangle = *near.triangle;
  const Vec3& centre = square_.centre;
  const double spread = square_.half_diagonal();
  const BlockedHeights grown = blocked_heights(triangle, capsule_, centre.x, centre.z, spread + slack_m);
  const double aside = std::max(0.0, near.plan_distance - spread);
  const double droop = body_.radius - std::sqrt(std::max(0.0, square(body_.radius) - square(aside)));
  Obstacle obstacle{&triangle,
                    near.plan_distance,
                    {},
                    {infinity, -infinity},
                    {std::max(grown.low, triangle.bounds.min.y - body_.height + droop),
                     std::min(grown.high, triangle.bounds.max.y - droop)},
                    grown.rest_point.y};
  if (const double normal_y = std::abs(triangle.normal.y); normal_y > least_slide_normal_y) {
    const double plane =
        triangle.corners[0].y - dot(horizontal(triangle.normal), centre - triangle.corners[0]) / triangle.normal.y;
    const double above = spread * gradient_of(normal_y) + body_.radius * (1 / normal_y - 1);
    obstacle.somewhere = {std::max(obstacle.somewhere.low, plane - above - body_.height),
                          std::min(obstacle.somewhere.high, plane + above)};
  }
  if (near.plan_distance >= body_.radius) return obstacle;
  obstacle.at_centre = resting_heights(triangle, capsule_, centre.x, centre.z);

  // The positions that one triangle blocks form a convex set, so what holds at the corners holds between them.
  const double half = square_.size / 2;
  if (near.plan_distance + half >= body_.radius && near.plan_distance > 0) return obstacle;
  Heights everywhere{-infinity, infinity};
  for (const auto& [dx, dz] : {std::pair{-half, -half}, {half, half}, {-half, half}, {half, -half}}) {
    const BlockedHeights corner = blocked_heights(triangle, capsule_, centre.x + dx, centre.z + dz, -slack_m);
    everywhere = {std::max(everywhere.low, corner.low), std::min(everywhere.high, corner.high)};
    if (everywhere.low > everywhere.high) return obstacle;
  }
  obstacle.everywhere = everywhere;
  return obstacle;
}

// In a plain square, each triangle is part of a sheet that covers all of it.
ColumnBuilder::Obstacle ColumnBuilder::sheet_of(const Triangle& triangle) const {
  const double low = triangle.bounds.min.y;
  const double high = triangle.bounds.max.y;
  return {&triangle,
          0,
          {low - body_.height, high + 2 * contact_tolerance_m, square_.centre + up(high), true},
          {high - body_.height + slack_m, low - slack_m},
          {low - body_.height, high},
          high};
}

void ColumnBuilder::find_spans(Column& column) {
  heights_.clear();
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.everywhere.low <= obstacle.everywhere.high) heights_.push_back(obstacle.everywhere);
  }
  std::ranges::sort(heights_, {}, &Heights::low);
  double floor = -infinity;
  for (const Heights& blocked : heights_) {
    if (blocked.low > floor) column.spans.push_back({.low = floor, .high = blocked.low});
    floor = std::max(floor, blocked.high);
  }
  column.spans.push_back({.low = floor, .high = infinity});
}

// The longest stretch that nothing intrudes on.
void ColumnBuilder::find_clear_heights(Span& span) {
  heights_.clear();
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.somewhere.high > span.low && obstacle.somewhere.low < span.high)
      heights_.push_back(obstacle.somewhere);
  }
  std::ranges::sort(heights_, {}, &Heights::low);
  heights_.push_back({span.high, span.high});
  Heights longest{infinity, -infinity};
  double floor = span.low;
  for (const Heights& blocked : heights_) {
    if (blocked.low > floor && blocked.low - floor >= longest.high - longest.low) longest = {floor, blocked.low};
    floor = std::max(floor, blocked.high);
  }
  span.clear_low = narrow(longest.low);
  span.clear_high = narrow(longest.high);
}

void ColumnBuilder::find_footholds(Column& column, int span) {
  const Span& heights = column.spans[span];
  supports_.clear();
  for (const Obstacle& obstacle : obstacles_) {
    const Triangle& triangle = *obstacle.triangle;
    if (triangle.kills || obstacle.somewhere.high < heights.low - slack_m || obstacle.somewhere.low > heights.high)
      continue;
    if (footing_.is_walkable(triangle)) {
      add_face_support(obstacle, heights);
      continue;
    }
    for (int i = 0; i < 3; ++i) {
      if (has_bit(triangle.crests, i)) add_perch_support(obstacle, heights, triangle.corners[i], triangle.edge_end(i));
      if (has_bit(triangle.peaks, i)) add_perch_support(obstacle, heights, triangle.corners[i], triangle.corners[i]);
    }
  }

  // Supports within a step of each other are one foothold.
  std::ranges::sort(supports_, {}, &Foothold::ground_low);
  for (Foothold& support : supports_) {
    Foothold* last = column.footholds.empty() ? nullptr : &column.footholds.back().first;
    if (last == nullptr || last->span != span ||
        support.ground_low > last->ground_high + body_.step + height_tolerance_m) {
      support.span = span;
      column.footholds.emplace_back(support, std::nullopt);
      continue;
    }
    last->ground_high = std::max(last->ground_high, support.ground_high);
    last->feet_low = std::min(last->feet_low, support.feet_low);
    last->feet_high = std::max(last->feet_high, support.feet_high);
    last->landing = std::min(last->landing, support.landing);
  }
  add_wedge(column, span);
}

void ColumnBuilder::add_face_support(const Obstacle& obstacle, const Span& span) {
  const Triangle& triangle = *obstacle.triangle;
  const double normal_y = std::abs(triangle.normal.y);
  const double gradient = gradient_of(normal_y);
  const double spread = 2 * square_.half_diagonal() * gradient;
  Heights ground{std::max(triangle.bounds.min.y, obstacle.contact_y - spread),
                 std::min(triangle.bounds.max.y, obstacle.contact_y + spread)};
  // At the foot of a slope the contact leaps up the face, which takes no step at all.
  const double leap = body_.radius * (1 - normal_y) + body_.speed * gradient / ticks_per_second;
  ground.low -= std::max(0.0, leap - body_.step);
  add_support(obstacle, span, ground, obstacle.plan_distance);
}

// The top of a thin wall, or the ridge or tip of a steep roof.
void ColumnBuilder::add_perch_support(const Obstacle& obstacle, const Span& span, const Vec3& from, const Vec3& to) {
  const double run = horizontal_distance(from, to);
  const double rise = std::abs(to.y - from.y);
  if (rise > run * steepest_gradient_ + height_tolerance_m) return;
  const Vec3 nearest = nearest_in_plan(from, to, square_.centre);
  const double apart = horizontal_distance(nearest, square_.centre);
  if (apart - square_.half_diagonal() > overhang_) return;
  const double spread = run > 0 ? (square_.half_diagonal() + overhang_) * rise / run : 0;
  add_support(
      obstacle, span,
      {std::max(std::min(from.y, to.y), nearest.y - spread), std::min(std::max(from.y, to.y), nearest.y + spread)},
      apart);
}

void ColumnBuilder::add_support(const Obstacle& obstacle, const Span& span, Heights ground, double plan_distance) {
  const double aside = plan_distance - square_.half_diagonal();
  if (aside > 0 && square(aside) > square(body_.radius) * (1 - square(least_hold_normal_y))) return;
  const double feet_low = std::max({span.low, obstacle.everywhere.high, ground.low - body_.radius});
  const double feet_high = std::min({span.high, obstacle.somewhere.high + slack_m, ground.high + slack_m});
  if (feet_low > feet_high) return;
  const double landing = std::max(feet_low, ground.low - sag_);
  const bool can_land = aside <= overhang_ && landing <= feet_high;
  supports_.push_back({narrow(ground.low), narrow(ground.high), narrow(feet_low), narrow(feet_high),
                       narrow(can_land ? landing : infinity)});
}

void ColumnBuilder::add_wedge(Column& column, int span) const {
  Span& heights = column.spans[span];
  double slide_top = -infinity;
  for (const Obstacle& obstacle : obstacles_) {
    const Triangle& triangle = *obstacle.triangle;
    const bool is_slide =
        !triangle.kills && !footing_.is_walkable(triangle) &&
        (std::abs(triangle.normal.y) > least_slide_normal_y || obstacle.everywhere.high == heights.low);
    if (is_slide && obstacle.somewhere.low < heights.low) slide_top = std::max(slide_top, obstacle.somewhere.high);
  }
  heights.has_steep_floor = slide_top > heights.low;
  const double top = std::min({slide_top, heights.high, heights.low + wedge_depth_in_squares * square_.size});
  const auto covers_floor = [&](const Foothold& support) {
    return support.feet_low <= heights.low + height_tolerance_m;
  };
  if (!heights.has_steep_floor || std::ranges::any_of(supports_, covers_floor)) return;
  const float low = narrow(heights.low);
  column.footholds.emplace_back(Foothold{low, narrow(top), low, narrow(top), low, span, -1, true}, std::nullopt);
}

void ColumnBuilder::find_stances(Column& column) const {
  for (const Obstacle& floor : obstacles_) {
    const BlockedHeights& rest = floor.at_centre;
    if (!rest.any() || floor.triangle->kills) continue;
    const double normal_y = rest_normal_y(rest, capsule_);
    const auto covers = [&](const Obstacle& other) {
      return other.at_centre.low < rest.high && other.at_centre.high > rest.high + contact_tolerance_m;
    };
    if (!footing_.holds(*floor.triangle, normal_y) || std::ranges::any_of(obstacles_, covers)) continue;
    for (auto& [foothold, stance] : column.footholds) {
      if (foothold.is_wedge || rest.high < foothold.feet_low - height_tolerance_m ||
          rest.high > foothold.feet_high + height_tolerance_m) {
        continue;
      }
      const bool faces_up = floor.triangle->normal.y > 0 || (stance && stance->faces_up);
      if (!stance) {
        stance = {rest.high,
                  rest.rest_point,
                  narrow(rest.rests_on_face ? gradient_of(floor.triangle->normal.y) : 0),
                  footing_.is_firm(normal_y),
                  is_tight(rest.high, rest.rest_point.y),
                  faces_up};
      }
      stance->faces_up = faces_up;
      break;
    }
  }
}

// Anything that shuts the way between two neighbouring centres is this near to one of them.
bool ColumnBuilder::is_tight(double feet, double ground) const {
  const double near_squared = square(body_.radius) + square(square_.size / 2);
  return std::ranges::any_of(obstacles_, [&](const Obstacle& obstacle) {
    if (square(obstacle.plan_distance) > near_squared || obstacle.somewhere.low > feet + body_.step ||
        obstacle.somewhere.high < feet) {
      return false;
    }
    const Triangle& triangle = *obstacle.triangle;
    const double top = footing_.is_walkable(triangle) ? obstacle.contact_y : triangle.bounds.max.y;
    return triangle.kills || top > ground + body_.step + height_tolerance_m;
  });
}

}  // namespace levelproof
