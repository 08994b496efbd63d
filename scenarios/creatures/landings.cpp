#include "scenarios/creatures/landings.h"

#include <fmt/core.h>

#include <set>

#include "agents/moves/flying.h"
#include "agents/moves/landing.h"
#include "agents/moves/landing_spot.h"
#include "core/parallel.h"
#include "core/point_clusters.h"
#include "core/text.h"
#include "level/positions.h"
#include "scenarios/shared/flights.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {
namespace {

constexpr double min_pitch_m = 4;
constexpr double max_hovers_per_storey = 2000;
constexpr double storey_m = 3;
constexpr double same_spot_in_pitches = 1.5;
constexpr std::size_t max_listed = 20;

// One try at landing.
struct Descent {
  Vec3 from{};
  std::optional<Vec3> to{};
  double time = 0;  // s
};

// The tour keeps to the ground, so the player also flies out level from above it, from square to square of an XZ grid.
class Roaming {
 public:
  Roaming(CharacterController& controller, double pitch, bool has_open_edges)
      : controller_(controller), pitch_(pitch), has_open_edges_(has_open_edges) {}

  void spread_from(const BodyState& state) {
    std::size_t next = hovers_.size();
    for (add(state); next < hovers_.size(); ++next) {
      for (const Vec3& heading : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 0, 1}, Vec3{0, 0, -1}}) {
        const Vec3 feet = hovers_[next].feet + heading * pitch_;
        if (seen_.contains(square_of(feet)) || !is_over_level(feet) ||
            controller_.first_hit(hovers_[next].feet, heading * pitch_))
          continue;
        InputDriver driver(controller_, hovers_[next]);
        if (fly_to(driver, feet)) add(driver.state());
      }
    }
  }

  [[nodiscard]] const std::vector<BodyState>& hovers() const { return hovers_; }

 private:
  [[nodiscard]] std::array<long, 3> square_of(const Vec3& feet) const {
    return {std::lround(feet.x / pitch_), std::lround(feet.y / storey_m), std::lround(feet.z / pitch_)};
  }
  [[nodiscard]] bool has_anything_below(const Vec3& feet) const {
    return surface_below(controller_, feet + up(height_tolerance_m)).triangle != nullptr;
  }
  [[nodiscard]] bool has_shore(Vec3 feet, const Vec3& heading) const {
    for (; controller_.world().bounds().grown({0, infinity, 0}).contains(feet); feet += heading * pitch_) {
      if (has_anything_below(feet)) return true;
    }
    return false;
  }
  // Air over the void is left to `fall-out`. Where edges are meant to be open, a chasm is part of the level.
  [[nodiscard]] bool is_over_level(const Vec3& feet) const {
    const auto is_chasm = [&](const Vec3& across) { return has_shore(feet, across) && has_shore(feet, -across); };
    return has_anything_below(feet) || (has_open_edges_ && (is_chasm({1, 0, 0}) || is_chasm({0, 0, 1})));
  }
  void add(const BodyState& state) {
    if (seen_.insert(square_of(state.feet)).second) hovers_.push_back(state);
  }

  CharacterController& controller_;
  double pitch_;
  bool has_open_edges_;
  std::set<std::array<long, 3>> seen_;
  std::vector<BodyState> hovers_;
};

// The player also takes off from the spawns, since a tour may have nowhere to go.
std::vector<BodyState> hovers_of(Workspace& workspace, const Tour& tour, const std::vector<Overflight>& flights,
                                 double pitch) {
  ReachSolver& solver = workspace.solver(tour.setup);
  CharacterController& controller = solver.model().controller();
  Roaming roaming(controller, pitch, workspace.has_open_edges());
  const auto rise_from = [&](const BodyState& standing) {
    InputDriver driver(controller, standing);
    fly_to(driver, standing.feet + up(flight_lift_of(controller.body())));
    if (driver.state().is_alive()) roaming.spread_from(driver.state());
  };
  for (const int start : reachable_ground(workspace).starts) rise_from(solver.graph().nodes()[start].state());
  for (const Overflight& flight : flights) rise_from(flight.states.front());
  return roaming.hovers();
}

std::vector<Descent> descents_of(Workspace& workspace, const Tour& tour, double pitch) {
  const std::vector<Overflight> flights = fly_over(workspace, tour);
  const std::vector<BodyState> hovers = hovers_of(workspace, tour, flights, pitch);
  const World& world = workspace.world();
  std::vector<Descent> descents(hovers.size());
  parallel_for(static_cast<int>(hovers.size()), workspace.threads(), [&](int i) {
    CharacterController own(world, tour.setup.doors, tour.setup.body);
    descents[i].from = hovers[i].feet;
    if (const std::optional<Landing> landing = plan_landing(own, hovers[i]))
      descents[i] = {hovers[i].feet, landing->end.feet, static_cast<double>(landing->inputs.size()) * tick_s};
  });
  const CharacterController controller(world, tour.setup.doors, tour.setup.body);
  for (const Overflight& flight : flights) {
    // The tour may lead round the outside of the level.
    if (!flight.has_landed() && surface_below(controller, flight.states.back().feet).triangle == nullptr) continue;
    descents.push_back({flight.states[flight.descent].feet,
                        flight.has_landed() ? std::optional(flight.states.back().feet) : std::nullopt,
                        static_cast<double>(flight.states.size() - 1 - flight.descent) * tick_s});
  }
  return descents;
}

// The horizontal distance to the nearest reachable ground that is no higher than the feet.
double distance_to_ground(const std::vector<GroundPatch>& patches, const Vec3& feet) {
  double least = infinity;
  for (const GroundPatch& patch : patches) {
    if (is_reached(patch) && patch.centre.y <= feet.y)
      least = std::min(least, horizontal_distance(clamp_to({horizontal(patch.centre), patch.size}, feet), feet));
  }
  return least;
}

Finding no_landing_at(Workspace& workspace, const CharacterController& controller, const Vec3& feet) {
  const Body& body = controller.body();
  const Underfoot below = surface_below(controller, feet + up(height_tolerance_m));
  const double apart = distance_to_ground(reachable_ground(workspace).patches, feet);
  Finding finding{"no-landing", Severity::Warning, "", std::string(player_body), feet};
  std::string why;
  if (below.triangle != nullptr && !below.triangle->kills && !Footing(body).is_walkable(*below.triangle)) {
    const double slope = degrees(std::acos(std::abs(below.triangle->normal.y)));
    why = fmt::format("the ground below slopes by {:.1f} degrees, and it stands on {}", slope,
                      format_number(body.max_slope));
    finding.cause = {CauseKind::TooSteep, horizontal(feet) + up(below.height), slope, body.max_slope, why};
  } else if (below.triangle != nullptr && !below.triangle->kills) {
    why = fmt::format("the ground below has no even place {:.2f} m wide that it can come down on", 2 * body.radius);
  } else {
    why = below.triangle == nullptr ? "nothing is below" : "a kill volume is below";
    if (apart > landing_range_m && std::isfinite(apart)) {
      why += fmt::format(", and the nearest ground is {:.1f} m away", apart);
      finding.cause = {CauseKind::TooFar, feet, apart, landing_range_m, why};
    } else {
      why += ", and what ground there is in range is too narrow, too high or out of its way";
    }
  }
  finding.message = fmt::format("{} can fly to {}, but finds nowhere to land within {} m: {}", player_body,
                                format_position(workspace.level().frame, feet), landing_range_m, why);
  return finding;
}

// One finding for each stretch of air, at its point that is furthest from the ground. The largest come first.
void add_findings(Workspace& workspace, const CharacterController& controller, const std::vector<Vec3>& failures,
                  double pitch, CheckResult& output) {
  std::vector<std::vector<int>> clusters = cluster_points(failures, same_spot_in_pitches * pitch);
  std::ranges::stable_sort(clusters, std::greater(), &std::vector<int>::size);
  keep_first(clusters, max_listed, "largest", "no-landing", output);
  for (const std::vector<int>& cluster : clusters) {
    std::pair<double, int> furthest{-infinity, 0};
    for (const int index : cluster)
      furthest = std::max(furthest, {distance_to_ground(reachable_ground(workspace).patches, failures[index]), index});
    output.findings.push_back(no_landing_at(workspace, controller, failures[furthest.second]));
  }
}

void add_metrics(const std::vector<Descent>& descents, CheckResult& output) {
  double landings = 0;
  double time = 0;
  double longest = 0;
  for (const Descent& descent : descents) {
    if (!descent.to) continue;
    ++landings;
    time += descent.time;
    longest = std::max(longest, horizontal_distance(descent.from, *descent.to));
  }
  output.metrics["creatures.player.landings"] = landings;
  output.metrics["creatures.player.no_landings"] = static_cast<double>(descents.size()) - landings;
  output.metrics["creatures.player.landing_mean_s"] = time / std::max(landings, 1.0);
  output.metrics["creatures.player.landing_furthest_m"] = longest;
}

}  // namespace

void check_landings(Workspace& workspace, CheckResult& output) {
  if (!workspace.profile().player().flies) return;
  const Tour& tour = tour_of(workspace);
  const Vec3 size = workspace.world().bounds().empty() ? Vec3{} : workspace.world().bounds().size();
  const double pitch = std::max(min_pitch_m, std::sqrt(size.x * size.z / max_hovers_per_storey));
  const std::vector<Descent> descents = descents_of(workspace, tour, pitch);
  std::vector<Vec3> failures;
  for (const Descent& descent : descents) {
    if (!descent.to) failures.push_back(descent.from);
  }
  add_findings(workspace, workspace.solver(tour.setup).model().controller(), failures, pitch, output);
  add_metrics(descents, output);
}

}  // namespace levelproof
