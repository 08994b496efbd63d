#include "sim/navigation/column.h"

#include <cassert>
#include <utility>

#include "core/polygon_2d.h"

namespace levelproof {
namespace {

constexpr double touch_margin_m = 1e-3;
// The bounds of a speck are at most this many squares across, and never more than a body's radius.
constexpr double speck_size_in_squares = 1.25;
// Bounds on the heights that a triangle blocks are good to this.
constexpr double bound_slack_m = 10 * contact_tolerance_m;
// A support that is not shown to be buried only makes the column more optimistic, and a finer square has fewer.
constexpr int max_burials_tried = 48;
constexpr int max_covers_tried = 12;
constexpr double min_smooth_normal_y = 0.7;
// A face that is more upright than this is a wall, and nothing slides down it.
constexpr double min_slide_normal_y = 0.02;
// The cosine beyond which two surfaces face each other. A wall at right angles to an edge holds nothing up.
constexpr double min_opposition = 0.05;
constexpr double hazard_margin_m = 0.15;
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

bool is_flat(const Triangle& triangle) { return triangle.bounds.min.y == triangle.bounds.max.y; }

// Whether the triangle is exactly horizontal, and all of the square lies over it.
bool is_under_all(const Triangle& triangle, const Square& square) {
  if (!is_flat(triangle)) return false;
  for (int edge = 0; edge < 3; ++edge) {
    const Vec3 along = triangle.edge_end(edge) - triangle.corners[edge];
    const double inside = cross(along, square.centre - triangle.corners[edge]).y * triangle.normal.y;
    if (inside <= (std::abs(along.x) + std::abs(along.z)) * square.size / 2) return false;
  }
  return true;
}

// The heights of an upright triangle along the vertical line through one of its points.
Heights chord_of(const Triangle& wall, const Vec3& point) {
  const Vec3 along = left_of(wall.normal);
  Heights chord{point.y, point.y};
  for (int edge = 0; edge < 3; ++edge) {
    const double from = dot(along, wall.corners[edge] - point);
    const double to = dot(along, wall.edge_end(edge) - point);
    if (from == to || std::min(from, to) > contact_tolerance_m || std::max(from, to) < -contact_tolerance_m) continue;
    const double y = std::lerp(wall.corners[edge].y, wall.edge_end(edge).y, std::clamp(from / (from - to), 0.0, 1.0));
    chord = hull_of(chord, {y, y});
  }
  return chord;
}

// Whether two surfaces face each other. A contact with the seam of a flat or convex surface is none of its own.
bool has_crease(std::span<const Contact> contacts) {
  const auto is_own = [&](const Contact& contact) {
    return std::ranges::none_of(contacts, [&](const Contact& nearer) {
      return nearer.gap < contact.gap && dot(nearer.normal, contact.point - nearer.point) < touch_margin_m;
    });
  };
  return std::ranges::any_of(contacts, [&](const Contact& one) {
    return std::ranges::any_of(contacts, [&](const Contact& other) {
      return dot(horizontal(one.normal), other.normal) < -min_opposition && is_own(one) && is_own(other);
    });
  });
}

float narrow(double value) { return static_cast<float>(value); }

}  // namespace

void select_near(const Square& square, const Body& body, std::span<const NearTriangle> triangles,
                 std::vector<NearTriangle>& near) {
  const double influence = body.radius + touch_margin_m + square.size / 2;
  const Box reach = Box{square.centre, square.centre}.grown({influence, infinity, influence});
  const double speck_size = is_box(body) ? 0 : std::min(speck_size_in_squares * square.size, body.radius);
  near.clear();
  for (const NearTriangle& other : triangles) {
    const Box& bounds = other.triangle->bounds;
    if (!bounds.overlaps(reach)) continue;
    const Vec3 size = bounds.size();
    const bool is_speck = std::max({size.x, size.y, size.z}) <= speck_size;
    const Vec3 nearest = is_speck ? Vec3{std::clamp(square.centre.x, bounds.min.x, bounds.max.x), bounds.max.y,
                                         std::clamp(square.centre.z, bounds.min.z, bounds.max.z)}
                                  : nearest_on_triangle_xz(*other.triangle, square.centre);
    if (is_within_touch(square, body, nearest)) near.push_back({other.triangle, nearest, is_speck});
  }
}

Relief relief_of(const Square& square, const Body& body, const Footing& footing, const Triangle& triangle) {
  const auto is_near = [&] { return is_within_touch(square, body, nearest_on_triangle_xz(triangle, square.centre)); };
  if (!triangle.is_level() && (std::abs(triangle.normal.y) < min_smooth_normal_y || !footing.is_walkable(triangle)))
    return is_near() ? Relief::Broken : Relief::Plain;
  for (int edge = 0; edge < 3; ++edge) {
    if (!has_bit(triangle.inner_edges, edge) &&
        is_within_touch(square, body,
                        nearest_on_segment_xz(triangle.corners[edge], triangle.edge_end(edge), square.centre)))
      return Relief::Broken;
  }
  return triangle.is_level() ? Relief::Plain : Relief::Rolling;
}

Relief relief_of(const Square& square, const Body& body, const Footing& footing, std::span<const NearTriangle> near) {
  Relief relief = Relief::Plain;
  for (const NearTriangle& other : near) {
    if (!footing.is_walkable(*other.triangle)) return Relief::Broken;
    relief = std::max(relief, relief_of(square, body, footing, *other.triangle));
    if (relief == Relief::Broken) break;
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

const Column& ColumnBuilder::build(const Square& square, std::span<const NearTriangle> near, bool is_plain) {
  assert(square.size > 0);
  square_ = square;
  obstacles_.clear();
  blocked_.clear();
  at_centre_.clear();
  intruded_.clear();
  burials_left_ = max_burials_tried;
  if (is_plain) {
    for (const NearTriangle& other : near) add_sheet(*other.triangle);
  } else {
    find_obstacles(near);
  }
  for (const Obstacle& obstacle : obstacles_) intruded_.add(obstacle.somewhere);

  Column& column = column_;
  column.clear();
  find_spans(column);
  for (int span = 0; span < std::ssize(column.spans); ++span) {
    find_clear_heights(column.spans[span]);
    find_footholds(column, span);
  }
  find_stances(column);
  return column;
}

// How far above the feet the body's base is, this far from its axis.
double ColumnBuilder::droop_at(double aside) const {
  if (aside <= 0 || capsule_.is_box) return 0;
  return body_.radius - std::sqrt(std::max(0.0, square(body_.radius) - square(aside)));
}

// At least the heights that the triangle blocks, for a body at least this far from it.
Heights ColumnBuilder::bounds_from(const Triangle& triangle, double aside) const {
  const double droop = droop_at(aside);
  return {triangle.bounds.min.y - capsule_.height + droop, triangle.bounds.max.y - droop};
}

// Each triangle is first known by its bounds, and measured only if that could change the column. Those over and under
// the centre, and then the highest, hide the most.
void ColumnBuilder::find_obstacles(std::span<const NearTriangle> near) {
  const auto apart = [&](const NearTriangle& other) { return horizontal_distance(other.nearest, square_.centre); };
  lowest_ = infinity;
  for (const NearTriangle& other : near) lowest_ = std::min(lowest_, other.triangle->bounds.min.y - body_.radius);
  highest_first_.clear();
  for (const NearTriangle& other : near) {
    if (other.nearest.x == square_.centre.x && other.nearest.z == square_.centre.z) add_obstacle(other, 0);
  }
  for (const NearTriangle& other : near) {
    const double aside = apart(other);
    if (aside == 0) continue;
    const double top = aside < capsule_.outer_radius() ? bounds_from(*other.triangle, aside).high : -infinity;
    if (top > -infinity && !at_centre_.covers({top, top})) {
      highest_first_.emplace_back(-top, &other);
    } else {
      add_obstacle(other, aside);
    }
  }
  std::ranges::sort(highest_first_);
  for (const auto& entry : highest_first_) add_obstacle(*entry.second, apart(*entry.second));

  for (Obstacle& obstacle : obstacles_) {
    if (obstacle.is_measured || blocked_.covers(obstacle.somewhere)) continue;
    if (capsule_.is_box) {
      measure_somewhere_for_box(obstacle);
    } else {
      measure_somewhere(obstacle);
    }
  }
}

void ColumnBuilder::add_obstacle(const NearTriangle& near, double plan_distance) {
  const Triangle& triangle = *near.triangle;
  const Heights somewhere = bounds_from(triangle, plan_distance - square_.half_diagonal());
  if (blocked_.covers(somewhere)) return;
  if (plan_distance == 0 && is_under_all(triangle, square_)) return add_sheet(triangle);
  obstacles_.push_back({&triangle,
                        near.nearest,
                        plan_distance,
                        {},
                        {infinity, -infinity},
                        somewhere,
                        triangle.bounds.max.y,
                        near.is_speck,
                        near.is_speck});
  if (plan_distance < capsule_.outer_radius()) measure_at_centre(obstacles_.back());
}

void ColumnBuilder::measure_at_centre(Obstacle& obstacle) {
  const Triangle& triangle = *obstacle.triangle;
  // What only reaches further down, where there is nothing to stand on, changes nothing. A tie at the top may hold.
  const Heights at_most = bounds_from(triangle, obstacle.plan_distance);
  const bool might_carry =
      !at_centre_.covers({std::max(at_most.low + bound_slack_m, lowest_), at_most.high + bound_slack_m});
  const double furthest = obstacle.plan_distance > 0 ? obstacle.plan_distance + square_.size / 2 : 0;
  const double negligible = square_.size * negligible_share;
  const auto might_block = [&] {
    if (!capsule_.is_box && furthest >= body_.radius) return false;
    const Heights bounds = bounds_from(triangle, furthest);
    return !blocked_.covers({std::max(bounds.low + negligible, lowest_), bounds.high - negligible});
  };
  if (!might_carry && !might_block()) return;

  obstacle.at_centre = resting_heights(triangle, capsule_, square_.centre.x, square_.centre.z);
  if (!obstacle.at_centre.any()) return;
  at_centre_.add({obstacle.at_centre.low, obstacle.at_centre.high});
  if (!might_block()) return;
  obstacle.everywhere = blocked_everywhere(obstacle);
  blocked_.add(obstacle.everywhere);
}

void ColumnBuilder::measure_somewhere(Obstacle& obstacle) const {
  const Triangle& triangle = *obstacle.triangle;
  const Vec3& centre = square_.centre;
  const double spread = square_.half_diagonal();
  // For a flat triangle within reach, the bounds from its box are always the tighter ones.
  if (is_flat(triangle) && obstacle.plan_distance <= body_.radius + spread) return;
  if (triangle.normal.y == 0 && is_coarse()) return;
  const BlockedHeights grown = blocked_heights(triangle, capsule_, centre.x, centre.z, spread + column_slack_m);
  obstacle.somewhere = overlap(obstacle.somewhere, {grown.low, grown.high});
  obstacle.contact_y = grown.rest_point.y;
  if (const double normal_y = std::abs(triangle.normal.y); normal_y > min_slide_normal_y) {
    const double plane =
        triangle.corners[0].y - dot(horizontal(triangle.normal), centre - triangle.corners[0]) / triangle.normal.y;
    const double above = spread * gradient_of(normal_y) + body_.radius * (1 / normal_y - 1);
    obstacle.somewhere = overlap(obstacle.somewhere, {plane - above - capsule_.height, plane + above});
  }
}

// The positions that one triangle blocks form a convex set, so what holds at the corners holds between them.
Heights ColumnBuilder::blocked_everywhere(const Obstacle& obstacle) const {
  const Vec3& centre = square_.centre;
  const double half = square_.size / 2;
  // Of a wall or a level face, the part that is nearest to the centre blocks nearly as much as the whole.
  const Triangle& triangle = *obstacle.triangle;
  if (is_coarse() && !capsule_.is_box && !obstacle.is_speck &&
      (triangle.normal.y == 0 || (is_flat(triangle) && obstacle.plan_distance > 0))) {
    const Vec3 offset = obstacle.nearest - centre;
    const double furthest = std::sqrt(square(std::abs(offset.x) + half) + square(std::abs(offset.z) + half));
    if (furthest + column_slack_m >= body_.radius) return no_heights;
    const Heights chord =
        is_flat(triangle) ? Heights{obstacle.nearest.y, obstacle.nearest.y} : chord_of(triangle, obstacle.nearest);
    const double droop = droop_at(furthest + column_slack_m) + column_slack_m;
    return {chord.low - capsule_.height + droop, chord.high - droop};
  }
  // Leaving out a triangle is only optimistic, and less so as the squares shrink.
  const double negligible = square_.size * negligible_share;
  Heights everywhere{obstacle.at_centre.low, obstacle.at_centre.high};
  for (const auto& [dx, dz] : {std::pair{-half, -half}, {half, half}, {-half, half}, {half, -half}}) {
    if (blocked_.covers({std::max(everywhere.low + negligible, lowest_), everywhere.high - negligible}))
      return no_heights;
    const BlockedHeights corner = blocked_heights(triangle, capsule_, centre.x + dx, centre.z + dz, -column_slack_m);
    everywhere = {std::max(everywhere.low, corner.low), std::min(everywhere.high, corner.high)};
    if (everywhere.low > everywhere.high) return no_heights;
  }
  return everywhere;
}

// The triangle is part of a sheet that covers all of the square.
void ColumnBuilder::add_sheet(const Triangle& triangle) {
  const double low = triangle.bounds.min.y;
  const double high = triangle.bounds.max.y;
  const Heights somewhere{low - capsule_.height, high};
  const auto is_same = [&](const Obstacle& other) {
    return other.somewhere.low == somewhere.low && other.somewhere.high == high && other.plan_distance == 0 &&
           other.triangle->normal.y == triangle.normal.y && other.triangle->kills == triangle.kills &&
           other.is_measured && !other.is_speck;
  };
  if (blocked_.covers(somewhere) || std::ranges::any_of(obstacles_, is_same)) return;
  obstacles_.push_back({&triangle,
                        square_.centre,
                        0,
                        {somewhere.low, high + 2 * contact_tolerance_m, square_.centre + up(high), true},
                        {high - capsule_.height + column_slack_m, low - column_slack_m},
                        somewhere,
                        high,
                        false,
                        true});
  blocked_.add(obstacles_.back().everywhere);
  at_centre_.add({somewhere.low, obstacles_.back().at_centre.high});
}

void ColumnBuilder::find_spans(Column& column) const {
  double floor = -infinity;
  auto rest = at_centre_.ranges().begin();
  const auto add = [&](double ceiling) {
    while (rest != at_centre_.ranges().end() && rest->high < floor) ++rest;
    const bool fits = rest != at_centre_.ranges().end() && rest->high <= ceiling;
    column.spans.push_back({.low = floor,
                            .high = ceiling,
                            .rest = narrow(floor == -infinity ? floor
                                           : fits             ? rest->high
                                                              : infinity)});
  };
  for (const Heights& blocked : blocked_.ranges()) {
    add(blocked.low);
    floor = blocked.high;
  }
  add(infinity);
}

// Finds the longest range of heights that no triangle intrudes on.
void ColumnBuilder::find_clear_heights(Span& span) const {
  assert(span.low <= span.high);
  Heights longest{infinity, -infinity};
  double floor = span.low;
  const auto end_at = [&](double ceiling) {
    if (ceiling > floor && ceiling - floor >= longest.high - longest.low) longest = {floor, ceiling};
  };
  for (const Heights& blocked : intruded_.ranges()) {
    if (blocked.low >= span.high) break;
    end_at(blocked.low);
    floor = std::max(floor, blocked.high);
  }
  end_at(span.high);
  span.clear_low = narrow(longest.low);
  span.clear_high = narrow(longest.high);
}

void ColumnBuilder::find_footholds(Column& column, int span) {
  const Span& heights = column.spans[span];
  supports_.clear();
  for (const Obstacle& obstacle : obstacles_) {
    const Triangle& triangle = *obstacle.triangle;
    if (obstacle.somewhere.high < heights.low - column_slack_m || obstacle.somewhere.low > heights.high ||
        triangle.kills)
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

  std::ranges::sort(supports_, {}, &Foothold::ground_low);
  for (const Foothold& support : supports_) column.footholds.emplace_back(support, std::nullopt).first.span = span;
  add_wedge(column, span);
}

bool ColumnBuilder::adds_nothing(const Foothold& support) const {
  return std::ranges::any_of(supports_, [&](const Foothold& kept) {
    return kept.ground_low <= support.ground_low && kept.ground_high >= support.ground_high &&
           kept.feet_low <= support.feet_low && kept.feet_high >= support.feet_high &&
           kept.landing <= support.landing && (kept.may_catch || !support.may_catch);
  });
}

// Supports within a step of each other are one foothold.
void ColumnBuilder::keep(Foothold support) {
  const double step = body_.step + height_tolerance_m;
  for (std::size_t index = supports_.size(); index-- > 0;) {
    const Foothold& other = supports_[index];
    if (other.ground_low > support.ground_high + step || support.ground_low > other.ground_high + step) continue;
    support = {.ground_low = std::min(support.ground_low, other.ground_low),
               .ground_high = std::max(support.ground_high, other.ground_high),
               .feet_low = std::min(support.feet_low, other.feet_low),
               .feet_high = std::max(support.feet_high, other.feet_high),
               .landing = std::min(support.landing, other.landing),
               .may_catch = support.may_catch || other.may_catch};
    supports_[index] = supports_.back();
    supports_.pop_back();
  }
  supports_.push_back(support);
}

void ColumnBuilder::add_face_support(const Obstacle& obstacle, const Span& span) {
  const Triangle& triangle = *obstacle.triangle;
  if (capsule_.is_box) return add_box_support(obstacle, span, triangle);
  const double normal_y = std::abs(triangle.normal.y);
  const double gradient = gradient_of(normal_y);
  const double spread = obstacle.is_speck ? infinity : 2 * square_.half_diagonal() * gradient;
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
  if (obstacle.is_speck)
    return add_support(obstacle, span, {std::min(from.y, to.y), std::max(from.y, to.y)}, obstacle.nearest);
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
  const double landing = std::max(feet_low, ground.low - sag_);
  Foothold support{.ground_low = narrow(ground.low),
                   .ground_high = narrow(ground.high),
                   .feet_low = narrow(feet_low),
                   .feet_high = narrow(feet_high),
                   .landing = narrow(aside <= overhang_ && landing <= feet_high ? landing : infinity),
                   .may_catch = aside + 2 * square_.half_diagonal() > overhang_};
  if (adds_nothing(support)) return;

  // What lies at the floor of the span adds nothing by being kept, and is not worth the tests. Nor is low clutter.
  const bool is_raised = ground.low > span.low + (obstacle.is_speck ? body_.jump_height + body_.step : sag_);
  support.may_catch = support.may_catch && (obstacle.is_speck || is_opposed(nearest, {feet_low, feet_high}));
  const double range = support.may_catch ? body_.radius : is_face ? hold_ : overhang_;
  if (aside > range || (is_raised && is_buried(nearest, std::min(range, hold_), {feet_low, feet_high}))) return;
  if (is_raised && support.landing < infinity && overhang_ < range &&
      is_buried(nearest, overhang_, {landing, feet_high}))
    support.landing = narrow(infinity);
  keep(support);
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
bool ColumnBuilder::is_buried(const Vec3& nearest, double range, Heights feet) {
  const auto spans_them = [&](const Obstacle& other) {
    return other.somewhere.low < feet.low && other.somewhere.high > feet.high;
  };
  const auto first = burials_left_ > 0 ? std::ranges::find_if(obstacles_, spans_them) : obstacles_.end();
  if (first != obstacles_.end()) --burials_left_;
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
  int tries = 0;
  return count == 0 || std::any_of(first, obstacles_.end(), [&](const Obstacle& other) {
           return spans_them(other) && tries < max_covers_tried && is_near_all(*other.triangle) &&
                  std::ranges::all_of(points, [&](const Vec3& point) {
                    const BlockedHeights blocked =
                        blocked_heights(*other.triangle, capsule_, point.x, point.z, -column_slack_m);
                    const bool covers = blocked.low < feet.low && blocked.high > feet.high;
                    tries += covers ? 0 : 1;
                    return covers;
                  });
         });
}

void ColumnBuilder::add_wedge(Column& column, int span) const {
  Span& heights = column.spans[span];
  if (heights.low == -infinity) return;
  double slide_top = heights.low;
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.somewhere.high <= slide_top || obstacle.somewhere.low >= heights.low) continue;
    const Triangle& triangle = *obstacle.triangle;
    if (!triangle.kills && !footing_.is_walkable(triangle) &&
        (std::abs(triangle.normal.y) > min_slide_normal_y || obstacle.everywhere.high == heights.low))
      slide_top = obstacle.somewhere.high;
  }
  heights.has_steep_floor = slide_top > heights.low;
  const double top = std::min({slide_top, heights.high, heights.low + wedge_depth_in_squares * square_.size});
  const auto covers_floor = [&](const Foothold& support) {
    return support.feet_low <= heights.low + height_tolerance_m;
  };
  if (!heights.has_steep_floor || std::ranges::any_of(supports_, covers_floor)) return;
  const std::vector<Contact> contacts = contacts_at(heights.low, top);
  if (slides_off(contacts)) return;
  const float low = narrow(heights.low);
  column.footholds.emplace_back(
      Foothold{low, narrow(top), low, narrow(top), low, span, -1, false, true, false, has_crease(contacts)},
      std::nullopt);
}

// With the surfaces that the body might touch at these heights.
std::vector<Contact> ColumnBuilder::contacts_at(double low, double high) const {
  std::vector<Contact> contacts;
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.somewhere.high < low || obstacle.somewhere.low > high) continue;
    const Contact contact = nearest_contact(*obstacle.triangle, capsule_, square_.centre + up(low));
    if (contact.gap < 2 * square_.half_diagonal() && contact.normal.y > -min_slide_normal_y)
      contacts.push_back(contact);
  }
  return contacts;
}

// Whether one descent, too steep to stand on, clears every surface. The least push that clears the first few is kept.
// If it does not clear the next, the least that does runs along that one.
bool ColumnBuilder::slides_off(std::span<const Contact> contacts) const {
  Vec3 push;
  const auto is_cleared = [&](const Contact& one) { return dot(push - up(1), one.normal) >= -1e-6; };
  for (auto next = contacts.begin(); next != contacts.end(); ++next) {
    if (is_cleared(*next)) continue;
    push = push_off(next->normal, -1);
    for (auto earlier = contacts.begin(); earlier != next; ++earlier) {
      if (!is_cleared(*earlier)) push = push_off_both(next->normal, earlier->normal, -1);
    }
    if (!(length(push) * steepest_gradient_ <= 1 && std::all_of(contacts.begin(), next + 1, is_cleared))) return false;
  }
  return true;
}

void ColumnBuilder::find_stances(Column& column) const {
  for (const Obstacle& floor : obstacles_) {
    const BlockedHeights& rest = floor.at_centre;
    if (!rest.any() || floor.triangle->kills || at_centre_.covers({rest.high, rest.high + contact_tolerance_m}))
      continue;
    const double normal_y = rest_normal_y(rest, capsule_);
    // A body follows the ground down by only a step, so at its full speed it falls past a lower hold on an edge.
    if (!footing_.is_firm(normal_y) && rest.rest_point.y - rest.high > body_.step) continue;
    if (!footing_.holds(*floor.triangle, normal_y) || blocked_.covers({rest.high, rest.high})) continue;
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
                  tight_sides_of(rest.high, rest.rest_point.y),
                  faces_up,
                  std::ranges::any_of(obstacles_, [&](const Obstacle& other) {
                    return other.triangle->kills && other.somewhere.low < rest.high + hazard_margin_m &&
                           other.somewhere.high > rest.high - hazard_margin_m;
                  })};
      }
      stance->faces_up = faces_up;
      break;
    }
  }
}

// All of an obstacle lies behind its nearest point, so the way to a side is free if it keeps clear of that plane.
std::uint8_t ColumnBuilder::tight_sides_of(double feet, double ground) const {
  const double half = square_.size / 2;
  unsigned sides = 0;
  for (const Obstacle& obstacle : obstacles_) {
    if (obstacle.somewhere.low > feet + body_.step || obstacle.somewhere.high < feet) continue;
    const Triangle& triangle = *obstacle.triangle;
    const double top = footing_.is_walkable(triangle) ? obstacle.contact_y : triangle.bounds.max.y;
    if (!triangle.kills && top <= ground + body_.step + height_tolerance_m) continue;
    if (obstacle.plan_distance == 0) return 0b1111;
    const Vec3 towards = horizontal(obstacle.nearest - square_.centre) / obstacle.plan_distance;
    const double room =
        obstacle.plan_distance - body_.radius * (capsule_.is_box ? std::abs(towards.x) + std::abs(towards.z) : 1);
    const auto add = [&](double along, unsigned first_side) {
      if (along != 0 && std::abs(along) * half > room) sides |= 1U << (first_side + (along > 0 ? 1 : 0));
    };
    add(towards.x, 0);
    add(towards.z, 2);
  }
  return static_cast<std::uint8_t>(sides);
}

}  // namespace levelproof
