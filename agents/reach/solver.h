// The reach solver decides where one body can get in one world, and keeps what it has proven for the next question.
//
// The flood proposes paths and the body tries them. Where a path is neither travelled nor ruled out, the cells along it
// are halved and both go again. What the body can do comes from the table of moves (agents/moves/move_type.h).
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <vector>

#include "agents/moves/ride.h"
#include "agents/reach/envelope_audit.h"
#include "agents/reach/flood.h"
#include "agents/reach/route.h"

namespace levelproof {

// Ground that no verdict depends on is worth a little refinement if there is this much of it.
inline constexpr double notable_area_m2 = 1;

// New cells for one question, beyond as many as the level began with.
inline constexpr std::size_t min_cell_budget = 400'000;

// Among fine detail, a question on which the verdict does not depend is worth this much work.
inline constexpr std::int64_t hasty_dense_work = 1'000'000;

enum class Answer : std::uint8_t { Proven, Impossible, Undecided };

struct Question {
  enum class Extent : std::uint8_t {
    AnyWanted,  // one of the wanted nodes is enough
    AllWanted,
    Everywhere,  // also explore what leads to none of them
  };
  std::vector<int> starts;
  std::vector<int> wanted;
  Extent extent = Extent::AllWanted;
  int max_refinements = 60;
  std::int64_t max_steps = Flood::unlimited;       // of a flood and its scouts, if less than the solver's budget
  std::int64_t max_dense_work = Flood::unlimited;  // see ReachModel::dense_work

  template <typename IsKnown>
  [[nodiscard]] bool is_answered(const IsKnown& is_known) const {
    return extent == Extent::AnyWanted ? std::ranges::any_of(wanted, is_known) : std::ranges::all_of(wanted, is_known);
  }
};

struct Outcome {
  std::vector<Answer> answers;                       // for each wanted node
  std::vector<std::optional<Vec3>> doubtful_points;  // where a possible path to each leaves proven ground
  std::vector<int> possible;                         // a node of each component that is not proven but might be reached
  bool is_complete = false;                          // `possible` leaves nothing out

  // The answer to "can it get to any of them?".
  [[nodiscard]] Answer any() const {
    if (std::ranges::count(answers, Answer::Proven) > 0) return Answer::Proven;
    return std::ranges::count(answers, Answer::Undecided) > 0 ? Answer::Undecided : Answer::Impossible;
  }
};

// A body, and the state of the doors that it finds.
struct ReachSetup {
  WorldState doors;
  Body body;

  friend bool operator==(const ReachSetup&, const ReachSetup&) = default;
};

// Answers the solver's questions for a move that its flood cannot bound.
class ReachSearch {
 public:
  ReachSearch() = default;
  ReachSearch(const ReachSearch&) = delete;
  ReachSearch& operator=(const ReachSearch&) = delete;
  virtual ~ReachSearch() = default;

  [[nodiscard]] virtual Outcome ask(const Question& question) = 0;
  // Counts the work done since it was made.
  [[nodiscard]] virtual std::int64_t steps() const = 0;
};

class ReachSolver {
 public:
  // How often a path is sought again after the body has failed to follow it.
  static constexpr int max_repairs = 12;

  // With a game's own controller, nothing is ruled out once a run has left the envelope of `body`.
  ReachSolver(const World& world, const WorldState& state, const Body& body, const Box& window, int threads,
              const ReachModel* like = nullptr);
  ReachSolver(const ReachSolver&) = delete;
  ReachSolver& operator=(const ReachSolver&) = delete;

  // Touching `entrance` lets the body go to `exit`.
  void add_teleport(int entrance, int exit) { model_.graph().add_move({entrance, exit, MoveKind::Teleport, {}}); }

  [[nodiscard]] Outcome ask(const Question& question);

  // For each node, whether the body would fit through to it if it could fly.
  [[nodiscard]] std::vector<bool> is_open_to(const std::vector<int>& starts, const std::vector<int>& nodes) const;

  // One unbroken run from a start to the goal, for a goal that is proven. Nothing if the body fails to repeat it.
  [[nodiscard]] std::optional<Route> travel(const std::vector<int>& starts, int goal);

  struct Fall {
    int move;
    Vec3 hole;  // its middle, seen from above
  };
  // Tries paths into the void that leave the world far from each other, and returns those that fell out.
  [[nodiscard]] std::vector<Fall> find_falls(const std::vector<int>& starts, double spacing, int most);

  // Budgets count work, never seconds, so that a result does not depend on the machine. This is one question's.
  [[nodiscard]] std::int64_t step_budget() const { return 2'000'000 + 30 * static_cast<std::int64_t>(base_cells_); }
  [[nodiscard]] std::int64_t steps() const { return flood_.steps() + (search_ ? search_->steps() : 0); }
  // The size of the grid before any refinement.
  [[nodiscard]] std::size_t base_cells() const { return base_cells_; }
  [[nodiscard]] ReachSetup setup() const { return {model_.controller().world_state(), model_.body()}; }
  [[nodiscard]] ReachModel& model() { return model_; }
  [[nodiscard]] const ReachModel& model() const { return model_; }
  [[nodiscard]] const EnvelopeAudit& audit() const { return audit_; }
  [[nodiscard]] const MoveGraph& graph() const { return model_.graph(); }
  [[nodiscard]] const std::vector<std::unique_ptr<Ride>>& rides() const { return rides_; }

 private:
  friend class ReachQuery;

  [[nodiscard]] bool do_bounds_hold(std::span<const int> starts);

  ReachModel model_;
  Flood flood_;
  std::vector<std::unique_ptr<Ride>> rides_;
  std::unique_ptr<ReachSearch> search_;  // null unless a move brings its own
  EnvelopeAudit audit_;
  std::size_t base_cells_;
  std::set<std::array<int, 4>> tried_;  // start, length, last span and goal of each way that failed
  int failed_plays_ = 0;
  std::map<std::array<int, 2>, int> rushes_;  // how many were tried, by the components at their ends
};

}  // namespace levelproof
