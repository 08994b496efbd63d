// Finds the meshes that are a marker's own, and from them its position and where it can be touched.
#pragma once

#include "level/naming/node_roles.h"

namespace levelproof {

enum class ModelFit : std::uint8_t {
  None,
  Prop,          // small enough to be the marker's own model, which must not bury it
  Zone,          // a large, convex mesh of a goal or a spawn, which is entered
  Platform,      // the same, but flat, so that it is stood on
  Architecture,  // anything else that is large
};

struct MarkerModel {
  std::vector<int> nodes{};  // in order, with the marker's own, and with those that have triggers
  Box bounds{};              // of their meshes
  ModelFit fit = ModelFit::None;
};

[[nodiscard]] bool is_prop_sized(const Box& bounds);

// A door has all of its children. Another marker lacks those that stand apart from it, such as a signpost.
[[nodiscard]] MarkerModel model_of(const SceneRoles& roles, int node, MarkerKind kind);

// Gives the marker its name, position, outline and zone, and the settings in the node's extras.
[[nodiscard]] Marker placed_marker(const SceneRoles& roles, int node, Marker marker, const MarkerModel& model);

}  // namespace levelproof
