// The crawler is the controller of a box that lies on the ground, as the scorpion does. It tilts as a plank would, so
// it lies along a ramp or across the edges of stairs, and tips from one to the other.
#pragma once

#include "agents/creatures/creature.h"
#include "sim/collision/near_triangles.h"

namespace levelproof {

struct CrawlerState {
  Vec3 feet{};  // the middle of its belly
  double heading = 0;
  Vec3 gradient{};        // horizontal and uphill; its length is the rise of the belly for each metre
  double ground = 0;      // height of the highest ground under it
  double fall_speed = 0;  // m/s
  double take_off = 0;    // height from which it falls
  Fate fate = Fate::Alive;
};

// It keeps the triangles near the last position, so each thread needs its own.
class Crawler {
 public:
  explicit Crawler(const Environment& environment);

  // One tick's level motion and turn. Walls push it aside, and at a step it first raises itself. Nothing if it would
  // not fit, or would fall further than a step when it may not.
  [[nodiscard]] std::optional<CrawlerState> step(const CrawlerState& state, const Vec3& motion, double turn,
                                                 bool may_drop);
  // Puts it on the floor below the point, or up to a step above it.
  [[nodiscard]] std::optional<CrawlerState> settle(const Vec3& point, double heading);

  [[nodiscard]] Cuboid box_of(const CrawlerState& state) const;
  // The horizontal normal of the last wall that blocked it.
  [[nodiscard]] const Vec3& last_wall() const { return last_wall_; }
  [[nodiscard]] std::int64_t sweeps() const { return sweeps_; }

 private:
  // What lies under and around one pose.
  struct Underfoot {
    std::vector<const Triangle*> supports;  // it can get onto them
    std::vector<const Triangle*> walls;
    double ground = -infinity;
  };

  void look_under(const CrawlerState& state, double highest);
  [[nodiscard]] bool is_on_open_floor(const CrawlerState& state, const Vec3& feet);
  [[nodiscard]] double slope_along(const CrawlerState& state, const Vec3& direction, double half) const;
  [[nodiscard]] Vec3 resting_gradient(const CrawlerState& state) const;
  [[nodiscard]] double resting_height(const CrawlerState& state) const;
  [[nodiscard]] std::optional<Vec3> push_out(const CrawlerState& state);
  [[nodiscard]] std::optional<CrawlerState> moved(const CrawlerState& from, CrawlerState to, bool leans);
  [[nodiscard]] std::optional<CrawlerState> raised(CrawlerState state, const Vec3& gradient);
  void sink(const CrawlerState& from, CrawlerState& to, double rest) const;

  const World& world_;
  WorldState doors_;
  Body body_;
  Footing footing_;
  double steepest_gradient_;
  NearTriangles near_;
  Underfoot under_;
  Vec3 last_wall_;
  std::int64_t sweeps_ = 0;
};

}  // namespace levelproof
