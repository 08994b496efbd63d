// A trial is the body's try at one possible path. The moves (agents/moves/move_type.h) make their attempts in it.
#pragma once

#include <functional>

#include "agents/moves/leap.h"
#include "agents/reach/flood.h"

namespace levelproof {

// Says whether a node is worth a move.
using IsNew = std::function<bool(int node)>;

class Trial {
 public:
  // The body stands at the start of the path.
  Trial(ReachModel& model, const Path& path, int goal, const IsNew& is_new);

  // It has crossed if it gets anywhere new, and that adds a move.
  [[nodiscard]] Leaper leaper();
  // Lets `steer` drive the body. If it gets anywhere new, that adds a move. If not, the body is put back.
  template <typename Steer>
  bool attempt(const Steer& steer) {
    return leaper().attempt(steer);
  }

  // Where to steer at the end of the path. For the void, it is infinitely far down.
  [[nodiscard]] Vec3 aim() const;
  [[nodiscard]] Vec3 point_of(const Waypoint& point) const { return point.feet_in(model_.grid()); }

  [[nodiscard]] InputDriver& driver() { return driver_; }
  [[nodiscard]] const ReachModel& model() const { return model_; }
  [[nodiscard]] const Path& path() const { return path_; }
  // Null if the path ends on the ground.
  [[nodiscard]] const Target* target() const { return target_; }
  [[nodiscard]] bool ends_at_target() const { return target_ != nullptr; }
  // The goal, or another new node, once an attempt has got there.
  [[nodiscard]] std::optional<int> reached() const { return reached_; }

 private:
  [[nodiscard]] std::optional<int> end_of_run();
  [[nodiscard]] bool is_on_path(const BodyState& state) const;
  [[nodiscard]] std::optional<Vec3> deadly_point_by(const Waypoint& point) const;

  ReachModel& model_;
  const Path& path_;
  int goal_;
  const IsNew& is_new_;
  const Target* target_;
  InputDriver driver_;
  std::optional<int> reached_;
};

// Adds a run that the body has made from one node to another.
void record_move(ReachModel& model, int from, int to, std::vector<Input> inputs);

}  // namespace levelproof
