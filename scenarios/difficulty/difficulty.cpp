// Rates how hard each target is: the moves that it needs, and the tightest jump on the easiest route that is found.
#include "core/lists.h"
#include "scenarios/difficulty/detours.h"
#include "scenarios/difficulty/needs.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// The search for needs may take this many steps, and this share of the check's own. That for easier routes gets twice
// that.
constexpr std::int64_t min_step_allowance = 100'000;
constexpr double step_share = 0.25;
constexpr int easier_refinements = 1;
// Another route is sought this often, and must be easier by this much.
constexpr int max_easier_routes = 5;
constexpr double easier_by_m = 0.15;
constexpr double comfortable_slack_m = 1;
// A move begins this near to its take-off.
constexpr double take_off_range_m = 1;

// What is known of the jumps of one section of a route.
struct Rating {
  JumpGauge* tightest = nullptr;  // null if it has no jump with less than ample slack
  double slack = ample_slack_m;
  const JumpGauge* challenged = nullptr;  // the last that a way round was sought for
  int rounds = 0;
  std::vector<Box> shunned{};
};

class DifficultyCheck {
 public:
  explicit DifficultyCheck(Reach& reach)
      : reach_(reach), world_(reach.workspace.world()), sections_(reach), trials_(reach, sections_) {}

  void run() {
    std::vector<std::pair<const Objective*, std::vector<int>>> routes;
    for (const bool of_goals : {true, false}) {
      for (const Objective& objective : reach_.objectives) {
        if (objective.run && objective.is_goal == of_goals)
          routes.emplace_back(&objective, sections_.on_way_to(objective));
      }
    }
    ratings_.resize(sections_.all().size());
    const auto allowance = min_step_allowance + std::llround(step_share * static_cast<double>(reach_.solver->steps()));
    trials_.steps_left = allowance;
    needs_ = find_needs(trials_);
    for (int index = 0; index < std::ssize(ratings_); ++index) rate_own_route(index);
    trials_.steps_left = 2 * allowance;
    seek_easier_routes();
    for (const auto& [objective, sections] : routes) {
      std::optional<Difficulty>& difficulty = reach_.result_of(*objective).difficulty;
      if (!difficulty) difficulty = difficulty_over(sections);
    }
  }

 private:
  [[nodiscard]] const RouteSection& section_at(int index) const { return sections_.all()[index]; }
  [[nodiscard]] const ReachModel& model() const { return sections_.solver().model(); }

  // It stops at a jump that is no easier than `to_beat`.
  [[nodiscard]] static std::pair<JumpGauge*, double> tightest_of(const std::vector<JumpGauge*>& gauges,
                                                                 double to_beat) {
    std::pair<JumpGauge*, double> tightest{nullptr, ample_slack_m};
    for (auto gauge = gauges.begin(); gauge != gauges.end() && tightest.second > to_beat; ++gauge) {
      if (const double slack = (*gauge)->slack(tightest.second); slack < tightest.second) tightest = {*gauge, slack};
    }
    return tightest;
  }

  void rate_own_route(int index) {
    if (needs_[index].has_jumpless_route) return;
    const RouteSection& section = section_at(index);
    std::vector<JumpGauge*> gauges;
    for (const int run : section.stretches)
      std::ranges::copy(trials_.own_gauges_of(section, run), std::back_inserter(gauges));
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
      const std::vector<int> indices = trials_.sections_like(like, [&](int index) {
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
    is_cut_short_ = is_cut_short_ || trials_.steps_left <= 0 || trials_.other_body(weaker) == nullptr;
    const std::vector<Answer> answers = trials_.ask(weaker, indices, easier_refinements);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      if (answers[i] != Answer::Proven) continue;
      OtherBody& other = *trials_.other_body(weaker);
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
    const Target* target = trials_.target_of(section);
    const Vec3& end = nodes[section.end].feet;
    return detours_->may_avoid(jump, body, mapped(section.starts, [&](int start) { return nodes[start].state(); }),
                               target != nullptr ? target->bounds() : Box{end, end});
  }

  bool take_if_easier(int index, const Route& route, std::span<const BodyState> states) {
    Rating& rating = ratings_[index];
    const auto [tightest, slack] =
        tightest_of(trials_.gauges_of(section_at(index), route, states, nullptr), rating.slack);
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
      std::ranges::copy(needs_[index].difficulty.needs, std::back_inserter(whole.needs));
      std::ranges::copy(needs_[index].difficulty.might_need, std::back_inserter(whole.might_need));
      if (rating.slack < (tightest == nullptr ? ample_slack_m : tightest->slack)) tightest = &rating;
    }
    const auto is_needed = [&](const std::string& move) { return has(whole.needs, move); };
    std::erase_if(whole.might_need, is_needed);
    for (const int index : sections) {
      const std::vector<std::string>& choice = needs_[index].difficulty.needs_one_of;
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
  SectionTrials trials_;
  std::vector<SectionNeeds> needs_;  // by section
  bool is_cut_short_ = false;
  std::vector<Rating> ratings_;  // by section
  std::optional<Detours> detours_;
  std::map<JumpGauge*, int> ticks_;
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
