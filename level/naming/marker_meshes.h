// Derives a marker's position, and the outline points at which it can be touched, from the meshes of its node.
#pragma once

#include "level/scene.h"

namespace levelproof {

// Whether meshes of these bounds are the marker's own model, which must not bury it. Larger ones are architecture.
[[nodiscard]] bool is_marker_model(const Box& bounds);

// The node's origin, unless its transform was baked into its meshes and the origin is somewhere else.
[[nodiscard]] Vec3 marker_position(const SceneNode& node, const Box& bounds, MarkerKind kind);

// Adds vertices, edge midpoints and face centres. A large mesh is subsampled, so that `thin_outline` stays fast.
void add_to_outline(Marker& marker, const Shape& shape);

// Keeps the points that lie farthest from each other and from the marker.
void thin_outline(Marker& marker);

}  // namespace levelproof
