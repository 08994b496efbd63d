// Declares the stages of the `geometry` check. Each finds the flaws of one code.
#pragma once

#include "scenarios/geometry/scenery.h"
#include "scenarios/shared/results.h"
#include "scenarios/shared/workspace.h"

namespace levelproof {

// Things that no player expects to be solid.
inline constexpr std::string_view soft_words =
    "foliage crown canopy leaf leaves bush bushes shrub shrubs fern ferns ivy vine vines web webs cobweb cobwebs water "
    "waterfall "
    "fog "
    "mist smoke steam cloud clouds flame flames godray hologram fx vfx particles";

struct Flaw {
  const Mesh* mesh;  // whose asset has the flaw
  Vec3 position;
  double size;  // in any unit; the largest are listed first
  std::string message;
  std::string subject = mesh->name;
};

struct GeometryContext {
  Workspace& workspace;
  const Scenery& scenery;

  [[nodiscard]] const Body& body() const { return workspace.profile().player(); }
  [[nodiscard]] std::string at(const Vec3& position) const;
  // With every door open, even those that have no key.
  [[nodiscard]] WorldState open_doors() const { return all_doors_open(workspace.level()); }
};

[[nodiscard]] std::vector<Flaw> find_z_fighting(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_invisible_walls(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_ghost_floors(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_ghost_walls(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_void_gaps(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_module_overlaps(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_floating_props(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_back_faces(const GeometryContext& context);
[[nodiscard]] std::vector<Flaw> find_doors_to_nowhere(const GeometryContext& context);

// Looks at the objects in parallel.
[[nodiscard]] std::vector<Flaw> flaws_of_each(const GeometryContext& context, const std::vector<SceneObject>& objects,
                                              const std::function<std::vector<Flaw>(const SceneObject&)>& find);
// Whether the name of the mesh or of its material has a word of the list, or its category is one.
[[nodiscard]] bool is_called(const Level& level, const Mesh& mesh, std::string_view words);
// One of `count` directions on a Fibonacci spiral.
[[nodiscard]] Vec3 spiral_direction(int index, int count);
// The one of the points that is nearest to their middle.
[[nodiscard]] Vec3 most_central(const std::vector<Vec3>& points);
// Splits the points into groups, in each of which a chain of neighbours about `spacing` apart joins all.
[[nodiscard]] std::vector<std::vector<Vec3>> groups_of(const std::vector<Vec3>& points, double spacing);

}  // namespace levelproof
