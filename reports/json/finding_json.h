// Writes the parts of a finding that several JSON documents share: its first members, its cell and its route.
#pragma once

#include "level/positions.h"
#include "metrics/finding.h"
#include "reports/json/json_values.h"

namespace levelproof {

// The members with which a finding begins in every document.
inline Json head_of(const Finding& finding, const Frame& frame) {
  return {{"code", finding.code},
          {"severity", name_of(finding.severity)},
          {"subject", finding.subject},
          {"body", finding.body},
          {"position", json_position(frame, finding.position)},
          {"fingerprint", finding.fingerprint},
          {"message", finding.message}};
}

// Adds the member `cell`, if the level is a tile map.
inline void add_cell(Json& json, const Frame& frame, const Vec3& position) {
  if (const auto cell = cell_at(frame, position)) json["cell"] = *cell;
}

// Adds the member `route`, if the body went anywhere.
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
