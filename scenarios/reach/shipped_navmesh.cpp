#include "scenarios/reach/shipped_navmesh.h"

#include <fmt/core.h>

#include "core/text.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// Steeper faces are the sides of a navmesh that was given a thickness.
constexpr double min_normal_y = 0.1;
// Tiles and regions meet without sharing corners. Engines join edges that are this near.
constexpr double seam_m = 0.1;
constexpr double seam_pitch_m = 0.25;
constexpr double max_probes_of_an_edge = 64;
constexpr double min_seam_step_m = 0.3;
constexpr double ray_radius_m = 0.005;
constexpr std::size_t max_findings = 10;

TriangleIndex index_of(const Shape& navmesh) {
  std::vector<Triangle> faces = triangles_of(navmesh);
  std::erase_if(faces, [](const Triangle& face) { return std::abs(face.normal.y) < min_normal_y; });
  return {std::move(faces), bounds_of(navmesh).centre()};
}

}  // namespace

NavmeshPieces::NavmeshPieces(const Shape& navmesh, const Body& body)
    : index_(index_of(navmesh)), pieces_(static_cast<int>(faces().size())), leeway_(navmesh_height_leeway(body)) {
  for (int face = 0; face < std::ssize(faces()); ++face) {
    for (int edge = 0; edge < 3; ++edge) join_along(face, edge, std::max(body.step, min_seam_step_m));
  }
}

void NavmeshPieces::join_along(int face, int edge, double step) {
  const Vec3& from = faces()[face].corners[edge];
  const Vec3& to = faces()[face].edge_end(edge);
  const int probes = static_cast<int>(std::min(distance(from, to) / seam_pitch_m + 1, max_probes_of_an_edge));
  std::vector<const Triangle*> near;
  for (int probe = 0; probe < probes; ++probe) {
    const Vec3 point = lerp(from, to, (probe + 0.5) / probes);
    near.clear();
    index_.gather(Box{point, point}.grown({seam_m, step, seam_m}), near);
    for (const Triangle* other : near) {
      const int index = static_cast<int>(other - faces().data());
      if (piece_of(index) == piece_of(face)) continue;
      const Vec3 touch = nearest_on_triangle_xz(*other, point);
      if (horizontal_distance(touch, point) <= seam_m && std::abs(touch.y - point.y) <= step) pieces_.join(face, index);
    }
  }
}

std::optional<NavmeshPieces::Nearest> NavmeshPieces::nearest(const Vec3& point, double range, int piece) const {
  std::vector<const Triangle*> near;
  index_.gather(Box{point, point}.grown({range, leeway_ + range, range}), near);
  std::ranges::sort(near);
  std::optional<Nearest> best;
  for (const Triangle* face : near) {
    const Nearest here{piece_of(static_cast<int>(face - faces().data())), nearest_on_triangle_xz(*face, point)};
    const double apart = horizontal_distance(here.point, point);
    // The ground may rise between the two points.
    const bool is_near = apart <= range && std::abs(here.point.y - point.y) <= leeway_ + apart;
    if (is_near && (piece < 0 || piece == here.piece) && (!best || apart < horizontal_distance(best->point, point)))
      best = here;
  }
  return best;
}

bool is_solid_between(const CharacterController& controller, const Vec3& from, const Vec3& to) {
  const Capsule ray{ray_radius_m, 2 * ray_radius_m};
  Box swept = ray.bounds_at(from);
  swept.add(ray.bounds_at(to));
  std::vector<const Triangle*> near;
  controller.world().gather(swept, controller.world_state(), near);
  return std::ranges::any_of(near,
                             [&](const Triangle* face) { return sweep(*face, ray, from, to - from).has_value(); });
}

void check_shipped_navmesh(Reach& reach) {
  const NavmeshPieces navmesh(reach.level().navmesh, reach.controller().body());
  std::vector<NavmeshFault> faults = false_promises_of(reach, navmesh);
  const std::vector<NavmeshFault> omissions = omissions_of(reach, navmesh, faults);
  faults.insert(faults.end(), omissions.begin(), omissions.end());
  std::ranges::stable_sort(faults, std::greater(), &NavmeshFault::area);

  reach.output.notes.push_back(
      {NoteKind::Remark, fmt::format("the level's own navmesh, of {}, was held against {}",
                                     counted(std::ssize(reach.level().navmesh.triangles), "triangle"), player_body)});
  keep_first(faults, max_findings, "largest", "navmesh-mismatch", reach.output);
  for (NavmeshFault& fault : faults) {
    reach.add_finding("navmesh-mismatch", Severity::Warning, "navmesh", fault.position, std::move(fault.message))
        .cause = fault.cause;
  }
}

}  // namespace levelproof
