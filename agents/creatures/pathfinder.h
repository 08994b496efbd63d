// Leads bodies of one kind to one destination, which may move. From other rooms they go by the gates that the room
// graph names, and that way is only sought again when the destination has changed rooms or moved far.
#pragma once

#include "agents/creatures/creature.h"
#include "agents/navigation/flow_field.h"
#include "sim/rooms/rooms.h"

namespace levelproof {

// How one body is getting on.
struct Headway {
  int spot = -1;
  bool is_close = false;  // to the destination
  Vec3 mark{};            // where it was when it was last checked
  int ticks = 0;          // since then
  int careful_ticks = 0;  // for which it still goes from spot to spot, because it was held up
};

class Wayfinder {
 public:
  // How often a body should ask for orders.
  static constexpr int ticks_per_order = 5;

  Wayfinder(const Chart& chart, const Rooms& rooms)
      : chart_(chart), rooms_(rooms), far_(chart, ChartField::Style::Roomy), near_(chart, ChartField::Style::Roomy) {}

  void head_for(int spot);
  // For a destination that has moved a little, and may be off the chart.
  void follow(const Vec3& feet);
  [[nodiscard]] const Vec3& destination() const { return destination_; }

  // `others` are the spots of all who will ask, so that one search serves them all.
  [[nodiscard]] Orders orders_for(Headway& headway, const Vec3& feet, double pace, std::span<const int> others);
  // Spots that were searched.
  [[nodiscard]] std::int64_t work() const { return far_.work() + near_.work(); }

 private:
  [[nodiscard]] ChartField& field_for(Headway& headway, std::span<const int> others);
  [[nodiscard]] std::vector<bool> rooms_on_the_way(std::span<const int> spots) const;
  [[nodiscard]] bool aim_straight(Orders& orders, const Vec3& feet, int spot, const Vec3& point) const;
  void aim_along(Orders& orders, const Vec3& feet, const ChartField& field, const Headway& headway) const;
  [[nodiscard]] double apart(int a, int b) const { return distance(chart_[a].feet, chart_[b].feet); }

  const Chart& chart_;
  const Rooms& rooms_;
  ChartField far_;
  ChartField near_;
  Vec3 destination_;
  int goal_ = -1;
};

}  // namespace levelproof
