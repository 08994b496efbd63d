// Finds ground that a shipped navmesh leaves out or cuts off. A navmesh has no jumps, drops or links, so only the
// ground that the body walks to from a spawn counts.
#include <fmt/core.h>

#include "core/point_grid.h"
#include "scenarios/reach/shipped_navmesh.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// A navmesh keeps back from walls and edges, often by far more than the player needs.
constexpr double navmesh_margin_m = 1.5;
constexpr double min_omission_m2 = 4;
constexpr double min_sample_pitch_m = 0.5;
constexpr double max_probes_a_side = 16;

// How the navmesh covers one node of the move graph.
struct Coverage {
  int piece = -1;        // of the navmesh that is nearest along the ground
  double bare_area = 0;  // m^2 that no navmesh is near
  Vec3 bare_spot{};
  int omission = -1;  // the fault that it is part of
};

struct Visit {
  std::string name;
  int node;
  bool is_covered;
};

// Where the body walks from one piece to another.
struct Junction {
  double gap;
  Vec3 position;
  int node;
  int other_node;
};

class OmissionFinder {
 public:
  OmissionFinder(const Reach& reach, const NavmeshPieces& navmesh, const std::vector<NavmeshFault>& known)
      : reach_(reach), graph_(reach.solver->graph()), navmesh_(navmesh), coverage_(graph_.nodes().size()) {
    for (const NavmeshFault& fault : known) {
      for (const Vec3& spot : fault.spots) {
        known_cells_.add(spot, static_cast<int>(known_spots_.size()));
        known_spots_.push_back(spot);
      }
    }
  }

  std::vector<NavmeshFault> run() {
    const ComponentSet walked(graph_, reach_.starts);
    for (const int component : walked.components())
      graph_.for_each_node_of(component, [&](int node) { nodes_.push_back(node); });
    std::ranges::sort(nodes_);
    for (const int node : nodes_) coverage_[node] = coverage_of(node);
    spread_pieces();
    find_visits(walked);
    check_bare_ground();
    check_cuts();
    return std::move(faults_);
  }

 private:
  [[nodiscard]] const Body& body() const { return reach_.controller().body(); }

  [[nodiscard]] bool is_covered(const Vec3& point) const {
    if (navmesh_.nearest(point, navmesh_margin_m)) return true;
    bool is_known = false;
    known_cells_.for_each_near(point, navmesh_margin_m, [&](int spot) {
      is_known = is_known || std::abs(known_spots_[spot].y - point.y) < 2 * body().height;
    });
    return is_known;
  }

  // On level ground one node stands for a large square.
  [[nodiscard]] Coverage coverage_of(int index) const {
    const Node& node = graph_.nodes()[index];
    const double size = std::sqrt(node.area);
    Coverage coverage;
    const std::optional<NavmeshPieces::Nearest> under = navmesh_.nearest(node.feet, height_tolerance_m);
    if (under) coverage.piece = under->piece;
    if (under && size < navmesh_margin_m) return coverage;
    const int probes = static_cast<int>(std::clamp(size / min_sample_pitch_m, 1.0, max_probes_a_side));
    const auto offset = [&](int probe) { return size * ((probe + 0.5) / probes - 0.5); };
    for (int probe = 0; probe < probes * probes; ++probe) {
      const Vec3 point = node.feet + Vec3{offset(probe % probes), 0, offset(probe / probes)};
      if (is_covered(point)) continue;
      coverage.bare_area += node.area / square(probes);
      coverage.bare_spot += point * (node.area / square(probes));
    }
    coverage.bare_spot = coverage.bare_area > 0 ? coverage.bare_spot / coverage.bare_area : node.feet;
    return coverage;
  }

  void spread_pieces() {
    std::vector<int> queue = nodes_;
    std::erase_if(queue, [&](int node) { return coverage_[node].piece < 0; });
    for (std::size_t i = 0; i < queue.size(); ++i) {
      graph_.for_each_link(queue[i], [&](int next) {
        if (coverage_[next].piece >= 0) return;
        coverage_[next].piece = coverage_[queue[i]].piece;
        queue.push_back(next);
      });
    }
  }

  // The spawns, and the targets that the body touches from this ground.
  void find_visits(const ComponentSet& walked) {
    const auto add = [&](const std::string& name, const Vec3& position, int node) {
      if (node < 0 || !walked.has(node)) return;
      const Vec3& feet = graph_.nodes()[node].feet;
      visits_.push_back({name, node, is_covered(feet) || is_covered(horizontal(position) + up(feet.y))});
    };
    for (std::size_t start = 0; start < reach_.starts.size() && !reach_.details.guessed_spawn; ++start) {
      const TargetResult& spawn = reach_.output.targets[reach_.spawns[start].result];
      add(spawn.name, spawn.position, reach_.starts[start]);
    }
    for (const Objective& objective : reach_.objectives) {
      if (objective.is_room || objective.is_secret || objective.is_spawn || !objective.run) continue;
      const TargetResult& target = reach_.result_of(objective);
      add(target.name, target.position, node_below(target.position));
    }
  }

  [[nodiscard]] int node_below(const Vec3& point) const {
    const double range = body().radius + body().reach;
    int nearest = -1;
    const auto apart = [&](int node) { return distance(graph_.nodes()[node].feet, point); };
    const Box round{point - Vec3{range, body().height + body().reach, range}, point + Vec3{range, body().step, range}};
    reach_.solver->model().for_each_node_in(round, [&](int node) {
      if (nearest < 0 || apart(node) < apart(nearest)) nearest = node;
    });
    return nearest;
  }

  void add_omission(const std::vector<int>& patch) {
    const int omission = static_cast<int>(faults_.size());
    NavmeshFault fault;
    Vec3 sum;
    for (const int node : patch) {
      fault.area += coverage_[node].bare_area;
      sum += coverage_[node].bare_spot * coverage_[node].bare_area;
    }
    std::vector<std::string> names;
    for (Visit& visit : visits_) {
      if (visit.is_covered || !std::ranges::binary_search(patch, visit.node)) continue;
      names.push_back(visit.name);
      visit.is_covered = true;
    }
    if (fault.area < min_omission_m2 && names.empty()) return;
    for (const int node : patch) coverage_[node].omission = omission;
    const auto from_middle = [&](int node) { return distance(coverage_[node].bare_spot, sum / fault.area); };
    fault.position = coverage_[*std::ranges::min_element(patch, {}, from_middle)].bare_spot;
    fault.message =
        fmt::format("{} walks to {:.1f} m² round {} that are over {} m from any navmesh{}", player_body, fault.area,
                    reach_.at(fault.position), navmesh_margin_m, names.empty() ? "" : ", with " + first_few(names));
    faults_.push_back(std::move(fault));
  }

  void check_bare_ground() {
    std::vector<bool> is_seen(coverage_.size());
    for (const int first : nodes_) {
      if (is_seen[first] || coverage_[first].bare_area <= 0) continue;
      std::vector<int> patch{first};
      is_seen[first] = true;
      for (std::size_t i = 0; i < patch.size(); ++i) {
        graph_.for_each_link(patch[i], [&](int next) {
          if (is_seen[next] || coverage_[next].bare_area <= 0) return;
          is_seen[next] = true;
          patch.push_back(next);
        });
      }
      std::ranges::sort(patch);
      add_omission(patch);
    }
    for (const Visit& visit : visits_) {
      if (visit.is_covered) continue;
      const Vec3& feet = graph_.nodes()[visit.node].feet;
      faults_.push_back({feet,
                         fmt::format("{} walks to {} at {}, which is over {} m from any navmesh", player_body,
                                     visit.name, reach_.at(feet), navmesh_margin_m),
                         min_omission_m2});
    }
  }

  [[nodiscard]] Junction junction_of(int node, int other) const {
    const Vec3 middle = lerp(graph_.nodes()[node].feet, graph_.nodes()[other].feet, 0.5);
    const double range = 2 * navmesh_margin_m + distance(middle, graph_.nodes()[node].feet);
    const auto first = navmesh_.nearest(middle, range, coverage_[node].piece);
    const auto second = first ? navmesh_.nearest(first->point, 2 * range, coverage_[other].piece) : std::nullopt;
    const auto third = second ? navmesh_.nearest(second->point, 2 * range, first->piece) : std::nullopt;
    if (!third) return {infinity, middle, node, other};
    const Vec3 lift = up(body().height / 2);
    if (is_solid_between(reach_.controller(), second->point + lift, third->point + lift))
      return {infinity, middle, node, other};
    return {horizontal_distance(second->point, third->point), lerp(second->point, third->point, 0.5), node, other};
  }

  // Narrowest first.
  [[nodiscard]] std::vector<Junction> junctions() const {
    std::vector<Junction> found;
    for (const int node : nodes_) {
      graph_.for_each_link(node, [&](int other) {
        if (coverage_[node].piece < coverage_[other].piece) found.push_back(junction_of(node, other));
      });
    }
    std::ranges::stable_sort(found, {}, &Junction::gap);
    return found;
  }

  // Joins the pieces at their narrowest gaps. A join is a fault if both sides are large or hold a target.
  void check_cuts() {
    struct Side {
      double area = 0;
      std::vector<std::string> names{};
      bool has_start = false;
    };
    std::map<int, Side> sides;
    for (int face = 0; face < std::ssize(navmesh_.faces()); ++face)
      sides[navmesh_.piece_of(face)].area += area_of(navmesh_.faces()[face]);
    for (const Visit& visit : visits_) {
      if (coverage_[visit.node].omission < 0) sides[coverage_[visit.node].piece].names.push_back(visit.name);
    }
    sides[coverage_[reach_.starts.front()].piece].has_start = true;

    DisjointSets joined(static_cast<int>(navmesh_.faces().size()));
    for (const Junction& junction : junctions()) {
      const int a = joined.find(coverage_[junction.node].piece);
      const int b = joined.find(coverage_[junction.other_node].piece);
      if (!joined.join(a, b)) continue;
      std::array pair{sides[a], sides[b]};
      std::ranges::stable_sort(pair, std::greater(),
                               [](const Side& side) { return std::pair(side.has_start, side.area); });
      auto& [home, away] = pair;
      const auto matters = [](const Side& side) { return side.area >= min_omission_m2 || !side.names.empty(); };
      if (matters(home) && matters(away)) add_cut(junction, away.area, away.names);
      home.area += away.area;
      home.names.insert(home.names.end(), away.names.begin(), away.names.end());
      sides[joined.find(a)] = home;
    }
  }

  void add_cut(const Junction& junction, double area, const std::vector<std::string>& names) {
    const std::string loss =
        fmt::format("cuts off {:.1f} m² of it{}", area, names.empty() ? "" : ", with " + first_few(names));
    if (const int omission = coverage_[junction.node].omission; omission >= 0) {
      faults_[omission].message += "; that " + loss;
      return;
    }
    const std::string gap = std::isfinite(junction.gap) ? fmt::format("a gap of {:.2f} m", junction.gap) : "a gap";
    faults_.push_back({junction.position,
                       fmt::format("{} walks through {}, where {} in the navmesh {}", player_body,
                                   reach_.at(junction.position), gap, loss),
                       area});
  }

  const Reach& reach_;
  const MoveGraph& graph_;
  const NavmeshPieces& navmesh_;
  std::vector<Coverage> coverage_;  // by node
  std::vector<int> nodes_;          // that the body walks to
  std::vector<Vec3> known_spots_;
  PointGrid<int> known_cells_{navmesh_margin_m};
  std::vector<Visit> visits_;
  std::vector<NavmeshFault> faults_;
};

}  // namespace

std::vector<NavmeshFault> omissions_of(const Reach& reach, const NavmeshPieces& navmesh,
                                       const std::vector<NavmeshFault>& known) {
  return OmissionFinder(reach, navmesh, known).run();
}

}  // namespace levelproof
