#include <fmt/core.h>

#include "scenarios/reach.h"

namespace levelproof {
namespace {

// Ways out of the world that are nearer to each other than this are one hole.
constexpr double hole_spacing_m = 2;
constexpr int most_holes = 10;

// Returns false if the body does not repeat the fall when it comes from a spawn.
bool report_fall(Reach& reach, int move) {
  const Move fall = reach.survey->graph().moves()[move];
  std::optional<Route> route = reach.survey->travel(reach.starts, fall.from);
  if (!route) return false;
  route = shortened(reach.walker(), *route, 1);
  std::ranges::copy(fall.inputs, std::back_inserter(route->legs.back().inputs));
  const std::vector<BodyState> states = replay(reach.walker(), *route);
  if (states.back().fate != Fate::FellOut) return false;

  const BodyState& brink =
      *std::find_if(states.rbegin(), states.rend(), [](const BodyState& s) { return s.is_standing(); });
  const Vec3 position = horizontal(brink.feet) + up(brink.ground);
  const auto is_same_hole = [&](const Finding& other) {
    return other.code == "fall-out" && distance(other.position, position) < hole_spacing_m;
  };
  if (std::ranges::any_of(reach.report.findings, is_same_hole)) return true;
  std::optional<Trail> trail = trail_in_play(reach, *route);
  if (!trail) return false;
  const bool jumps = std::ranges::any_of(fall.inputs, &Input::jump);
  reach
      .add_finding("fall-out", reach.severity_from_spawn(), "", position,
                   fmt::format("{} can {} out of the world from {}, and no kill volume catches it", player_body,
                               jumps ? "jump" : "fall", reach.at(position)))
      .trail = std::move(*trail);
  return true;
}

}  // namespace

void check_falls(Reach& reach) {
  if (reach.can_fall_out == Answer::Impossible) return;
  int reported = 0;
  if (reach.can_fall_out == Answer::Proven) {
    const std::vector<Hop> first_fall = find_way(reach.survey->graph(), reach.starts, reach.void_node);
    for (const int move : reach.survey->find_falls(reach.starts, hole_spacing_m, most_holes))
      reported += report_fall(reach, move) ? 1 : 0;
    if (reported == 0 && !first_fall.empty()) reported += report_fall(reach, first_fall.back().move) ? 1 : 0;
  }
  if (reported == most_holes)
    reach.report.notes.push_back(fmt::format("only the first {} ways out of the world are listed", most_holes));
  if (reported == 0) {
    reach.report.doubts.push_back(
        {"fall-out", "", reach.doubtful_brink,
         fmt::format("the body found no way out of the world, but one{} could not be ruled out",
                     reach.doubtful_brink ? " at " + reach.at(*reach.doubtful_brink) : "")});
  }
}

}  // namespace levelproof
