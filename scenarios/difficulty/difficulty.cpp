// Rates how hard each target is: the moves that it needs, and the tightest jump on the easiest route that is found.
#include "agents/reach/nodes.h"
#include "core/lists.h"
#include "scenarios/difficulty/detours.h"
#include "scenarios/difficulty/jump_gauge.h"
#include "scenarios/difficulty/sections.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// The solvers for lesser bodies have this many cells together.
constexpr std::size_t cell_allowance = 400'000;
// The search for needs may take this many steps, and this share of the check's own. That for easier routes gets twice
// that.
constexpr std::int64_t min_step_allowance = 100'000;
constexpr double step_share = 0.25;
constexpr int needs_refinements = 5;
constexpr int easier_refinements = 1;
// Another route is sought this often, and must be easier by this much.
constexpr int max_easier_routes = 5;
constexpr double easier_by_m = 0.15;
constexpr double comfortable_slack_m = 1;
// A move begins this near to its take-off.
constexpr double take_off_range_m = 1;

// The names of moves, in the order of their table.
using MoveNames = std::vector<std::string_view>;

// What is known of one section of a route.
struct Rating {
  MoveNames used{};     // by some route
  MoveNames settled{};  // those of them that need no more asking about
  bool was_tried_plain = false;
  bool has_jumpless_route = false;
  Difficulty difficulty{};
  JumpGauge* tightest = nullptr;  // null if it has no jump with less than ample slack
  double slack = ample_slack_m;
  const JumpGauge* challenged = nullptr;  // the last that a way round was sought for
  int rounds = 0;
  std::vector<Box> shunned{};
};

// A solver for a lesser body, which knows some nodes of the check's.
class OtherBody {
 public:
  OtherBody(const Workspace& workspace, const ReachSetup& setup, const ReachModel& original)
      : original_(original),
        solver_(workspace.world(), setup.doors, setup.body, workspace.bounds(), workspace.threads(), {}, &original) {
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

class DifficultyCheck {
 public:
  explicit DifficultyCheck(Reach& reach) : reach_(reach), world_(reach.workspace.world()), sections_(reach) {}

  void run() {
    std::vector<std::pair<const Objective*, std::vector<int>>> routes;
    for (const bool of_goals : {true, false}) {
      for (const Objective& objective : reach_.objectives) {
        if (objective.run && objective.is_goal == of_goals)
          routes.emplace_back(&objective, sections_.on_way_to(objective));
      }
    }
    ratings_.resize(sections_.all().size());
    for (int index = 0; index < std::ssize(ratings_); ++index) find_used_moves(index);
    const auto allowance = min_step_allowance + std::llround(step_share * static_cast<double>(reach_.solver->steps()));
    steps_left_ = allowance;
    for (int index = 0; index < std::ssize(ratings_); ++index) try_plain_jumps(index);
    for (int index = 0; index < std::ssize(ratings_); ++index) settle_spare_moves(index);
    for (int index = 0; index < std::ssize(ratings_); ++index) find_needs(index);
    for (int index = 0; index < std::ssize(ratings_); ++index) find_alternatives(index);
    for (int index = 0; index < std::ssize(ratings_); ++index) rate_own_route(index);
    steps_left_ = 2 * allowance;
    seek_easier_routes();
    for (const auto& [objective, sections] : routes) {
      std::optional<Difficulty>& difficulty = reach_.result_of(*objective).difficulty;
      if (!difficulty) difficulty = difficulty_over(sections);
    }
  }

 private:
  [[nodiscard]] const RouteSection& section_at(int index) const { return sections_.all()[index]; }
  [[nodiscard]] const ReachModel& model() const { return sections_.solver().model(); }

  [[nodiscard]] const Target* target_of(const RouteSection& section) const {
    const int target = model().graph().nodes()[section.end].target;
    return target < 0 ? nullptr : &model().target(target);
  }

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
                     ratings_[index].used);
    }
  }

  // Null once the allowance is used up.
  [[nodiscard]] OtherBody* other_body(const ReachSetup& setup) {
    const auto known = std::ranges::find_if(others_, [&](OtherBody& other) { return other.solver().setup() == setup; });
    if (known != others_.end()) return &*known;
    if ((others_.size() + 1) * sections_.solver().base_cells() > cell_allowance) return nullptr;
    return &others_.emplace_back(reach_.workspace, setup, model());
  }

  // Whether each of these sections, which have the same starts, can be done with that setup.
  [[nodiscard]] std::vector<Answer> ask(const ReachSetup& setup, const std::vector<int>& indices, int refinements) {
    std::vector answers(indices.size(), Answer::Undecided);
    OtherBody* other = steps_left_ > 0 ? other_body(setup) : nullptr;
    if (other == nullptr) return answers;
    ReachSolver& solver = other->solver();
    const std::vector<int> starts = other->copies_of(section_at(indices.front()).starts);
    const std::vector<int> ends = other->copies_of(mapped(indices, [&](int index) { return section_at(index).end; }));
    // A question limits each of its floods, so they are asked for one at a time.
    for (int round = 0; round <= refinements && steps_left_ > 0 && has(answers, Answer::Undecided); ++round) {
      const std::int64_t before = solver.steps();
      const Outcome outcome =
          solver.ask({starts, ends, Question::Extent::AllWanted, std::min(round, 1), steps_left_, hasty_dense_work});
      steps_left_ -= solver.steps() - before;
      for (std::size_t i = 0; i < answers.size(); ++i) {
        if (answers[i] == Answer::Undecided) answers[i] = outcome.answers[i];
      }
    }
    return answers;
  }

  // The sections that begin as this one does, and pass the test.
  template <typename Test>
  [[nodiscard]] std::vector<int> sections_like(const RouteSection& like, const Test& test) const {
    std::vector<int> indices;
    for (int index = 0; index < std::ssize(ratings_); ++index) {
      const RouteSection& section = section_at(index);
      if (section.setup == like.setup && section.starts == like.starts && test(index)) indices.push_back(index);
    }
    return indices;
  }

  // A body with many moves uses them where it need not, and one with none is far quicker to solve for.
  void try_plain_jumps(int first) {
    MoveNames others;
    for (const MoveType& move : moves_of(section_at(first).setup.body, world_)) {
      if (move.remove != nullptr && move.press != nullptr) others.push_back(move.name);
    }
    const auto is_other = [&](std::string_view move) { return has(others, move); };
    const auto is_due = [&](int index) { return std::ranges::any_of(ratings_[index].used, is_other); };
    if (others.size() < 2 || ratings_[first].was_tried_plain || !is_due(first)) return;
    const std::vector<int> indices = sections_like(section_at(first), is_due);
    const std::vector<Answer> answers = ask(without(section_at(first).setup, others), indices, 0);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      ratings_[indices[i]].was_tried_plain = true;
      if (answers[i] == Answer::Proven) std::erase_if(ratings_[indices[i]].used, is_other);
    }
  }

  // The moves that the lesser body's route uses, once it has been proven to have one.
  [[nodiscard]] std::optional<MoveNames> moves_used_with(const ReachSetup& setup, int index) {
    OtherBody& other = *other_body(setup);
    const std::optional<Route> route = other.travel(section_at(index));
    if (!route) return std::nullopt;
    CharacterController& controller = other.solver().model().controller();
    const std::vector<BodyState> states = replay(controller, *route);
    if (jumps_of(*route, states, controller, nullptr).empty()) ratings_[index].has_jumpless_route = true;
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
    for (JumpGauge* gauge : own_gauges_of(section, run)) {
      const std::ptrdiff_t in_jump = count_differences(lesser, gauge->jump().states, gauge->jump().inputs);
      if (in_jump > 0 && !gauge->is_made_by(body)) return false;
      uses -= in_jump;
    }
    return entry->second = uses == 0;
  }

  // That takes no solver.
  void settle_spare_moves(int index) {
    const RouteSection& section = section_at(index);
    Rating& rating = ratings_[index];
    for (const std::string_view move : rating.used) {
      const auto is_spare = [&](int run) { return does_without(section, run, move); };
      if (rating.used.size() > 2 && std::ranges::all_of(section.stretches, is_spare)) rating.settled.push_back(move);
    }
  }

  // A move is not needed if any route that was travelled does without it. No move takes the steps of the others.
  void find_needs(int first) {
    for (const std::string_view move : ratings_[first].used) {
      const auto is_open = [&](int index) {
        return has(ratings_[index].used, move) && !has(ratings_[index].settled, move);
      };
      if (!is_open(first)) continue;
      const std::vector<int> indices = sections_like(section_at(first), is_open);
      const ReachSetup setup = without(section_at(first).setup, {move});
      const auto is_left = [&](std::string_view other) { return !has(ratings_[first].settled, other); };
      const std::int64_t kept = steps_left_ - steps_left_ / std::ranges::count_if(ratings_[first].used, is_left);
      steps_left_ -= kept;
      const std::vector<Answer> answers = ask(setup, indices, needs_refinements);
      steps_left_ = std::max<std::int64_t>(steps_left_, 0) + kept;
      for (std::size_t i = 0; i < indices.size(); ++i) {
        Rating& rating = ratings_[indices[i]];
        rating.settled.push_back(move);
        if (answers[i] == Answer::Impossible) rating.difficulty.needs.emplace_back(move);
        if (answers[i] == Answer::Undecided) rating.difficulty.might_need.emplace_back(move);
        if (answers[i] == Answer::Proven && rating.used.size() > 1)
          clear_unused(rating, moves_used_with(setup, indices[i]));
      }
    }
  }

  static void clear_unused(Rating& rating, const std::optional<MoveNames>& used) {
    for (const std::string_view move : rating.used) {
      if (!used || has(*used, move)) continue;
      rating.settled.push_back(move);
      std::erase(rating.difficulty.might_need, move);
    }
  }

  // Where a move can be done without, each that takes its place is removed in turn, until no way or no move is left.
  void find_alternatives(int index) {
    const RouteSection& section = section_at(index);
    Rating& rating = ratings_[index];
    const auto is_spare = [&](std::string_view move) {
      return !has(rating.difficulty.needs, std::string(move)) && !has(rating.difficulty.might_need, std::string(move));
    };
    MoveNames removed;
    for (MoveNames used = rating.used; std::ranges::any_of(used, is_spare);) {
      // Most other moves build on the plain jump, so it goes last.
      std::stable_partition(used.begin(), used.end(), [](std::string_view move) { return move != jump_move().name; });
      removed.push_back(*std::ranges::find_if(used, is_spare));
      const ReachSetup setup = without(section.setup, removed);
      const Answer answer = ask(setup, {index}, needs_refinements).front();
      if (answer == Answer::Impossible && removed.size() > 1)
        rating.difficulty.needs_one_of.assign(removed.begin(), removed.end());
      used = (answer == Answer::Proven ? moves_used_with(setup, index) : std::nullopt).value_or(MoveNames());
    }
  }

  [[nodiscard]] std::vector<JumpGauge*> gauges_of(const RouteSection& section, const Route& route,
                                                  std::span<const BodyState> states, const Target* target) {
    std::vector<JumpGauge*> gauges;
    for (PlayedJump& jump : jumps_of(route, states, model().controller(), target)) {
      const int from = model().node_under(jump.take_off());
      const int to = jump.target != nullptr ? -1 : model().node_under(jump.end());
      if (from >= 0 && to >= 0 && model().graph().component_of(from) == model().graph().component_of(to)) continue;
      gauges.push_back(&gauges_.emplace_back(world_, section.setup, std::move(jump)));
    }
    return gauges;
  }

  // It stops at a jump that is no easier than `to_beat`.
  [[nodiscard]] static std::pair<JumpGauge*, double> tightest_of(const std::vector<JumpGauge*>& gauges,
                                                                 double to_beat) {
    std::pair<JumpGauge*, double> tightest{nullptr, ample_slack_m};
    for (auto gauge = gauges.begin(); gauge != gauges.end() && tightest.second > to_beat; ++gauge) {
      if (const double slack = (*gauge)->slack(tightest.second); slack < tightest.second) tightest = {*gauge, slack};
    }
    return tightest;
  }

  [[nodiscard]] const std::vector<JumpGauge*>& own_gauges_of(const RouteSection& section, int run) {
    const Stretch& stretch = (*reach_.runs)[run];
    const Target* target = run == section.stretches.back() ? target_of(section) : nullptr;
    const auto [entry, is_new] = stretch_gauges_.try_emplace({run, target});
    if (is_new && !stretch.route.is_on_foot) entry->second = gauges_of(section, stretch.route, stretch.states, target);
    return entry->second;
  }

  void rate_own_route(int index) {
    if (ratings_[index].has_jumpless_route) return;
    const RouteSection& section = section_at(index);
    std::vector<JumpGauge*> gauges;
    for (const int run : section.stretches) std::ranges::copy(own_gauges_of(section, run), std::back_inserter(gauges));
    std::tie(ratings_[index].tightest, ratings_[index].slack) = tightest_of(gauges, -1);
  }

  // The solver proves the first way that it finds, and routes are short rather than easy. The tightest section goes
  // first.
  void seek_easier_routes() {
    const auto is_open = [&](const Rating& rating) {
      return rating.slack < comfortable_slack_m && rating.challenged != rating.tightest &&
             rating.rounds < max_easier_routes;
    };
    for (;;) {
      const auto next =
          std::ranges::min_element(ratings_, {}, [&](const Rating& r) { return is_open(r) ? r.slack : infinity; });
      if (next == ratings_.end() || !is_open(*next)) break;
      JumpGauge* tightest = next->tightest;
      const RouteSection& like = section_at(static_cast<int>(next - ratings_.begin()));
      ReachSetup weaker = like.setup;
      weaker.body = tightest->weakening_by(next->slack + easier_by_m).of(weaker.body);
      const std::vector<int> indices = sections_like(like, [&](int index) {
        Rating& rating = ratings_[index];
        if (!is_open(rating) || rating.tightest != tightest) return false;
        rating.challenged = tightest;
        ++rating.rounds;
        return may_avoid(tightest->jump(), weaker.body, section_at(index)) && !try_known_moves(index);
      });
      if (!indices.empty()) challenge(weaker, indices);
    }
    if (is_cut_short_) {
      reach_.output.notes.push_back(
          {NoteKind::LeftOut,
           "the search for easier routes was cut short, so a target may have more slack than is given"});
    }
  }

  // A body that is too weak for the tightest jump finds another way, if there is one.
  void challenge(const ReachSetup& weaker, const std::vector<int>& indices) {
    is_cut_short_ = is_cut_short_ || steps_left_ <= 0 || other_body(weaker) == nullptr;
    const std::vector<Answer> answers = ask(weaker, indices, easier_refinements);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (answers[i] != Answer::Proven) continue;
      OtherBody& other = *other_body(weaker);
      if (const std::optional<Route> route = other.travel(section_at(indices[i])))
        take_if_easier(indices[i], *route, replay(other.solver().model().controller(), *route));
    }
  }

  // Another path over the moves that are proven already takes no solver. Returns whether it is easier.
  bool try_known_moves(int index) {
    const RouteSection& section = section_at(index);
    const PlayedJump& jump = ratings_[index].tightest->jump();
    const MoveGraph& graph = model().graph();
    std::vector<Box>& shunned = ratings_[index].shunned;
    shunned.push_back(Box{jump.take_off().feet, jump.take_off().feet}.grown(take_off_range_m));
    const std::vector<Hop> path = PathSearch(graph, section.starts, shunned).path_to(section.end);
    const auto takes_off_there = [&](const Hop& from, const Hop& to) {
      return to.move >= 0 && shunned.back().contains(graph.nodes()[from.node].feet);
    };
    if (path.size() < 2 || std::ranges::adjacent_find(path, takes_off_there) != path.end()) return false;
    CharacterController controller(world_, section.setup.doors, model().body());
    const FollowedPath followed = follow_path(model(), controller, graph.nodes()[path.front().node].state(), path);
    return followed.route && take_if_easier(index, *followed.route, followed.states);
  }

  [[nodiscard]] bool may_avoid(const PlayedJump& jump, const Body& body, const RouteSection& section) {
    if (!detours_) detours_.emplace(reach_.solver->model(), reach_.starts);
    const LargeVector<Node>& nodes = model().graph().nodes();
    const Target* target = target_of(section);
    const Vec3& end = nodes[section.end].feet;
    return detours_->may_avoid(jump, body, mapped(section.starts, [&](int start) { return nodes[start].state(); }),
                               target != nullptr ? target->bounds() : Box{end, end});
  }

  bool take_if_easier(int index, const Route& route, std::span<const BodyState> states) {
    Rating& rating = ratings_[index];
    const auto [tightest, slack] = tightest_of(gauges_of(section_at(index), route, states, nullptr), rating.slack);
    if (slack <= rating.slack) return false;
    rating.tightest = tightest;
    rating.slack = slack;
    return true;
  }

  [[nodiscard]] Difficulty difficulty_over(const std::vector<int>& sections) {
    Difficulty whole;
    const Rating* tightest = nullptr;
    for (const int index : sections) {
      const Rating& rating = ratings_[index];
      std::ranges::copy(rating.difficulty.needs, std::back_inserter(whole.needs));
      std::ranges::copy(rating.difficulty.might_need, std::back_inserter(whole.might_need));
      if (rating.slack < (tightest == nullptr ? ample_slack_m : tightest->slack)) tightest = &rating;
    }
    const auto is_needed = [&](const std::string& move) { return has(whole.needs, move); };
    std::erase_if(whole.might_need, is_needed);
    for (const int index : sections) {
      const std::vector<std::string>& choice = ratings_[index].difficulty.needs_one_of;
      if (whole.needs_one_of.empty() && std::ranges::none_of(choice, is_needed)) whole.needs_one_of = choice;
    }
    for (std::vector<std::string>* moves : {&whole.needs, &whole.needs_one_of, &whole.might_need}) {
      std::ranges::sort(*moves);
      moves->erase(std::unique(moves->begin(), moves->end()), moves->end());
    }
    if (tightest == nullptr) return whole;
    const auto [ticks, is_new] = ticks_.try_emplace(tightest->tightest);
    if (is_new) ticks->second = tightest->tightest->ticks();
    const PlayedJump& jump = tightest->tightest->jump();
    whole.tightest_jump = {jump.take_off().feet, jump.end().feet, tightest->slack, ticks->second};
    return whole;
  }

  Reach& reach_;
  const World& world_;
  RouteSections sections_;
  std::int64_t steps_left_ = 0;
  bool is_cut_short_ = false;
  std::vector<Rating> ratings_;  // by section
  std::optional<Detours> detours_;
  std::deque<OtherBody> others_;
  std::deque<JumpGauge> gauges_;
  std::map<std::pair<int, const Target*>, std::vector<JumpGauge*>> stretch_gauges_;
  std::map<JumpGauge*, int> ticks_;
  std::map<std::pair<int, std::string_view>, bool> is_spare_;  // by run and move
};

}  // namespace

void rate_difficulty(Reach& reach) {
  if (reach.runs) DifficultyCheck(reach).run();
}

void add_difficulty_metrics(CheckResult& output) {
  for (const std::string prefix : {"reach.", "reach.goal_"}) {
    std::optional<JumpSlack> least;
    std::size_t most_moves = 0;
    for (const TargetResult& target : output.targets) {
      if (!target.difficulty || (prefix != "reach." && target.kind != "goal")) continue;
      const Difficulty& difficulty = *target.difficulty;
      const JumpSlack ample{.distance = ample_slack_m, .ticks = ample_slack_ticks};
      const JumpSlack own = difficulty.tightest_jump.value_or(ample);
      least = {.distance = std::min(own.distance, least.value_or(ample).distance),
               .ticks = std::min(own.ticks, least.value_or(ample).ticks)};
      most_moves = std::max(most_moves, difficulty.needs.size() + difficulty.might_need.size() +
                                            (difficulty.needs_one_of.empty() ? 0 : 1));
    }
    if (!least) continue;
    output.metrics[prefix + "jump_slack_m"] = least->distance;
    output.metrics[prefix + "jump_slack_ticks"] = least->ticks;
    output.metrics[prefix + "moves_needed"] = static_cast<double>(most_moves);
  }
}

}  // namespace levelproof
