// Decides where a flying sphere can get. The space grid errs on the generous side, so where it has no way there is
// none. A way that it does have is swept, and the cells in which the sweep fails are halved.
#pragma once

#include "agents/creature.h"
#include "agents/survey.h"

namespace levelproof {

class FlierSurvey {
 public:
  struct Way {
    Answer answer = Answer::Undecided;
    std::vector<Vec3> corners{};  // of the feet; every straight piece is free
  };

  FlierSurvey(const Habitat& habitat, const Box& window, int threads);

  [[nodiscard]] Way find_way(const Vec3& feet, const Target& target);
  // After a search that found no way: whether the feet might have got here.
  [[nodiscard]] bool might_reach(const Vec3& feet) const;

 private:
  // Where a way goes from one span into the next, or ends.
  struct Crossing {
    Vec3 point;
    Heights free;
  };

  [[nodiscard]] int span_at(const Vec3& feet) const;
  [[nodiscard]] std::vector<int> search(const Vec3& feet, const Target& target);
  [[nodiscard]] Crossing crossing_of(int from, int to) const;
  [[nodiscard]] std::optional<Vec3> touching_point(int span, const Target& target) const;
  [[nodiscard]] std::vector<Vec3> corners_of(const std::vector<int>& spans, const Vec3& feet, const Target& target,
                                             std::vector<int>& failed);
  [[nodiscard]] bool is_free(const Vec3& from, const Vec3& to) { return !walker_.first_hit(from, to - from); }
  [[nodiscard]] std::vector<Vec3> pulled_straight(const std::vector<Vec3>& corners);
  void refine(const std::vector<int>& spans);

  Walker walker_;
  SpaceGrid grid_;
  std::vector<int> before_;  // by span, in the last search: the one before it, or -1 if it was not got to
  std::set<int> given_up_;   // spans that are too small to halve, and in doubt
  std::int64_t steps_ = 0;
};

}  // namespace levelproof
