// Turns the meshes that designers use for hazards, water and ladders, such as sheets and concave pools, into volumes.
#pragma once

#include "level/scene.h"

namespace levelproof {

// A closed hazard is shrunk by this on each side, so that a floor, a ceiling or a wall that is flush with it stays
// safe. Sideways it is only a hair, or the ground that it covers would keep a rim on which a box could stand.
inline constexpr Vec3 hazard_inset_m{5e-5, 0.005, 5e-5};

// Each closed, convex piece of the mesh is a volume. All else becomes one more shape, whose surface kills.
[[nodiscard]] std::vector<Shape> kill_shapes_of(const Shape& mesh);

// The same for several meshes, but with all the convex pieces in one shape, so that a body which touches two is hurt
// once.
[[nodiscard]] std::vector<Shape> hurt_shapes_of(const std::vector<Shape>& meshes);

// The convex hull, thickened if it is flat. It is empty for a line or a point.
[[nodiscard]] Shape enclosing_shape_of(const Shape& mesh);

// The hull of each piece of the mesh. A level sheet of water is its surface, and is filled down to `bottom`.
[[nodiscard]] std::vector<Shape> convex_shapes_of(const Shape& mesh, VolumeKind kind, double bottom);

// The box of a node with no mesh, reaching `extent` along each of its axes both ways. Empty if it is not scaled.
[[nodiscard]] Shape scaled_box_of(const SceneNode& node, double extent);

// Whether the mesh is closed and is seen from inside, as a room that is made of one cube is.
[[nodiscard]] bool faces_inwards(const Shape& mesh);

}  // namespace levelproof
