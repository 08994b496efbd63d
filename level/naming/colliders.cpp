#include "level/naming/colliders.h"

#include <fmt/core.h>

#include <utility>

#include "core/text.h"
#include "level/mesh/convex_hull.h"
#include "level/mesh/topology.h"
#include "level/naming/characters.h"
#include "level/naming/collider_owners.h"
#include "level/naming/naming.h"
#include "level/naming/node_motions.h"
#include "level/naming/node_tree.h"

namespace levelproof {
namespace {

EngineName engine_name_of(const SceneNode& node, const ImportRules& rules) {
  EngineName name = read_mesh_role(node.extras.role);
  if (!name.pattern.empty()) {
    name.pattern = fmt::format("{} {}", node.rule.empty() ? "extras" : node.rule, name.pattern);
    if (name.use == MeshUse::Ignored || node.physics == NodePhysics::Unstated) return name;
  }
  if (node.physics == NodePhysics::Collider) return {.use = MeshUse::Collider, .pattern = "collider"};
  if (node.physics == NodePhysics::Trigger) return {.use = MeshUse::Trigger, .pattern = "trigger"};
  if (node.physics == NodePhysics::Filtered) return {.use = MeshUse::Ignored, .pattern = "collision filter"};
  name = read_engine_name(node.name, rules.engine);
  if (!node.extras.role.empty() && !is_collider(name.use)) name = {};
  if (!name.pattern.empty()) {
    name.pattern.insert(0, "name ");
  } else if (name = read_mesh_name(node.name, node.mesh_name, rules.engine); !name.pattern.empty()) {
    name.pattern.insert(0, "mesh name ");
  }
  return name;
}

// `door_red$col` is read as `door_red-col`.
void respell_suffix(SceneNode& node, const ImportRules& rules) {
  if (rules.engine != "godot" || !node.extras.role.empty() || node.is_never_marker) return;
  const EngineName name = read_engine_name(node.name, rules.engine);
  if (!is_collider(name.use) || name.pattern == read_engine_name(node.name, "").pattern) return;
  node.extras.role = name.rest + '-' + name.pattern.substr(2);
  node.rule = "name";
  node.is_role_respelt = true;
}

std::vector<ScenePart> hulls_of(const Shape& mesh, HullForm form) {
  std::vector<ScenePart> hulls;
  for (const Shape& piece : form == HullForm::Whole ? std::vector{welded(mesh)} : connected_parts_of(mesh)) {
    Shape hull = convex_hull_of(piece.vertices);
    if (!hull.triangles.empty()) hulls.push_back({.shape = std::move(hull), .vertex_bytes = 0});
  }
  return hulls;
}

// The nodes in the order in which Godot's importer visits them: each after its children.
std::vector<int> children_first(const std::vector<SceneNode>& nodes) {
  std::vector<std::vector<int>> children(nodes.size());
  std::vector<int> pending;
  for (int node = 0; node < std::ssize(nodes); ++node)
    (nodes[node].parent < 0 ? pending : children[nodes[node].parent]).push_back(node);
  std::vector<int> order;
  while (!pending.empty()) {
    order.push_back(pending.back());
    pending.pop_back();
    pending.insert(pending.end(), children[order.back()].begin(), children[order.back()].end());
  }
  std::ranges::reverse(order);
  return order;
}

class ColliderPlanner {
 public:
  ColliderPlanner(Scene& scene, const ImportRules& rules)
      : scene_(scene), rules_(rules), is_character_(remove_characters(scene)) {}

  ColliderPlan run() {
    const int count = static_cast<int>(scene_.nodes.size());
    for (int node = 0; node < count; ++node) read_node(node);
    if (rules_.engine == "godot") share_colliders_of_meshes();
    for (int node = 0; node < count; ++node) plan_node(node);
    choose_rule();
    const std::vector<int> owners = replace_owners();
    for (int node = 0; node < count; ++node) add_hulls(node, owners[node]);
    for (std::size_t i = plan_.nodes.size(); i-- > 0;) {
      NodeUse& node = plan_.nodes[i];
      node.holds_collider |= is_collider(node.use) && !scene_.nodes[i].parts.empty();
      if (node.holds_collider && scene_.nodes[i].parent >= 0) plan_.nodes[scene_.nodes[i].parent].holds_collider = true;
    }
    return std::move(plan_);
  }

 private:
  void read_node(int index) {
    SceneNode& node = scene_.nodes[index];
    respell_suffix(node, rules_);
    EngineName name = engine_name_of(node, rules_);
    // Of Godot's suffixes, only `-noimp` does anything to a node without a mesh.
    if (rules_.engine == "godot" && node.parts.empty() && name.needs_mesh && !is_collider(name.use)) name = {};
    const NameMeaning meaning = read_name(role_or_name_of(node), {});
    if (node.parent >= 0 && (names_[node.parent].use == MeshUse::Ignored ||
                             (name.pattern.empty() && meaning.pattern.empty() && passes_on_use(node.parent))))
      name = names_[node.parent];
    has_meaning_.push_back(meaning.marker || meaning.not_solid || meaning.is_one_way || meaning.is_pushable ||
                           has_own_motion(node) || name.use == MeshUse::Ignored ||
                           (node.parent >= 0 && has_meaning_[node.parent]));
    names_.push_back(std::move(name));
  }

  // An empty node passes its use on to its children, because exporters often put the mesh one level below the name.
  [[nodiscard]] bool passes_on_use(int index) const {
    const EngineName& name = names_[index];
    return scene_.nodes[index].parts.empty() && (name.use == MeshUse::Collider || name.use == MeshUse::Navmesh) &&
           !(rules_.engine == "godot" && name.needs_mesh);
  }

  // Godot keeps the shape that it made for a mesh, and gives it to each later node with that mesh.
  void share_colliders_of_meshes() {
    std::map<int, EngineName> by_primitive;
    for (const int index : children_first(scene_.nodes)) {
      const SceneNode& node = scene_.nodes[index];
      if (node.parts.empty() || node.parts.front().primitive < 0) continue;
      EngineName& name = names_[index];
      if (name.needs_mesh && is_collider(name.use) && !name.is_dynamic)
        by_primitive.try_emplace(node.parts.front().primitive, name);
      const auto first = by_primitive.find(node.parts.front().primitive);
      if (first != by_primitive.end() && name.pattern.empty() && !has_other_godot_suffix(node.name))
        name = {MeshUse::DrawnCollider, first->second.hull, "shared mesh of " + first->second.pattern};
    }
  }

  void plan_node(int index) {
    SceneNode& node = scene_.nodes[index];
    const EngineName& name = names_[index];
    plan_.nodes.push_back({.use = name.use, .rule = name.pattern});
    if (is_character_[index] && name.use == MeshUse::Plain)
      plan_.nodes.back() = {.is_replaced = true, .rule = "a character's own body", .is_character = true};
    if (node.parent >= 0) note_idle_suffix(node.parent, index);
    if (!is_collider(name.use) || node.parts.empty()) return;
    if (name.is_dynamic) node.why_maybe_passable = "it is a rigid body, which may fall or be pushed away";
    ++colliders_;
    // A loose prop with a collider says nothing of how the rest of the level gets its own.
    if (node.body >= 0 || name.is_dynamic) return;
    has_physics_ |= node.physics == NodePhysics::Collider;
    has_named_world_ |= name.hull != HullForm::EachPiece;
  }

  // A suffix on a group shows that the level is meant to get its colliders by name, though Godot gives it none.
  void note_idle_suffix(int group, int child) {
    const EngineName& name = names_[group];
    if (rules_.engine != "godot" || !name.needs_mesh || !is_collider(name.use) || name.is_dynamic ||
        !scene_.nodes[group].parts.empty() || scene_.nodes[child].parts.empty() || !names_[child].pattern.empty() ||
        read_engine_name(scene_.nodes[group].name, "").pattern.empty() || std::exchange(has_idle_suffix_, true))
      return;
    has_named_world_ = true;
    scene_.notes.push_back(fmt::format("{} has no mesh, so Godot gives its children no collider; put the suffix on {}",
                                       scene_.nodes[group].name, scene_.nodes[child].name));
  }

  // Whether only colliders are solid, and why.
  [[nodiscard]] std::pair<bool, std::string> rule_of_file() const {
    if (rules_.solid != Solidity::Auto) return {rules_.solid == Solidity::Colliders, "import.solid says so"};
    if (has_physics_) return {true, "it has physics shapes"};
    if (scene_.only_colliders) return {true, "that is the rule of its world"};
    if (rules_.engine.empty()) return {false, "the profile names no engine"};
    if (rules_.engine == "unreal" || !has_named_world_) return {false, "each collider stands only for its own mesh"};
    return {true, "the profile is " + rules_.engine};
  }

  void choose_rule() {
    if (rules_.solid == Solidity::Colliders && colliders_ == 0 && !scene_.only_colliders)
      throw InputError("import.solid is \"colliders\", but the file declares none");
    const auto [only_colliders, reason] = rule_of_file();
    plan_.only_colliders = only_colliders;
    if (colliders_ > 0 || only_colliders) {
      scene_.notes.push_back(fmt::format("the file declares {}, and {}, because {}", counted(colliders_, "collider"),
                                         only_colliders ? "only colliders are solid" : "its other meshes are solid too",
                                         reason));
    } else if (rules_.solid == Solidity::Auto && !rules_.engine.empty()) {
      scene_.notes.emplace_back("the file declares no colliders, so its meshes are solid");
    }
  }

  // A mesh that has Unreal's colliders is not solid itself. Returns, for each node, the owner that it stands for or -1.
  std::vector<int> replace_owners() {
    std::vector<int> owners(names_.size(), -1);
    if (std::ranges::find(names_, HullForm::EachPiece, &EngineName::hull) == names_.end()) return owners;
    const ColliderOwners finder(scene_.nodes);
    std::vector<int> found;
    for (int node = 0; node < std::ssize(names_); ++node) {
      if (names_[node].hull != HullForm::EachPiece || scene_.nodes[node].parts.empty()) continue;
      owners[node] = finder.owner_of(node, names_[node].rest);
      if (owners[node] >= 0) found.push_back(owners[node]);
    }
    if (rules_.solid == Solidity::All) return owners;
    const std::vector<bool> is_owned = finder.meshes_of(found);
    for (std::size_t node = 0; node < is_owned.size(); ++node) {
      if (is_owned[node] && names_[node].use == MeshUse::Plain)
        plan_.nodes[node] = {.is_replaced = true, .rule = "its colliders are solid in its place"};
      plan_.nodes[node].stands_for_drawn = owners[node] >= 0;
    }
    return owners;
  }

  // The hulls of `UCX_door_red_01` become children of `door_red`, to open with it, and likewise for any owner whose
  // name has a meaning, or that moves.
  void add_hulls(int index, int owner) {
    const EngineName& name = names_[index];
    if (name.hull == HullForm::None || scene_.nodes[index].parts.empty()) return;
    SceneNode& node = scene_.nodes[index];
    if (owner >= 0 && !node.swept) node.swept = swept_with(node, scene_.nodes[owner]);
    const Shape shape = shape_of(node);
    const int parent = owner >= 0 && has_meaning_[owner] && owner != node.parent ? owner : index;
    if (parent == index && is_closed_and_convex(shape)) return;
    plan_.nodes[index].is_replaced = true;
    plan_.nodes.push_back(
        {.use = names_[parent].use == MeshUse::Ignored ? MeshUse::Ignored : MeshUse::Collider,
         .rule = name.pattern,
         .stands_for_drawn = name.use == MeshUse::DrawnCollider || plan_.nodes[index].stands_for_drawn});
    SceneNode hull{.name = fmt::format("hull ({})", node.name),
                   .parent = parent,
                   .parts = hulls_of(shape, name.hull),
                   .why_maybe_passable = node.why_maybe_passable,
                   .swept = node.swept};
    scene_.nodes.push_back(std::move(hull));
  }

  // A collider moves with its owner, and stays as near to it as it is now.
  static std::optional<Box> swept_with(const SceneNode& collider, const SceneNode& owner) {
    if (!owner.swept) return std::nullopt;
    const Box drawn = own_bounds_of(owner);
    Box both = own_bounds_of(collider);
    both.add(drawn);
    return owner.swept->grown(std::max(length(both.max - drawn.max), length(both.min - drawn.min)));
  }

  Scene& scene_;
  const ImportRules& rules_;
  std::vector<bool> is_character_;
  std::vector<EngineName> names_;
  std::vector<bool> has_meaning_;  // from its name or an ancestor's; its collider must share it
  int colliders_ = 0;
  bool has_physics_ = false;      // for something that does not move
  bool has_named_world_ = false;  // it gives such things colliders by Godot's suffixes, or by roles
  bool has_idle_suffix_ = false;
  ColliderPlan plan_;
};

}  // namespace

ColliderPlan plan_colliders(Scene& scene, const ImportRules& rules) { return ColliderPlanner(scene, rules).run(); }

}  // namespace levelproof
