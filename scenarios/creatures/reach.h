// Decides whether a creature gets from a spawn to a target: first by its chart, which is quick, and where that fails by
// a survey of its stand-in, which can also rule the way out.
#pragma once

#include "scenarios/creatures/population.h"

namespace levelproof {

struct CreatureRoute {
  Answer answer = Answer::Undecided;
  Trail trail{};
};

class CreatureReach {
 public:
  CreatureReach(Workspace& workspace, const Stage& stage, const Species& species);

  // Threads may share this one. It proves, or leaves undecided.
  [[nodiscard]] CreatureRoute try_chart(const Start& start, const Marker& target) const;
  [[nodiscard]] CreatureRoute survey(const Start& start, const Marker& target);
  // For a target that the survey has ruled out.
  [[nodiscard]] Cause cause_of_failing(const Start& start, const Marker& target);

 private:
  struct Nodes {
    int start;
    int target;
  };

  [[nodiscard]] CreatureRoute route_along(const Start& start, const std::vector<Vec3>& line,
                                          const Marker& target) const;
  [[nodiscard]] Survey& ground();
  [[nodiscard]] Box window() const;
  [[nodiscard]] std::optional<Nodes> nodes_of(const Start& start, const Marker& target);

  Workspace& workspace_;
  const Species& species_;
  Kind kind_;
  const Habitat& habitat_;
  StandIn stand_in_;
  std::optional<World> stretched_world_;
  std::optional<Survey> ground_;

  std::map<const Marker*, int> target_nodes_;
};

}  // namespace levelproof
