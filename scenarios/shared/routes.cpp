#include "scenarios/shared/routes.h"

#include <fmt/core.h>

#include <atomic>

#include "agents/reach/path_search.h"
#include "core/parallel.h"

namespace levelproof {
namespace {

// All threads travel this many, and then one repairs those that failed.
constexpr std::size_t pairs_at_once = 32;

struct PathEnds {
  Answer answer;
  int start = -1;
  int goal = -1;
};

PathEnds ends_of(ReachSolver& solver, const Vec3& from, const Vec3& to) {
  ReachModel& model = solver.model();
  const std::optional<BodyState> first = model.controller().settle(from);
  const std::optional<BodyState> last = model.controller().settle(to);
  if (!first || !last || !first->is_standing() || !last->is_standing()) return {Answer::Impossible};
  const int start = model.add_pose(*first);
  const int goal = model.add_pose(*last);
  const bool is_linked = model.graph().component_of(start) == model.graph().component_of(goal);
  return {is_linked ? Answer::Proven : solver.ask({{start}, {goal}}).any(), start, goal};
}

class PathFinder {
 public:
  PathFinder(ReachSolver& solver, int threads) : solver_(solver), threads_(threads) {}

  void travel(std::span<const PathEnds> ends, std::span<PathResult> results) {
    // Landmarks are made once the searches have cost a good part of what they do.
    const auto proven = std::ranges::find(ends, Answer::Proven, &PathEnds::answer);
    if (!landmarks_ && proven != ends.end() && work_ > Landmarks::count * solver_.graph().nodes().size() / 2)
      landmarks_.emplace(solver_.graph(), proven->start);
    parallel_for(static_cast<int>(ends.size()), threads_, [&](int i) { results[i] = first_try(ends[i]); });
    for (std::size_t i = 0; i < ends.size(); ++i) {
      if (results[i].answer == ends[i].answer) continue;
      if (const std::optional<Route> route = solver_.travel({ends[i].start}, ends[i].goal))
        results[i] = {Answer::Proven, length_of(*route, replay(solver_.model().controller(), *route))};
    }
  }

 private:
  // It does not change the solver, so it leaves a path undecided that needs a repair.
  PathResult first_try(const PathEnds& ends) {
    if (ends.answer != Answer::Proven) return {ends.answer};
    const ReachModel& model = solver_.model();
    PathSearch search(model.graph(), std::array{ends.start}, {}, landmarks_ ? &*landmarks_ : nullptr);
    const std::vector<Hop> path = search.path_to(ends.goal);
    work_ += search.work();
    if (path.empty()) return {};
    CharacterController controller = model.controller();
    const FollowedPath followed = follow_path(model, controller, model.graph().nodes()[ends.start].state(), path);
    return followed.route ? PathResult{Answer::Proven, length_of(*followed.route, followed.states)} : PathResult{};
  }

  ReachSolver& solver_;
  int threads_;
  std::optional<Landmarks> landmarks_;
  std::atomic<std::size_t> work_ = 0;  // of all searches so far
};

}  // namespace

std::vector<PathResult> find_paths(Workspace& workspace, const std::string& body,
                                   const std::vector<std::pair<Vec3, Vec3>>& pairs) {
  std::vector<PathResult> results(pairs.size());
  try {
    ReachSolver& solver = workspace.own_solver({workspace.doors(Doors::AtStart), workspace.profile().bodies.at(body)});
    std::vector<PathEnds> ends;
    for (const auto& [from, to] : pairs) {
      workspace.progress().tell("path", 0, fmt::format("{} pairs placed", ends.size()));
      const Answer answer = ends.emplace_back(ends_of(solver, from, to)).answer;
      if (answer == Answer::Impossible) results[ends.size() - 1].answer = answer;
    }
    PathFinder finder(solver, workspace.threads());
    for (std::size_t first = 0; first < pairs.size(); first += pairs_at_once) {
      workspace.progress().tell("path", static_cast<double>(first) / static_cast<double>(pairs.size()));
      const std::size_t count = std::min(pairs_at_once, pairs.size() - first);
      finder.travel(std::span(ends).subspan(first, count), std::span(results).subspan(first, count));
    }
  } catch (const Stopped&) {
    // The rest stay undecided.
  }
  return results;
}

}  // namespace levelproof
