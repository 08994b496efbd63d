// The gym generator builds a hall with one lane for each obstacle, in sizes around the limits of the player's body, and
// a goal behind each. The hall runs along x. The lanes open off both sides of it, between walls too high to climb, and
// the body can get back to the hall from everywhere in them.
#include <fmt/format.h>
#include <stb/stb_easy_font.h>

#include <set>

#include "core/text.h"
#include "generators/abilities.h"
#include "generators/gym/plan.h"
#include "generators/shapes.h"
#include "level/jump.h"
#include "level/mesh/polygon.h"

namespace levelproof::gym {
namespace {

constexpr double floor_m = 0.5;
constexpr double min_lane_m = 2.5;
constexpr double run_up_m = 4;
// A leap from one lane round the wall into the next is twice the run-up, which must be more than the body clears.
constexpr double run_up_in_gaps = 0.7;
constexpr double beam_m = 1;
constexpr Vec3 tripwire_m{0, 0.02, 0.1};
// How far an unreachable height exceeds the body's limit, so that a better controller cannot get up it either.
constexpr double out_of_reach_m = 0.75;
constexpr double label_lift_m = 0.01;
constexpr double label_dot_m = 1.0 / 24;
constexpr double goal_lift_m = 0.1;

enum Paint : int { FloorPaint, WallPaint, LabelPaint, FirstObstaclePaint };

std::vector<Material> paints() {
  return {{"floor", {0.55, 0.55, 0.55, 1}}, {"wall", {0.8, 0.8, 0.78, 1}},    {"label", {0.01, 0.01, 0.01, 1}},
          {"step", {0.9, 0.6, 0.05, 1}},    {"door", {0.1, 0.3, 0.8, 1}},     {"headroom", {0.5, 0.15, 0.7, 1}},
          {"ledge", {0.85, 0.25, 0.05, 1}}, {"slope", {0.15, 0.55, 0.15, 1}}, {"gap", {0.05, 0.55, 0.6, 1}},
          {"chimney", {0.6, 0.4, 0.2, 1}},  {"hazard", {0.8, 0.05, 0.05, 1}}};
}

constexpr int line_dots = 10;
constexpr std::size_t max_strokes_in_a_letter = 16;

// The vertex layout that stb_easy_font writes.
struct StrokeCorner {
  float x, y, z;
  std::uint32_t colour;
};

// Strokes cross, and overlapping faces would z-fight, so the text is broken into dots, each a row and a column.
std::set<std::pair<int, int>> dots_of(std::string line) {
  std::vector<std::array<StrokeCorner, 4>> strokes(line.size() * max_strokes_in_a_letter);
  strokes.resize(stb_easy_font_print(0, 0, line.data(), nullptr, strokes.data(),
                                     static_cast<int>(strokes.size() * sizeof(strokes.front()))));
  std::set<std::pair<int, int>> dots;
  const int shift = stb_easy_font_width(line.data()) / 2;
  for (const auto& stroke : strokes) {
    for (int row = static_cast<int>(stroke[0].y); row < static_cast<int>(stroke[2].y); ++row) {
      for (int column = static_cast<int>(stroke[0].x); column < static_cast<int>(stroke[2].x); ++column)
        dots.emplace(row, column - shift);
    }
  }
  return dots;
}

void add_rectangle(Shape& shape, const Vec3& low, const Vec3& high) {
  const auto first = static_cast<std::uint32_t>(shape.vertices.size());
  shape.vertices.insert(shape.vertices.end(), {low, {low.x, 0, high.z}, high, {high.x, 0, low.z}});
  shape.triangles.insert(shape.triangles.end(), {{first, first + 1, first + 2}, {first, first + 2, first + 3}});
}

// Flat ASCII text that faces up, centred on the origin. Lines run along +x and follow each other along +z. `dot` is the
// width of a stroke.
Shape lettering(const std::string& text, double dot) {
  Shape shape;
  const std::vector<std::string_view> lines = split(text, "\n");
  int top = -line_dots * static_cast<int>(lines.size()) / 2;
  for (const std::string_view line : lines) {
    const std::set<std::pair<int, int>> dots = dots_of(std::string(line));
    for (const auto& [row, column] : dots) {
      if (dots.contains({row, column - 1})) continue;
      int end = column;
      while (dots.contains({row, end})) ++end;
      add_rectangle(shape, {column * dot, 0, (top + row) * dot}, {end * dot, 0, (top + row + 1) * dot});
    }
    top += line_dots;
  }
  return shape;
}

// The dimensions that follow from the body and the largest obstacles, in metres.
struct Proportions {
  double lane;     // width
  double landing;  // length, so that its goal cannot be touched from in front of it
  double deck;     // height of the top of a slope, and of both sides of a gap
  double ramp;     // length of the ramp up to the deck before a gap
  double lintel;   // height of a door
  double wall;     // height
  double chimney;  // height, which one wall jump does not reach
  double run_up;   // length, from the hall to an obstacle
  double perch;    // length
};

Proportions proportions_of(const std::vector<Bay>& bays, const Body& body) {
  const auto largest = [&](ObstacleKind kind) {
    double size = 0;
    for (const Bay& bay : bays) size = std::max(size, bay.kind == kind ? bay.sizes.back() : 0);
    return size;
  };
  const double too_high = highest_ledge(body) + out_of_reach_m;
  const double ramp_deg = std::clamp(0.6 * body.max_slope, 2.0, 25.0);
  const double lintel = body.height + out_of_reach_m;
  const double chimney = too_high + body.wall_jump_height;
  const double highest = std::max({chimney, largest(ObstacleKind::LowHazard), largest(ObstacleKind::Step),
                                   largest(ObstacleKind::Ledge), largest(ObstacleKind::Headroom), lintel});
  return {.lane = std::ceil(2 * std::max({min_lane_m, 5 * body.radius, largest(ObstacleKind::Door) + 1})) / 2,
          .landing = std::ceil(2 + 2 * body.radius + body.reach),
          .deck = too_high,
          .ramp = too_high / std::tan(radians(ramp_deg)),
          .lintel = lintel,
          .wall = std::ceil(highest + std::max(too_high, body.wall_jump_height > 0 ? lintel : 0)),
          .chimney = chimney,
          .run_up = body == without_moves(body) ? run_up_m
                                                : std::max(run_up_m, std::ceil(run_up_in_gaps * widest_gap(body, 0))),
          .perch = perch_length(body)};
}

bool is_gap(ObstacleKind kind) { return kind == ObstacleKind::Gap || kind == ObstacleKind::Perch; }

class Builder {
 public:
  Builder(const std::vector<Bay>& bays, const Body& body) : sizes_(proportions_of(bays, body)) {
    scene_.materials = paints();
    std::array<double, 2> ends{};
    for (const Bay& bay : bays) {
      side_ = bay.kind < ObstacleKind::Ledge || (bay.is_for_move && ends[0] < ends[1]) ? 1 : -1;
      double& end = ends[side_ > 0 ? 0 : 1];
      end = add_bay(bay, end);
    }
    add_hall(ends);
    if (body.wall_jump_height > 0) add_lid();
  }

  Scene take() { return std::move(scene_); }

 private:
  // Everything is modelled on the +z side, measured from the hall's edge, and is mirrored to the other side here.
  [[nodiscard]] Vec3 placed(const Vec3& point) const {
    return snapped({point.x, point.y, side_ * (point.z + sizes_.lane)});
  }

  void add_mesh(const std::string& name, Shape shape, int paint) {
    for (Vec3& vertex : shape.vertices) vertex = placed(vertex);
    if (side_ < 0) flip_winding(shape);
    const Vec3 origin = snapped(bounds_of(shape).centre());
    scene_.nodes.push_back({.name = name, .origin = origin, .parts = {{std::move(shape), paint}}});
  }

  void add_box(std::string_view what, const Box& box, int paint) {
    add_mesh(fmt::format("{}_{}", what, scene_.nodes.size()), box_shape(box), paint);
  }

  // The ramp rises along z.
  void add_ramp(const Box& box, int paint) {
    const auto [low, high] = box;
    const Shape wedge{
        {low, {high.x, low.y, low.z}, {low.x, low.y, high.z}, {high.x, low.y, high.z}, {low.x, high.y, high.z}, high},
        {{0, 4, 5}, {0, 5, 1}, {0, 1, 3}, {0, 3, 2}, {2, 3, 5}, {2, 5, 4}, {0, 2, 4}, {1, 5, 3}}};
    add_mesh(fmt::format("ramp_{}", scene_.nodes.size()), wedge, paint);
  }

  // The label is the right way up when seen from the hall.
  void add_label(const std::string& name, const std::string& text, double x) {
    Shape letters = lettering(text, label_dot_m);
    for (Vec3& dot : letters.vertices) dot = {x - side_ * dot.x, label_lift_m, 1 - dot.z};
    if (side_ < 0) flip_winding(letters);
    add_mesh("nocol_label_" + name, std::move(letters), LabelPaint);
  }

  // From the hall to where the landing begins.
  [[nodiscard]] double course_length(ObstacleKind kind, double size) const {
    if (kind == ObstacleKind::Door) return sizes_.run_up + wall_m;
    if (kind == ObstacleKind::Headroom) return sizes_.run_up + beam_m;
    if (kind == ObstacleKind::LowHazard) return 2 * sizes_.run_up;
    if (kind == ObstacleKind::Slope) return sizes_.run_up + sizes_.deck / std::tan(radians(size));
    if (is_gap(kind)) return sizes_.run_up / 2 + snapped(sizes_.ramp) + sizes_.run_up + size;
    return sizes_.run_up;
  }

  void add_doorway(double width, const Box& lane, int paint) {
    const double left = lane.centre().x - width / 2;
    const double right = left + width;
    const double back = sizes_.run_up + wall_m;
    add_box("jamb", {{lane.min.x, 0, sizes_.run_up}, {left, sizes_.wall, back}}, paint);
    add_box("jamb", {{right, 0, sizes_.run_up}, {lane.max.x, sizes_.wall, back}}, paint);
    add_box("lintel", {{left, sizes_.lintel, sizes_.run_up}, {right, sizes_.wall, back}}, paint);
  }

  // The deck leaves room beside it, by which a body that falls short walks back.
  void add_take_off(double edge, const Box& lane, int paint) {
    const double right = lane.max.x - sizes_.lane;
    add_ramp({{lane.min.x, 0, sizes_.run_up / 2}, {right, sizes_.deck, edge - sizes_.run_up}}, paint);
    add_box("deck", {{lane.min.x, 0, edge - sizes_.run_up}, {right, sizes_.deck, edge}}, paint);
  }

  // The way to the edge runs across the lane between these two, so that no speed is brought along.
  void add_baffles(double edge, const Box& lane, int paint) {
    const double back = edge - wall_m - sizes_.perch;
    const double x = lane.min.x;
    add_box("baffle", {{x, sizes_.deck, back - wall_m}, {x + 1.5 * sizes_.lane, sizes_.wall, back}}, paint);
    add_box("baffle", {{x + sizes_.lane / 2, sizes_.deck, edge - wall_m}, {x + 2 * sizes_.lane, sizes_.wall, edge}},
            paint);
    const double side = x + 2 * sizes_.lane;
    add_box("baffle", {{side, 0, sizes_.run_up / 2}, {side + wall_m, sizes_.wall, edge}}, paint);
  }

  // Where to begin, where the obstacle is, and a point beyond it, all on one line.
  [[nodiscard]] std::string course_of(const Bay& bay, double size, const Box& lane, double height) const {
    const double edge = is_gap(bay.kind) ? course_length(bay.kind, size) - size : sizes_.run_up;
    double x = lane.centre().x;
    double start = 0;
    if (bay.kind == ObstacleKind::Gap) {
      x = lane.min.x + sizes_.lane / 2;
      start = edge - sizes_.run_up;
    } else if (bay.kind == ObstacleKind::Perch) {
      x = lane.min.x + sizes_.lane / 4;
      start = edge - wall_m - sizes_.perch / 2;
    }
    const double floor = is_gap(bay.kind) ? sizes_.deck : 0;
    const auto point = [&](double y, double z) {
      const Vec3 at = placed({x, y, z});
      return fmt::format("[{},{},{}]", at.x, at.y, at.z);
    };
    return fmt::format(R"({{"kind":"{}","start":{},"obstacle":{},"finish":{}}})", bay.name, point(floor, start),
                       point(floor, edge), point(height, lane.max.z - 1));
  }

  void add_hazard(const Box& box, int paint) {
    add_box("kill", box, -1);
    add_box("nocol_hazard", box, paint);
  }

  // Returns the height of the landing.
  double add_obstacle(ObstacleKind kind, double size, const Box& lane) {
    const int paint = FirstObstaclePaint + static_cast<int>(is_gap(kind) ? ObstacleKind::Gap : kind);
    const double end = course_length(kind, size);
    if (kind == ObstacleKind::Door) add_doorway(size, lane, paint);
    if (kind == ObstacleKind::Headroom)
      add_box("beam", {{lane.min.x, size, sizes_.run_up}, {lane.max.x, sizes_.wall, end}}, paint);
    if (kind == ObstacleKind::LowHazard) {
      const Vec3 start{lane.min.x, 0, sizes_.run_up};
      add_hazard({start, start + tripwire_m + Vec3{lane.size().x, 0, 0}}, paint);
      add_hazard({{lane.min.x, size, sizes_.run_up / 2}, {lane.max.x, sizes_.wall, end}}, paint);
    }
    if (kind == ObstacleKind::Door || kind == ObstacleKind::Headroom || kind == ObstacleKind::LowHazard) return 0;
    if (kind == ObstacleKind::Slope) add_ramp({{lane.min.x, 0, sizes_.run_up}, {lane.max.x, sizes_.deck, end}}, paint);
    if (is_gap(kind)) add_take_off(end - size, lane, paint);
    if (kind == ObstacleKind::Perch) add_baffles(end - size, lane, paint);
    double height = kind == ObstacleKind::Slope || is_gap(kind) ? sizes_.deck : size;
    if (kind == ObstacleKind::Chimney) height = sizes_.chimney;
    add_box("landing", {{lane.min.x, 0, end}, {lane.max.x, height, lane.max.z}}, paint);
    return height;
  }

  void add_lane(const Bay& bay, double size, const Box& lane) {
    const bool is_angle = bay.kind == ObstacleKind::Slope;
    const std::string figure = format_number(is_angle ? size : 100 * size);
    const char* unit = is_angle ? "deg" : "cm";
    const std::string name = fmt::format("{}_{}{}", bay.name, figure, unit);
    const double height = add_obstacle(bay.kind, size, lane);
    add_label(name, fmt::format("{}\n{} {}", fmt::join(split(bay.name, "_"), "\n"), figure, unit),
              lane.min.x + std::min(sizes_.lane, lane.size().x) / 2);
    scene_.nodes.push_back({.name = "goal_" + name,
                            .origin = placed({lane.centre().x, height + goal_lift_m, lane.max.z - 1}),
                            .extras = {.lane = course_of(bay, size, lane, height)}});
  }

  // Returns the x at which the bay ends.
  double add_bay(const Bay& bay, double start) {
    const double depth =
        std::ceil(std::max(course_length(bay.kind, bay.sizes.front()), course_length(bay.kind, bay.sizes.back()))) +
        sizes_.landing;
    const double usual_width = sizes_.lane * (bay.kind == ObstacleKind::Perch ? 3 : is_gap(bay.kind) ? 2 : 1);
    double x = start;
    const auto add_wall = [&] {
      add_box("wall", {{x, 0, 0}, {x + wall_m, sizes_.wall, depth}}, WallPaint);
      x += wall_m;
    };
    add_wall();
    for (const double size : bay.sizes) {
      const double width = bay.kind == ObstacleKind::Chimney ? size : usual_width;
      add_lane(bay, size, {{x, 0, 0}, {x + width, 0, depth}});
      x += width;
      add_wall();
    }
    add_box("wall", {{start, 0, depth}, {x, sizes_.wall, depth + wall_m}}, WallPaint);
    add_box("floor", {{start, -floor_m, 0}, {x, 0, depth + wall_m}}, FloorPaint);
    return x;
  }

  void add_hall(const std::array<double, 2>& ends) {
    const double length = std::max(ends[0], ends[1]);
    for (const int index : {1, 0}) {
      side_ = index == 0 ? 1 : -1;
      if (ends[index] < length) add_box("wall", {{ends[index], -floor_m, 0}, {length, sizes_.wall, wall_m}}, WallPaint);
    }
    const double far_edge = -2 * sizes_.lane;
    add_box("floor", {{0, -floor_m, far_edge}, {length, 0, 0}}, FloorPaint);
    for (const double x : {-wall_m, length})
      add_box("wall", {{x, -floor_m, far_edge}, {x + wall_m, sizes_.wall, 0}}, WallPaint);
    // One narrow chimney makes a hall that is shorter than a lane is wide.
    const double spawn_x = length < sizes_.lane + 2 * wall_m ? length / 2 : sizes_.lane;
    scene_.nodes.push_back({.name = "spawn", .origin = Vec3{spawn_x, 0, 0}});
  }

  // No wall is too high for wall jumps, so an undrawn lid keeps them in.
  void add_lid() {
    Box lid;
    for (const SceneNode& node : scene_.nodes) {
      for (const ScenePart& part : node.parts) lid.add(bounds_of(part.shape));
    }
    lid.min.y = sizes_.wall;
    lid.max.y = sizes_.wall + wall_m;
    scene_.nodes.push_back({.name = "clip_lid", .parts = {{box_shape(lid)}}});
  }

  Proportions sizes_;
  double side_ = 1;  // of the hall: the sign of z
  Scene scene_;
};

Generated run(const GeneratorRequest& request) {
  return {Builder(plan_bays(request.rules, request.body), request.body).take()};
}

}  // namespace
}  // namespace levelproof::gym

namespace levelproof {

Generator gym_generator() {
  return {
      "gym",
      "steps, ledges, gaps, slopes, doors, headroom and each move, in sizes round the limits of the profile's player",
      gym::rule_specs(),
      {},
      gym::run,
      true};
}

}  // namespace levelproof
