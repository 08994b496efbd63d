// The `balance.*` and `bots.*` settings, their keys and their ranges.
#pragma once

#include <string>

#include "level/profile/profile_keys.h"

namespace levelproof {

using FairnessKey = NumberKey<Fairness>;
using BotKey = NumberKey<Bots>;

inline constexpr std::array fairness_keys{
    FairnessKey{"max_advantage", &Fairness::max_advantage, {0, 1, "as a share"}},
    FairnessKey{"max_win_share", &Fairness::max_win_share, {0.5, 1, "as a share"}},
    FairnessKey{"max_cover_distance", &Fairness::max_cover_distance, {1, 10000, "m"}},
    FairnessKey{"points", &Fairness::points, {100, 32000, "points", true}},
    FairnessKey{"matches", &Fairness::matches, {0, 100000, "matches", true}},
    FairnessKey{"seed", &Fairness::seed, {0, 1e15, "as a seed", true}},
};

inline constexpr std::array bot_keys{
    BotKey{"team_size", &Bots::team_size, {1, 32, "bots", true}},
    BotKey{"reaction_time", &Bots::reaction_time, {0, 10, "s"}},
    BotKey{"accuracy", &Bots::accuracy, {0.01, 1, "as a share"}},
    BotKey{"range", &Bots::range, {1, 10000, "m"}},
    BotKey{"field_of_view", &Bots::field_of_view, {10, 360, "degrees"}},
    BotKey{"fire_rate", &Bots::fire_rate, {0.1, 10, "shots a second"}},
    BotKey{"hits_to_kill", &Bots::hits_to_kill, {1, 100, "hits", true}},
    BotKey{"crouch", &Bots::crouch, {0.2, 1, "of its height"}},
};

// Of an item, and of `balance.values.KIND`.
inline constexpr NumberRange item_value_range{0, 1e9, "as a value"};

inline void validate(const Fairness& fairness, const Bots& bots) {
  for (const FairnessKey& key : fairness_keys)
    require_in_range("balance." + std::string(key.name), fairness.*key.field, key.range);
  for (const auto& [kind, value] : fairness.values) require_in_range("balance.values." + kind, value, item_value_range);
  for (const BotKey& key : bot_keys) require_in_range("bots." + std::string(key.name), bots.*key.field, key.range);
}

}  // namespace levelproof
