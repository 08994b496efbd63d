#include "scenarios/reach/wrong_frame.h"

#include <fmt/core.h>

#include "core/text.h"

namespace levelproof {
namespace {

constexpr std::size_t max_faces_sampled = 20'000;
constexpr std::size_t headroom_samples = 200;
// A face is a floor or a ceiling within 30 degrees of level, and a wall within 6 of upright.
constexpr double level_normal = 0.87;
constexpr double upright_normal = 0.1;

// A level on its side has this many times more floor, and is this many times flatter, with the other axis up.
constexpr double floor_excess = 1.25;
constexpr double flatness_excess = 1.25;

// Sizes are in heights of the body.
constexpr double giant_detail = 3;
constexpr double giant_wall = 50;
constexpr double lofty_detail = 1;
constexpr double lofty_headroom = 6;
constexpr double coarse_face = 2;
constexpr double towering_headroom = 12;
constexpr double dwarf_extent = 10;
constexpr double dwarf_headroom = 0.5;
constexpr double dwarf_height = 0.33;
constexpr double usual_headroom = 1.7;
constexpr double usual_wall = 1.5;
constexpr double usual_extent = 30;
// A level with fewer faces is a blockout, whose plain shapes say little about its scale.
constexpr std::size_t min_faces_of_detail = 200;
constexpr std::size_t min_faces_of_finished_level = 1000;

// Metres and centimetres are so common that they are taken if they fit within this factor.
constexpr double common_unit_leeway = 3;
constexpr std::array common_units_m{1.0, 0.01};
constexpr std::array units_m{0.0001, 0.001, 0.01, 0.03125, 0.05, 0.1, 0.3048, 1.0, 10.0, 100.0, 1000.0};

// Values with weights, from which quantiles are taken.
class WeightedSamples {
 public:
  void add(double value, double weight = 1) {
    values_.emplace_back(value, weight);
    total_ += weight;
  }
  [[nodiscard]] double total() const { return total_; }
  // 0 if there are none.
  [[nodiscard]] double quantile(double share) {
    std::ranges::sort(values_);
    double below = 0;
    for (const auto& [value, weight] : values_) {
      below += weight;
      if (below >= share * total_) return value;
    }
    return 0;
  }

 private:
  std::vector<std::pair<double, double>> values_;
  double total_ = 0;
};

std::vector<Triangle> sample_of_faces(const Level& level) {
  std::size_t count = 0;
  for (const Mesh& mesh : level.meshes) count += mesh.surface.stops_bodies ? mesh.shape.triangles.size() : 0;
  // An odd stride does not keep to one half of each quad.
  const std::size_t stride = count / max_faces_sampled | 1;
  std::vector<Triangle> faces;
  std::size_t index = 0;
  for (const Mesh& mesh : level.meshes) {
    if (!mesh.surface.stops_bodies) continue;
    for (const auto& [a, b, c] : mesh.shape.triangles) {
      if (index++ % stride != 0) continue;
      const Triangle face = make_triangle(mesh.shape.vertices[a], mesh.shape.vertices[b], mesh.shape.vertices[c]);
      if (area_of(face) > 0) faces.push_back(face);
    }
  }
  return faces;
}

// The height of the face above the point, in a world whose up is `axis`. Nothing if the vertical line misses the face.
std::optional<double> height_along(const Triangle& face, const Vec3& axis, const Vec3& point) {
  const auto turned = [&](const Vec3& p) { return axis.y > 0 ? p : Vec3{p.x, p.z * axis.z, -p.y * axis.z}; };
  Triangle upright = face;
  for (Vec3& corner : upright.corners) corner = turned(corner);
  const Vec3 from = turned(point);
  double height = 0;
  return height_at(upright, from.x, from.z, height) ? std::optional(height - from.y) : std::nullopt;
}

// The solid faces that the segment from the point along `offset` might meet.
std::vector<const Triangle*> faces_along(const World& world, const Vec3& point, const Vec3& offset) {
  Box line{point, point};
  line.add(point + offset);
  std::vector<const Triangle*> faces;
  world.gather(line, {}, faces);
  std::erase_if(faces, [](const Triangle* face) { return face->kills; });
  return faces;
}

// Whether most spawns stand on a floor as the level is read. Those of the command line count too.
bool do_spawns_stand(const Level& level, const World& world, const Body& body) {
  int surplus = 0;
  for (const Marker& marker : level.markers) {
    if (marker.kind != MarkerKind::Spawn || marker.body != player_body) continue;
    const Vec3 from = marker.position + up(body.radius);
    const double depth = body.height * 2 / 3 + body.radius;
    const bool stands = std::ranges::any_of(faces_along(world, from, up(-depth)), [&](const Triangle* face) {
      const std::optional<double> height = height_along(*face, up(1), from);
      return std::abs(face->normal.y) > level_normal && height && *height <= 0 && *height >= -depth;
    });
    surplus += stands ? 1 : -1;
  }
  return surplus > 0;
}

// How a level would look with one axis upright.
struct AxisFit {
  double floor_area = 0;  // m^2, with the ceilings
  double extent = 0;      // m along the axis, without outliers
};

AxisFit axis_fit_of(const std::vector<Triangle>& faces, const Vec3& axis) {
  AxisFit fit;
  WeightedSamples heights;
  for (const Triangle& face : faces) {
    if (std::abs(dot(face.normal, axis)) > level_normal) fit.floor_area += area_of(face);
    for (const Vec3& corner : face.corners) heights.add(dot(corner, axis), area_of(face));
  }
  fit.extent = heights.quantile(0.97) - heights.quantile(0.03);
  return fit;
}

// Levels are wider than they are high, and have more floor than wall facing any one direction. Either wrong up axis
// puts the true vertical along z. That must stand out from x as well, or every tower would be suspect.
bool lies_on_its_side(const std::vector<Triangle>& faces) {
  const AxisFit other = axis_fit_of(faces, {0, 0, 1});
  return std::ranges::all_of(std::array{Vec3{1, 0, 0}, up(1)}, [&](const Vec3& axis) {
    const AxisFit rival = axis_fit_of(faces, axis);
    return other.floor_area > floor_excess * rival.floor_area && rival.extent > flatness_excess * other.extent;
  });
}

// The headroom at points spread evenly over the floors. Points with no ceiling are left out.
WeightedSamples headroom_of(const std::vector<Triangle>& faces, const World& world, const Vec3& axis) {
  const auto floor_area = [&](const Triangle& face) {
    return dot(face.normal, axis) > level_normal ? area_of(face) : 0;
  };
  double total = 0;
  for (const Triangle& face : faces) total += floor_area(face);
  const double range = length(world.bounds().size());
  const double touching = 1e-5 * range;
  WeightedSamples headroom;
  double owed = 0.5;
  for (const Triangle& floor : faces) {
    if (floor_area(floor) <= 0) continue;
    owed += floor_area(floor) / total * headroom_samples;
    if (owed < 1) continue;
    const double weight = std::floor(owed);
    owed -= weight;
    const Vec3 point = (floor.corners[0] + floor.corners[1] + floor.corners[2]) / 3;
    std::pair nearest{infinity, false};
    for (const Triangle* face : faces_along(world, point, axis * range)) {
      const std::optional<double> height = height_along(*face, axis, point);
      if (height && *height > touching) nearest = std::min(nearest, {*height, dot(face->normal, axis) < 0});
    }
    if (nearest.second) headroom.add(nearest.first, weight / headroom_samples);
  }
  return headroom;
}

struct Misfit {
  double factor;  // that would scale the level to a usual size
  std::string sign;
};

std::optional<Misfit> misfit_of(const std::vector<Triangle>& faces, const World& world, const Vec3& axis,
                                double body_height) {
  WeightedSamples details;
  WeightedSamples walls;
  Box bounds;
  for (const Triangle& face : faces) {
    const auto& [a, b, c] = face.corners;
    details.add(std::min({distance(a, b), distance(b, c), distance(c, a)}));
    if (std::abs(dot(face.normal, axis)) < upright_normal) walls.add(std::abs(dot(face.bounds.size(), axis)));
    bounds.add(face.bounds);
  }
  const Vec3 size = world.bounds().size();
  const double extent = std::max({size.x, size.y, size.z});
  const double height = std::abs(dot(bounds.size(), axis));
  const double detail = details.quantile(0.1);
  const bool is_detailed = faces.size() >= min_faces_of_detail;
  const bool is_coarse =
      faces.size() >= min_faces_of_finished_level && details.quantile(0.5) > coarse_face * body_height;
  if (extent > dwarf_extent * body_height && detail < lofty_detail * body_height && !is_coarse) return std::nullopt;

  WeightedSamples headroom = headroom_of(faces, world, axis);
  const bool is_roofed = headroom.total() > 0.1;
  const double low_room = headroom.quantile(0.2);
  const auto misfit = [&](double factor, std::string_view sentence, double figure) {
    return Misfit{factor, fmt::format(fmt::runtime(sentence), format_number(figure))};
  };
  const double by_room = is_roofed ? usual_headroom * body_height / low_room : 0;
  const double enlarged = is_roofed ? by_room : usual_extent * body_height / extent;
  if (extent < body_height)
    return misfit(enlarged, "the whole level is {} m across, less than the player's height", extent);
  if (extent < dwarf_extent * body_height && is_detailed) {
    if (headroom.total() > 0.5 && headroom.quantile(0.95) < dwarf_headroom * body_height)
      return misfit(enlarged, "hardly a ceiling is over {} m high", headroom.quantile(0.95));
    if (extent < dwarf_extent * body_height / 2 && height < dwarf_height * body_height && walls.total() > 0)
      return misfit(enlarged, "the whole level is only {} m high", height);
  }
  if (is_detailed && is_roofed && detail > lofty_detail * body_height && low_room > lofty_headroom * body_height)
    return misfit(by_room, "even the low ceilings are {} m high, and hardly any detail is smaller than the player",
                  low_room);
  // An arena under the open sky has few ceilings, so those must be higher to count.
  if (const double room = headroom.quantile(0.5);
      is_coarse && headroom.total() > 0.02 && room > towering_headroom * body_height)
    return misfit(usual_headroom * body_height / room,
                  "ceilings are {} m high, and most faces are far larger than the player", room);
  const double wall = walls.quantile(0.75);
  if (detail > giant_detail * body_height && wall > giant_wall * body_height)
    return misfit(is_roofed ? by_room : usual_wall * body_height / wall,
                  "walls are {} m high, and hardly any detail is smaller than a house", wall);
  return std::nullopt;
}

double likely_unit(double ideal, double present) {
  const auto error = [&](double unit) {
    const bool is_the_right_way = ideal > present ? unit > present : unit < present;
    return is_the_right_way ? std::max(unit / ideal, ideal / unit) : infinity;
  };
  for (const double unit : common_units_m) {
    if (error(unit) < common_unit_leeway) return unit;
  }
  const double best = *std::ranges::min_element(units_m, {}, error);
  return error(best) < infinity ? best : ideal;
}

}  // namespace

FrameWarnings detect_wrong_frame(const Level& level, const World& world, const Body& body) {
  const Frame frame = level.file_frame.value_or(level.frame);
  const std::vector<Triangle> faces = sample_of_faces(level);
  FrameWarnings doubts;
  // A tile map is extruded by the importer, and has no units or axes to get wrong.
  if (faces.empty() || frame.cell_size > 0) return doubts;

  Vec3 axis = up(1);
  if (lies_on_its_side(faces) && !do_spawns_stand(level, world, body)) {
    const bool is_z = frame.up_axis == UpAxis::Y;
    doubts.up_axis = is_z ? UpAxis::Z : UpAxis::Y;
    axis = {0, 0, is_z ? 1.0 : -1.0};
    doubts.warnings.push_back(fmt::format(
        "the level seems to lie on its side: it would be flatter, and have more floor, with {0} up; try --up {0}",
        is_z ? 'z' : 'y'));
  }
  if (const std::optional<Misfit> misfit = misfit_of(faces, world, axis, body.height)) {
    doubts.scale = likely_unit(frame.scale * misfit->factor, frame.scale);
    doubts.warnings.push_back(fmt::format("the scale looks wrong: {}; try --scale {:g}", misfit->sign, *doubts.scale));
  }
  return doubts;
}

}  // namespace levelproof
