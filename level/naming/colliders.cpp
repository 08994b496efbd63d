#include "level/naming/colliders.h"

#include <fmt/core.h>

#include "core/text.h"
#include "level/mesh/convex_hull.h"
#include "level/mesh/topology.h"
#include "level/naming/naming.h"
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
  name = read_engine_name(node.name, rules.engine);
  if (!node.extras.role.empty() && !is_collider(name.use)) return {};
  if (!name.pattern.empty()) name.pattern.insert(0, "name ");
  return name;
}

// `door_red$col` is read as `door_red-col`.
void respell_suffix(SceneNode& node, const ImportRules& rules) {
  if (rules.engine != "godot" || !node.extras.role.empty() || node.is_light_or_camera) return;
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

class ColliderPlanner {
 public:
  ColliderPlanner(Scene& scene, const ImportRules& rules) : scene_(scene), rules_(rules) {}

  ColliderPlan run() {
    const int count = static_cast<int>(scene_.nodes.size());
    for (int node = 0; node < count; ++node) read_node(node);
    choose_rule();
    for (int node = 0; node < count; ++node) add_hulls(node);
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
    const NameMeaning meaning = read_name(role_or_name_of(node), {});
    // An empty node passes its use on to its children, because exporters often put the mesh one level below the name.
    if (node.parent >= 0) {
      const EngineName& above = names_[node.parent];
      const bool inherits = name.pattern.empty() && meaning.pattern.empty() &&
                            scene_.nodes[node.parent].parts.empty() &&
                            (above.use == MeshUse::Collider || above.use == MeshUse::Navmesh);
      if (above.use == MeshUse::Ignored || inherits) name = above;
    }
    const bool has_meaning = meaning.marker || meaning.not_solid || name.use == MeshUse::Ignored ||
                             (node.parent >= 0 && has_meaning_[node.parent]);
    has_meaning_.push_back(has_meaning);
    if (has_meaning) owners_[plain_name(node.name)].push_back(index);
    if (is_collider(name.use) && !node.parts.empty()) {
      ++colliders_;
      has_physics_ |= node.physics == NodePhysics::Collider;
    }
    plan_.nodes.push_back({.use = name.use, .rule = name.pattern});
    names_.push_back(std::move(name));
  }

  void choose_rule() {
    if (rules_.solid == Solidity::Colliders && colliders_ == 0)
      throw InputError("import.solid is \"colliders\", but the file declares none");
    if (colliders_ == 0 && rules_.solid == Solidity::Auto && !rules_.engine.empty())
      scene_.notes.emplace_back("the file declares no colliders, so its meshes are solid");
    if (colliders_ == 0) return;
    const bool is_implied = has_physics_ || !rules_.engine.empty();
    plan_.only_colliders = rules_.solid == Solidity::Auto ? is_implied : rules_.solid == Solidity::Colliders;
    std::string reason = has_physics_ ? "it has OMI physics" : "the profile is " + rules_.engine;
    if (!is_implied) reason = "the profile names no engine";
    if (rules_.solid != Solidity::Auto) reason = "import.solid says so";
    scene_.notes.push_back(
        fmt::format("the file declares {}, and {}, because {}", counted(colliders_, "collider"),
                    plan_.only_colliders ? "only colliders are solid" : "its other meshes are solid too", reason));
  }

  // `UCX_door_red_01` moves with `door_red`. If several nodes have that name, the nearest owns the collider.
  [[nodiscard]] int owner_of(int index) {
    const std::string& rest = names_[index].rest;
    auto named = owners_.find(rest);
    if (named == owners_.end() && parse_number(rest.substr(rest.rfind('_') + 1)))
      named = owners_.find(rest.substr(0, rest.rfind('_')));
    if (names_[index].hull != HullForm::EachPiece || named == owners_.end()) return index;
    if (bounds_.empty()) bounds_ = subtree_bounds(scene_.nodes);
    const int owner = *std::ranges::min_element(named->second, {}, [&](int marker) {
      return bounds_[marker].empty() ? infinity : distance(bounds_[marker].centre(), bounds_[index].centre());
    });
    return owner == scene_.nodes[index].parent ? index : owner;
  }

  void add_hulls(int index) {
    if (names_[index].hull == HullForm::None || scene_.nodes[index].parts.empty()) return;
    const Shape shape = shape_of(scene_.nodes[index]);
    const int owner = owner_of(index);
    if (owner == index && is_closed_and_convex(shape)) return;
    plan_.nodes[index].is_replaced = true;
    const bool is_ignored = names_[owner].use == MeshUse::Ignored;
    plan_.nodes.push_back({.use = is_ignored ? MeshUse::Ignored : MeshUse::Collider, .rule = names_[index].pattern});
    scene_.nodes.push_back({.name = fmt::format("hull ({})", scene_.nodes[index].name),
                            .parent = owner,
                            .parts = hulls_of(shape, names_[index].hull)});
  }

  Scene& scene_;
  const ImportRules& rules_;
  std::vector<EngineName> names_;
  std::map<std::string, std::vector<int>> owners_;  // by plain name
  std::vector<bool> has_meaning_;                   // from its name or an ancestor's; its collider must share it
  std::vector<Box> bounds_;
  int colliders_ = 0;
  bool has_physics_ = false;
  ColliderPlan plan_;
};

}  // namespace

ColliderPlan plan_colliders(Scene& scene, const ImportRules& rules) { return ColliderPlanner(scene, rules).run(); }

}  // namespace levelproof
