// Defines the measurements of the `balance` check. Positions are in the level's space.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "metrics/finding.h"

namespace levelproof {

// The path from a side's spawns to one goal or item.
struct SideWay {
  std::string target{};
  std::string kind{};              // "goal", or the item's own, such as "health"
  double value = 0;                // of an item
  std::optional<double> length{};  // m from the nearest spawn; empty if no path was found
  double safety = 0;               // from 0 to 1: how much nearer this side is than any other
  Trail trail{};                   // to a goal, from the spawn that is nearest to it
};

// A team, or where the level has none, a spawn.
struct Side {
  std::string name{};
  std::vector<Vec3> spawns{};
  std::vector<SideWay> ways{};
  double safe_area = 0;        // m^2
  double resource_safety = 0;  // the sum of each item's value times its safety
  double cover_share = 0;      // of its own ground, with cover towards the enemy close by
};

struct WinShare {
  int wins = 0;
  int decided = 0;  // matches that it played and that were not drawn
  double share = 0;
  double low = 0;  // the 99% interval of the share
  double high = 1;
};

// The matches of one mode.
struct Contest {
  std::string mode{};  // "deathmatch" or "objective"
  int matches = 0;
  int draws = 0;
  std::vector<WinShare> shares{};  // by side
  double even_share = 0.5;
  // The smallest win share that this many matches detect as unfair nine times in ten; empty if there is none.
  std::optional<double> detectable_share{};
  std::optional<double> first_contact{};  // s, the median; empty if the sides never met
  double fight_time = 0;                  // s of a match in which a bot can fire at an enemy; the mean
  double duration = 0;                    // s, the mean
};

struct Choke {
  Vec3 position{};
  Vec3 across{};       // unit length, from side to side
  double width = 0;    // m
  double traffic = 0;  // share of the routes between the sides and to the goals
};

// A viewpoint. Exposure is the share of the ground in weapon range from which it can be seen and shot at.
struct Vantage {
  Vec3 position{};                      // of the eyes
  int connectivity = 0;                 // other points in sight
  std::optional<double> mean_depth{};   // empty if it sees none
  std::optional<double> integration{};  // empty if it sees all that it is connected to
  double isovist_area = 0;              // m^2
  double compactness = 0;               // of the isovist; 1 for a circle
  double longest_sightline = 0;         // m
  double exposure = 0;
  double crouched_exposure = 0;
  // Bit i is the direction i * 22.5 degrees from +x towards +z.
  std::uint16_t cover = 0;       // for a crouching body
  std::uint16_t high_cover = 0;  // for a standing one
};

// A square of the heat maps, on one floor.
struct HeatCell {
  Vec3 centre{};
  float cover_distance = 0;  // m to walk to the nearest cover; infinity if there is none
  float exposure = 0;
  int kills = 0;  // made from here
  int deaths = 0;
  int traffic = 0;  // times that a bot came in
};

struct Balance {
  bool has_teams = false;
  std::vector<Side> sides{};
  std::vector<Contest> contests{};
  std::vector<Choke> chokes{};  // the busiest first
  std::vector<Vantage> vantages{};
  double cell_size = 0;  // m
  std::vector<HeatCell> cells{};
};

}  // namespace levelproof
