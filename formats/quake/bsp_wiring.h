// Works out what sets off what in a Quake 3 map, by following each `target` through relays, delays, timers and movers.
#pragma once

#include "formats/quake/bsp_modes.h"

namespace levelproof {

// One entity sets off another.
struct BspFiring {
  const BspEntity* source;  // what a player touches or shoots, or what goes off by itself
  const BspEntity* fired;
  std::string team{};  // whose players it works for; empty for all
  double delay = 0;    // s
  bool is_by_chance = false;
  bool is_given = false;  // it is an item that is handed to the player
};

class BspWiring {
 public:
  explicit BspWiring(const BspGame& game);

  // The entities that its `target` names.
  [[nodiscard]] const std::vector<const BspEntity*>& targets_of(const BspEntity& entity) const;
  // Entities with the same `team` act as one, and the first leads them.
  [[nodiscard]] const BspEntity& leader_of(const BspEntity& entity) const;
  // Whether it, or another of its `team`, has a `targetname`.
  [[nodiscard]] bool is_named(const BspEntity& entity) const;
  // Whether some trigger or relay works for one team only.
  [[nodiscard]] bool tells_teams_apart() const { return tells_teams_apart_; }
  // The sure ones come first, and of those the soonest. A mover that works by touch or by a shot fires itself.
  [[nodiscard]] const std::vector<BspFiring>& effects_of(const BspEntity& source) const;
  [[nodiscard]] const std::vector<BspFiring>& causes_of(const BspEntity& fired) const;

 private:
  using Entities = std::vector<const BspEntity*>;

  [[nodiscard]] const Entities& team_with(const BspEntity& entity) const;
  [[nodiscard]] bool is_source(const BspEntity& entity) const;
  [[nodiscard]] std::vector<BspFiring> passed_on(BspFiring firing) const;
  void follow(const BspEntity& source);

  bool has_teams_;
  bool tells_teams_apart_ = false;
  double steps_ = 0;
  std::map<std::string, Entities> by_target_name_;
  std::map<std::string, Entities> by_team_;
  std::map<int, std::string> target_names_;        // by the index of a leader
  std::map<int, std::vector<BspFiring>> effects_;  // by the index of the source
  std::map<int, std::vector<BspFiring>> causes_;   // by the index of what is fired
};

// Whether it goes off with no player's doing.
[[nodiscard]] bool is_automatic(const BspEntity& source);

}  // namespace levelproof
