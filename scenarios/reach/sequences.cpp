// Reports the targets that the player gets to without something that their `after` lists: `sequence-break`.
#include <fmt/core.h>

#include "core/lists.h"
#include "scenarios/reach/skipping.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// A fence at the very limit of the body's reach rules routes out. One this much wider keeps a route clear of the key.
constexpr double fence_margin_m = 0.1;

struct Skip {
  Answer answer = Answer::Impossible;
  std::optional<ShownRun> run{};
};

// Asks about the targets of a player who skips one set of actions.
class SkipTrial {
 public:
  SkipTrial(Reach& reach, Skipping& plain, std::vector<int> skipped)
      : reach_(reach), plain_(plain), skipped_(std::move(skipped)), touchable_(skipped_) {
    // Nobody defeats an enemy in passing.
    std::erase_if(touchable_, [&](int action) { return action_of(action).kind == ActionKind::Defeat; });
  }

  // Whoever brushes a key has taken it. Where the first route does, the level is solved again with the key fenced off.
  [[nodiscard]] std::vector<Skip> run(const std::vector<const Objective*>& targets) const {
    std::vector<Skip> skips = ask(plain_, targets);
    std::vector<int> starts = reach_.starts;
    std::erase_if(starts, [&](int start) { return is_touched(reach_.solver->graph().nodes()[start].state()); });
    if (starts.empty()) return std::vector<Skip>(targets.size());
    for (const double margin : {0.0, fence_margin_m}) {
      if (std::ranges::none_of(skips, [&](const Skip& skip) { return brushes(skip); })) break;
      const Level level = fenced_off(reach_.workspace, touchable_, margin);
      Workspace workspace(level, reach_.workspace.profile(), reach_.workspace);
      Skipping fenced(reach_, workspace, starts);
      for (std::size_t i = 0; i < skips.size(); ++i) {
        if (!brushes(skips[i])) continue;
        Skip again = ask(fenced, {targets[i]}).front();
        if (again.run || (margin == 0 && again.answer == Answer::Impossible)) skips[i] = std::move(again);
      }
    }
    for (Skip& skip : skips) {
      if (brushes(skip)) skip = {Answer::Undecided};
    }
    return skips;
  }

 private:
  [[nodiscard]] const Action& action_of(int action) const { return reach_.workspace.locks().actions()[action]; }

  [[nodiscard]] bool is_touched(const BodyState& state) const {
    const ReachModel& model = plain_.model();
    return std::ranges::any_of(touchable_, [&](int action) {
      const int node = plain_.progression().regions().node_of_action(action);
      return touches(model.target(model.graph().nodes()[node].target), reach_.controller(), state);
    });
  }

  [[nodiscard]] bool brushes(const Skip& skip) const {
    return skip.run && std::ranges::any_of(skip.run->states, [&](const BodyState& s) { return is_touched(s); });
  }

  [[nodiscard]] std::vector<Skip> ask(Skipping& skipping, const std::vector<const Objective*>& targets) const {
    skipping.progression().skip(skipped_);
    const std::vector<int> nodes = mapped(targets, [&](const Objective* target) { return skipping.node_of(*target); });
    const std::vector<Answer> answers = skipping.progression().decide(skipping.starts(), nodes);
    std::vector<Skip> skips;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      Skip& skip = skips.emplace_back(Skip{answers[i]});
      if (skip.answer == Answer::Proven) skip.run = skipping.play_to(nodes[i]);
      if (skip.answer == Answer::Proven && !skip.run) skip.answer = Answer::Undecided;
    }
    return skips;
  }

  Reach& reach_;
  Skipping& plain_;
  std::vector<int> skipped_;
  std::vector<int> touchable_;  // those of them that a touch does
};

class SequenceCheck {
 public:
  explicit SequenceCheck(Reach& reach) : reach_(reach) {}

  BrokenSequences run() {
    std::vector<const Objective*> targets;
    for (const Objective& objective : reach_.objectives) {
      if (objective.run && reach_.workspace.locks().sequences().contains(objective.marker))
        targets.push_back(&objective);
    }
    std::ranges::stable_sort(targets, std::greater(), &Objective::is_goal);
    for (const Objective* target : targets) add_questions(*target);
    if (!questions_.empty()) {
      Skipping skipping(reach_);
      for (const SkipQuestion& question : questions_) answer(question, skipping);
    }
    for (const auto& [marker, doubt] : doubts_) {
      if (!has(reported_, marker)) reach_.output.doubts.push_back(doubt);
    }
    return std::move(broken_);
  }

 private:
  // The targets that must not be reached by a player who skips the actions.
  struct SkipQuestion {
    std::vector<int> skipped;
    std::string name;
    std::vector<const Objective*> targets{};
  };

  void add_doubt(const Objective& target, DoubtKind kind, const std::string& message) {
    const TargetResult& result = reach_.result_of(target);
    doubts_.try_emplace(target.marker, Doubt{"sequence-break", result.name, result.position, message, kind});
  }

  // A need that takes all of several things is named by the one that is skipped.
  [[nodiscard]] std::string name_of_skipped(const Need& need, const std::vector<int>& skipped) const {
    if (need.count == 1) return need.name;
    if (need.key_id >= 0) return fmt::format("{} of {}", need.count, need.name);
    const Action& action = reach_.workspace.locks().actions()[skipped.front()];
    const std::string& name = reach_.level().markers[action.marker].name;
    return action.kind == ActionKind::Defeat ? fmt::format("defeating {} in {}", name, need.name) : name;
  }

  void add_questions(const Objective& target) {
    const std::string& name = reach_.result_of(target).name;
    for (const Need& need : reach_.workspace.locks().sequences().at(target.marker)) {
      const auto ways = ways_to_skip(need);
      if (!ways) {
        add_doubt(
            target, DoubtKind::SearchLimit,
            fmt::format("there are too many ways to lack {} of {} on the way to {}", need.count, need.name, name));
        continue;
      }
      if (need.count == 0) {
        reach_.output.notes.push_back(
            {NoteKind::LeftOut, fmt::format("{} comes after {}, which has no enemy to skip", name, need.name)});
      }
      if (!need.actions.empty() && std::ssize(need.actions) < need.count) {
        add_doubt(target, DoubtKind::Ambiguous,
                  fmt::format("{} comes after {} of {}, but the level has {}; change its \"after\"", name, need.count,
                              need.name, need.actions.size()));
      }
      for (const std::vector<int>& skipped : *ways) {
        auto question = std::ranges::find(questions_, skipped, &SkipQuestion::skipped);
        if (question == questions_.end())
          question = questions_.insert(question, {skipped, name_of_skipped(need, skipped)});
        question->targets.push_back(&target);
      }
    }
  }

  // The component of the open solver from which the run touches its target.
  [[nodiscard]] int last_ground_of(const ShownRun& run) const {
    for (std::size_t tick = run.states.size(); tick-- > 0;) {
      if (const int node = reach_.solver->model().node_under(run.states[tick]); node >= 0)
        return reach_.solver->graph().component_of(node);
    }
    return -1;
  }

  // Targets that are touched from the same ground are one finding.
  void answer(const SkipQuestion& question, Skipping& skipping) {
    std::vector<const Objective*> targets = question.targets;
    std::erase_if(targets, [&](const Objective* target) { return has(reported_, target->marker); });
    if (targets.empty()) return;
    const std::vector<Skip> skips = SkipTrial(reach_, skipping, question.skipped).run(targets);
    std::map<int, std::size_t> findings;  // by component
    for (std::size_t i = 0; i < targets.size(); ++i) {
      const TargetResult& result = reach_.result_of(*targets[i]);
      if (skips[i].answer == Answer::Undecided) {
        add_doubt(*targets[i], DoubtKind::Unproven,
                  fmt::format("the body found no route to {} without {}, but one could not be ruled out", result.name,
                              question.name));
      }
      if (!skips[i].run) continue;
      const ShownRun& run = *skips[i].run;
      reported_.push_back(targets[i]->marker);
      broken_.emplace_back(question.skipped, run);
      if (const auto [same, is_new] = findings.try_emplace(last_ground_of(run), reach_.output.findings.size());
          !is_new) {
        reach_.output.findings[same->second].consequences.push_back(result.name);
        continue;
      }
      run.show_in(reach_.add_finding("sequence-break", reach_.severity_from_spawn(), result.name, result.position,
                                     fmt::format("{} can get to {} without {}{}", player_body, result.name,
                                                 question.name, run.jumps_in(reach_.level()))));
    }
  }

  Reach& reach_;
  std::vector<SkipQuestion> questions_;
  std::vector<int> reported_;    // markers
  std::map<int, Doubt> doubts_;  // by marker
  BrokenSequences broken_;
};

}  // namespace

void check_sequences(Reach& reach) {
  const Workspace& workspace = reach.workspace;
  // Once crates have been pushed, the check's starts are no longer the spawns.
  if (reach.solver->setup() == workspace.setup_of(reach.progress))
    check_locked_doors(reach, SequenceCheck(reach).run());
  const bool has_rules = !workspace.locks().sequences().empty() || !workspace.profile().require.locked_doors.empty();
  if (has_rules && !workspace.world().crates().empty() &&
      std::ranges::count(reach.output.findings, "sequence-break", &Finding::code) == 0)
    doubt_pushing(reach, "sequence-break", "", "that skips something");
}

}  // namespace levelproof
