#pragma once

#include "metrics/finding.h"
#include "reports/json/json_values.h"

namespace levelproof {

// As the member `route`, if the body went anywhere.
inline void add_trail(Json& json, const Trail& trail, const Frame& frame) {
  if (trail.legs.empty()) return;
  Json legs = Json::array();
  for (const Trail::Leg& leg : trail.legs) {
    Json& points = legs.emplace_back(Json::array());
    for (const Vec3& point : leg.points) points.push_back(json_position(frame, point));
  }
  json["route"] = {{"length", rounded(trail.length)}, {"legs", legs}};
}

}  // namespace levelproof
