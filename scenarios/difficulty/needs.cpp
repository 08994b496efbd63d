#include "scenarios/difficulty/needs.h"

#include "core/lists.h"

namespace levelproof {
namespace {

constexpr int needs_refinements = 5;

// The names of moves, in the order of their table.
using MoveNames = std::vector<std::string_view>;

struct MoveTally : SectionNeeds {
  MoveNames used{};     // by some route
  MoveNames settled{};  // those of them that need no more asking about
  bool was_tried_plain = false;
};

// The ticks that go otherwise for this controller, apart from those on ground where the body may take its time.
std::ptrdiff_t count_differences(CharacterController& controller, std::span<const BodyState> states,
                                 std::span<const Input> inputs) {
  std::ptrdiff_t count = 0;
  for (std::size_t tick = 0; tick < inputs.size(); ++tick) {
    const BodyState& after = states[tick + 1];
    if (states[tick].is_standing() && after.is_standing() && controller.world().is_calm(controller.body(), after.feet))
      continue;
    const BodyState next = controller.step(states[tick], inputs[tick]);
    count += next.feet != after.feet || next.velocity != after.velocity || next.fate != after.fate ? 1 : 0;
  }
  return count;
}

class NeedsSearch {
 public:
  explicit NeedsSearch(SectionTrials& trials)
      : trials_(trials), reach_(trials.reach()), world_(reach_.workspace.world()), tallies_(trials.sections().size()) {}

  std::vector<SectionNeeds> run() {
    for (const auto pass :
         {&NeedsSearch::find_used_moves, &NeedsSearch::try_plain_jumps, &NeedsSearch::settle_spare_moves,
          &NeedsSearch::ask_about_moves, &NeedsSearch::find_alternatives}) {
      for (int index = 0; index < std::ssize(tallies_); ++index) (this->*pass)(index);
    }
    return {tallies_.begin(), tallies_.end()};
  }

 private:
  [[nodiscard]] const RouteSection& section_at(int index) const { return trials_.sections()[index]; }

  [[nodiscard]] ReachSetup without(ReachSetup setup, const MoveNames& names) const {
    for (const MoveType& move : moves_of(setup.body, world_)) {
      if (has(names, move.name)) move.remove(setup.body);
    }
    return setup;
  }

  // A move is used if the same inputs take a body without it somewhere else.
  void add_used_moves(const ReachSetup& setup, const Route& route, std::span<const BodyState> states,
                      MoveNames& used) const {
    if (route.is_on_foot) return;
    for (const MoveType& move : moves_of(setup.body, world_)) {
      if (move.remove == nullptr || has(used, move.name)) continue;
      CharacterController lesser(world_, setup.doors, without(setup, {move.name}).body);
      auto expected = states.begin();
      const auto strays = [&](const Route::Leg& leg) {
        BodyState state = *expected++;
        return std::ranges::any_of(leg.inputs, [&](const Input& input) {
          state = lesser.step(state, input);
          return state.feet != expected++->feet;
        });
      };
      if (std::ranges::any_of(route.legs, strays)) used.push_back(move.name);
    }
  }

  void find_used_moves(int index) {
    for (const int run : section_at(index).stretches) {
      const Stretch& stretch = (*reach_.runs)[run];
      if (stretch.route.is_on_foot) continue;
      const CharacterController controller = reach_.runs->controller_of(run);
      add_used_moves({controller.world_state(), controller.body()}, stretch.route, stretch.states,
                     tallies_[index].used);
    }
  }

  // A body with many moves uses them where it need not, and one with none is far quicker to solve for.
  void try_plain_jumps(int first) {
    MoveNames others;
    for (const MoveType& move : moves_of(section_at(first).setup.body, world_)) {
      if (move.is_extra()) others.push_back(move.name);
    }
    const auto is_other = [&](std::string_view move) { return has(others, move); };
    const auto is_due = [&](int index) { return std::ranges::any_of(tallies_[index].used, is_other); };
    if (others.size() < 2 || tallies_[first].was_tried_plain || !is_due(first)) return;
    const std::vector<int> indices = trials_.sections_like(section_at(first), is_due);
    const std::vector<Answer> answers = trials_.ask(without(section_at(first).setup, others), indices, 0);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      tallies_[indices[i]].was_tried_plain = true;
      if (answers[i] == Answer::Proven) std::erase_if(tallies_[indices[i]].used, is_other);
    }
  }

  // The moves that the lesser body's route uses, once it has been proven to have one.
  [[nodiscard]] std::optional<MoveNames> moves_used_with(const ReachSetup& setup, int index) {
    OtherBody& other = *trials_.other_body(setup);
    const std::optional<Route> route = other.travel(section_at(index));
    if (!route) return std::nullopt;
    CharacterController& controller = other.solver().model().controller();
    const std::vector<BodyState> states = replay(controller, *route);
    if (jumps_of(*route, states, controller, nullptr).empty()) tallies_[index].has_jumpless_route = true;
    MoveNames used;
    add_used_moves(setup, *route, states, used);
    return used;
  }

  // Whether the body makes the same way without the move. The jumps are made anew, and all else must stay as it is.
  [[nodiscard]] bool does_without(const RouteSection& section, int run, std::string_view move) {
    const auto [entry, is_new] = is_spare_.try_emplace({run, move});
    if (!is_new) return entry->second;
    const Stretch& stretch = (*reach_.runs)[run];
    const Body body = without(section.setup, {move}).body;
    CharacterController lesser(world_, section.setup.doors, body);
    std::ptrdiff_t uses = 0;
    std::span<const BodyState> states = stretch.states;
    for (const Route::Leg& leg : stretch.route.legs) {
      uses += count_differences(lesser, states, leg.inputs);
      states = states.subspan(leg.inputs.size() + 1);
    }
    for (JumpGauge* gauge : trials_.own_gauges_of(section, run)) {
      const std::ptrdiff_t in_jump = count_differences(lesser, gauge->jump().states, gauge->jump().inputs);
      if (in_jump > 0 && !gauge->is_made_by(body)) return false;
      uses -= in_jump;
    }
    return entry->second = uses == 0;
  }

  // That takes no solver.
  void settle_spare_moves(int index) {
    const RouteSection& section = section_at(index);
    MoveTally& tally = tallies_[index];
    for (const std::string_view move : tally.used) {
      const auto is_spare = [&](int run) { return does_without(section, run, move); };
      if (tally.used.size() > 2 && std::ranges::all_of(section.stretches, is_spare)) tally.settled.push_back(move);
    }
  }

  // A move is not needed if any route that was travelled does without it. No move takes the steps of the others.
  void ask_about_moves(int first) {
    for (const std::string_view move : tallies_[first].used) {
      const auto is_open = [&](int index) {
        return has(tallies_[index].used, move) && !has(tallies_[index].settled, move);
      };
      if (!is_open(first)) continue;
      const std::vector<int> indices = trials_.sections_like(section_at(first), is_open);
      const ReachSetup setup = without(section_at(first).setup, {move});
      const auto is_left = [&](std::string_view other) { return !has(tallies_[first].settled, other); };
      const std::int64_t kept =
          trials_.steps_left - trials_.steps_left / std::ranges::count_if(tallies_[first].used, is_left);
      trials_.steps_left -= kept;
      const std::vector<Answer> answers = trials_.ask(setup, indices, needs_refinements);
      trials_.steps_left = std::max<std::int64_t>(trials_.steps_left, 0) + kept;
      for (std::size_t i = 0; i < indices.size(); ++i) {
        MoveTally& tally = tallies_[indices[i]];
        tally.settled.push_back(move);
        if (answers[i] == Answer::Impossible) tally.difficulty.needs.emplace_back(move);
        if (answers[i] == Answer::Undecided) tally.difficulty.might_need.emplace_back(move);
        if (answers[i] == Answer::Proven && tally.used.size() > 1)
          clear_unused(tally, moves_used_with(setup, indices[i]));
      }
    }
  }

  static void clear_unused(MoveTally& tally, const std::optional<MoveNames>& used) {
    for (const std::string_view move : tally.used) {
      if (!used || has(*used, move)) continue;
      tally.settled.push_back(move);
      std::erase(tally.difficulty.might_need, move);
    }
  }

  // Where a move can be done without, each that takes its place is removed in turn, until no way or no move is left.
  void find_alternatives(int index) {
    const RouteSection& section = section_at(index);
    MoveTally& tally = tallies_[index];
    const auto is_spare = [&](std::string_view move) {
      return !has(tally.difficulty.needs, std::string(move)) && !has(tally.difficulty.might_need, std::string(move));
    };
    MoveNames removed;
    for (MoveNames used = tally.used; std::ranges::any_of(used, is_spare);) {
      // Most other moves build on the plain jump, so it goes last.
      std::stable_partition(used.begin(), used.end(), [](std::string_view move) { return move != jump_move().name; });
      removed.push_back(*std::ranges::find_if(used, is_spare));
      const ReachSetup setup = without(section.setup, removed);
      const Answer answer = trials_.ask(setup, {index}, needs_refinements).front();
      if (answer == Answer::Impossible && removed.size() > 1)
        tally.difficulty.needs_one_of.assign(removed.begin(), removed.end());
      used = (answer == Answer::Proven ? moves_used_with(setup, index) : std::nullopt).value_or(MoveNames());
    }
  }

  SectionTrials& trials_;
  const Reach& reach_;
  const World& world_;
  std::vector<MoveTally> tallies_;                             // by section
  std::map<std::pair<int, std::string_view>, bool> is_spare_;  // by run and move
};

}  // namespace

std::vector<SectionNeeds> find_needs(SectionTrials& trials) { return NeedsSearch(trials).run(); }

}  // namespace levelproof
