// Declares the stages of the `balance` check, and the state that they share.
#pragma once

#include "agents/bots/battlefield.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

// Ground this near to cover counts as covered.
inline constexpr double cover_at_hand_m = 3;

// One way in which a side is better off.
struct Advantage {
  std::string kind;    // "ways", "items", "cover", or the mode of the matches
  std::string fact;    // a clause
  std::string remedy;  // in the imperative
  Vec3 position;
};

struct BalanceContext {
  Workspace& workspace;
  const Battlefield& field;
  CheckResult& output;
  Balance& balance;
  std::vector<int> cell_of{};                          // by node: index into Balance::cells
  std::map<int, std::vector<Advantage>> advantages{};  // by side

  [[nodiscard]] const TacticalMap& map() const { return field.map(); }
  [[nodiscard]] const Fairness& rules() const { return workspace.profile().balance; }
  [[nodiscard]] const std::string& name_of(int side) const { return field.groups()[side].name; }
  // False for plain spawns that the game deals from a pool, or that start a party on a level with keys or enemies.
  [[nodiscard]] bool are_spawns_rivals() const;
  [[nodiscard]] std::string at(const Vec3& position) const;
  // Each purpose has a stream of its own.
  [[nodiscard]] Random random_for(std::string_view purpose) const;
  void set_metric(const std::string& name, double value) const { output.metrics["balance." + name] = value; }
  void warn(std::string code, std::string subject, const Vec3& position, std::string message) const;
};

// Between teams this adds a doubt. Spawns with no team may not be rivals at all, so for them it adds a note.
void doubt_fairness(CheckResult& output, bool has_teams, DoubtKind kind, const std::string& message);

// The stages run in this order.
void check_spawns(BalanceContext& context);
void compare_sides(BalanceContext& context);
void measure_ground(BalanceContext& context);
void play_contests(BalanceContext& context);

// Bots steer by a lattice, whose alignment can favour one side. This measures the level again, rotated against the
// lattice, and drops each advantage that does not recur.
void confirm_advantages(BalanceContext& context);
// One mode's matches, with no heat map and no recording.
void play_contest_again(BalanceContext& context, std::string_view mode);

// The narrow passages that many routes go through, the busiest first.
[[nodiscard]] std::vector<Choke> find_chokes(const Battlefield& field, Random random);

}  // namespace levelproof
