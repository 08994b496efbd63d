// Reports targets that the player reaches only by landing on a footing under 3 cm wide: `marginal`. A box stands on any
// rim beside a wall or a hazard, and a clumsier box does so just as well.
#include <fmt/core.h>

#include <set>

#include "scenarios/reach/stages.h"

namespace levelproof {
namespace {

constexpr int footing_directions = 4;
constexpr double footing_pitch_m = 0.002;

// How far the feet can move there and still stand, in the direction in which that is least; at most the margin.
double footing_at(CharacterController& controller, const Vec3& feet) {
  const auto stands_at = [&](const Vec3& point) {
    const std::optional<BodyState> state = controller.settle(point, feet.y - 2 * margin_m);
    return state && state->is_alive() && state->is_standing() && std::abs(state->feet.y - feet.y) <= 2 * margin_m;
  };
  double least = margin_m;
  for (int i = 0; i < footing_directions; ++i) {
    const double angle = std::numbers::pi * i / footing_directions;
    const Vec3 along{std::cos(angle), 0, std::sin(angle)};
    if (stands_at(feet + along * margin_m) || stands_at(feet - along * margin_m) || !stands_at(feet)) continue;
    double width = footing_pitch_m;
    for (const Vec3& pace : {along * footing_pitch_m, along * -footing_pitch_m}) {
      for (Vec3 point = feet + pace; width < least && stands_at(point); point += pace) width += footing_pitch_m;
    }
    least = std::min(least, width);
  }
  return least;
}

// The first one that the stretch lands on.
std::optional<Vec3> narrow_footing_on(const Reach& reach, int stretch) {
  CharacterController controller = reach.runs->controller_of(stretch);
  const std::vector<BodyState>& states = (*reach.runs)[stretch].states;
  for (std::size_t i = 1; i < states.size(); ++i) {
    const BodyState& state = states[i];
    if (state.is_standing() && !states[i - 1].is_standing() && state.carrier < 0 &&
        footing_at(controller, state.feet) < margin_m)
      return state.feet;
  }
  return std::nullopt;
}

// Over the moves that are proven.
bool has_way_round(const Reach& reach, const Objective& objective, const Vec3& footing,
                   CharacterController& controller) {
  const MoveGraph& graph = reach.solver->graph();
  const std::vector<Hop> path =
      PathSearch(graph, std::span(reach.starts).subspan(objective.start, 1), {Box{footing, footing}.grown(margin_m)})
          .path_to(objective.node);
  return !path.empty() && std::ranges::none_of(path, [&](const Hop& hop) {
    const Node& node = graph.nodes()[hop.node];
    return hop.move >= 0 && node.target < 0 && footing_at(controller, node.feet) < margin_m;
  });
}

}  // namespace

void check_footings(Reach& reach) {
  if (!is_box(reach.controller().body())) return;
  std::set<int> examined;  // stretches, which runs share
  std::vector<Vec3> reported;
  for (const Objective& objective : reach.objectives) {
    if (!objective.run || objective.is_secret) continue;
    for (const int stretch : reach.runs->stretches_of(*objective.run)) {
      const std::optional<Vec3> feet =
          examined.insert(stretch).second ? narrow_footing_on(reach, stretch) : std::nullopt;
      const auto is_same = [&](const Vec3& other) { return distance(other, *feet) < same_obstacle_m; };
      if (!feet || std::ranges::any_of(reported, is_same)) continue;
      CharacterController controller = reach.runs->controller_of(stretch);
      if (has_way_round(reach, objective, *feet, controller)) continue;
      reported.push_back(*feet);
      const TargetResult& result = reach.result_of(objective);
      Finding& finding = reach.add_finding(
          "marginal", Severity::Warning, result.name, *feet,
          fmt::format("{} is reached with less than 3 cm to spare: the only route that was found lands at {}, on a "
                      "footing that is {:.3f} m wide",
                      reach.name_of_end(objective), reach.at(*feet), footing_at(controller, *feet)));
      finding.trail = result.trail;
    }
  }
}

}  // namespace levelproof
