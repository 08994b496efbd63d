#include "formats/gltf/physics_shapes.h"

#include <fmt/core.h>

#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/primitive.h"
#include "formats/transform.h"
#include "level/mesh/convex_hull.h"
#include "level/mesh/round_shapes.h"
#include "level/mesh/topology.h"
#include "level/naming/node_tree.h"

namespace levelproof {
namespace {

using tinygltf::Value;

struct DefaultSizes {
  double radius;
  double height;
  double capsule_length;
};

constexpr DefaultSizes omi_sizes_m{0.5, 2, 1};
constexpr DefaultSizes khronos_sizes_m{0.25, 0.5, 0.5};
constexpr double default_sphere_radius_m = 0.5;
// How far an endless plane reaches beyond the rest of the level.
constexpr double plane_margin_m = 10;
constexpr double level_plane_normal = 0.7;

double length_of(const Value& value, const char* key) {
  if (!value.IsNumber() || value.GetNumberAsDouble() < 0)
    throw InputError(fmt::format("`{}` must hold lengths of 0 or more", key));
  return value.GetNumberAsDouble();
}

double length_in(const Value& sizes, const char* key, double otherwise) {
  return sizes.Has(key) ? length_of(sizes.Get(key), key) : otherwise;
}

Box box_of(const Value& sizes) {
  Vec3 size{1, 1, 1};
  if (sizes.Has("size")) {
    const Value& list = sizes.Get("size");
    if (list.ArrayLen() != 3) throw InputError("`size` must have 3 numbers");
    size = {length_of(list.Get(0), "size"), length_of(list.Get(1), "size"), length_of(list.Get(2), "size")};
  }
  return {size / -2, size / 2};
}

// OMI's drafts with one `radius`, which Godot writes, measure a capsule from tip to tip. Those with a radius for each
// end measure it between the centres of its caps.
RoundShape round_shape_of(const std::string& type, const Value& sizes, PhysicsFamily family, bool is_first_draft) {
  const DefaultSizes& defaults = family == PhysicsFamily::Omi ? omi_sizes_m : khronos_sizes_m;
  const double radius = length_in(sizes, "radius", type == "sphere" ? default_sphere_radius_m : defaults.radius);
  if (type == "sphere") return {radius, radius, 0, true};
  RoundShape round{length_in(sizes, "radiusBottom", radius), length_in(sizes, "radiusTop", radius),
                   length_in(sizes, "height", defaults.height), type == "capsule"};
  if (!round.has_round_caps) return round;
  const bool is_tip_to_tip = family == PhysicsFamily::Omi && (is_first_draft || sizes.Has("radius"));
  round.length =
      is_tip_to_tip ? std::max(0.0, round.length - 2 * radius) : length_in(sizes, "height", defaults.capsule_length);
  return round;
}

std::vector<double> numbers_in(const Value& list) {
  std::vector<double> numbers;
  numbers.reserve(list.ArrayLen());
  for (int i = 0; i < static_cast<int>(list.ArrayLen()); ++i) numbers.push_back(list.Get(i).GetNumberAsDouble());
  return numbers;
}

// Godot's HeightMapShape3D marks a hole with a height of NaN, and no triangle that has such a corner collides.
Shape without_holes(const Shape& shape) {
  const auto is_hole = [](const Vec3& point) { return std::isnan(point.y) && is_finite(horizontal(point)); };
  if (std::ranges::none_of(shape.vertices, is_hole)) return shape;
  Shape kept;
  std::vector<std::uint32_t> numbers;
  for (const Vec3& point : shape.vertices) {
    numbers.push_back(static_cast<std::uint32_t>(kept.vertices.size()));
    if (!is_hole(point)) kept.vertices.push_back(point);
  }
  for (const auto& [a, b, c] : shape.triangles) {
    if (!is_hole(shape.vertices[a]) && !is_hole(shape.vertices[b]) && !is_hole(shape.vertices[c]))
      kept.triangles.push_back({numbers[a], numbers[b], numbers[c]});
  }
  return kept;
}

Shape collider_of(const Shape& mesh, bool is_hull, const std::string& name) {
  if (mesh.triangles.empty()) throw InputError(fmt::format("{} is a physics shape but has no triangles", name));
  Shape shape = is_hull ? mesh : without_holes(mesh);
  if (!std::ranges::all_of(shape.vertices, is_finite))
    throw InputError(fmt::format("{} has a vertex that is not a finite number", name));
  return is_hull ? convex_hull_of(shape.vertices) : shape;
}

}  // namespace

std::string word_in(const Value& object, const char* key) {
  return member(object, key).IsString() ? member(object, key).Get<std::string>() : "";
}

bool is_set(const Value& object, const char* key) {
  return member(object, key).IsBool() && member(object, key).Get<bool>();
}

PhysicsShapes::PhysicsShapes(PosedModel& file, const Box& level_bounds)
    : file_(file),
      level_bounds_(level_bounds),
      cost_(cost_of(file.model(), {file.nodes().begin(), file.nodes().begin() + file.scene_size()})) {}

ShapeBuilder PhysicsShapes::of_listed(const Value& shape, PhysicsFamily family, int owner, bool is_hull) {
  const std::string type = word_in(shape, "type");
  // The first drafts have the sizes beside the type.
  const Value& sizes = shape.Has(type) ? shape.Get(type) : shape;
  if (type == "box") return of_triangles(box_shape(box_of(sizes)), owner);
  if (type == "plane") return of_triangles(plane_of(sizes, owner), owner);
  if (type == "sphere" || type == "capsule" || type == "cylinder") {
    const RoundShape round = round_shape_of(type, sizes, family, !shape.Has(type));
    const double scale = file_.nodes()[owner].transform.linear().colwise().norm().maxCoeff();
    const int sides = sides_for(scale * std::max(round.bottom_radius, round.top_radius));
    const double triangles = max_triangle_count(round, sides);
    cost_.add({1, triangles, triangles});
    return [this, round, sides, owner] { return file_.rig().pose({mesh_of(round, sides)}, owner); };
  }
  if (type != "convex" && type != "hull" && type != "trimesh" && type != "mesh")
    throw InputError(fmt::format("its type '{}' is not supported", type));
  return of_mesh(
      index_in(sizes, "mesh").value_or(-1),
      is_set(sizes, "useNodeWeights") ? file_.source_of(owner).weights : numbers_in(member(sizes, "weights")), owner,
      is_hull || type == "convex" || type == "hull" || is_set(sizes, "convexHull"));
}

ShapeBuilder PhysicsShapes::of_mesh(int mesh, const std::vector<double>& weights, int owner, bool is_hull) {
  const tinygltf::Mesh& source = gltf_item(file_.model().meshes, mesh, "mesh");
  cost_.add(cost_of(file_.model(), source));
  return [this, &source, mesh, weights, owner, is_hull] {
    const auto [entry, is_new] = meshes_.try_emplace({mesh, weights, is_hull});
    if (is_new) {
      Shape whole;
      for (const tinygltf::Primitive& primitive : source.primitives)
        append(whole, file_.read(source, primitive, weights).shape);
      entry->second.shape = collider_of(whole, is_hull, fmt::format("mesh {}", mesh));
    }
    return file_.rig().pose(entry->second, owner);
  };
}

ShapeBuilder PhysicsShapes::of_subtree(int model_node, int owner, bool is_hull) {
  const int root = file_.number_of(model_node);
  for_each_below(root, [&](int node, const Eigen::Affine3d& /*within_root*/) {
    const int mesh = file_.source_of(node).mesh;
    cost_.add(mesh < 0 ? SceneCost{1} : cost_of(file_.model(), gltf_item(file_.model().meshes, mesh, "mesh")));
  });
  return [this, root, model_node, owner, is_hull] {
    SceneNode whole;
    for_each_below(root, [&](int node, const Eigen::Affine3d& within_root) {
      if (file_.source_of(node).mesh < 0) return;
      for (const tinygltf::Primitive& primitive : file_.model().meshes[file_.source_of(node).mesh].primitives) {
        const DeformableMesh part = file_.read(node, primitive);
        PosedShape posed = root == owner ? file_.rig().pose(part, node) : file_.rig().pose(part, owner, within_root);
        add_posed_part(whole, {std::move(posed.shape)}, posed.swept);
      }
    });
    return PosedShape{collider_of(shape_of(whole), is_hull, fmt::format("node {}", model_node)), whole.swept};
  };
}

void PhysicsShapes::for_each_below(int root, const std::function<void(int, const Eigen::Affine3d&)>& visit) const {
  for (std::vector<std::pair<int, Eigen::Affine3d>> pending{{root, Eigen::Affine3d::Identity()}}; !pending.empty();) {
    const auto [node, within_root] = pending.back();
    pending.pop_back();
    visit(node, within_root);
    for (const int child : file_.source_of(node).children)
      pending.emplace_back(file_.number_of(child), within_root * local_transform(file_.model().nodes[child]));
  }
}

ShapeBuilder PhysicsShapes::of_triangles(Shape shape, int owner) {
  const auto triangles = static_cast<double>(shape.triangles.size());
  cost_.add({1, triangles, triangles});
  return [this, shape = std::move(shape), owner] { return file_.rig().pose({shape}, owner); };
}

// A plane faces +y, and is endless along an axis for which it has no size.
Shape PhysicsShapes::plane_of(const Value& sizes, int owner) {
  const Eigen::Affine3d& transform = file_.nodes()[owner].transform;
  if (transform.linear().determinant() == 0) return {};
  Box extent = TransformRange(transform.inverse()) * level_bounds_.grown(plane_margin_m);
  for (const auto& [key, axis] : {std::pair{"sizeX", &Vec3::x}, std::pair{"sizeZ", &Vec3::z}}) {
    if (!sizes.Has(key)) continue;
    extent.max.*axis = length_of(sizes.Get(key), key) / 2;
    extent.min.*axis = -(extent.max.*axis);
  }
  const bool is_level = transform.linear().col(1).normalized().y() > level_plane_normal;
  has_endless_floor_ = has_endless_floor_ || (is_level && !sizes.Has("sizeX") && !sizes.Has("sizeZ"));
  const auto& [low, high] = extent;
  return {{{low.x, 0, low.z}, {low.x, 0, high.z}, {high.x, 0, high.z}, {high.x, 0, low.z}}, {{0, 1, 2}, {0, 2, 3}}};
}

}  // namespace levelproof
