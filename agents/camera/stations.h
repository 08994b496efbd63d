// Lists the candidate camera positions around the player, called stations, cheapest first. The planned rig picks one.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "level/profile.h"

namespace levelproof {

// A camera position, relative to the player.
struct Station {
  double bearing = 0;   // radians
  double distance = 0;  // m, horizontally
  double altitude = 0;  // m above the feet
};

// Each bearing has several rings and layers. One of the first few stations is usually taken, so those of a bearing are
// costed only when their lower bound comes up in the queue.
class Stations {
 public:
  Stations(const Camera& camera, double preferred_distance, const Body& player);

  // The bearings are counted from the present one, so that staying is one of the choices.
  void begin(const Vec3& feet, const Vec3& camera, double bearing, double heading);
  // The cheapest that is left, with its cost in metres of travel, if that is below the limit.
  [[nodiscard]] std::optional<std::pair<double, Station>> next_below(double limit);

 private:
  static constexpr int bearings = 24;
  static constexpr int rings = 7;
  static constexpr int layers = 4;

  struct Option {
    double size;  // m
    double cost;
  };
  struct Entry {
    double cost;
    int bearing;
    int ring = -1;  // with -1, it stands for all at the bearing, and none of them costs less
    int layer = -1;

    friend bool operator>(const Entry& a, const Entry& b) {
      return std::tie(a.cost, a.bearing, a.ring, a.layer) > std::tie(b.cost, b.bearing, b.ring, b.layer);
    }
  };

  [[nodiscard]] double bearing_at(int bearing) const;
  [[nodiscard]] double turn_at(int bearing) const;
  [[nodiscard]] double plan_travel_squared(int bearing, int ring) const;
  [[nodiscard]] double ring_cost(double turn, int ring) const;
  void open(int bearing);

  std::array<Option, rings> rings_{};
  std::array<Option, layers> layers_{};
  std::array<Vec3, bearings> headings_{};  // from the present bearing

  double first_bearing_ = 0;
  double first_turn_ = 0;  // radians from behind the player to the present bearing
  Vec3 camera_;            // from the feet, as if the present bearing were 0
  std::vector<Entry> heap_;
};

}  // namespace levelproof
