// Pushes the crates: to where they open the way to more objectives, and to where they lose the game, which is a
// `soft-lock`. The other stages then take the level as the useful pushes leave it.
#include <fmt/core.h>

#include "agents/reach/nodes.h"
#include "agents/reach/pushes.h"
#include "metrics/findings/motion.h"
#include "metrics/findings/trail.h"
#include "scenarios/reach/crate_snares.h"
#include "scenarios/reach/stages.h"
#include "scenarios/shared/results.h"

namespace levelproof {
namespace {

// Each arrangement takes a solver of the whole level, so a large level gets fewer.
constexpr std::size_t max_arrangements = 80;
constexpr std::size_t min_arrangements = 8;
constexpr std::size_t cells_for_arrangements = 1'500'000;
constexpr std::size_t max_harmful_pushes = 4;
constexpr double same_place_m = 0.25;
constexpr double push_cost_m = 1;
// So that each crate is pushed about by itself before two are.
constexpr double other_crate_cost = max_harmful_pushes;

class CrateSearch {
 public:
  CrateSearch(Reach& reach, ReachSetup setup)
      : reach_(reach),
        first_(reach.solver->model()),
        setup_(std::move(setup)),
        budget_(std::clamp(cells_for_arrangements / reach.solver->base_cells(), min_arrangements, max_arrangements)) {}

  // What the body gets to once the crates are arranged so.
  struct Outlook {
    std::unique_ptr<ReachSolver> solver;
    int start;
    std::vector<Answer> answers;  // by objective
    std::vector<int> nodes;       // likewise
  };

  [[nodiscard]] Arrangement untouched() const {
    return {setup_.doors, first_.graph().nodes()[reach_.starts.front()].state()};
  }

  [[nodiscard]] Outlook outlook_of(const Arrangement& arrangement) const {
    const Workspace& workspace = reach_.workspace;
    auto solver = std::make_unique<ReachSolver>(workspace.world(), arrangement.state, setup_.body, workspace.bounds(),
                                                workspace.threads(), &first_);
    add_links(reach_.level(), *solver);
    const int start = solver->model().add_pose(arrangement.body);
    const std::vector<int> nodes = copy_nodes(first_, mapped(reach_.objectives, &Objective::node), solver->model());
    std::vector<Answer> answers = solver->ask({{start}, nodes}).answers;
    return {std::move(solver), start, std::move(answers), nodes};
  }

  // Goes on from each arrangement that loses no objective and gains one. `answers` are those of the last.
  [[nodiscard]] Arrangement most_useful(Arrangement best, std::vector<Answer>& answers, std::size_t& tries_left) {
    begin_at(best);
    for (std::size_t tried = 0; tries_left > 0 && !open_.empty(); ++tried) {
      --tries_left;
      const Arrangement next = take_next();
      const Outlook outlook = outlook_of(next);
      if (tried == 0 || is_better(outlook.answers, answers)) {
        answers = outlook.answers;
        best = next;
        begin_at(best);
        open_.clear();
      }
      std::vector<Vec3> aims;
      for (std::size_t i = 0; i < answers.size(); ++i) {
        if (answers[i] != Answer::Proven && !reach_.objectives[i].is_secret)
          aims.push_back(reach_.result_of(reach_.objectives[i]).position);
      }
      if (aims.empty()) break;
      for (Arrangement& after : after_one_push(*outlook.solver, outlook.start, next, aims)) {
        const auto gap = [&](const Vec3& aim) { return distance(after.pushes.back().end, aim); };
        const double cost =
            gap(*std::ranges::min_element(aims, {}, gap)) + push_cost_m * static_cast<double>(after.pushes.size());
        offer(std::move(after), cost);
      }
    }
    return best;
  }

  // What comes of pushes that each go as far as they can.
  struct Harm {
    std::optional<Arrangement> lost;      // no goal is possible, and no crate can be moved
    std::optional<Arrangement> doubtful;  // no pushes were found that win back what is lost
    bool is_cut_short = false;            // not even each first push was tried
  };

  // `best` are the answers that the most useful pushes give. The first push may line a crate up with a snare.
  [[nodiscard]] Harm most_harmful(const std::vector<Answer>& best, bool aims_at_snares) {
    Harm harm;
    std::vector<Arrangement> setbacks;
    begin_at(untouched());
    for (std::size_t tried = 0; tried < budget_ && !open_.empty(); ++tried) {
      const Arrangement next = take_next();
      const Outlook outlook = outlook_of(next);
      if (!next.pushes.empty() && is_setback(outlook.answers, best)) {
        if (!has_goal(outlook.answers, Answer::Proven) && !has_goal(outlook.answers, Answer::Undecided) &&
            are_crates_stuck(*outlook.solver, outlook.start))
          return {.lost = next, .doubtful = next};
        setbacks.push_back(next);
      }
      if (next.pushes.size() == max_harmful_pushes) continue;
      const bool is_aimed = aims_at_snares && tried == 0;
      const std::vector<Vec3> aims = is_aimed ? snares_in(outlook) : std::vector<Vec3>{};
      if (is_aimed && aims.empty()) break;
      for (Arrangement& after : after_one_push(*outlook.solver, outlook.start, next, aims)) {
        const double cost = static_cast<double>(after.pushes.size()) + (is_of_one_crate(after) ? 0 : other_crate_cost);
        offer(std::move(after), cost);
      }
    }
    harm.is_cut_short = !aims_at_snares && !open_.empty() && open_.begin()->second.pushes.size() == 1;
    harm.doubtful = first_lasting(std::move(setbacks), best);
    return harm;
  }

  [[nodiscard]] std::size_t budget() const { return budget_; }

  [[nodiscard]] bool has_goal(const std::vector<Answer>& answers, Answer answer) const {
    for (std::size_t i = 0; i < answers.size(); ++i) {
      if (reach_.objectives[i].is_goal && answers[i] == answer) return true;
    }
    return false;
  }

 private:
  // The first that no further pushes are found to make good.
  std::optional<Arrangement> first_lasting(std::vector<Arrangement> setbacks, const std::vector<Answer>& best) {
    std::size_t tries_left = budget_;
    for (Arrangement& setback : setbacks) {
      if (!is_of_one_crate(setback)) continue;
      std::vector<Answer> answers;
      const bool has_tries = tries_left > 0;
      if (has_tries) std::ignore = most_useful(setback, answers, tries_left);
      if (!has_tries || is_setback(answers, best)) return std::move(setback);
    }
    return std::nullopt;
  }

  [[nodiscard]] std::vector<Vec3> snares_in(const Outlook& outlook) const {
    std::vector<int> goals;
    for (std::size_t i = 0; i < outlook.nodes.size(); ++i) {
      if (reach_.objectives[i].is_goal) goals.push_back(outlook.nodes[i]);
    }
    return snares_for_crates(reach_.level(), *outlook.solver, outlook.start, goals);
  }

  static bool is_of_one_crate(const Arrangement& arrangement) {
    const auto is_first = [&](const Arrangement::Push& push) { return push.crate == arrangement.pushes.front().crate; };
    return std::ranges::all_of(arrangement.pushes, is_first);
  }

  // The doors are taken to be open, so the keys count too.
  [[nodiscard]] bool is_setback(const std::vector<Answer>& answers, const std::vector<Answer>& best) const {
    for (std::size_t i = 0; i < answers.size(); ++i) {
      const bool is_key = reach_.progression && reach_.result_of(reach_.objectives[i]).kind == "key";
      if (is_key && best[i] == Answer::Proven && answers[i] != Answer::Proven) return true;
    }
    return !has_goal(answers, Answer::Proven);
  }

  static bool is_better(const std::vector<Answer>& answers, const std::vector<Answer>& known) {
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (known[i] == Answer::Proven && answers[i] != Answer::Proven) return false;
    }
    return std::ranges::count(answers, Answer::Proven) > std::ranges::count(known, Answer::Proven);
  }

  void begin_at(const Arrangement& arrangement) {
    seen_.clear();
    open_.clear();
    offer(arrangement, 0);
  }

  void offer(Arrangement arrangement, double cost) {
    std::vector<long> key;
    for (int crate = 0; crate < std::ssize(first_.world().crates()); ++crate) {
      const Vec3 place = arrangement.state.offset_of(crate) / same_place_m;
      key.insert(key.end(), {std::lround(place.x), std::lround(place.y), std::lround(place.z)});
    }
    if (seen_.insert(key).second) open_.emplace(cost, std::move(arrangement));
  }

  Arrangement take_next() { return std::move(open_.extract(open_.begin()).mapped()); }

  Reach& reach_;
  const ReachModel& first_;
  ReachSetup setup_;
  std::size_t budget_;
  std::multimap<double, Arrangement> open_;
  std::set<std::vector<long>> seen_;
};

// Plays its runs one after the other. Returns the last, or nothing if the body does not end as it did before.
std::optional<int> play_pushes(Runs& runs, const Arrangement& arrangement, const Body& body) {
  std::optional<int> run = runs.begin_at(arrangement.runs.front().route.legs.front().start);
  for (const RunInWorld& part : arrangement.runs) run = run ? runs.play(*run, part.route, -1, {part.state, body}) : run;
  return run && distance(runs[*run].end.feet, arrangement.body.feet) < height_tolerance_m ? run : std::nullopt;
}

std::vector<Step> actions_of(const Reach& reach, const Arrangement& arrangement) {
  return mapped(arrangement.pushes, [&](const Arrangement::Push& push) {
    return Step{"push", reach.workspace.world().crates()[push.crate].name, push.end};
  });
}

std::string story_of(const Reach& reach, const Arrangement& arrangement) {
  const auto told = [&](const Step& push) { return fmt::format("{} to {}", push.subject, reach.at(push.position)); };
  return fmt::format("{}", fmt::join(mapped(actions_of(reach, arrangement), told), ", "));
}

// Returns false if the body does not repeat the pushes.
bool report_lost_game(Reach& reach, const Arrangement& lost) {
  Runs runs(*reach.solver);
  const std::optional<int> run = play_pushes(runs, lost, reach.controller().body());
  if (!run) return false;
  std::vector<Step> actions = actions_of(reach, lost);
  Finding& finding =
      reach.add_finding("soft-lock", reach.severity_from_spawn(), actions.back().subject, actions.back().position,
                        fmt::format("{} can push {}, where it is stuck, and then never get to a goal", player_body,
                                    story_of(reach, lost)));
  finding.identity = finding.subject;
  finding.trail = runs.trail_of(*run);
  finding.actions = std::move(actions);
  return true;
}

void report_harm(Reach& reach, const CrateSearch::Harm& harm) {
  if (harm.lost && !reach.progression && report_lost_game(reach, *harm.lost)) return;
  if (harm.doubtful) {
    const Step last = actions_of(reach, *harm.doubtful).back();
    reach.output.doubts.push_back({"soft-lock", last.subject, last.position,
                                   fmt::format("{} can push {}, and no way to finish the level was found from there",
                                               player_body, story_of(reach, *harm.doubtful)),
                                   DoubtKind::Unproven});
  } else if (harm.is_cut_short) {
    reach.output.doubts.push_back({.code = "soft-lock",
                                   .message = "there are too many crates to push each, so a push may lose the game",
                                   .kind = DoubtKind::SearchLimit});
  } else {
    reach.output.notes.push_back(
        {NoteKind::LeftOut, "no straight push of a crate loses the game; pushes at a slant were not tried"});
  }
}

// The spawn's runs begin with the pushes.
void go_on_after(Reach& reach, const Arrangement& arrangement) {
  const ReachModel& before = reach.solver->model();
  ReachSolver& solver = reach.workspace.solver({arrangement.state, before.body()}, &before);
  auto runs = std::make_unique<Runs>(solver);
  const std::optional<int> run = play_pushes(*runs, arrangement, before.body());
  if (!run) return;
  add_links(reach.level(), solver);
  reach.starts = {solver.model().add_pose(arrangement.body)};
  runs->set_beginning(reach.starts.front(), *run);
  for (Objective& objective : reach.objectives)
    objective.node = copy_nodes(before, {objective.node}, solver.model()).front();
  reach.solver = &solver;
  reach.runs = std::move(runs);
  reach.output.notes.push_back({NoteKind::Remark, "the routes begin by pushing " + story_of(reach, arrangement)});
}

}  // namespace

void push_crates(Reach& reach) {
  if (reach.workspace.world().crates().empty()) return;
  // With doors, the pushes are only examined for harm. The routes leave the crates where they are.
  CrateSearch search(reach, reach.progression ? reach.workspace.unlocked_setup() : reach.solver->setup());
  std::vector<Answer> answers;
  std::size_t tries_left = search.budget();
  const Arrangement useful = search.most_useful(search.untouched(), answers, tries_left);
  if (search.has_goal(answers, Answer::Proven) && !is_switched_off(reach.workspace.profile(), "soft-lock")) {
    const CrateSearch::Harm harm = search.most_harmful(answers, false);
    report_harm(reach, harm.doubtful || harm.is_cut_short ? harm : search.most_harmful(answers, true));
  }
  if (!useful.pushes.empty() && !reach.progression && reach.starts.size() == 1) go_on_after(reach, useful);
}

}  // namespace levelproof
