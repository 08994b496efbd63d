#include "scenarios/difficulty/section_trials.h"

#include "core/lists.h"

namespace levelproof {
namespace {

// The solvers for lesser bodies have this many cells together.
constexpr std::size_t cell_allowance = 400'000;

}  // namespace

const Target* SectionTrials::target_of(const RouteSection& section) const {
  const int target = model().graph().nodes()[section.end].target;
  return target < 0 ? nullptr : &model().target(target);
}

std::vector<int> SectionTrials::sections_like(const RouteSection& like, const std::function<bool(int)>& test) const {
  std::vector<int> indices;
  for (int index = 0; index < std::ssize(sections()); ++index) {
    const RouteSection& section = sections()[index];
    if (section.setup == like.setup && section.starts == like.starts && test(index)) indices.push_back(index);
  }
  return indices;
}

OtherBody* SectionTrials::other_body(const ReachSetup& setup) {
  const auto known = std::ranges::find_if(others_, [&](OtherBody& other) { return other.solver().setup() == setup; });
  if (known != others_.end()) return &*known;
  if ((others_.size() + 1) * sections_.solver().base_cells() > cell_allowance) return nullptr;
  return &others_.emplace_back(reach_.workspace, setup, model());
}

std::vector<Answer> SectionTrials::ask(const ReachSetup& setup, const std::vector<int>& indices, int refinements) {
  std::vector answers(indices.size(), Answer::Undecided);
  OtherBody* other = steps_left > 0 ? other_body(setup) : nullptr;
  if (other == nullptr) return answers;
  ReachSolver& solver = other->solver();
  const std::vector<int> starts = other->copies_of(sections()[indices.front()].starts);
  const std::vector<int> ends = other->copies_of(mapped(indices, [&](int index) { return sections()[index].end; }));
  // A question limits each of its floods, so they are asked for one at a time.
  for (int round = 0; round <= refinements && steps_left > 0 && has(answers, Answer::Undecided); ++round) {
    const std::int64_t before = solver.steps();
    const Outcome outcome =
        solver.ask({starts, ends, Question::Extent::AllWanted, std::min(round, 1), steps_left, hasty_dense_work});
    steps_left -= solver.steps() - before;
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (answers[i] == Answer::Undecided) answers[i] = outcome.answers[i];
    }
  }
  return answers;
}

std::vector<JumpGauge*> SectionTrials::gauges_of(const RouteSection& section, const Route& route,
                                                 std::span<const BodyState> states, const Target* target) {
  std::vector<JumpGauge*> gauges;
  for (PlayedJump& jump : jumps_of(route, states, model().controller(), target)) {
    const int from = model().node_under(jump.take_off());
    const int to = jump.target != nullptr ? -1 : model().node_under(jump.end());
    if (from >= 0 && to >= 0 && model().graph().component_of(from) == model().graph().component_of(to)) continue;
    gauges.push_back(&gauges_.emplace_back(model().world(), section.setup, std::move(jump)));
  }
  return gauges;
}

const std::vector<JumpGauge*>& SectionTrials::own_gauges_of(const RouteSection& section, int run) {
  const Stretch& stretch = (*reach_.runs)[run];
  const Target* target = run == section.stretches.back() ? target_of(section) : nullptr;
  const auto [entry, is_new] = stretch_gauges_.try_emplace({run, target});
  if (is_new && !stretch.route.is_on_foot) entry->second = gauges_of(section, stretch.route, stretch.states, target);
  return entry->second;
}

}  // namespace levelproof
