#include "scenarios/reach/crate_snares.h"

#include <utility>

#include "agents/reach/path_search.h"

namespace levelproof {
namespace {

constexpr double passage_probe_m = 0.5;
constexpr std::size_t max_snares = 6;

// The middle of the passage, if a crate of this size would leave the body no room in it.
std::optional<Vec3> middle_of_passage(CharacterController& controller, const Vec3& feet, const Vec3& across,
                                      double size) {
  const Vec3 lifted = feet + up(controller.body().step / 2);
  const std::optional<SweepHit> left = controller.first_hit(lifted, across * size);
  const double to_left = left ? left->share : 1;
  const std::optional<SweepHit> right = controller.first_hit(lifted, across * -size);
  if (!right || to_left + right->share >= 1) return std::nullopt;
  return feet + across * (size * (to_left - right->share) / 2);
}

// A point a little way into each.
void add_passages(ReachSolver& solver, int start, int goal, double size, std::vector<Vec3>& snares) {
  const MoveGraph& graph = solver.graph();
  Vec3 last = graph.nodes()[start].feet;
  int probes_inside = 0;
  for (const Hop& hop : find_path(graph, std::array{start}, goal)) {
    const Node& node = graph.nodes()[hop.node];
    if (node.target >= 0 || horizontal_distance(node.feet, last) < passage_probe_m) continue;
    const Vec3 across = left_of(normalized(horizontal(node.feet - std::exchange(last, node.feet))));
    const std::optional<Vec3> middle = middle_of_passage(solver.model().controller(), node.feet, across, size);
    probes_inside = middle ? probes_inside + 1 : 0;
    if (middle && probes_inside == 1) snares.push_back(*middle);
    if (middle && probes_inside == 2) snares.back() = *middle;
  }
}

void add_pits(const Level& level, const ReachModel& model, double floor, std::vector<Vec3>& snares) {
  const MoveGraph& graph = model.graph();
  for (int node = 0; node < std::ssize(graph.nodes()); ++node) {
    if (graph.component_of(node) == node && graph.area_of(node) > 0 &&
        graph.bounds_of(node).max.y < floor - model.body().step)
      snares.push_back(graph.bounds_of(node).centre());
  }
  for (const Volume& volume : level.volumes) {
    if (volume.kind == VolumeKind::Kill) snares.push_back(bounds_of(volume.shape).centre());
  }
}

}  // namespace

std::vector<Vec3> snares_for_crates(const Level& level, ReachSolver& solver, int start, std::span<const int> goals) {
  const std::vector<Crate>& crates = solver.model().world().crates();
  double size = 0;
  double floor = -infinity;
  for (const Crate& crate : crates) {
    size = std::max({size, crate.bounds.size().x, crate.bounds.size().z});
    floor = std::max(floor, crate.bounds.min.y);
  }
  std::vector<Vec3> snares;
  for (const int goal : goals) add_passages(solver, start, goal, size, snares);
  add_pits(level, solver.model(), floor, snares);
  std::ranges::stable_sort(snares, {}, [&](const Vec3& snare) {
    double gap = infinity;
    for (const Crate& crate : crates) gap = std::min(gap, distance(crate.bounds.centre(), snare));
    return gap;
  });
  snares.resize(std::min(snares.size(), max_snares));
  return snares;
}

}  // namespace levelproof
