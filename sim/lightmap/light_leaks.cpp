// Random rays would miss a narrow crack. But every crack has a rim, so rays are aimed just past the silhouette edges
// that the lamp sees.
#include "sim/lightmap/light_leaks.h"

#include "core/parallel.h"
#include "core/point_grid.h"
#include "core/polygon_2d.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"
#include "sim/collision/triangle.h"

namespace levelproof::lightmap {
namespace {

constexpr double shortest_edge_m = 0.1;
constexpr double rim_pitch_m = 0.75;
constexpr double max_rims_on_edge = 200;
constexpr double past_edge_m = 0.003;
constexpr double farthest_crack_m = 20;
constexpr double cell_m = 5;
// Anything wider is a window.
constexpr double widest_crack_m = 0.2;
constexpr double width_step_m = 0.005;
constexpr double thickest_wall_m = 1;
constexpr double portal_leeway_m = 0.3;
constexpr double leak_into_room_m = 0.4;
// A ring of rays around a crack must be blocked, except for the few where the crack itself crosses the ring.
constexpr int ring_rays = 16;
constexpr int max_open_on_ring = 4;
constexpr double ring_radius_m = 0.4;

// A sample point on an edge. `wings` point from the edge into the one or two faces that meet there.
struct Rim {
  Vec3 point;
  Vec3 along;
  std::array<Vec3, 2> wings;
};

std::vector<Rim> rims_of(const Shape& casters) {
  constexpr double min_flat_fold = 0.9999;
  const Shape shape = welded(casters);
  std::vector<Rim> rims;
  for_each_edge(shape, [&](auto first, auto last) {
    const Vec3& from = shape.vertices[first->low_vertex];
    const Vec3 edge = shape.vertices[first->high_vertex] - from;
    if (length(edge) < shortest_edge_m) return;
    const Vec3 along = normalized(edge);
    const auto wing_of = [&](const HalfEdge& half) {
      const Vec3 offset = shape.vertices[shape.triangles[half.triangle][(half.side + 2) % 3]] - from;
      return normalized(offset - along * dot(offset, along));
    };
    const std::array wings{wing_of(*first), wing_of(*(last - 1))};
    if (dot(wings[0], wings[1]) < -min_flat_fold) return;
    const int count = static_cast<int>(std::min(std::ceil(length(edge) / rim_pitch_m), max_rims_on_edge));
    for (int i = 0; i < count; ++i) rims.push_back({from + edge * ((i + 0.5) / count), along, wings});
  });
  return rims;
}

bool passes_through(const Portal& portal, const Vec3& from, const Vec3& to) {
  const double before = portal.plane.distance_to(from);
  const double after = portal.plane.distance_to(to);
  if (portal.polygon.size() < 3) return false;
  // A ray that ends in the doorway itself also counts as passing through.
  const double share = before * after < 0 ? before / (before - after) : std::abs(before) < std::abs(after) ? 0 : 1;
  const PlaneAxes axes(portal.polygon.front(), portal.plane.normal);
  const Vec3 crossing = axes.to_local(lerp(from, to, share));
  if (std::abs(crossing.y) > thickest_wall_m) return false;
  std::vector<Vec3> outline(portal.polygon.size());
  std::ranges::transform(portal.polygon, outline.begin(), [&](const Vec3& corner) { return axes.to_local(corner); });
  return encloses(outline, crossing) || distance_to_outline(outline, crossing) < portal_leeway_m;
}

class LeakSearch {
 public:
  LeakSearch(const Light& lamp, int index, const Rooms& rooms, const Shadows& shadows, double min_lx)
      : lamp_(lamp), index_(index), rooms_(rooms), shadows_(shadows), min_lx_(min_lx) {
    if (lamp.kind != LightKind::Directional) lamp_room_ = room_near(lamp.position);
  }

  [[nodiscard]] std::optional<Leak> leak_at(const Rim& rim) const {
    const Beam beam = beam_at(rim.point);
    if (brightness_of(beam.light) < min_lx_) return std::nullopt;
    Vec3 aside = normalized(cross(beam.toward, rim.along));
    if (dot(aside, rim.wings[0] + rim.wings[1]) > 0) aside = -aside;
    if (std::max(dot(aside, rim.wings[0]), dot(aside, rim.wings[1])) > 0) return std::nullopt;

    const Vec3 crack = rim.point + aside * past_edge_m;
    const Beam ray = beam_at(crack);
    const std::optional<RayHit> hit = shadows_.rays().first_hit(ray.source, crack - ray.toward * shadows_.span());
    if (!hit || dot(crack - hit->point, ray.toward) < leak_into_room_m) return std::nullopt;
    const double lx = brightness_of(beam_at(hit->point).light);
    const int room = rooms_.index.room_at(hit->point + ray.toward * leak_into_room_m);
    if (lx < min_lx_ || room < 0 || room == lamp_room_ || !enters_room(crack, ray, room, hit->point))
      return std::nullopt;
    const std::optional<double> width = width_of(rim, aside, ray.toward);
    if (!width || !is_walled_in(crack) || !is_roofed(hit->point + ray.toward * leak_into_room_m)) return std::nullopt;
    return Leak{index_, room, rim.point + aside * (*width / 2), *width, hit->point, lx};
  }

 private:
  [[nodiscard]] Beam beam_at(const Vec3& point) const { return beam_of(lamp_, point, shadows_.span()); }

  // A lamp on a wall or a ceiling may lie just outside its room's outline.
  [[nodiscard]] int room_near(const Vec3& point) const {
    for (const Vec3& nudge : {Vec3{}, up(-1), Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
      const Vec3 there = point + nudge * leak_into_room_m;
      const int room = rooms_.index.room_at(there);
      if (room >= 0 && (there == point || !shadows_.rays().blocks(point, there))) return room;
    }
    return -1;
  }

  [[nodiscard]] bool has_portal_for(int room, const Vec3& from, const Vec3& to) const {
    return std::ranges::any_of(rooms_.graph.rooms[room].portals,
                               [&](int portal) { return passes_through(rooms_.graph.portals[portal], from, to); });
  }

  // What stops the light before the point, or just behind it.
  [[nodiscard]] std::optional<RayHit> blocker_near(const Vec3& point) const {
    const Beam beam = beam_at(point);
    return shadows_.rays().first_hit(beam.source, point - beam.toward * leak_into_room_m);
  }

  // The distance from the rim straight across to the face that was hit; infinity if that face is not opposite it.
  [[nodiscard]] double gap_to(const Rim& rim, const std::optional<RayHit>& hit) const {
    constexpr double max_slant = 0.5;
    if (!hit) return infinity;
    const Shape& shape = shadows_.shape();
    const auto& [a, b, c] = shape.triangles[hit->triangle];
    const Triangle face = make_triangle(shape.vertices[a], shape.vertices[b], shape.vertices[c]);
    const Vec3 across = nearest_point(face, rim.point) - rim.point;
    if (length(across) < past_edge_m || std::abs(dot(across, rim.along)) > max_slant * length(across)) return infinity;
    return length(across);
  }

  // A window seen at an angle, or two pillars one behind the other, also let a sliver through. So the width is not the
  // beam's, but the gap to the face that bounds it, or to the other jamb in a thick wall.
  [[nodiscard]] std::optional<double> width_of(const Rim& rim, const Vec3& aside, const Vec3& toward) const {
    std::optional<RayHit> bound;
    for (int step = 1; !bound && step * width_step_m <= widest_crack_m; ++step)
      bound = blocker_near(rim.point + aside * ((step + 0.5) * width_step_m));
    double width = gap_to(rim, bound);
    for (const double depth : {-0.5, 0.0, 0.5}) {
      const Vec3 from = rim.point + aside * past_edge_m;
      width = std::min(width,
                       gap_to(rim, shadows_.rays().first_hit(from, from + (aside + toward * depth) * widest_crack_m)));
    }
    return bound && width <= widest_crack_m ? std::optional(width) : std::nullopt;
  }

  // The gap behind a column is as narrow as a crack, but has the same room on both sides. The light may cross the room
  // that it enters, and land in another.
  [[nodiscard]] bool enters_room(const Vec3& crack, const Beam& ray, int lit_room, const Vec3& lit) const {
    const Vec3 behind = crack - ray.toward * leak_into_room_m;
    const int beyond = rooms_.index.room_at(behind);
    const int entered = beyond < 0 ? lit_room : beyond;
    return entered != lamp_room_ && rooms_.index.room_at(crack + ray.toward * leak_into_room_m) != entered &&
           !has_portal_for(entered, ray.source, entered == lit_room ? lit : behind);
  }

  [[nodiscard]] bool is_walled_in(const Vec3& crack) const {
    const PlaneAxes axes(crack, beam_at(crack).toward);
    int open = 0;
    for (int i = 0; i < ring_rays; ++i) {
      if (!blocker_near(axes.from_local(heading_of(2 * std::numbers::pi * (i + 0.5) / ring_rays) * ring_radius_m)))
        ++open;
    }
    return open <= max_open_on_ring;
  }

  // Light through a fence is not a leak. The upward ray is tilted, so that it does not leave through the crack.
  [[nodiscard]] bool is_roofed(const Vec3& point) const {
    return shadows_.rays().blocks(point, point + Vec3{0.13, 1, 0.17} * shadows_.span());
  }

  const Light& lamp_;
  int index_;
  const Rooms& rooms_;
  const Shadows& shadows_;
  double min_lx_;
  int lamp_room_ = -1;
};

}  // namespace

std::vector<Leak> find_leaks(const Level& level, const Rooms& rooms, const Shadows& shadows, double min_lx,
                             int threads) {
  const std::vector<Rim> rims = rims_of(shadows.shape());
  PointGrid<int> cells(cell_m);
  for (int rim = 0; rim < std::ssize(rims); ++rim) cells.add(rims[rim].point, rim);
  std::vector<std::vector<Leak>> by_lamp(level.lights.size());
  parallel_for(static_cast<int>(by_lamp.size()), threads, [&](int index) {
    const Light& lamp = level.lights[index];
    const LeakSearch search(lamp, index, rooms, shadows, min_lx);
    const auto try_rim = [&](const Rim& rim) {
      if (const std::optional<Leak> leak = search.leak_at(rim)) by_lamp[index].push_back(*leak);
    };
    if (lamp.kind == LightKind::Directional) {
      std::ranges::for_each(rims, try_rim);
      return;
    }
    const double reach = std::min(reach_of(lamp, min_lx), farthest_crack_m);
    cells.for_each_near(lamp.position, reach, [&](int rim) {
      if (length_squared(rims[rim].point - lamp.position) < square(reach)) try_rim(rims[rim]);
    });
  });
  std::vector<Leak> leaks;
  for (const std::vector<Leak>& some : by_lamp) std::ranges::copy(some, std::back_inserter(leaks));
  return leaks;
}

}  // namespace levelproof::lightmap
