// Finds the enemies that cannot leave the room in which they spawn. Where the way out only just fails them, that is a
// `creature-stuck`. Where they are plainly meant to stay, it is a note.
#include <fmt/format.h>

#include <set>

#include "metrics/findings/fingerprint.h"
#include "scenarios/creatures/creature_reach.h"
#include "scenarios/creatures/stages.h"
#include "scenarios/shared/results.h"
#include "sim/navigation/sphere_probe.h"

namespace levelproof {
namespace {

// Its ground is one room if so much of it lies in one. Inferred rooms may split a hall, so ground that is small beside
// the player's counts too.
constexpr double one_room_share = 0.6;
constexpr double small_ground_share = 1.0 / 3;
// Less ground than this, or than this share of its own, is a closet that it is kept out of, and not the outside.
constexpr double min_outside_m2 = 4;
constexpr double min_outside_share = 0.25;
constexpr double ring_width_m = 2;
constexpr double ring_pitch_m = 3;
constexpr double ring_height_m = 4;
// A way out is sought this far beyond the ring.
constexpr double detour_m = 5;

// A smaller opening is a slit or a hatch, and a higher ledge is the wall of a pit.
constexpr double min_opening_share = 2.0 / 3;
constexpr double max_sill_steps = 2;
constexpr double door_slack_m = 0.5;

constexpr int bar_bearings = 36;
constexpr double bar_probe_m = 0.05;
constexpr double bar_depth_m = 0.5;
constexpr int min_bar_gaps = 3;

// The creatures that share one connected part of their nav grid.
struct Enclosure {
  std::vector<const CreatureStart*> starts;
  int part = -1;  // -1 for one that stands where the nav grid has no node
  Box bounds{};
  double area = 0;  // m^2
  std::map<int, double> area_by_room{};
};

std::vector<Enclosure> enclosures_of(const Species& species) {
  const NavGrid& nav_grid = *species.nav_grid;
  std::vector<Enclosure> enclosures;
  std::map<int, std::size_t> by_part;
  for (const CreatureStart& start : species.starts) {
    if (!start.is_enemy) continue;
    const int node = nav_grid.track(-1, start.feet);
    const int part = node < 0 ? -1 : nav_grid[node].part;
    const std::size_t index = part < 0 ? enclosures.size() : by_part.try_emplace(part, enclosures.size()).first->second;
    if (index == enclosures.size()) enclosures.push_back({{}, part});
    enclosures[index].starts.push_back(&start);
    enclosures[index].bounds.add(start.feet);
  }
  for (const NavNode& node : nav_grid.nodes()) {
    const auto found = by_part.find(node.part);
    if (found == by_part.end()) continue;
    Enclosure& enclosure = enclosures[found->second];
    enclosure.bounds.add(node.feet);
    enclosure.area += square(nav_grid.pitch());
    enclosure.area_by_room[node.room] += square(nav_grid.pitch());
  }
  return enclosures;
}

// Whether the opening is one of a row, with free-standing bars between them.
bool is_between_bars(const Environment& environment, const Cause& opening) {
  SphereProbe probe(environment.world, environment.doors, bar_probe_m);
  const Vec3 middle = opening.position + up(height_of(environment.body) / 2);
  const auto bearing = [](int index) { return heading_of(2 * std::numbers::pi * index / bar_bearings); };
  const double span = (min_bar_gaps + 1) * opening.measured;
  for (int index = 0; index < bar_bearings / 2; ++index) {
    const Vec3 through = bearing(index) * bar_depth_m;
    const Vec3 across = left_of(bearing(index));
    if (!probe.can_go(middle - through, middle + through)) continue;
    int gaps = 0;
    bool was_open = false;
    for (int lane = 0; lane * bar_probe_m <= 2 * span; ++lane) {
      const Vec3 beside = middle + across * (lane * bar_probe_m - span);
      const bool is_open = probe.can_go(beside - through, beside + through) &&
                           probe.can_go(middle - through, beside - through) &&
                           probe.can_go(middle + through, beside + through);
      gaps += is_open && !was_open ? 1 : 0;
      was_open = is_open;
    }
    if (gaps >= min_bar_gaps) return true;
  }
  return false;
}

class ConfinementCheck {
 public:
  ConfinementCheck(Workspace& workspace, const Population& population, const Species& species,
                   const Enclosure& enclosure)
      : workspace_(workspace),
        population_(population),
        species_(species),
        enclosure_(enclosure),
        body_(species.environment.body),
        players_(population.player_nav_grid()),
        touch_range_(outer_radius_of(body_) + body_.reach + 2 * species.nav_grid->pitch()) {}

  // Empty unless the creatures cannot get out. Otherwise, what stops them on the way to each place outside.
  [[nodiscard]] std::vector<Cause> obstacles() const {
    if (!is_one_room()) return {};
    const std::vector<Marker> ring = ring_outside();
    if (ring.empty()) return {};
    const std::vector<const Marker*> targets = mapped(ring, [](const Marker& marker) { return &marker; });
    Box window = enclosure_.bounds;
    for (const Marker& marker : ring) window.add(marker.position);
    CreatureReach reach(workspace_, population_.squad_context_of(species_), species_.name,
                        window.grown(detour_m + height_of(body_)));
    const Vec3& feet = enclosure_.starts.front()->feet;
    return reach.ask(feet, targets) == Answer::Impossible ? reach.causes_of_failing(feet, targets)
                                                          : std::vector<Cause>{};
  }

  // Whether it looks like a way out that was built too small for the creature.
  [[nodiscard]] bool is_oversight(const Cause& cause) const {
    if (is_at_locked_door(cause.position)) return false;
    const Body& player = players_.body();
    const bool is_near_miss = cause.measured >= min_opening_share * cause.needed;
    if (cause.kind == CauseKind::TooLow) return cause.measured >= min_height(player) || is_near_miss;
    if (cause.kind == CauseKind::TooNarrow)
      return cause.measured >= 2 * player.radius || (is_near_miss && !is_between_bars(species_.environment, cause));
    return cause.kind == CauseKind::TooHigh && cause.measured <= max_sill_steps * cause.needed &&
           is_visited_by_player();
  }

 private:
  [[nodiscard]] double area_of_players(std::size_t nodes) const {
    return static_cast<double>(nodes) * square(players_.pitch());
  }

  [[nodiscard]] bool is_one_room() const {
    const auto holds_most = [&](const auto& room) { return room.second >= one_room_share * enclosure_.area; };
    return enclosure_.area <= small_ground_share * area_of_players(players_.nodes().size()) ||
           std::ranges::any_of(enclosure_.area_by_room, holds_most);
  }

  [[nodiscard]] bool is_visited_by_player() const {
    return players_.node_near(enclosure_.starts.front()->feet, players_.pitch() + players_.body().radius) >= 0;
  }

  [[nodiscard]] bool is_at_locked_door(const Vec3& position) const {
    return std::ranges::any_of(workspace_.level().meshes, [&](const Mesh& mesh) {
      return mesh.door >= 0 && !species_.environment.doors.is_open(mesh.door) &&
             bounds_of(mesh.shape).grown(door_slack_m + body_.radius).contains(position);
    });
  }

  // Whether the creatures' ground comes within `range` of the point horizontally, and within `height` vertically.
  [[nodiscard]] bool is_near(const Vec3& point, double range, double height) const {
    const NavGrid& nav_grid = *species_.nav_grid;
    const Vec3& first = enclosure_.starts.front()->feet;
    if (enclosure_.part < 0) return horizontal_distance(first, point) <= range && std::abs(first.y - point.y) <= height;
    const auto is_own = [&](int index) {
      const NavNode& node = nav_grid[index];
      const Heights feet = body_.moves == Locomotion::Fly ? node.free : Heights{node.feet.y, node.feet.y};
      return node.part == enclosure_.part && point.y >= feet.low - height && point.y <= feet.high + height;
    };
    return std::ranges::any_of(nav_grid.nodes_around(point, nav_grid.pitch()), is_own) ||
           std::ranges::any_of(nav_grid.nodes_around(point, range), is_own);
  }

  [[nodiscard]] bool is_inside(int node) const {
    return is_near(players_[node].feet, touch_range_, height_of(body_) + body_.reach);
  }

  // Whether enough of the player's ground hangs together with this node, without passing through the enclosure. The
  // ground at a spawn always is.
  [[nodiscard]] bool leads_outside(int first) const {
    const double enough = std::max(min_outside_m2, min_outside_share * enclosure_.area);
    std::set<int> seen{first};
    std::vector<int> found{first};
    for (std::size_t next = 0; next < found.size() && area_of_players(found.size()) < enough; ++next) {
      const auto starts_here = [&](const Marker& marker) {
        return marker.kind == MarkerKind::Spawn && marker.body == player_body &&
               distance(marker.position, players_[found[next]].feet) < ring_width_m;
      };
      if (std::ranges::any_of(workspace_.level().markers, starts_here)) return true;
      for (const NavEdge& edge : players_.edges_of(found[next])) {
        if (seen.insert(edge.to).second && !is_inside(edge.to)) found.push_back(edge.to);
      }
    }
    return area_of_players(found.size()) >= enough;
  }

  // Points on the player's ground just beyond the creatures' reach, a few metres apart. Any way out leads past one.
  [[nodiscard]] std::vector<Marker> ring_outside() const {
    const Box around = enclosure_.bounds.grown(touch_range_ + ring_width_m + ring_height_m);
    std::map<std::array<long, 4>, int> roomiest;
    for (int index = 0; index < std::ssize(players_.nodes()); ++index) {
      const NavNode& node = players_[index];
      if (!around.contains(node.feet) || is_inside(index) ||
          !is_near(node.feet, touch_range_ + ring_width_m, ring_height_m))
        continue;
      const Vec3 cell = node.feet / ring_pitch_m;
      int& best =
          roomiest.try_emplace({std::lround(cell.x), std::lround(cell.y), std::lround(cell.z), node.part}, index)
              .first->second;
      if (node.clearance > players_[best].clearance) best = index;
    }
    std::vector<Marker> ring;
    const double height = std::min(height_of(body_), players_.body().height) / 2;
    for (const auto& [cell, node] : roomiest) {
      if (leads_outside(node)) ring.push_back({.position = players_[node].feet + up(height)});
    }
    return ring;
  }

  Workspace& workspace_;
  const Population& population_;
  const Species& species_;
  const Enclosure& enclosure_;
  const Body& body_;
  const NavGrid& players_;
  double touch_range_;  // m from a node of its nav grid, within which it might touch a point
};

// By what factor the obstacle is beyond the body's limit.
double overrun_of(const Cause& cause) {
  return std::max(cause.measured, cause.needed) / std::min(cause.measured, cause.needed);
}

// The obstacle may already be the cause of an `unreachable`.
void report_confinement(const std::string& body, const std::vector<std::string>& names, const Cause& cause,
                        CheckResult& output) {
  const auto known = std::ranges::find_if(output.findings, [&](const Finding& finding) {
    return finding.code == "unreachable" && finding.body == body && is_same_obstacle(finding.cause.value(), cause);
  });
  if (known != output.findings.end()) return;
  output.findings.push_back(
      {.code = "creature-stuck",
       .severity = Severity::Warning,
       .subject = names.front(),
       .body = body,
       .position = cause.position,
       .message = fmt::format("{} cannot leave the room where it spawns: {}", names.front(), cause.description),
       .cause = cause,
       .identity = "room of " + stable_name(names.front()),
       .consequences = {names.begin() + 1, names.end()}});
}

}  // namespace

void check_confinement(Workspace& workspace, const Population& population, const Species& species,
                       CheckResult& output) {
  std::vector<std::string> kept;
  for (const Enclosure& enclosure : enclosures_of(species)) {
    const ConfinementCheck check(workspace, population, species, enclosure);
    std::vector<Cause> causes = check.obstacles();
    if (causes.empty()) continue;
    const std::vector<std::string> names = mapped(enclosure.starts, &CreatureStart::name);
    std::erase_if(causes, [&](const Cause& cause) { return !check.is_oversight(cause); });
    if (causes.empty()) {
      kept.insert(kept.end(), names.begin(), names.end());
    } else {
      report_confinement(species.name, names, std::ranges::min(causes, {}, overrun_of), output);
    }
  }
  if (kept.empty()) return;
  output.notes.push_back({NoteKind::Remark, fmt::format("these have no way out of where they spawn, and seem meant to "
                                                        "stay: {}",
                                                        first_few(kept))});
}

}  // namespace levelproof
