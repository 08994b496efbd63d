// Lets lesser bodies try the sections of the routes, whole or jump by jump, within one allowance of work.
#pragma once

#include <deque>

#include "agents/reach/nodes.h"
#include "scenarios/difficulty/jump_gauge.h"
#include "scenarios/difficulty/sections.h"
#include "scenarios/shared/results.h"

namespace levelproof {

// A solver for a lesser body, which knows some nodes of the check's.
class OtherBody {
 public:
  OtherBody(const Workspace& workspace, const ReachSetup& setup, const ReachModel& original)
      : original_(original),
        solver_(workspace.world(), setup.doors, setup.body, workspace.bounds(), workspace.threads(), &original) {
    add_links(workspace.level(), solver_);
  }

  [[nodiscard]] ReachSolver& solver() { return solver_; }

  [[nodiscard]] std::vector<int> copies_of(const std::vector<int>& nodes) {
    return mapped(nodes, [&](int node) {
      const auto [entry, is_new] = copies_.try_emplace(node);
      if (is_new) entry->second = copy_nodes(original_, {node}, solver_.model()).front();
      return entry->second;
    });
  }

  [[nodiscard]] std::optional<Route> travel(const RouteSection& section) {
    return solver_.travel(copies_of(section.starts), copies_of({section.end}).front());
  }

 private:
  const ReachModel& original_;
  ReachSolver solver_;
  std::map<int, int> copies_;
};

class SectionTrials {
 public:
  SectionTrials(Reach& reach, const RouteSections& sections) : reach_(reach), sections_(sections) {}

  [[nodiscard]] const Reach& reach() const { return reach_; }
  [[nodiscard]] const std::vector<RouteSection>& sections() const { return sections_.all(); }
  // Null if the section ends on the ground.
  [[nodiscard]] const Target* target_of(const RouteSection& section) const;
  // The indices of the sections that begin as this one does, and pass the test.
  [[nodiscard]] std::vector<int> sections_like(const RouteSection& like, const std::function<bool(int)>& test) const;

  // Null once the allowance of cells is used up.
  [[nodiscard]] OtherBody* other_body(const ReachSetup& setup);
  // Whether each of these sections, which have the same starts, can be done with that setup.
  [[nodiscard]] std::vector<Answer> ask(const ReachSetup& setup, const std::vector<int>& indices, int refinements);

  // For the jumps that lead off their component.
  [[nodiscard]] std::vector<JumpGauge*> gauges_of(const RouteSection& section, const Route& route,
                                                  std::span<const BodyState> states, const Target* target);
  // The same, for one stretch of the check's own route.
  [[nodiscard]] const std::vector<JumpGauge*>& own_gauges_of(const RouteSection& section, int run);

  std::int64_t steps_left = 0;

 private:
  [[nodiscard]] const ReachModel& model() const { return sections_.solver().model(); }

  Reach& reach_;
  const RouteSections& sections_;
  std::deque<OtherBody> others_;
  std::deque<JumpGauge> gauges_;
  std::map<std::pair<int, const Target*>, std::vector<JumpGauge*>> stretch_gauges_;
};

}  // namespace levelproof
