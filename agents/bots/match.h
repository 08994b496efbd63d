// Plays one seeded match between bots, for the balance check.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "agents/bots/battlefield.h"
#include "agents/bots/bot.h"

namespace levelproof {

enum class Mode : std::uint8_t {
  Deathmatch,  // nobody comes back, and the side with the most left wins
  Objective,   // the dead come back, and the first side to have held a goal for long enough wins
};

struct MatchSetup {
  Mode mode = Mode::Deathmatch;
  std::vector<int> sides{};  // the side that each squad plays
  std::uint64_t seed = 0;    // with a squad's index in `sides`, it decides the squad's skills and random choices
};

struct Kill {
  int by;    // a side
  int from;  // nodes
  int at;
};

struct MatchResult {
  int winner = -1;                        // a side; -1 for a draw
  double duration = 0;                    // s
  std::optional<double> first_contact{};  // s until a bot first saw an enemy
  double fight_time = 0;                  // s in which some bot could fire at an enemy
  std::int64_t turns = 0;                 // of living bots
  std::int64_t stuck_turns = 0;
  std::vector<Kill> kills{};
  std::vector<std::pair<int, int>> steps{};  // from node to node
};

// It is called for each bot after each turn, in a fixed order, with the shot that the bot fired.
using Spectator = std::function<void(int index, const Bot&, const std::optional<Shot>&)>;

// Whether the sides can get at each other, or in an objective match, whether any can get to a goal.
[[nodiscard]] bool can_be_played(const Battlefield& field, Mode mode);

[[nodiscard]] MatchResult play_match(const Battlefield& field, const Bots& skill, const MatchSetup& setup,
                                     const Spectator& spectator = {});

}  // namespace levelproof
