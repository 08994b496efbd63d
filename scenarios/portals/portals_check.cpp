// The `portals` check tests that the declared rooms and portals agree with what can be seen.
#include <fmt/core.h>

#include <set>

#include "core/point_clusters.h"
#include "core/random.h"
#include "core/text.h"
#include "level/mesh/polygon.h"
#include "level/positions.h"
#include "metrics/costs/view_cost.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/portals/leaks.h"
#include "scenarios/shared/built_in_checks.h"
#include "scenarios/shared/camera_places.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

constexpr double viewpoint_pitch_m = 1.75;
constexpr double highest_look_m = 100;
constexpr double max_viewpoints = 20'000;
constexpr double same_opening_m = 1.5;
constexpr std::size_t max_listed = 20;
constexpr int width_directions = 12;
constexpr double widest_measured_m = 5;
constexpr double rim_step_m = 0.02;
constexpr int fine_rim_steps = 16;
constexpr double beside_portal_m = 0.6;
constexpr double min_sample_pitch_m = 0.02;
constexpr double max_portal_samples = 2500;
constexpr double through_m = 0.01;
constexpr double open_beyond_m = 0.7;
constexpr int sampled_views = 40;
constexpr int ray_columns = 64;
constexpr int ray_rows = 36;

struct Portals {
  const PortalGraph& graph;
  const Viewpoints& viewpoints;
  const Frame& frame;
  CheckResult& output;

  [[nodiscard]] std::string name_of(int cell) const {
    return cell == graph.outdoors() ? "what lies outside every room" : graph.rooms().rooms[cell].name;
  }
};

// Where a line along the leak, moved further and further aside, first meets something near the opening.
std::optional<Sighting> rim_towards(const DrawnScene& scene, const Leak& leak, const Vec3& aside) {
  const auto stop_at = [&](double offset) {
    const Vec3 point = leak.position + aside * offset;
    const double depth = beside_portal_m + offset;
    const std::optional<Sighting> hit = scene.look(point - leak.direction * depth, leak.direction);
    return hit && distance(hit->point, point) < depth ? hit : std::nullopt;
  };
  for (int step = 1; step * rim_step_m < widest_measured_m; ++step) {
    if (!stop_at(step * rim_step_m)) continue;
    for (int fine = 1;; ++fine) {
      const double offset = (step - 1 + 1.0 * fine / fine_rim_steps) * rim_step_m;
      if (fine == fine_rim_steps || stop_at(offset)) return stop_at(offset);
    }
  }
  return std::nullopt;
}

// A wall that is only a sheet has no jambs for a ray to meet, so its opening is measured between two rims in its plane.
double width_in_sheet(const DrawnScene& scene, const Leak& leak, const Vec3& across) {
  const std::optional<Sighting> one = rim_towards(scene, leak, across);
  const std::optional<Sighting> other = rim_towards(scene, leak, -across);
  const bool is_flush = one && other && std::abs(dot(one->normal, other->point - one->point)) < height_tolerance_m;
  return is_flush ? distance(one->point, other->point) : infinity;
}

double width_between_jambs(const DrawnScene& scene, const Vec3& point, const Vec3& across) {
  const std::optional<Sighting> one = scene.look(point, across);
  const std::optional<Sighting> other = scene.look(point, -across);
  return one && other ? distance(one->point, other->point) : infinity;
}

// The minimum width over the doorway's depth: across the line of sight, or horizontally if the line is oblique.
double width_at(const DrawnScene& scene, const Leak& leak) {
  const PlaneAxes axes({}, leak.direction);
  double across_line = infinity;
  double otherwise = infinity;
  for (int i = 0; i < width_directions; ++i) {
    const Vec3 level = heading_of(std::numbers::pi * i / width_directions);
    const Vec3 across = axes.from_local(level);
    otherwise = std::min(otherwise, width_in_sheet(scene, leak, across));
    for (const double depth : {0.0, -0.1, 0.1, -0.25, 0.25}) {
      const Vec3 point = leak.position + leak.direction * depth;
      across_line = std::min(across_line, width_between_jambs(scene, point, across));
      otherwise = std::min(otherwise, width_between_jambs(scene, point, level));
    }
  }
  return otherwise < across_line - rim_step_m ? otherwise : across_line;
}

// The portal that the opening is a part of, or null.
const Portal* portal_beside(const PortalGraph& graph, const Leak& leak) {
  for (const int gate : graph.gates_of(leak.from)) {
    const Portal& portal = graph.rooms().portals[gate];
    Box bounds;
    for (const Vec3& corner : portal.polygon) bounds.add(corner);
    if (bounds.grown(beside_portal_m).contains(leak.position) &&
        graph.scene().is_clear(leak.position, mean_of(portal.polygon)))
      return &portal;
  }
  return nullptr;
}

Finding finding_of(const Portals& portals, const Leak& leak, Severity severity) {
  const PortalGraph& graph = portals.graph;
  const std::string at = format_position(portals.frame, leak.position);
  const Portal* portal = portal_beside(graph, leak);
  const double width = width_at(graph.scene(), leak);
  const std::string where = portal != nullptr ? fmt::format("past the edge of {} at {}", portal->name, at)
                            : width < widest_measured_m
                                ? fmt::format("through an opening {:.2f} m wide at {} that has no portal", width, at)
                                : fmt::format("at {}, where there is no portal", at);
  const auto [first, second] = std::minmax({leak.from, leak.to});
  return {"portal-missing",
          severity,
          second == graph.outdoors() ? portals.name_of(first)
                                     : fmt::format("{} / {}", portals.name_of(first), portals.name_of(second)),
          "",
          leak.position,
          fmt::format("from {}, {} is seen {}; {} would pop into view", portals.name_of(leak.from),
                      portals.name_of(leak.to), where, graph.scene().level().meshes[leak.mesh].name)};
}

// One finding for each opening, by the line nearest to its middle.
void report_leaks(const Portals& portals, const std::vector<Leak>& all, Severity severity) {
  std::vector<Leak> leaks;
  std::vector<Vec3> points;
  std::set<std::array<long, 3>> taken;
  for (const Leak& leak : all) {
    const Vec3 at = leak.position * (8 / same_opening_m);
    if (!taken.insert({std::lround(at.x), std::lround(at.y), std::lround(at.z)}).second) continue;
    leaks.push_back(leak);
    points.push_back(leak.position);
  }
  std::vector<std::vector<int>> openings = cluster_points(points, same_opening_m);
  std::ranges::stable_sort(openings, std::greater(), &std::vector<int>::size);
  portals.output.metrics["portals.missing"] = static_cast<double>(openings.size());
  keep_first(openings, max_listed, "largest", "openings with no portal", {"portal-missing"}, portals.output);
  for (const std::vector<int>& opening : openings) {
    Box bounds;
    for (const int index : opening) bounds.add(points[index]);
    const int middle =
        std::ranges::min(opening, {}, [&](int index) { return distance(points[index], bounds.centre()); });
    portals.output.findings.push_back(finding_of(portals, leaks[middle], severity));
  }
}

// Whether a viewpoint on that side of the portal sees the point. A side that the camera never gets to only has to be
// open for a short distance.
bool opens_into(const Portals& portals, const PortalGraph::Gate& gate, const Vec3& point, double side) {
  const Vec3 normal = gate.plane.normal * side;
  const Vec3 outside = point + normal * through_m;
  bool is_visited = false;
  for (const int cell : gate.cells) {
    if (cell == portals.graph.outdoors()) continue;
    const auto is_on_side = [&](const Vec3& eye) { return dot(eye - point, normal) > gate.half_depth + through_m; };
    if (std::ranges::none_of(portals.viewpoints.in(cell), is_on_side)) continue;
    is_visited = true;
    const bool is_own_side = portals.graph.holds(cell, point + normal * (gate.half_depth + open_beyond_m));
    const auto other_holds = [&](int other) {
      return other != cell && other != portals.graph.outdoors() &&
             portals.graph.holds(other, point + normal * (gate.half_depth + open_beyond_m));
    };
    if ((is_own_side || std::ranges::none_of(gate.cells, other_holds)) &&
        portals.viewpoints.see(cell, outside, Plane::through(outside, -normal)))
      return true;
  }
  return !is_visited && portals.graph.scene().is_clear(point, point + normal * (gate.half_depth + open_beyond_m));
}

bool is_open(const Portals& portals, const PortalGraph::Gate& gate) {
  Shape shape;
  add_face(shape, gate.polygon);
  const double area = area_of(shape);
  const Vec3 across = gate.plane.normal * through_m;
  // Most are open in the middle, so the coarse samples come first.
  for (const double count : {4.0, 100.0, max_portal_samples}) {
    for (const Triangle& part : triangles_of(shape)) {
      for (const Vec3& point : samples_of(part, std::max(min_sample_pitch_m, std::sqrt(area / count)))) {
        if (portals.graph.scene().is_clear(point - across, point + across) && opens_into(portals, gate, point, 1) &&
            opens_into(portals, gate, point, -1))
          return true;
      }
    }
  }
  return false;
}

void report_blocked(const Portals& portals) {
  for (std::size_t i = 0; i < portals.graph.gates().size(); ++i) {
    const Portal& portal = portals.graph.rooms().portals[i];
    if (!portal.rooms.empty() && is_open(portals, portals.graph.gates()[i])) continue;
    const Vec3 middle = mean_of(portal.polygon);
    portals.output.findings.push_back(
        {"portal-blocked", Severity::Warning, portal.name, "", middle,
         fmt::format("{} at {} {}", portal.name, format_position(portals.frame, middle),
                     portal.rooms.empty() ? "touches no room" : "opens on nothing: no line of sight goes through it")});
  }
}

// Compares the meshes that portal culling draws with those that rays hit. Rays can miss a small mesh, so the true
// excess is a little less.
void measure_excess(const PortalGraph& graph, const std::vector<Vec3>& eyes, const Lens& lens, CheckResult& output) {
  const DrawnScene& scene = graph.scene();
  Pvs by_portals(scene, &graph);
  Pvs by_frustum(scene, nullptr);
  Random random(1);
  double drawn = 0;
  double visible = 0;
  std::vector<double> shares;
  for (int view = 0; view < sampled_views; ++view) {
    const Vec3& eye = random.pick(eyes);
    const Pose pose = Pose::of(eye, random.uniform(0, 2 * std::numbers::pi), 0);
    const Frustum frustum(pose, lens);
    const std::vector<int> opaque = scene.meshes_seen(pose, lens, ray_columns, ray_rows);
    std::set<int> seen(opaque.begin(), opaque.end());
    for (int ray = 0; ray < ray_columns * ray_rows && scene.has_transparency(); ++ray) {
      const Vec3 direction = frustum.ray_of_pixel(ray % ray_columns, ray / ray_columns, ray_columns, ray_rows);
      for (const Sighting& layer : scene.look_through(eye, direction)) seen.insert(layer.mesh);
    }
    const auto count = static_cast<double>(by_portals.cast(pose, lens).meshes.size());
    drawn += count;
    visible += static_cast<double>(seen.size());
    shares.push_back(count / std::max(1.0, static_cast<double>(by_frustum.cast(pose, lens).meshes.size())));
  }
  output.metrics["portals.meshes_drawn"] = drawn / sampled_views;
  output.metrics["portals.meshes_visible"] = visible / sampled_views;
  output.metrics["portals.excess_percent"] = 100 * (drawn / std::max(1.0, visible) - 1);
  output.metrics["portals.share_of_frustum_percent"] = 100 * percentile_of(shares, 50);
}

CheckResult run_portals(const CheckContext& context) {
  constexpr const char* why_idle = "it needs rooms that the level declares, and that the player gets into";
  const Level& level = context.level;
  if (!declares_rooms(level)) return {why_idle};
  CheckResult output;
  const DrawnScene scene(level, all_doors_open(level), Occluders::Sight, context.workspace.ray_scenes());
  const PortalGraph graph(scene, all_doors_open(level), context.workspace.threads());
  CameraPlaces places(context.workspace);
  std::vector<Vec3> eyes;
  std::vector<Vec3> all_eyes;
  for (const Vec3& head : places.heads(std::max(viewpoint_pitch_m, std::sqrt(places.area() / max_viewpoints)))) {
    eyes.push_back(places.eye_at(head));
    // From the top of a jump, the camera looks over low walls.
    all_eyes.insert(all_eyes.end(), {head, eyes.back(), places.towards(head, head + up(highest_look_m))});
  }
  const Viewpoints viewpoints(graph, all_eyes);
  std::ptrdiff_t unvisited = 0;
  for (int room = 0; room < graph.outdoors(); ++room) unvisited += viewpoints.in(room).empty() ? 1 : 0;
  if (unvisited > 0)
    output.notes.push_back(
        {NoteKind::LeftOut, fmt::format("the camera does not get into {} of {}, so nothing is checked from there",
                                        unvisited, counted(graph.outdoors(), "room"))});
  if (unvisited == graph.outdoors()) return {.why_not_checked = why_idle, .notes = output.notes};

  const Portals portals{graph, viewpoints, level.frame, output};
  const std::vector<Leak> leaks =
      find_leaks(graph, viewpoints, context.workspace.threads(), context.workspace.world().stop_flag());
  // Rooms may be declared only as targets, by a game that has no portals.
  const bool is_sure = has_portals(level) && !reachable_ground(context.workspace).is_spawn_guessed;
  if (!has_portals(level) && !leaks.empty())
    output.notes.push_back(
        {NoteKind::Assumed, "the level declares rooms but no portal, so a missing one is only a warning"});
  report_leaks(portals, leaks, is_sure ? Severity::Error : Severity::Warning);
  report_blocked(portals);

  measure_excess(graph, eyes, lens_of({}, context.profile.camera), output);
  output.follows_player = true;
  return output;
}

}  // namespace

Check portals_check() {
  return {
      "portals",
      {{"portal-missing", Severity::Error,
        "From one room, something is seen that the declared portals do not lead to, so a portal renderer would drop it "
        "and it would pop into view. Gaps under 1 cm are ignored.",
        "Close the gap, add a portal_* volume over it, or enlarge the portal beside it. If your game has no portals, "
        "use "
        "--skip portals."},
       {"portal-blocked", Severity::Warning,
        "No line of sight goes through this portal, with every door open, so what lies behind it is drawn for nothing.",
        "Remove the portal, or move it onto its opening."}},
      run_portals,
      {SharedInput::Ground}};
}

}  // namespace levelproof
