#include "formats/gltf/physics.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/primitive.h"
#include "formats/transform.h"
#include "level/mesh/convex_hull.h"
#include "level/mesh/round_shapes.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

using tinygltf::Value;

constexpr double default_radius_m = 0.5;
constexpr double default_height_m = 2;
constexpr double default_capsule_length_m = 1;
constexpr double box_triangles = 12;

// A shape of the file's list, as one node uses it.
struct ShapeUse {
  int owner = 0;
  NodePhysics physics = NodePhysics::Collider;
  std::optional<Box> box{};
  std::optional<RoundShape> round{};
  int sides = 0;
  int mesh = -1;
  bool is_hull = false;
};

std::string word_in(const Value& object, const char* key) {
  return member(object, key).IsString() ? member(object, key).Get<std::string>() : "";
}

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

// The drafts with one `radius`, which Godot writes, measure a capsule from tip to tip. The draft with a radius for each
// end measures it between the centres of its caps.
RoundShape round_shape_of(const std::string& type, const Value& sizes, bool is_first_draft) {
  const double radius = length_in(sizes, "radius", default_radius_m);
  if (type == "sphere") return {radius, radius, 0, true};
  RoundShape round{length_in(sizes, "radiusBottom", radius), length_in(sizes, "radiusTop", radius),
                   length_in(sizes, "height", default_height_m), type == "capsule"};
  if (!round.has_round_caps) return round;
  round.length = is_first_draft || sizes.Has("radius") ? std::max(0.0, round.length - 2 * radius)
                                                       : length_in(sizes, "height", default_capsule_length_m);
  return round;
}

void read_shape(const Value& shape, const Eigen::Affine3d& transform, ShapeUse& use) {
  const std::string type = word_in(shape, "type");
  // The first drafts have the sizes beside the type.
  const Value& sizes = shape.Has(type) ? shape.Get(type) : shape;
  const Value& is_trigger = member(sizes.Has("isTrigger") ? sizes : shape, "isTrigger");
  if (is_trigger.IsBool() && is_trigger.Get<bool>()) use.physics = NodePhysics::Trigger;
  if (type == "box") {
    use.box = box_of(sizes);
  } else if (type == "sphere" || type == "capsule" || type == "cylinder") {
    use.round = round_shape_of(type, sizes, !shape.Has(type));
    const double scale = transform.linear().colwise().norm().maxCoeff();
    use.sides = sides_for(scale * std::max(use.round->bottom_radius, use.round->top_radius));
  } else if (type == "convex" || type == "hull" || type == "trimesh") {
    use.mesh = index_in(sizes, "mesh").value_or(-1);
    use.is_hull = type != "trimesh";
  } else {
    throw InputError(fmt::format("its type '{}' is not supported", type));
  }
}

SceneCost cost_of_use(const tinygltf::Model& model, const ShapeUse& use) {
  if (!use.box && !use.round) return cost_of(model, gltf_item(model.meshes, use.mesh, "mesh"));
  const double triangles = use.round ? max_triangle_count(*use.round, use.sides) : box_triangles;
  return {1, triangles, triangles};
}

class ShapeFinder {
 public:
  ShapeFinder(const tinygltf::Model& model, const std::vector<PlacedNode>& nodes)
      : model_(model), nodes_(nodes), cost_(cost_of(model, nodes)) {}

  std::vector<ShapeUse> find() {
    for (int owner = 0; owner < std::ssize(nodes_); ++owner) {
      const tinygltf::Node& node = model_.nodes[nodes_[owner].node];
      const Value& body = extension(node.extensions, "OMI_physics_body");
      const int parent = nodes_[owner].parent;
      // In the first drafts a body has a type, which holds for the shapes below it.
      in_trigger_.push_back(body.IsObject() ? word_in(body, "type") == "trigger" : parent >= 0 && in_trigger_[parent]);
      const NodePhysics by_body = in_trigger_.back() ? NodePhysics::Trigger : NodePhysics::Collider;
      const auto add = [&](const Value& holder, const char* key, NodePhysics physics) {
        // A compound body has no shape of its own, which it may write as -1.
        const std::optional<int> index = index_in(holder, key);
        if (!index || holder.Get(key).GetNumberAsDouble() == -1) return;
        with_error_context(fmt::format("the physics shape of node '{}'", node.name), [&] {
          add_use(shape_at(key, *index), {owner, physics});
        });
      };
      add(member(body, "collider"), "shape", NodePhysics::Collider);
      add(member(body, "trigger"), "shape", NodePhysics::Trigger);
      add(extension(node.extensions, "OMI_physics_shape"), "shape", by_body);
      add(extension(node.extensions, "OMI_collider"), "collider", by_body);
    }
    return std::move(uses_);
  }

 private:
  [[nodiscard]] const Value& shape_at(std::string_view key, int index) const {
    const Value& list = key == "shape" ? member(extension(model_.extensions, "OMI_physics_shape"), "shapes")
                                       : member(extension(model_.extensions, "OMI_collider"), "colliders");
    if (index < 0 || index >= static_cast<int>(list.ArrayLen()))
      throw InputError(fmt::format("{} {} is used but does not exist", key, index));
    return list.Get(index);
  }

  void add_use(const Value& shape, ShapeUse use) {
    read_shape(shape, nodes_[use.owner].transform, use);
    cost_.add(cost_of_use(model_, use));
    uses_.push_back(use);
  }

  const tinygltf::Model& model_;
  const std::vector<PlacedNode>& nodes_;
  SceneCost cost_;
  std::vector<bool> in_trigger_;
  std::vector<ShapeUse> uses_;
};

Shape shape_of_mesh(const tinygltf::Model& model, int mesh, bool is_hull) {
  Shape shape;
  for (const tinygltf::Primitive& primitive : model.meshes[mesh].primitives)
    append(shape, read_primitive(model, primitive));
  if (!std::ranges::all_of(shape.vertices, is_finite))
    throw InputError(fmt::format("mesh {} has a vertex that is not a finite number", mesh));
  if (shape.triangles.empty()) throw InputError(fmt::format("mesh {} is a physics shape but has no triangles", mesh));
  return is_hull ? convex_hull_of(shape.vertices) : shape;
}

}  // namespace

std::vector<PhysicsNode> physics_nodes(const tinygltf::Model& model, const std::vector<PlacedNode>& nodes) {
  std::map<std::pair<int, bool>, Shape> meshes;
  const auto shape_of = [&](const ShapeUse& use) {
    if (use.box) return box_shape(*use.box);
    if (use.round) return mesh_of(*use.round, use.sides);
    const auto [entry, is_new] = meshes.try_emplace({use.mesh, use.is_hull});
    if (is_new) entry->second = shape_of_mesh(model, use.mesh, use.is_hull);
    return entry->second;
  };
  const std::vector<ShapeUse> uses = ShapeFinder(model, nodes).find();
  std::vector<PhysicsNode> shapes;
  shapes.reserve(uses.size());
  for (const ShapeUse& use : uses)
    shapes.push_back({use.owner, use.physics, transformed(shape_of(use), nodes[use.owner].transform)});
  return shapes;
}

void add_physics(std::vector<PhysicsNode> shapes, Scene& scene) {
  for (PhysicsNode& shape : shapes) {
    if (shape.shape.triangles.empty()) continue;
    SceneNode* node = &scene.nodes[shape.owner];
    if (!node->parts.empty()) {
      const char* kind = shape.physics == NodePhysics::Trigger ? "trigger" : "collider";
      SceneNode child{.name = fmt::format("{} ({})", kind, node->name), .parent = shape.owner, .origin = node->origin};
      node = &scene.nodes.emplace_back(std::move(child));
    }
    node->physics = shape.physics;
    node->parts.push_back({.shape = std::move(shape.shape), .vertex_bytes = 0});
  }
}

}  // namespace levelproof
