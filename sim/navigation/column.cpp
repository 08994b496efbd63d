#include "sim/navigation/column.h"

#include <cassert>
#include <utility>

namespace levelproof {
namespace {

constexpr double touch_margin_m = 1e-3;
// The bounds on a slope are as loose as it rises across the square.
constexpr double max_rise_in_radii = 1.4;
constexpr double widest_slope_in_radii = 4;
constexpr double min_smooth_normal_y = 0.7;
// A face that is more upright than this is a wall, and nothing slides down it.
constexpr double min_slide_normal_y = 0.02;
// The cosine beyond which two surfaces face each other. A wall at right angles to an edge holds nothing up.
constexpr double min_opposition = 0.05;
constexpr double negligible_share = 0.2;
// A wedge lies at the foot of its square: at most this many square sizes above the lowest floor.
constexpr double wedge_depth_in_squares = 3;

// Whether a body in the square might touch a convex shape that has this point nearest to the centre. All of the shape
// lies behind that point, and the square reaches less far towards it along an axis than along a diagonal.
bool is_within_touch(const Square& square, const Body& body, const Vec3& nearest) {
  const Vec3 offset = horizontal(nearest - square.centre);
  const double corners = is_box(body) ? body.radius : 0;
  const double reach = body.radius - corners + touch_margin_m;
  const double beyond =
      length_squared(offset) - (std::abs(offset.x) + std::abs(offset.z)) * (square.size / 2 + corners);
  return beyond <= 0 || beyond * beyond < reach * reach * length_squared(offset);
}

// Whether the triangle is exactly horizontal, and all of the square lies over it.
bool is_under_all(const Triangle& triangle, const Square& square) {
  if (triangle.bounds.min.y != triangle.bounds.max.y) return false;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 along = triangle.edge_end(edge) - triangle.corners[edge];
    const double inside = cross(along, square.centre - triangle.corners[edge]).y * triangle.normal.y;
    if (inside <= (std::abs(along.x) + std::abs(along.z)) * square.size / 2) return false;
  }
  return true;
}

float narrow(double value) { return static_cast<float>(value); }

}  // namespace

void select_near(const Square& square, const Body& body, std::span<const NearTriangle> triangles,
                 std::vector<NearTriangle>& near) {
  const double influence = body.radius + touch_margin_m + square.size / 2;
  const Box reach = Box{square.centre, square.centre}.grown({influence, infinity, influence});
  near.clear();
  for (const NearTriangle& other : triangles) {
    if (!other.triangle->bounds.overlaps(reach)) continue;
    const Vec3 nearest = nearest_on_triangle_xz(*other.triangle, square.centre);
    if (is_within_touch(square, body, nearest)) near.push_back({other.triangle, nearest});
  }
}

Relief relief_of(const Square& square, const Body& body, std::span<const NearTriangle> near) {
  Relief relief = Relief::Plain;
  for (const NearTriangle& other : near) {
    const Triangle& triangle = *other.triangle;
    if (!triangle.is_level()) {
      const double normal_y = std::abs(triangle.normal.y);
      if (square.size > widest_slope_in_radii * body.radius || normal_y < min_smooth_normal_y ||
          square.size * gradient_of(normal_y) > max_rise_in_radii * body.radius || !Footing(body).is_walkable(triangle))
        return Relief::Broken;
      relief = Relief::Smooth;
    }
    for (int edge = 0; edge < 3; ++edge) {
      if (has_bit(triangle.inner_edges, edge) && triangle.is_level()) continue;
      if (is_within_touch(square, body,
                          nearest_on_segment_xz(triangle.corners[edge], triangle.edge_end(edge), square.centre)))
        return Relief::Broken;
    }
  }
  return relief;
}

ColumnBuilder::ColumnBuilder(const Body& body)
    : body_(body),
      capsule_(capsule_of(body)),
      footing_(body),
      overhang_(edge_overhang(body) + height_tolerance_m),
      hold_(std::max(overhang_, body.radius * std::sqrt(1 - square(min_hold_normal_y)))),
      sag_(edge_sag(body) + height_tolerance_m),
      steepest_gradient_(std::tan(radians(body.max_slope))) {}

const Column& ColumnBuilder::build(const Square& square, std::span<const NearTriangle> near, Relief relief) {
  assert(square.size > 0);
  square_ = square;
  obstacles_.clear();
  blocked_.clear();
  // The nearest triangles block the most, and whatever they hide needs no further look.
  nearest_first_.clear();
  for (const NearTriangle& other : near)
    nearest_first_.emplace_back(length_squared(horizontal(other.nearest - square.centre)), &other);
  std::ranges::sort(nearest_first_);
  for (const auto& entry : nearest_first_) {
    const NearTriangle& other = *entry.second;
    if (is_blocked({other.triangle->bounds.min.y - capsule_.height, other.triangle->bounds.max.y})) continue;
    const bool is_sheet =
        (relief != Relief::Broken && other.triangle->is_level()) || is_under_all(*other.triangle, square);
    obstacles_.push_back(is_sheet          ? sheet_of(*other.triangle)
                         : capsule_.is_box ? box_obstacle_of(other)
                                           : obstacle_of(other));
    block(obstacles_.back().everywhere);
  }
  Column& column = column_;
  column.spans.clear();
  column.footholds.clear();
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
  const double plan_distance = horizontal_distance(near.nearest, centre);
  // For a flat triangle within reach, the bounds from its box are always the tighter ones.
  const bool is_flat = triangle.bounds.min.y == triangle.bounds.max.y && plan_distance <= body_.radius + spread;
  const BlockedHeights grown = is_flat
                                   ? BlockedHeights{-infinity, infinity, triangle.corners[0]}
                                   : blocked_heights(triangle, capsule_, centre.x, centre.z, spread + column_slack_m);
  const double aside = std::max(0.0, plan_distance - spread);
  const double droop = body_.radius - std::sqrt(std::max(0.0, square(body_.radius) - square(aside)));
  Obstacle obstacle{&triangle,
                    near.nearest,
                    plan_distance,
                    {},
                    {infinity, -infinity},
                    {std::max(grown.low, triangle.bounds.min.y - capsule_.height + droop),
                     std::min(grown.high, triangle.bounds.max.y - droop)},
                    grown.rest_point.y};
  if (const double normal_y = std::abs(triangle.normal.y); normal_y > min_slide_normal_y) {
    const double plane =
        triangle.corners[0].y - dot(horizontal(triangle.normal), centre - triangle.corners[0]) / triangle.normal.y;
    const double above = spread * gradient_of(normal_y) + body_.radius * (1 / normal_y - 1);
    obstacle.somewhere = {std::max(obstacle.somewhere.low, plane - above - capsule_.height),
                          std::min(obstacle.somewhere.high, plane + above)};
  }
  if (plan_distance >= body_.radius || is_blocked(obstacle.somewhere)) return obstacle;
  obstacle.at_centre = resting_heights(triangle, capsule_, centre.x, centre.z);

  if (plan_distance + square_.size / 2 < body_.radius || plan_distance == 0)
    obstacle.everywhere = blocked_everywhere(obstacle);
  return obstacle;
}

// The positions that one triangle blocks form a convex set, so what holds at the corners holds between them.
Heights ColumnBuilder::blocked_everywhere(const Obstacle& obstacle) const {
  constexpr Heights none{infinity, -infinity};
  const Vec3& centre = square_.centre;
  const double half = square_.size / 2;
  // Leaving out a triangle is only optimistic, and less so as the squares shrink.
  const double negligible = square_.size * negligible_share;
  Heights everywhere{obstacle.at_centre.low, obstacle.at_centre.high};
  for (const auto& [dx, dz] : {std::pair{-half, -half}, {half, half}, {-half, half}, {half, -half}}) {
    if (is_blocked({everywhere.low + negligible, everywhere.high - negligible})) return none;
    const BlockedHeights corner =
        blocked_heights(*obstacle.triangle, capsule_, centre.x + dx, centre.z + dz, -column_slack_m);
    everywhere = {std::max(everywhere.low, corner.low), std::min(everywhere.high, corner.high)};
    if (everywhere.low > everywhere.high) return none;
  }
  return everywhere;
}

// The triangle is part of a sheet that covers all of the square.
ColumnBuilder::Obstacle ColumnBuilder::sheet_of(const Triangle& triangle) const {
  const double low = triangle.bounds.min.y;
  const double high = triangle.bounds.max.y;
  return {&triangle,
          square_.centre,
          0,
          {low - capsule_.height, high + 2 * contact_tolerance_m, square_.centre + up(high), true},
          {high - capsule_.height + column_slack_m, low - column_slack_m},
          {low - capsule_.height, high},
          high};
}

bool ColumnBuilder::is_blocked(Heights heights) const {
  return std::ranges::any_of(
      blocked_, [&](const Heights& blocked) { return blocked.low <= heights.low && heights.high <= blocked.high; });
}

void ColumnBuilder::block(Heights heights) {
  if (heights.low > heights.high) return;
  std::erase_if(blocked_, [&](const Heights& other) {
    const bool overlaps = other.low <= heights.high && heights.low <= other.high;
    if (overlaps) heights = {std::min(heights.low, other.low), std::max(heights.high, other.high)};
    return overlaps;
  });
  assert(heights.low <= heights.high);
  blocked_.insert(std::ranges::upper_bound(blocked_, heights.low, {}, &Heights::low), heights);
}

void ColumnBuilder::find_spans(Column& column) const {
  double floor = -infinity;
  for (const Heights& blocked : blocked_)
    column.spans.push_back({.low = std::exchange(floor, blocked.high), .high = blocked.low});
  column.spans.push_back({.low = floor, .high = infinity});
}

// Finds the longest range of heights that no triangle intrudes on.
void ColumnBuilder::find_clear_heights(Span& span) {
  assert(span.low <= span.high);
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
    if (triangle.kills || obstacle.somewhere.high < heights.low - column_slack_m ||
        obstacle.somewhere.low > heights.high)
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
    last->may_catch = last->may_catch || support.may_catch;
  }
  add_wedge(column, span);
}

void ColumnBuilder::add_face_support(const Obstacle& obstacle, const Span& span) {
  const Triangle& triangle = *obstacle.triangle;
  if (capsule_.is_box) return add_box_support(obstacle, span, triangle);
  const double normal_y = std::abs(triangle.normal.y);
  const double gradient = gradient_of(normal_y);
  const double spread = 2 * square_.half_diagonal() * gradient;
  Heights ground{std::max(triangle.bounds.min.y, obstacle.contact_y - spread),
                 std::min(triangle.bounds.max.y, obstacle.contact_y + spread)};
  // At the foot of a slope the contact leaps up the face, which takes no step at all.
  const double leap = body_.radius * (1 - normal_y) + body_.speed * gradient / ticks_per_second;
  ground.low -= std::max(0.0, leap - body_.step);
  add_support(obstacle, span, ground, obstacle.nearest);
}

// The top of a thin wall, or the ridge or tip of a steep roof.
void ColumnBuilder::add_perch_support(const Obstacle& obstacle, const Span& span, const Vec3& from, const Vec3& to) {
  const double run = horizontal_distance(from, to);
  const double rise = std::abs(to.y - from.y);
  if (rise > run * steepest_gradient_ + height_tolerance_m) return;
  if (capsule_.is_box) return add_box_support(obstacle, span, {segment_bounds(from, to), up(1), {from, to, to}});
  const Vec3 nearest = nearest_on_segment_xz(from, to, square_.centre);
  if (horizontal_distance(nearest, square_.centre) - square_.half_diagonal() > body_.radius) return;
  const double spread = run > 0 ? (square_.half_diagonal() + overhang_) * rise / run : 0;
  add_support(
      obstacle, span,
      {std::max(std::min(from.y, to.y), nearest.y - spread), std::min(std::max(from.y, to.y), nearest.y + spread)},
      nearest);
}

void ColumnBuilder::add_support(const Obstacle& obstacle, const Span& span, Heights ground, const Vec3& nearest) {
  const bool is_face = footing_.is_walkable(*obstacle.triangle);
  const double aside = horizontal_distance(nearest, square_.centre) - square_.half_diagonal();
  const double feet_low = std::max({span.low, obstacle.everywhere.high, ground.low - body_.radius});
  const double feet_high =
      std::min({span.high, obstacle.somewhere.high + column_slack_m, ground.high + column_slack_m});
  if (feet_low > feet_high) return;
  // What lies at the floor of the span adds nothing by being kept, and is not worth the tests.
  const bool is_raised = ground.low > span.low + sag_;
  const bool may_wedge = aside + 2 * square_.half_diagonal() > overhang_ && is_opposed(nearest, {feet_low, feet_high});
  const double range = may_wedge ? body_.radius : is_face ? hold_ : overhang_;
  if (aside > range || (is_raised && is_buried(nearest, std::min(range, hold_), {feet_low, feet_high}))) return;
  const double landing = std::max(feet_low, ground.low - sag_);
  const bool can_land = aside <= overhang_ && landing <= feet_high &&
                        !(is_raised && overhang_ < range && is_buried(nearest, overhang_, {landing, feet_high}));
  supports_.push_back({.ground_low = narrow(ground.low),
                       .ground_high = narrow(ground.high),
                       .feet_low = narrow(feet_low),
                       .feet_high = narrow(feet_high),
                       .landing = narrow(can_land ? landing : infinity),
                       .may_catch = may_wedge});
}

// Whether something might keep a body from rolling off an edge, so that it sticks lower than it could land.
bool ColumnBuilder::is_opposed(const Vec3& nearest, Heights feet) const {
  const Vec3 outwards = normalized(horizontal(square_.centre - nearest));
  return std::ranges::any_of(obstacles_, [&](const Obstacle& other) {
    if (other.somewhere.high < feet.low || other.somewhere.low > feet.high || other.triangle->kills) return false;
    const Vec3& normal = other.triangle->normal;
    const bool is_slide = !footing_.is_walkable(*other.triangle) && std::abs(normal.y) > min_slide_normal_y;
    return dot(horizontal(square_.centre - other.nearest), outwards) < -min_opposition * other.plan_distance ||
           (is_slide && dot(normal, outwards) * (normal.y > 0 ? 1 : -1) < -min_opposition);
  });
}

// Whether one triangle blocks those heights in all of the square that is within `range` of a support. That is so where
// boxes are stacked flush: the top of each is there, but the wall above keeps the body off it.
bool ColumnBuilder::is_buried(const Vec3& nearest, double range, Heights feet) const {
  const Vec3 outwards = normalized(horizontal(square_.centre - nearest));
  const std::array corners = square_.corner_offsets();
  // The support is convex, so all of it lies behind its nearest point. The square is clipped to that half-plane.
  const double limit = range - horizontal_distance(square_.centre, nearest);
  std::array<Vec3, 6> outline{};
  std::size_t count = 0;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3& next = corners[(i + 1) % corners.size()];
    const double beyond = dot(outwards, corners[i]) - limit;
    const double next_beyond = dot(outwards, next) - limit;
    if (beyond <= 0) outline[count++] = square_.centre + corners[i];
    if ((beyond <= 0) != (next_beyond <= 0))
      outline[count++] = square_.centre + lerp(corners[i], next, beyond / (beyond - next_beyond));
  }
  const std::span<const Vec3> points(outline.data(), count);
  // Most fail for being too far from one of the points, which their bounds show.
  const auto is_near_all = [&](const Triangle& triangle) {
    return std::ranges::all_of(points, [&](const Vec3& point) {
      return triangle.bounds.gap_squared(Box{point, point}.grown(up(infinity))) < square(body_.radius);
    });
  };
  return count == 0 || std::ranges::any_of(obstacles_, [&](const Obstacle& other) {
           return other.somewhere.low < feet.low && other.somewhere.high > feet.high && is_near_all(*other.triangle) &&
                  std::ranges::all_of(points, [&](const Vec3& point) {
                    const BlockedHeights blocked =
                        blocked_heights(*other.triangle, capsule_, point.x, point.z, -column_slack_m);
                    return blocked.low < feet.low && blocked.high > feet.high;
                  });
         });
}

void ColumnBuilder::add_wedge(Column& column, int span) const {
  Span& heights = column.spans[span];
  double slide_top = -infinity;
  for (const Obstacle& obstacle : obstacles_) {
    const Triangle& triangle = *obstacle.triangle;
    const bool is_slide = !triangle.kills && !footing_.is_walkable(triangle) &&
                          (std::abs(triangle.normal.y) > min_slide_normal_y || obstacle.everywhere.high == heights.low);
    if (is_slide && obstacle.somewhere.low < heights.low) slide_top = std::max(slide_top, obstacle.somewhere.high);
  }
  heights.has_steep_floor = slide_top > heights.low;
  const double top = std::min({slide_top, heights.high, heights.low + wedge_depth_in_squares * square_.size});
  const auto covers_floor = [&](const Foothold& support) {
    return support.feet_low <= heights.low + height_tolerance_m;
  };
  if (!heights.has_steep_floor || std::ranges::any_of(supports_, covers_floor) || slides_off(heights.low, top)) return;
  const float low = narrow(heights.low);
  column.footholds.emplace_back(Foothold{low, narrow(top), low, narrow(top), low, span, -1, false, true}, std::nullopt);
}

// Whether one descent, too steep to stand on, clears every surface that the body might touch at these heights.
bool ColumnBuilder::slides_off(double low, double high) const {
  std::vector<Vec3> normals;
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.somewhere.high < low || obstacle.somewhere.low > high) continue;
    const Contact contact = nearest_contact(*obstacle.triangle, capsule_, square_.centre + up(low));
    if (contact.gap < 2 * square_.half_diagonal() && contact.normal.y > -min_slide_normal_y)
      normals.push_back(contact.normal);
  }
  const auto clears_all = [&](const Vec3& push) {
    return length(push) * steepest_gradient_ <= 1 &&
           std::ranges::all_of(normals, [&](const Vec3& normal) { return dot(push - up(1), normal) >= -1e-6; });
  };
  for (auto first = normals.begin(); first != normals.end(); ++first) {
    const auto clears_with = [&](const Vec3& second) { return clears_all(push_off_both(*first, second, -1)); };
    if (clears_all(push_off(*first, -1)) || std::any_of(normals.begin(), first, clears_with)) return true;
  }
  return normals.empty();
}

void ColumnBuilder::find_stances(Column& column) const {
  for (const Obstacle& floor : obstacles_) {
    const BlockedHeights& rest = floor.at_centre;
    if (!rest.any() || floor.triangle->kills) continue;
    const double normal_y = rest_normal_y(rest, capsule_);
    // A body follows the ground down by only a step, so at its full speed it falls past a lower hold on an edge.
    if (!footing_.is_firm(normal_y) && rest.rest_point.y - rest.high > body_.step) continue;
    const auto covers = [&](const Obstacle& other) {
      return other.at_centre.low < rest.high && other.at_centre.high > rest.high + contact_tolerance_m;
    };
    if (!footing_.holds(*floor.triangle, normal_y) || is_blocked({rest.high, rest.high}) ||
        std::ranges::any_of(obstacles_, covers))
      continue;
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

// Anything that blocks the line between two neighbouring centres is this near to one of them.
bool ColumnBuilder::is_tight(double feet, double ground) const {
  const double near_squared = capsule_.is_box ? infinity : square(body_.radius) + square(square_.size / 2);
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
