#include "agents/bots/match.h"

namespace levelproof {
namespace {

// A crossing is the longest walk from a side to another side or a goal. The time limit is the base plus the crossings.
constexpr double base_time_s = 60;
constexpr double crossings = 3;
// The dead wait this long plus one crossing, so that the winner of a fight can get to the goal.
constexpr double base_respawn_s = 5;
constexpr double holding_range_m = 4;
constexpr int turns_to_hold = 80;
// One bot in this many guards its team's own goal.
constexpr int bots_per_guard = 4;

struct Player {
  int side;
  int number;  // in its squad
  Random random;
  std::optional<Bot> bot{};
  int visiting = -1;  // in a deathmatch: the side whose spawns it heads for
  double dead_for = 0;
};

class Match {
 public:
  Match(const Battlefield& field, const Bots& skill, const MatchSetup& setup)
      : field_(field), skill_(skill), setup_(setup), crossing_s_(crossing_time()), held_turns_(field.sides()) {
    Random seeds(setup.seed);
    const int squad_size = field.has_teams() ? static_cast<int>(skill.team_size) : 1;
    players_.reserve(setup.sides.size() * squad_size);
    for (const int side : setup.sides) {
      const int first_spawn_pose = seeds.below(std::numeric_limits<short>::max());
      for (int number = 0; number < squad_size; ++number)
        spawn(players_.emplace_back(Player{side, number, Random(seeds.next())}), first_spawn_pose + number);
    }
    silhouettes_.resize(players_.size());
    shots_.resize(players_.size());
  }

  MatchResult play(const Spectator& spectator) {
    const double limit = base_time_s + crossings * crossing_s_;
    for (int turn = 1; result_.duration < limit && !is_decided(); ++turn) {
      result_.duration = turn * turn_s;
      act();
      exchange_fire();
      for (int i = 0; spectator && i < std::ssize(players_); ++i) spectator(i, *players_[i].bot, shots_[i]);
      if (setup_.mode == Mode::Objective) hold_goals();
      for (Player& player : players_) give_commands(player);
    }
    result_.winner = leader();
    return std::move(result_);
  }

 private:
  [[nodiscard]] double crossing_time() const {
    double longest = 0;
    for (const int side : setup_.sides) {
      const auto consider = [&](const DistanceField& towards) {
        if (const double cost = field_.cost_of(side, towards); std::isfinite(cost)) longest = std::max(longest, cost);
      };
      for (const int other : setup_.sides) consider(field_.towards_side(other));
      for (int goal = 0; goal < std::ssize(field_.goals()); ++goal) consider(field_.towards_goal(goal));
    }
    return longest / field_.map().nav_grid().body().speed;
  }

  [[nodiscard]] std::vector<int> goals_of(int side, bool guarded) const {
    std::vector<int> goals;
    for (int goal = 0; goal < std::ssize(field_.goals()); ++goal) {
      if (field_.guards(side, goal) == guarded && std::isfinite(field_.cost_of(side, field_.towards_goal(goal))))
        goals.push_back(goal);
    }
    return goals;
  }

  // Sends the bot from a spawn pose of side `at` to the spawns of another side.
  void send_hunting(Player& player, int at, int spawn_pose) {
    std::vector<int> others = setup_.sides;
    std::erase(others, at);
    player.visiting = player.random.pick(others);
    const DistanceField& towards = field_.towards_side(player.visiting);
    const bool is_at_spawn_pose =
        distance(player.bot->figure().feet, field_.groups()[at].spawn_poses[spawn_pose].state.feet) < holding_range_m;
    player.bot->head_for(towards,
                         is_at_spawn_pose ? field_.random_path(at, spawn_pose, towards, player.random) : NavPath{}, 0);
  }

  void spawn(Player& player, int draw) {
    const std::vector<SpawnPose>& spawn_poses = field_.groups()[player.side].spawn_poses;
    const int spawn_pose = draw % static_cast<int>(spawn_poses.size());
    player.bot.emplace(field_.map(), skill_, spawn_poses[spawn_pose], player.side, Random(player.random.next()));
    player.dead_for = 0;
    player.visiting = -1;
    std::vector<int> goals;
    if (setup_.mode == Mode::Objective) {
      const bool is_guard = player.number % bots_per_guard == bots_per_guard - 1;
      goals = goals_of(player.side, is_guard);
      if (goals.empty()) goals = goals_of(player.side, !is_guard);
    }
    if (goals.empty()) return send_hunting(player, player.side, spawn_pose);
    const DistanceField& towards = field_.towards_goal(player.random.pick(goals));
    NavPath path = field_.random_path(player.side, spawn_pose, towards, player.random);
    player.bot->head_for(towards, std::move(path), player.random.uniform(0, holding_range_m));
  }

  void give_commands(Player& player) {
    if (!player.bot->is_alive()) {
      if (setup_.mode == Mode::Objective && (player.dead_for += turn_s) >= base_respawn_s + crossing_s_)
        spawn(player, player.random.below(std::numeric_limits<short>::max()));
    } else if (player.visiting >= 0 && player.bot->is_there()) {
      const std::vector<SpawnPose>& spawn_poses = field_.groups()[player.visiting].spawn_poses;
      const auto apart = [&](const SpawnPose& pose) { return distance(pose.state.feet, player.bot->figure().feet); };
      send_hunting(player, player.visiting,
                   static_cast<int>(std::ranges::min_element(spawn_poses, {}, apart) - spawn_poses.begin()));
    }
  }

  // All act on how things stood before the turn, so that the order of the list favours nobody.
  void act() {
    std::ranges::transform(players_, silhouettes_.begin(), [](const Player& player) { return player.bot->figure(); });
    bool is_fighting = false;
    for (std::size_t i = 0; i < players_.size(); ++i) {
      Bot& bot = *players_[i].bot;
      shots_[i].reset();
      if (!bot.is_alive()) continue;
      const int node = bot.follower().node();
      shots_[i] = bot.act(silhouettes_);
      if (bot.follower().node() != node) result_.steps.emplace_back(node, bot.follower().node());
      if (bot.sees_enemy() && !result_.first_contact) result_.first_contact = result_.duration;
      is_fighting = is_fighting || bot.can_fire();
      ++result_.turns;
      if (bot.follower().is_stuck()) ++result_.stuck_turns;
    }
    if (is_fighting) result_.fight_time += turn_s;
  }

  void exchange_fire() {
    for (std::size_t i = 0; i < players_.size(); ++i) {
      if (!shots_[i]) continue;
      Bot& target = *players_[shots_[i]->target].bot;
      if (!target.is_alive()) continue;
      target.take_shot(*shots_[i], silhouettes_[i].head());
      if (!target.is_alive())
        result_.kills.push_back({players_[i].side, players_[i].bot->follower().node(), target.follower().node()});
    }
  }

  // A side holds a goal while it alone has bots by it.
  void hold_goals() {
    constexpr int nobody = -1;
    constexpr int several = -2;
    for (int goal = 0; goal < std::ssize(field_.goals()); ++goal) {
      int holder = nobody;
      for (const Player& player : players_) {
        if (player.bot->is_alive() && field_.towards_goal(goal).cost(player.bot->follower().node()) <= holding_range_m)
          holder = holder == nobody || holder == player.side ? player.side : several;
      }
      if (holder >= 0 && !field_.guards(holder, goal)) ++held_turns_[holder];
    }
  }

  // A side that has only goals to guard wins by holding the others off.
  [[nodiscard]] double score_of(int side) const {
    if (setup_.mode == Mode::Objective)
      return goals_of(side, false).empty() && !goals_of(side, true).empty() ? turns_to_hold - 0.5 : held_turns_[side];
    const auto is_left = [&](const Player& player) { return player.side == side && player.bot->is_alive(); };
    return static_cast<double>(std::ranges::count_if(players_, is_left));
  }

  [[nodiscard]] bool is_decided() const {
    if (setup_.mode == Mode::Objective) return std::ranges::max(held_turns_) >= turns_to_hold;
    return std::ranges::count_if(setup_.sides, [&](int side) { return score_of(side) > 0; }) < 2;
  }

  [[nodiscard]] int leader() const {
    const auto score = [&](int side) { return score_of(side); };
    const int best = std::ranges::max(setup_.sides, {}, score);
    return std::ranges::count(setup_.sides, score(best), score) == 1 ? best : -1;
  }

  const Battlefield& field_;
  const Bots& skill_;
  const MatchSetup& setup_;
  double crossing_s_;
  std::vector<Player> players_;
  std::vector<Silhouette> silhouettes_;
  std::vector<std::optional<Shot>> shots_;
  std::vector<int> held_turns_;  // by side
  MatchResult result_;
};

}  // namespace

bool can_be_played(const Battlefield& field, Mode mode) {
  const int targets = mode == Mode::Objective ? static_cast<int>(field.goals().size()) : field.sides();
  for (int side = 0; side < field.sides(); ++side) {
    for (int target = 0; target < targets; ++target) {
      if (mode == Mode::Objective ? field.guards(side, target) : target == side) continue;
      const DistanceField& towards = mode == Mode::Objective ? field.towards_goal(target) : field.towards_side(target);
      if (std::isfinite(field.cost_of(side, towards))) return true;
    }
  }
  return false;
}

MatchResult play_match(const Battlefield& field, const Bots& skill, const MatchSetup& setup,
                       const Spectator& spectator) {
  return Match(field, skill, setup).play(spectator);
}

}  // namespace levelproof
