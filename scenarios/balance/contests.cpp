// Plays the bots' matches, and judges whether one side wins too often.
#include <fmt/core.h>

#include <numeric>

#include "agents/bots/match.h"
#include "core/parallel.h"
#include "metrics/statistics/statistics.h"
#include "scenarios/balance/stages.h"

namespace levelproof {
namespace {

constexpr double confidence = 0.99;
// A bias must show in two runs, so this is the square root of the overall power of 0.9.
constexpr double power = 0.9487;
constexpr int max_sides_in_match = 8;
constexpr int matches_per_batch = 64;
// If bots are stuck for more of their time, the matches say more about the bots than about the map.
constexpr double max_stuck_share = 0.03;
constexpr int turns_per_frame = 2;
constexpr std::size_t max_frames = 1500;

std::string name_of(Mode mode) { return mode == Mode::Deathmatch ? "deathmatch" : "objective"; }

// Each seed is played once for each side in it, with the sides rotated by one, so that skill and luck cancel.
std::vector<MatchSetup> match_setups_of(const BalanceContext& context, Mode mode) {
  Random random = context.random_for(name_of(mode));
  std::vector<int> all(context.field.sides());
  std::iota(all.begin(), all.end(), 0);
  const int count = std::min(context.field.sides(), max_sides_in_match);
  std::vector<MatchSetup> setups;
  while (static_cast<double>(setups.size()) < context.rules().matches) {
    random.shuffle(all);
    MatchSetup setup{mode, {all.begin(), all.begin() + count}, random.next()};
    for (int round = 0; round < count; ++round) {
      setups.push_back(setup);
      std::rotate(setup.sides.begin(), setup.sides.begin() + 1, setup.sides.end());
    }
  }
  return setups;
}

Recording recording_of(const BalanceContext& context, const MatchSetup& setup) {
  const Body& body = context.map().nav_grid().body();
  Recording recording{"first " + name_of(setup.mode), "match", turns_per_frame * turn_s};
  std::vector<int> turns;
  const auto watch = [&](int index, const Bot& bot, const std::optional<Shot>& shot) {
    const Silhouette figure = bot.figure();
    if (index == std::ssize(turns)) {
      const std::string& team = context.name_of(figure.side);
      const auto number = std::ranges::count(recording.tracks, team, &Track::team) + 1;
      recording.tracks.push_back(
          {fmt::format("{} {}", team, number), std::string(player_body), team, Locomotion::Walk, body.radius});
      turns.push_back(0);
    }
    std::vector<Keyframe>& frames = recording.tracks[index].frames;
    if (frames.size() == max_frames) return;
    const double height = figure.is_alive ? body.height * figure.eye / context.map().eyes().standing : 0;
    if (turns[index]++ % turns_per_frame == 0) frames.push_back({figure.feet, bot.facing(), up(1), height});
    if (shot)
      frames.back().shot =
          context.map().lines().first_shot(figure.head(), shot->aim).value_or(RayHit{shot->aim, -1, {}}).point;
  };
  static_cast<void>(play_match(context.field, context.workspace.profile().bots, setup, watch));
  return recording;
}

class Tally {
 public:
  Tally(BalanceContext& context, Mode mode) : context_(context), mode_(mode), contest_{name_of(mode)} {
    contest_.shares.resize(context.field.sides());
    kills_.resize(context.field.sides());
    contest_.even_share = 1.0 / std::min(context.field.sides(), max_sides_in_match);
  }

  void add(const MatchSetup& setup, const MatchResult& result) {
    ++contest_.matches;
    contest_.duration += result.duration;
    contest_.fight_time += result.fight_time;
    if (result.first_contact) contacts_.push_back(*result.first_contact);
    turns_ += result.turns;
    stuck_turns_ += result.stuck_turns;
    ++(result.winner < 0 ? contest_.draws : contest_.shares[result.winner].wins);
    for (const int side : setup.sides) contest_.shares[side].decided += result.winner < 0 ? 0 : 1;

    if (context_.cell_of.empty()) return;
    const auto cell = [&](int node) -> HeatCell& { return context_.balance.cells[context_.cell_of[node]]; };
    for (const Kill& kill : result.kills) {
      ++cell(kill.from).kills;
      ++kills_[kill.by][context_.cell_of[kill.from]];
      ++cell(kill.at).deaths;
    }
    for (const auto& [from, to] : result.steps) cell(to).traffic += &cell(from) != &cell(to) ? 1 : 0;
  }

  void conclude() {
    assert(contest_.matches > 0);
    contest_.duration /= contest_.matches;
    contest_.fight_time /= contest_.matches;
    contest_.first_contact = median_of(contacts_);
    for (WinShare& side : contest_.shares) {
      const Interval interval = wilson_interval(side.wins, side.decided, confidence);
      side = {side.wins, side.decided, 1.0 * side.wins / std::max(side.decided, 1), interval.low, interval.high};
    }
    const int fewest = std::ranges::min(contest_.shares, {}, &WinShare::decided).decided;
    for (int wins = fewest; wins > 0 && is_too_many(wins, fewest); --wins) min_unfair_wins_ = wins;
    if (min_unfair_wins_) contest_.detectable_share = share_for_power(*min_unfair_wins_, fewest, power);
    add_metrics();
    judge();
    context_.balance.contests.push_back(contest_);
  }

 private:
  [[nodiscard]] double stuck_share() const { return static_cast<double>(stuck_turns_) / static_cast<double>(turns_); }

  // With more than two sides, each is another chance of a false alarm, and the interval is widened to make up for it.
  [[nodiscard]] bool is_too_many(int wins, int decided) const {
    const int sides = context_.field.sides();
    const double sure = 1 - (1 - confidence) * 2 / sides;
    const double most = std::min(1.0, 2 * contest_.even_share) * context_.rules().max_win_share;
    return wins > most * decided && wilson_interval(wins, decided, sure).low > contest_.even_share;
  }

  // Attack against defence has no even game to compare with.
  [[nodiscard]] bool are_roles_alike() const {
    const Battlefield& field = context_.field;
    std::vector<int> guarded(field.sides());
    for (int side = 0; side < field.sides(); ++side) {
      for (int goal = 0; goal < std::ssize(field.goals()); ++goal) guarded[side] += field.guards(side, goal) ? 1 : 0;
    }
    return mode_ == Mode::Deathmatch || std::ranges::min(guarded) > 0 || std::ranges::max(guarded) == 0;
  }

  void add_metrics() const {
    const auto set = [&](std::string_view name, double value) {
      context_.set_metric(fmt::format("{}.{}", contest_.mode, name), value);
    };
    set("matches", contest_.matches);
    set("draws", contest_.draws);
    if (contest_.draws < contest_.matches)
      set("top_win_share", std::ranges::max(contest_.shares, {}, &WinShare::share).share);
    if (contest_.detectable_share) set("detectable_share", *contest_.detectable_share);
    if (contest_.first_contact) set("first_contact_s", *contest_.first_contact);
    set("fight_time_s", contest_.fight_time);
    set("stuck_percent", 100 * stuck_share());
  }

  void judge() const {
    const auto doubt = [&](const std::string& why) {
      context_.output.notes.push_back(
          {NoteKind::LeftOut, fmt::format("the {} matches are not judged: {}", contest_.mode, why)});
    };
    if (!are_roles_alike()) return doubt("one side attacks, and another only defends");
    if (!contest_.detectable_share)
      return doubt(fmt::format("{} of {} were decided, too few to show any bias", contest_.matches - contest_.draws,
                               contest_.matches));
    if (stuck_share() > max_stuck_share) {
      return doubt_fairness(context_.output, context_.field.has_teams(), DoubtKind::Imprecise,
                            fmt::format("the {} matches are not judged: bots were stuck for {:.0f}% of their time",
                                        contest_.mode, 100 * stuck_share()));
    }
    const auto best = std::ranges::max_element(contest_.shares, {}, &WinShare::low);
    if (!is_too_many(best->wins, best->decided)) return;
    const auto side = static_cast<int>(best - contest_.shares.begin());
    const auto stronghold = std::ranges::max_element(kills_[side], {}, &std::pair<const int, int>::second);
    const Vec3 position = stronghold == kills_[side].end() ? context_.balance.sides[side].spawns.front()
                                                           : context_.balance.cells[stronghold->first].centre;
    context_.advantages[side].push_back(
        {contest_.mode,
         fmt::format(
             "its bots win {:.0f}% of {} decided {} matches (99% interval {:.0f}% to {:.0f}%, where {:.0f}% is even)",
             100 * best->share, best->decided, contest_.mode, 100 * best->low, 100 * best->high,
             100 * contest_.even_share),
         fmt::format("They kill most from {}; give the others its like, or see the map of kills",
                     context_.at(position)),
         position});
  }

  BalanceContext& context_;
  Mode mode_;
  Contest contest_;
  std::vector<double> contacts_;
  std::vector<std::map<int, int>> kills_;  // by side, and by the cell that they were made from
  std::optional<int> min_unfair_wins_;
  std::int64_t turns_ = 0;
  std::int64_t stuck_turns_ = 0;
};

void play_contest(BalanceContext& context, Mode mode) {
  const std::vector<MatchSetup> setups = match_setups_of(context, mode);
  Tally tally(context, mode);
  // In batches, so that memory does not grow with the number of matches.
  for (int first = 0; first < std::ssize(setups); first += matches_per_batch) {
    std::vector<MatchResult> results(std::min<std::size_t>(matches_per_batch, setups.size() - first));
    parallel_for(static_cast<int>(results.size()), context.workspace.threads(), [&](int i) {
      results[i] = play_match(context.field, context.workspace.profile().bots, setups[first + i]);
    });
    for (std::size_t i = 0; i < results.size(); ++i) tally.add(setups[first + i], results[i]);
  }
  tally.conclude();
  if (!context.cell_of.empty()) context.output.recordings.push_back(recording_of(context, setups.front()));
}

}  // namespace

void play_contest_again(BalanceContext& context, std::string_view mode) {
  for (const Mode known : {Mode::Deathmatch, Mode::Objective}) {
    if (name_of(known) == mode && can_be_played(context.field, known)) play_contest(context, known);
  }
}

void play_contests(BalanceContext& context) {
  if (context.rules().matches == 0) {
    context.output.notes.push_back({NoteKind::LeftOut, "no bots played, because balance.matches is 0"});
    return;
  }
  if (can_be_played(context.field, Mode::Deathmatch)) {
    play_contest(context, Mode::Deathmatch);
  } else {
    doubt_fairness(context.output, context.field.has_teams(), DoubtKind::Unproven,
                   "no deathmatch was played: balance found no way from any side to another");
  }
  if (can_be_played(context.field, Mode::Objective)) play_contest(context, Mode::Objective);
}

}  // namespace levelproof
