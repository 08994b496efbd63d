#include "formats/gltf/physics.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/gltf/collision_filters.h"
#include "formats/gltf/document.h"
#include "formats/gltf/extras.h"
#include "formats/gltf/physics_shapes.h"
#include "level/naming/characters.h"

namespace levelproof {
namespace {

using tinygltf::Value;

constexpr const char* khronos_bodies = "KHR_physics_rigid_bodies";
constexpr const char* omi_bodies = "OMI_physics_body";
// Each filter is compared with every other.
constexpr ImportLimit collision_filter_limit{4096, "collision filters"};

// What a node says of the body that it and its descendants make.
struct BodyMotion {
  bool moves = false;
  const char* why_maybe_passable = "";
};

bool has_velocity(const Value& motion) {
  return std::ranges::any_of(std::array{"linearVelocity", "angularVelocity"}, [&](const char* key) {
    const Value& list = member(motion, key);
    return list.IsArray() && std::ranges::any_of(list.Get<Value::Array>(),
                                                 [](const Value& part) { return part.GetNumberAsDouble() != 0; });
  });
}

// Gives nothing if the node begins no body. OMI's first drafts have the type in the body, and more words for it.
std::optional<BodyMotion> motion_of(const tinygltf::Node& node) {
  const Value& omi = extension(node.extensions, omi_bodies);
  const Value& khronos = member(extension(node.extensions, khronos_bodies), "motion");
  const Value& motion = khronos.IsObject() ? khronos : omi.Has("motion") ? omi.Get("motion") : omi;
  std::string type = word_in(motion, "type");
  if (khronos.IsObject()) type = is_set(khronos, "isKinematic") ? "kinematic" : "dynamic";
  if (type.empty() || type == "trigger") return std::nullopt;
  if (type == "static") return BodyMotion{};
  if (type == "character") return BodyMotion{true, "it is a character, which may walk away"};
  if (type != "kinematic") return BodyMotion{true, "it is a dynamic body, which may fall or be pushed away"};
  return BodyMotion{true, has_velocity(motion) ? "it is a kinematic body with a velocity, which carries it away" : ""};
}

Box bounds_of_nodes(const Scene& scene) {
  Box bounds;
  for (const SceneNode& node : scene.nodes) {
    bounds.add(node.origin.value_or(Vec3{}));
    for (const ScenePart& part : node.parts) bounds.add(bounds_of(part.shape));
  }
  return bounds;
}

class PhysicsReader {
 public:
  PhysicsReader(PosedModel& file, Scene& scene) : file_(file), scene_(scene), shapes_(file, bounds_of_nodes(scene)) {}

  void read() {
    for (int owner = 0; owner < file_.scene_size(); ++owner) {
      read_motion(owner);
      with_error_context(context_of(owner), [&] {
        read_omi(owner);
        read_khronos(owner, "collider", NodePhysics::Collider);
        read_khronos(owner, "trigger", NodePhysics::Trigger);
      });
    }
    const PlayerFilter player(filter_uses());
    std::map<const CollisionFilter*, std::optional<bool>> answers;
    for (const auto& [key, filter] : filters_) answers[&filter] = player.collides_with(filter);
    for (const ShapeUse& use : uses_) add_to_scene(use, answers.at(use.filter));
    if (!shapes_.has_endless_floor()) return;
    scene_.open_edges = true;
    scene_.notes.emplace_back("an endless plane is cut off beyond the rest of the level, so its edges are open");
  }

 private:
  struct ShapeUse {
    int owner;
    NodePhysics physics;
    ShapeBuilder build;
    const CollisionFilter* filter;
  };

  [[nodiscard]] std::string context_of(int owner) const {
    return fmt::format("the physics shape of node '{}'", scene_.nodes[owner].name);
  }

  void read_motion(int owner) {
    SceneNode& node = scene_.nodes[owner];
    if (const std::optional<BodyMotion> motion = motion_of(file_.source_of(owner))) {
      node.body = motion->moves ? owner : -1;
      node.why_maybe_passable = motion->why_maybe_passable;
    } else if (node.parent >= 0) {
      node.body = scene_.nodes[node.parent].body;
      node.why_maybe_passable = scene_.nodes[node.parent].why_maybe_passable;
    }
  }

  [[nodiscard]] const Value& listed(const char* extension_name, const char* list, const char* noun, int index) const {
    const Value& items = member(extension(file_.model().extensions, extension_name), list);
    if (index < 0 || index >= static_cast<int>(items.ArrayLen()))
      throw InputError(fmt::format("{} {} is used but does not exist", noun, index));
    return items.Get(index);
  }

  // A compound body has no shape of its own, and a shape may have no filter. OMI may write either as -1.
  static std::optional<int> reference_in(const Value& holder, const char* key) {
    const std::optional<int> index = index_in(holder, key);
    return index && holder.Get(key).GetNumberAsDouble() != -1 ? index : std::nullopt;
  }

  const CollisionFilter* filter_of(const Value& holder, const char* extension_name) {
    const std::optional<int> index = reference_in(holder, "collisionFilter");
    const auto [entry, is_new] = filters_.try_emplace({extension_name, index});
    require_within(collision_filter_limit, static_cast<double>(filters_.size()));
    if (is_new && index)
      entry->second = read_collision_filter(listed(extension_name, "collisionFilters", "collision filter", *index));
    return &entry->second;
  }

  void read_omi(int owner) {
    const tinygltf::ExtensionMap& extensions = file_.source_of(owner).extensions;
    const Value& body = extension(extensions, omi_bodies);
    const int parent = scene_.nodes[owner].parent;
    // In the first drafts a body has a type, which holds for the shapes below it.
    in_trigger_.push_back(body.IsObject() ? word_in(body, "type") == "trigger" : parent >= 0 && in_trigger_[parent]);
    const NodePhysics by_body = in_trigger_.back() ? NodePhysics::Trigger : NodePhysics::Collider;
    const auto add = [&](const Value& holder, const char* key, NodePhysics physics) {
      const std::optional<int> index = reference_in(holder, key);
      if (!index) return;
      const Value& shape = std::string_view(key) == "shape" ? listed("OMI_physics_shape", "shapes", key, *index)
                                                            : listed("OMI_collider", "colliders", key, *index);
      if (is_set(shape, "isTrigger") || is_set(member(shape, word_in(shape, "type")), "isTrigger"))
        physics = NodePhysics::Trigger;
      uses_.push_back(
          {owner, physics, shapes_.of_listed(shape, PhysicsFamily::Omi, owner, false), filter_of(holder, omi_bodies)});
    };
    add(member(body, "collider"), "shape", NodePhysics::Collider);
    add(member(body, "trigger"), "shape", NodePhysics::Trigger);
    add(extension(extensions, "OMI_physics_shape"), "shape", by_body);
    add(extension(extensions, "OMI_collider"), "collider", by_body);
  }

  // The drafts with KHR_collision_shapes have no `geometry`, and name the shape in the collider itself.
  void read_khronos(int owner, const char* key, NodePhysics physics) {
    const Value& holder = member(extension(file_.source_of(owner).extensions, khronos_bodies), key);
    const Value& geometry = holder.Has("geometry") ? holder.Get("geometry") : holder;
    const bool is_hull = is_set(geometry, "convexHull");
    ShapeBuilder build;
    if (const std::optional<int> shape = index_in(geometry, "shape")) {
      const bool is_implicit = file_.model().extensions.contains("KHR_implicit_shapes");
      const char* list = is_implicit ? "KHR_implicit_shapes" : "KHR_collision_shapes";
      build = shapes_.of_listed(listed(list, "shapes", "shape", *shape), PhysicsFamily::Khronos, owner, is_hull);
    } else if (const std::optional<int> node = index_in(geometry, "node")) {
      build = shapes_.of_subtree(*node, owner, is_hull);
    } else if (const std::optional<int> mesh = index_in(geometry, "mesh")) {
      const tinygltf::Node& source = file_.source_of(owner);
      build = shapes_.of_mesh(*mesh, source.mesh == *mesh ? source.weights : std::vector<double>{}, owner, is_hull);
    } else {
      return;
    }
    uses_.push_back({owner, physics, std::move(build), filter_of(holder, khronos_bodies)});
  }

  [[nodiscard]] FilterUses filter_uses() const {
    FilterUses filters;
    for (const auto& [key, filter] : filters_) filters.all.insert(filter);
    for (const ShapeUse& use : uses_) {
      if (use.physics != NodePhysics::Collider) continue;
      const int body = scene_.nodes[use.owner].body;
      (body < 0 ? filters.static_colliders : filters.moving_bodies).insert(*use.filter);
      if (body >= 0 && is_named_as_player(scene_.nodes[body].name)) filters.player = *use.filter;
    }
    return filters;
  }

  void add_to_scene(const ShapeUse& use, std::optional<bool> collides) {
    PosedShape posed = with_error_context(context_of(use.owner), use.build);
    // A scale of zero switches a shape off.
    if (area_of(posed.shape) == 0) return;
    const bool is_filtered = collides == false;
    SceneNode* node = &scene_.nodes[use.owner];
    if (!node->parts.empty() || is_filtered) {
      const char* kind = use.physics == NodePhysics::Trigger ? "trigger" : "collider";
      SceneNode child{.name = fmt::format("{} ({})", kind, node->name),
                      .parent = use.owner,
                      .origin = node->origin,
                      .why_maybe_passable = node->why_maybe_passable,
                      .body = node->body};
      node = &scene_.nodes.emplace_back(std::move(child));
    }
    if (use.physics == NodePhysics::Trigger) node->why_maybe_passable.clear();
    if (!collides) node->why_maybe_passable = "its collision filter may leave the player out";
    node->physics = is_filtered ? NodePhysics::Filtered : use.physics;
    add_posed_part(*node, {.shape = std::move(posed.shape), .vertex_bytes = 0}, posed.swept);
  }

  PosedModel& file_;
  Scene& scene_;
  PhysicsShapes shapes_;
  std::vector<bool> in_trigger_;
  std::map<std::pair<std::string_view, std::optional<int>>, CollisionFilter> filters_;  // by extension and index
  std::vector<ShapeUse> uses_;
};

}  // namespace

void add_physics(PosedModel& file, Scene& scene) { PhysicsReader(file, scene).read(); }

}  // namespace levelproof
