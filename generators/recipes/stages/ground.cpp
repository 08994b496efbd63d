// Builds the ground's mesh. A chunk at less detail leaves out vertices, and hides the cracks with skirts.
#include "generators/recipes/stage.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"

namespace levelproof::stages {
namespace {

constexpr double min_skirt_m = 0.1;

// Every `stride`th vertex of a grid. Each facet takes the material of one that it replaces.
std::vector<Facet> coarse_facets(const Draft& draft, const HeightField& relief, int stride) {
  std::vector<Facet> facets;
  for (int row = 0; row < draft.rows; row += stride) {
    for (int column = 0; column < draft.columns; column += stride) {
      const int first = row * (draft.columns + 1) + column;
      const int below = first + stride * (draft.columns + 1);
      const int middle = draft.cell_at(column + stride / 2, row + stride / 2);
      facets.push_back({{first, below, below + stride}, middle, relief.facets[2 * middle].finish});
      facets.push_back({{first, below + stride, first + stride}, middle, relief.facets[2 * middle + 1].finish});
    }
  }
  return facets;
}

// Returns a shape for each material. Facets share their vertices, so that they are shaded smoothly.
std::map<MaterialKind, Shape> shapes_of(const HeightField& relief, const std::vector<Facet>& facets) {
  std::map<MaterialKind, Shape> shapes;
  std::map<MaterialKind, std::vector<int>> numbers;
  for (const Facet& facet : facets) {
    Shape& shape = shapes[facet.finish];
    std::vector<int>& number_of = numbers.try_emplace(facet.finish, relief.vertices.size(), -1).first->second;
    auto& triangle = shape.triangles.emplace_back();
    for (int i = 0; i < 3; ++i) {
      int& number = number_of[facet.corners.at(i)];
      if (number < 0) {
        number = static_cast<int>(shape.vertices.size());
        shape.vertices.push_back(relief.vertices[facet.corners.at(i)]);
      }
      triangle.at(i) = number;
    }
  }
  return shapes;
}

// The maximum height difference between two levels of detail along this side.
double widest_crack(const std::vector<Vec3>& side, int details) {
  double above = 0;
  double below = 0;
  for (int stride = 2; stride < 1 << details; stride *= 2) {
    for (int at = 0; at + 1 < std::ssize(side); ++at) {
      const int first = at - at % stride;
      const double off =
          lerp(side[first], side[first + stride], static_cast<double>(at - first) / stride).y - side[at].y;
      above = std::max(above, off);
      below = std::min(below, off);
    }
  }
  return above - below;
}

Shape skirts_of(const Draft& draft, const HeightField& relief, int stride) {
  const int width = draft.columns + 1;
  // Counter-clockwise, each as its first vertex and the step to the next.
  const std::array<std::pair<int, int>, 4> sides{
      {{0, width}, {draft.rows * width, 1}, {draft.rows * width + draft.columns, -width}, {draft.columns, -1}}};
  Shape skirts;
  for (const auto& [first, step] : sides) {
    std::vector<Vec3> side(width);
    for (int at = 0; at < width; ++at) side[at] = relief.vertices[first + at * step];
    const Vec3 drop = up(min_skirt_m + widest_crack(side, draft.details));
    for (int at = 0; at + 1 < width; at += stride)
      add_face(skirts, std::array{side[at] - drop, side[at + stride] - drop, side[at + stride], side[at]});
  }
  return skirts;
}

void lift_onto_ground(const Draft& draft, SceneNode& node) {
  if (!node.origin) return;
  const Vec3 lift = up(snapped(draft.on_ground(*node.origin).y));
  *node.origin += lift;
  for (ScenePart& part : node.parts) {
    for (Vec3& vertex : part.shape.vertices) vertex += lift;
  }
}

void build_ground(Draft& draft, const StageSettings& settings, Random& /*random*/) {
  const HeightField& relief = draft.ground();
  for (int given = 0; given < draft.given_nodes && !draft.is_ground_built; ++given)
    lift_onto_ground(draft, draft.scene.nodes[given]);
  draft.is_ground_built = true;
  const int stride = 1 << draft.detail.value_or(0);
  const int node = draft.add_node(draft.numbered("ground"), "floor", {});
  for (auto& [material, shape] : shapes_of(relief, stride == 1 ? relief.facets : coarse_facets(draft, relief, stride)))
    draft.add_part(node, std::move(shape), material);
  if (draft.detail && settings.is("skirts", "on"))
    draft.add_part(node, skirts_of(draft, relief, stride), MaterialKind::Rock);
}

}  // namespace

StageKind ground_stage() {
  return {"ground",
          "builds the ground from the heights and materials",
          {choice_parameter("skirts", {"on", "off"},
                            "whether a chunk has them, to hide the cracks between levels of detail")},
          build_ground,
          Scope::Local};
}

}  // namespace levelproof::stages
