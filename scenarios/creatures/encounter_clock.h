// Times one creature's encounter, and stops when it is done, stuck or out of time.
#pragma once

#include "scenarios/creatures/encounters.h"
#include "sim/collision/near_triangles.h"

namespace levelproof {

class EncounterClock {
 public:
  // Clearance is measured up to this distance.
  static constexpr double clearance_range_m = 0.5;

  // It does not start for an encounter that has no route.
  EncounterClock(const Environment& environment, const Creature& creature, const Sortie& sortie, double shortest_time);

  void tick(bool is_done);
  [[nodiscard]] bool has_stopped() const { return has_stopped_; }
  [[nodiscard]] const EncounterResult& result() const { return result_; }

 private:
  void measure_clearance();

  const Creature& creature_;
  NearTriangles near_;
  EncounterResult result_;
  double time_allowed_;  // s
  int ticks_per_check_;
  Vec3 mark_;
  int idle_checks_ = 0;
  bool has_stopped_;
};

}  // namespace levelproof
