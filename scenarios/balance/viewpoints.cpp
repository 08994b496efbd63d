#include "scenarios/balance/viewpoints.h"

#include "core/parallel.h"
#include "sim/visibility/visibility_graph.h"

namespace levelproof {
namespace {

constexpr int isovist_rays = 256;
constexpr double off_grid_share = 0.382;
constexpr double past_bounds_m = 0.01;
// A crouching body's exposure is taken from this many points at most, evenly spread over those in range.
constexpr int max_crouch_rays = 512;
constexpr double storey_m = 2.5;

// How far the line goes horizontally before it leaves the box.
double run_within(const Box& box, const Vec3& from, const Vec3& direction) {
  const auto run = [](double at, double rate, double low, double high) {
    return rate == 0 ? infinity : ((rate > 0 ? high : low) - at) / rate;
  };
  return std::max(
      0.0, std::min(run(from.x, direction.x, box.min.x, box.max.x), run(from.z, direction.z, box.min.z, box.max.z)));
}

// The isovist is the area that is visible in the horizontal slice through the eyes, as far as the level's bounds.
void measure_isovist(const Sightlines& lines, Vantage& vantage) {
  const Vec3& eye = vantage.position;
  if (lines.bounds().empty()) return;
  std::array<Vec3, isovist_rays> ends{};
  std::array<Vec3, isovist_rays> aims{};
  for (int ray = 0; ray < isovist_rays; ++ray) {
    const Vec3 direction = heading_of(2 * std::numbers::pi * (ray + off_grid_share) / isovist_rays);
    ends[ray] = direction * run_within(lines.bounds(), eye, direction);
    aims[ray] = eye + ends[ray] + direction * past_bounds_m;
  }
  const std::vector<std::optional<RayHit>> hits = lines.sight().first_hits(eye, aims);
  for (int ray = 0; ray < isovist_rays; ++ray) {
    if (const std::optional<RayHit>& hit = hits[ray]) {
      ends[ray] = hit->point - eye;
      vantage.longest_sightline = std::max(vantage.longest_sightline, length(ends[ray]));
    }
  }
  double perimeter = 0;
  for (int ray = 0; ray < isovist_rays; ++ray) {
    const Vec3& next = ends[(ray + 1) % isovist_rays];
    vantage.isovist_area += length(cross(ends[ray], next)) / 2;
    perimeter += distance(ends[ray], next);
  }
  if (perimeter > 0) vantage.compactness = 4 * std::numbers::pi * vantage.isovist_area / square(perimeter);
}

// Integration is Hillier and Hanson's, as depthmapX reckons it.
void measure_depth(const Depths& depths, Vantage& vantage) {
  if (depths.others == 0) return;
  const double n = depths.others + 1;
  vantage.mean_depth = static_cast<double>(depths.total) / depths.others;
  if (depths.total == depths.others) return;
  const double asymmetry = 2 * (*vantage.mean_depth - 1) / (n - 2);
  const double diamond = 2 * (n * (std::log2((n + 2) / 3) - 1) + 1) / ((n - 1) * (n - 2));
  vantage.integration = diamond / asymmetry;
}

class SightMeter {
 public:
  SightMeter(const Sightlines& lines, const std::vector<Vec3>& eyes, const Profile& profile, int threads)
      : lines_(lines),
        eyes_(eyes),
        graph_(lines, eyes, threads),
        range_(profile.bots.range),
        crouch_(up(EyeHeights::of(profile).crouching - EyeHeights::of(profile).standing)) {}

  void measure(int point, Vantage& vantage, FieldOfFire& field_of_fire) const {
    const Vec3& eye = vantage.position = eyes_[point];
    vantage.connectivity = graph_.connectivity(point);
    graph_.for_each_seen(point, [&](int other) {
      vantage.longest_sightline = std::max(vantage.longest_sightline, distance(eye, eyes_[other]));
    });
    measure_depth(graph_.depths_from(point), vantage);
    measure_isovist(lines_, vantage);
    measure_exposure(point, vantage, field_of_fire);
    const auto any = [](const RayHit&, const Vec3&) { return true; };
    vantage.cover = cover_around(lines_, eye + crouch_, any);
    vantage.high_cover = cover_around(lines_, eye, any);
  }

 private:
  void measure_exposure(int point, Vantage& vantage, FieldOfFire& field_of_fire) const {
    const Vec3& eye = eyes_[point];
    std::vector<int> in_range;
    for (int other = 0; other < graph_.size(); ++other) {
      if (other == point || length_squared(eyes_[other] - eye) > square(range_)) continue;
      in_range.push_back(other);
      if (!graph_.sees(point, other) || !lines_.shoots_what_it_sees(eye, eyes_[other])) continue;
      ++field_of_fire.points;
      field_of_fire.height += eye.y - eyes_[other].y;
    }
    const auto count = static_cast<int>(in_range.size());
    if (count == 0) return;
    field_of_fire.height /= std::max(field_of_fire.points, 1);
    vantage.exposure = 1.0 * field_of_fire.points / count;

    const int rays = std::min(count, max_crouch_rays);
    int exposed = 0;
    for (int ray = 0; ray < rays; ++ray) {
      const Vec3& enemy = eyes_[in_range[(point + std::int64_t{ray} * count / rays) % count]];
      exposed += lines_.sees(eye + crouch_, enemy) && lines_.shoots_what_it_sees(eye + crouch_, enemy) ? 1 : 0;
    }
    vantage.crouched_exposure = 1.0 * exposed / rays;
  }

  const Sightlines& lines_;
  const std::vector<Vec3>& eyes_;
  VisibilityGraph graph_;
  double range_;  // m
  Vec3 crouch_;   // from the standing eye
};

// The position along a Z-order curve, on which near points stay near.
std::uint64_t morton_code(const Vec3& lattice_point) {
  const auto x = static_cast<std::uint64_t>(lattice_point.x);
  const auto z = static_cast<std::uint64_t>(lattice_point.z);
  std::uint64_t code = 0;
  for (unsigned bit = 0; bit < 32; ++bit) code |= (x >> bit & 1U) << 2 * bit | (z >> bit & 1U) << (2 * bit + 1);
  return code;
}

}  // namespace

ViewpointSet measure_viewpoints(const Sightlines& lines, const std::vector<Vec3>& eyes, const Profile& profile,
                                int threads) {
  const SightMeter meter(lines, eyes, profile, threads);
  ViewpointSet found{std::vector<Vantage>(eyes.size()), std::vector<FieldOfFire>(eyes.size())};
  parallel_for(static_cast<int>(eyes.size()), threads,
               [&](int point) { meter.measure(point, found.points[point], found.fields_of_fire[point]); });
  return found;
}

std::vector<int> stratified_nodes(const TacticalMap& map, int count, Random& random) {
  Box bounds;
  for (int node = 0; node < map.size(); ++node) bounds.add(map.feet(node));
  std::vector<std::tuple<long, std::uint64_t, int>> order;
  order.reserve(map.size());
  for (int node = 0; node < map.size(); ++node) {
    const Vec3 offset = map.feet(node) - bounds.min;
    order.emplace_back(std::lround(offset.y / storey_m), morton_code(map.nav_grid().lattice_point(offset)), node);
  }
  std::ranges::sort(order);
  std::vector<int> nodes;
  nodes.reserve(count);
  for (int stratum = 0; stratum < count; ++stratum) {
    const auto index = static_cast<std::size_t>(random.uniform(stratum, stratum + 1) * map.size() / count);
    nodes.push_back(std::get<int>(order[std::min(index, order.size() - 1)]));
  }
  return nodes;
}

Vec3 eyes_near(const TacticalMap& map, int node, Random& random) {
  const double half = map.nav_grid().body().radius / 2;
  return map.feet(node) + Vec3{random.uniform(-half, half), map.eyes().standing, random.uniform(-half, half)};
}

}  // namespace levelproof
