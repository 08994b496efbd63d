// A bot is one fighter in a simulated match. It advances until it meets an enemy, and then runs from cover to cover,
// hides and peeks. It knows of enemies only from its own sight rays, and from being shot at.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "agents/bots/path_follower.h"
#include "core/random.h"

namespace levelproof {

// Bots look, decide and fire this often.
inline constexpr int ticks_per_turn = 6;
inline constexpr double turn_s = ticks_per_turn * tick_s;

// A bot, as others might see it.
struct Silhouette {
  Vec3 feet{};
  double eye = 0;  // m above the feet
  int side = -1;
  bool is_alive = false;
  bool is_moving = false;

  [[nodiscard]] Vec3 head() const { return feet + up(eye); }
};

struct Shot {
  int target;  // index among the silhouettes
  Vec3 aim;
  bool hits;
};

enum class Posture : std::uint8_t {
  Advancing,
  Running,  // to cover
  Hiding,
  Peeking,
  Standing,  // in the open, to fire
};

class Bot {
 public:
  // Its skill is drawn from `random`, a little either side of the profile's.
  Bot(const TacticalMap& map, const Bots& skill, const SpawnPose& spawn_pose, int side, Random random);

  // It stops once it is `near` to the field's source.
  void head_for(const DistanceField& towards, NavPath path, double near);
  // Plays one turn. `silhouettes` shows every bot as it was before the turn.
  [[nodiscard]] std::optional<Shot> act(std::span<const Silhouette> silhouettes);
  void take_shot(const Shot& shot, const Vec3& from);

  [[nodiscard]] Silhouette figure() const;
  [[nodiscard]] Posture posture() const { return posture_; }
  [[nodiscard]] const Vec3& facing() const { return facing_; }
  [[nodiscard]] const PathFollower& follower() const { return follower_; }
  [[nodiscard]] bool is_alive() const { return hits_left_ > 0 && follower_.state().is_alive(); }
  [[nodiscard]] bool is_there() const;
  [[nodiscard]] bool sees_enemy() const { return target_ >= 0; }
  [[nodiscard]] bool can_fire() const { return can_fire_; }

 private:
  // Where it hides, and from where it then sees the threat. They are the same behind low cover.
  struct Shelter {
    Vec3 hide;
    Vec3 peep;
  };

  [[nodiscard]] const Vec3& feet() const { return follower_.state().feet; }
  [[nodiscard]] Vec3 eye() const { return figure().head(); }
  [[nodiscard]] bool is_alert() const { return now_ < alert_until_; }
  [[nodiscard]] Vec3 point_on(const Silhouette& figure);
  [[nodiscard]] std::optional<Vec3> glimpse(const Silhouette& figure, bool tries_head);
  void watch_target(std::span<const Silhouette> silhouettes);
  void look_around(std::span<const Silhouette> silhouettes);
  void remember_threat(const Vec3& threat);
  [[nodiscard]] std::optional<Shot> fire(std::span<const Silhouette> silhouettes);

  [[nodiscard]] bool hides_at(const Vec3& feet) const;
  [[nodiscard]] std::optional<Shelter> shelter_at(int node);
  bool seek_cover(double min_gain);
  void take(Posture posture, double min_s, double max_s);
  void decide();
  void move();

  const TacticalMap& map_;
  Bots skill_;
  int side_;
  Random random_;
  PathFollower follower_;
  const DistanceField* towards_ = nullptr;
  double near_ = 0;
  int hits_left_;
  double now_ = 0;  // s since it spawned

  Vec3 facing_{1, 0, 0};
  bool is_moving_ = false;
  Posture posture_ = Posture::Advancing;
  double posture_until_ = 0;
  double starts_at_;
  double next_search_ = 0;
  Shelter shelter_{};
  bool has_fired_from_shelter_ = false;

  int target_ = -1;
  bool can_fire_ = false;
  double next_shot_ = 0;
  Vec3 threat_{};  // the head of the enemy that it last saw, or that shot at it
  double alert_until_ = 0;
  std::vector<int> nodes_;  // scratch
};

}  // namespace levelproof
