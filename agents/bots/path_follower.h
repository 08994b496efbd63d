// A walker that finds its way over an arena.
#pragma once

#include <optional>

#include "agents/bots/distance_field.h"
#include "agents/reach/route.h"

namespace levelproof {

// Where a body starts.
struct Post {
  BodyState state;
  int spot;
};

class Strider {
 public:
  Strider(const Arena& arena, const Post& post)
      : arena_(arena), walker_(arena.walker()), state_(post.state), spot_(post.spot) {}

  // It goes by `way` if one is given, and by the shortest once it has left that. The field must outlive the strider.
  void head_for(const ArenaField& towards, Itinerary way = {});
  // Goes on for so many ticks.
  void advance(int ticks);
  // Leaves its way for a point that it can go straight to. True once it is there.
  bool step_to(const Vec3& point, int ticks);

  [[nodiscard]] const BodyState& state() const { return state_; }
  [[nodiscard]] int spot() const { return spot_; }
  // Also if there is no way.
  [[nodiscard]] bool has_arrived() const { return !way_.empty() && aim_ == std::ssize(way_); }
  // It must not be turned aside now.
  [[nodiscard]] bool is_leaping() const { return leaping_.has_value(); }
  // It has been held up again and again at one place.
  [[nodiscard]] bool is_stuck() const;

  // The run from the post to the field's source, if the body gets there.
  [[nodiscard]] static std::optional<Route> travel(const Arena& arena, const Post& post, const ArenaField& towards);

 private:
  void find_way();
  void look_ahead();
  void reach_aim();
  void leap_on(int& ticks);
  bool walk(const Vec3& point, int& ticks);
  bool glide(const Vec3& point, int& ticks);
  void mind_headway(int ticks);

  const Arena& arena_;
  Walker walker_;
  BodyState state_;
  int spot_;
  const ArenaField* towards_ = nullptr;
  Itinerary way_;
  int aim_ = 0;            // index into the way
  int careful_until_ = 0;  // up to this index, it goes from spot to spot
  std::optional<LeapProgress> leaping_;
  Vec3 mark_{infinity, 0, 0};  // where it was when its headway was last checked
  int ticks_since_mark_ = 0;
  int hold_ups_ = 0;
  Vec3 held_up_at_{infinity, 0, 0};
  Route* log_ = nullptr;
};

}  // namespace levelproof
