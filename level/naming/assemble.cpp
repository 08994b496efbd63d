// Turns a Scene into a Level: node names and extras decide which nodes become meshes, markers and volumes.
#include <fmt/core.h>

#include <map>
#include <set>
#include <utility>

#include "core/text.h"
#include "level/lore.h"
#include "level/mesh/topology.h"
#include "level/naming/colliders.h"
#include "level/naming/detail_levels.h"
#include "level/naming/frames.h"
#include "level/naming/marker_meshes.h"
#include "level/naming/name_patterns.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"
#include "level/profile/import_rules.h"
#include "level/rooms/build_graph.h"
#include "level/rooms/room_graph_json.h"
#include "level/scene.h"

namespace levelproof {
namespace {

// The state that a node passes on to its children.
struct Inherited {
  bool drawn = true;
  bool solid = true;
  int door = -1;
  int part_of = -1;  // the marker whose mesh this is
  bool is_model = false;
  bool needs_no_collider = false;  // it stays solid under `only_colliders`
  int volume = -1;                 // the node whose triggers are volumes
  std::string rule;
  std::string category;
  std::string room;
};

// The names in doors' `needs` and triggers' `until`.
std::vector<std::string> awaited_names(const std::vector<SceneNode>& nodes, const std::vector<std::string>& bodies) {
  std::vector<std::string> names;
  for (const SceneNode& node : nodes) {
    const NodeExtras& extras = node.extras;
    if (!extras.shuts.empty()) names.insert(names.end(), extras.until.begin(), extras.until.end());
    if (extras.needs.empty()) continue;
    const std::optional<Marker> marker = read_name(role_or_name_of(node), bodies).marker;
    if (marker && marker->kind == MarkerKind::Door) names.insert(names.end(), extras.needs.begin(), extras.needs.end());
  }
  return names;
}

bool has_given_role(const SceneNode& node) { return !node.extras.role.empty() && !node.is_role_respelt; }

void require_valid(const SceneNode& node, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (node.extras.invalid_values.contains(key))
      throw InputError(fmt::format("the extras of '{}': {}", node.name, node.extras.invalid_values.at(key)));
  }
}

void apply_extras(const SceneNode& node, Marker& marker) {
  marker.locked = node.extras.locked;
  marker.one_way = node.extras.one_way;
  marker.consumable = node.extras.consumable;
  if (marker.kind == MarkerKind::Door) {
    require_valid(node, {"needs", "keys"});
    marker.needs = node.extras.needs;
    marker.keys = node.extras.keys;
  }
  if (marker.kind == MarkerKind::Item) {
    // A game may keep something else under so common a key, so an invalid value is ignored.
    if (node.extras.value >= 0.0) marker.value = node.extras.value;
    if (!node.extras.kind.empty()) marker.item_kind = lower_case(node.extras.kind);
  }
  if (marker.kind == MarkerKind::Key) {
    require_valid(node, {"grants"});
    marker.grants = node.extras.grants;
  }
}

class Assembler {
 public:
  Assembler(Scene scene, const ImportOptions& options, const ImportRules& rules)
      : scene_(std::move(scene)),
        options_(options),
        colliders_(plan_colliders(scene_, rules)),
        names_(unique_names(scene_.nodes)),
        bounds_(subtree_bounds(scene_.nodes)),
        awaited_(awaited_names(scene_.nodes, options.bodies)),
        detail_levels_(detail_levels_of(scene_.nodes, bounds_)),
        has_children_(scene_.nodes.size()) {
    for (const SceneNode& node : scene_.nodes) {
      if (node.parent >= 0) has_children_[node.parent] = true;
    }
  }

  Level run(const LevelFrames& frames) {
    level_.frame = frames.of_user;
    if (!is_same_frame(frames.of_file, frames.of_user)) level_.file_frame = frames.of_file;
    level_.open_edges = scene_.open_edges;
    level_.has_spawn_pool = scene_.has_spawn_pool;
    level_.chunks = scene_.chunks;
    if (!scene_.lore.empty()) level_.lore = std::make_shared<const Lore>(read_lore(scene_.lore, frames.of_file));
    level_.notes = std::move(scene_.notes);
    level_.doubts = std::move(scene_.doubts);
    if (!frames.note.empty()) level_.notes.push_back(frames.note);
    level_.markers = std::move(scene_.markers);
    level_.volumes = std::move(scene_.volumes);
    level_.materials = std::move(scene_.materials);
    level_.lights = std::move(scene_.lights);
    level_.images = std::move(scene_.images);
    for (const auto& [material, texture] : scene_.textures) {
      level_.materials[material].images.push_back(static_cast<int>(level_.images.size()));
      level_.images.push_back({level_.materials[material].name, texture.size, texture.size});
    }
    if (!scene_.room_graph.empty()) stored_rooms_ = read_room_graph(scene_.room_graph, frames.of_file);
    for (int node = 0; node < std::ssize(scene_.nodes); ++node) add_node(node);
    note_missing_volumes();
    std::ranges::for_each(level_.markers, thin_outline);
    declare_rooms(level_, stored_rooms_);
    assign_mesh_rooms();
    for (Mesh& mesh : scene_.meshes) {
      if (mesh.object >= 0) mesh.object += static_cast<int>(scene_.nodes.size());
      level_.meshes.push_back(std::move(mesh));
    }
    return std::move(level_);
  }

 private:
  // The meaning of a node's name or role, and the rule that gave it.
  [[nodiscard]] std::pair<NameMeaning, std::string> meaning_of(int index) const {
    const SceneNode& node = scene_.nodes[index];
    const MeshUse use = colliders_.nodes[index].use;
    if (use == MeshUse::Ignored || use == MeshUse::Navmesh) return {};
    const bool has_role = !node.extras.role.empty();
    NameMeaning meaning = read_name(role_or_name_of(node), options_.bodies);
    // A light called "Key Light" is not a key.
    if (!has_role && node.is_light_or_camera) meaning.marker.reset();
    // A collider named as a room is that room's walls, not a volume. One named as a kill volume stays one.
    const bool is_wall = colliders_.only_colliders && is_collider(use) && meaning.volume != VolumeKind::Kill;
    if (is_wall && !has_given_role(node)) meaning.volume.reset();
    // An engine draws a collider's children.
    if (use == MeshUse::Collider && colliders_.only_colliders) meaning.not_drawn = false;
    const std::string source = !node.rule.empty() ? node.rule : has_role ? "extras" : "name";
    std::string rule = fmt::format("{} {}", source, meaning.pattern);
    return {std::move(meaning), std::move(rule)};
  }

  void add_node(int index) {
    const SceneNode& node = scene_.nodes[index];
    const auto [meaning, rule] = meaning_of(index);
    Inherited state = node.parent >= 0 ? inherited_[node.parent] : Inherited{};
    if (!meaning.category.empty()) state.category = meaning.category;
    if (!node.extras.category.empty()) state.category = node.extras.category;
    if (!node.extras.room.empty()) state.room = node.extras.room;
    const MeshUse use = colliders_.nodes[index].use;
    require_valid(node, {"shuts"});
    if (use == MeshUse::Navmesh) {
      append(level_.navmesh, shape_of(node));
    } else if (use == MeshUse::Ignored) {
      add_meshes(index, {});
    } else if (!node.extras.shuts.empty()) {
      add_trigger(index);
      if (meaning.volume == VolumeKind::Room) add_volume(index, index);
    } else {
      add_named(index, meaning, rule, state);
    }
    inherited_.push_back(std::move(state));
  }

  void add_named(int index, const NameMeaning& meaning, const std::string& rule, Inherited& state) {
    const bool is_a_switch = !meaning.marker && meaning.volume != VolumeKind::Room && is_switch(index);
    if (is_a_switch) add_marker(index, {.kind = MarkerKind::Switch}, "named by a door or trigger", state);
    if (meaning.marker) add_marker(index, *meaning.marker, rule, state);
    if (meaning.not_solid || meaning.not_drawn) {
      state.solid = !meaning.not_solid && !state.is_model;
      state.drawn = !meaning.not_drawn;
      state.needs_no_collider = meaning.not_drawn;
      state.rule = rule;
    }
    // A prefab may be named as a room or a secret, but its triggers serve other purposes.
    const bool is_prefab = (meaning.volume == VolumeKind::Room || meaning.volume == VolumeKind::Portal ||
                            meaning.volume == VolumeKind::Secret) &&
                           !bounds_[index].empty();
    if (is_a_switch || meaning.marker || meaning.volume) state.volume = -1;
    if (!is_a_switch && meaning.volume && !is_prefab) state.volume = index;
    if (!is_a_switch && meaning.volume && add_volume(index, index)) return;
    if (!is_shape_of(index, state.volume) || !add_volume(index, state.volume)) add_meshes(index, state);
  }

  // Whether the node supplies the shape of the volume that its ancestor `volume` names.
  [[nodiscard]] bool is_shape_of(int index, int volume) const {
    const MeshUse use = colliders_.nodes[index].use;
    if (volume < 0 || use == MeshUse::Trigger) return volume >= 0;
    const bool is_generated = std::ranges::none_of(scene_.nodes[index].parts, &ScenePart::vertex_bytes);
    return use == MeshUse::Collider && is_generated && scene_.nodes[index].parent == volume &&
           meaning_of(volume).first.volume == VolumeKind::Kill;
  }

  // A name may match by accident, but an explicit role is intended, so a role that made no volume gets a note.
  void note_missing_volumes() {
    for (int index = 0; index < std::ssize(scene_.nodes); ++index) {
      if (!has_given_role(scene_.nodes[index]) || volume_counts_.contains(index) || !meaning_of(index).first.volume)
        continue;
      level_.notes.push_back(
          fmt::format("{} has the role {}, but is no volume, because it is not a childless, closed, convex mesh",
                      names_[index], scene_.nodes[index].extras.role));
    }
  }

  // A large trigger becomes the marker's zone, because its outline points alone would leave out its inside.
  void add_zone(Marker& marker, int index) {
    if (marker.kind != MarkerKind::Goal && marker.kind != MarkerKind::Item && marker.kind != MarkerKind::Key) return;
    const Shape shape = shape_of(scene_.nodes[index]);
    const bool is_first = markers_with_triggers_.insert(marker.name).second;
    marker.zone = is_first && !is_marker_model(bounds_of(shape)) && is_closed_and_convex(shape) ? shape : Shape();
  }

  // The parts of a door or an item are often named after it. A door with its own lock or key is not a part.
  [[nodiscard]] bool is_part_of_owner(int index, const Marker& marker, const Inherited& state) const {
    const int owner = marker.kind == MarkerKind::Door ? state.door : state.is_model ? state.part_of : -1;
    if (owner < 0 || level_.markers[owner].kind != marker.kind || bounds_[index].empty()) return false;
    const NodeExtras& extras = scene_.nodes[index].extras;
    const auto is_its_key = [&](const SceneNode& node) {
      const std::optional<Marker> key = read_name(role_or_name_of(node), options_.bodies).marker;
      return key && key->kind == MarkerKind::Key && key->id == marker.id;
    };
    return marker.kind != MarkerKind::Door || marker.id == level_.markers[owner].id ||
           !(extras.locked || !extras.needs.empty() || std::ranges::any_of(scene_.nodes, is_its_key));
  }

  void add_marker(int index, Marker marker, const std::string& rule, Inherited& state) {
    if (is_part_of_owner(index, marker, state)) return;
    const SceneNode& node = scene_.nodes[index];
    marker.name = names_[index];
    marker.position = marker_position(node, bounds_[index], marker.kind);
    apply_extras(node, marker);
    marker.rule = rule;
    const int added = static_cast<int>(level_.markers.size());
    if (marker.kind == MarkerKind::Door) {
      state.door = added;
      // A door with no collider is made solid, or a level without its key would pass.
      state.needs_no_collider = !colliders_.nodes[index].holds_collider;
    } else {
      state.part_of = added;
    }
    if (state.part_of == added && !bounds_[index].empty() && is_marker_model(bounds_[index])) {
      state.solid = false;
      state.is_model = true;
      state.rule = "model of a marker";
    }
    level_.markers.push_back(std::move(marker));
  }

  [[nodiscard]] bool is_switch(int index) const {
    const auto names_it = [&](const std::string& name) { return refers_to(name, names_[index]); };
    const auto is_its_name = [&](const Room& room) { return names_it(room.name); };
    return std::ranges::any_of(awaited_, names_it) &&
           !(stored_rooms_ && std::ranges::any_of(stored_rooms_->rooms, is_its_name));
  }

  void add_trigger(int index) {
    const SceneNode& node = scene_.nodes[index];
    require_valid(node, {"until"});
    const Shape zone = shape_of(node);
    if (!is_closed_and_convex(zone))
      throw InputError(fmt::format("'{}' has `shuts` in its extras, so it must be a closed, convex mesh", node.name));
    level_.markers.push_back({.name = names_[index],
                              .kind = MarkerKind::Trigger,
                              .position = bounds_of(zone).centre(),
                              .rule = "extras shuts",
                              .shuts = node.extras.shuts,
                              .until = node.extras.until,
                              .zone = zone});
  }

  void assign_mesh_rooms() {
    if (!level_.room_graph) return;
    std::map<std::string, int> by_name;
    for (int room = 0; room < std::ssize(level_.room_graph->rooms); ++room)
      by_name.emplace(level_.room_graph->rooms[room].name, room);
    for (Mesh& mesh : level_.meshes) {
      if (const auto room = by_name.find(inherited_[mesh.object].room); room != by_name.end()) mesh.room = room->second;
    }
  }

  // Takes the shape from node `index`, and the name and settings from `owner`. Returns whether it added a volume.
  bool add_volume(int index, int owner) {
    if (has_children_[index] && colliders_.nodes[index].use != MeshUse::Trigger) return false;
    Shape shape = shape_of(scene_.nodes[index]);
    if (!is_closed_and_convex(shape)) return false;
    const auto [meaning, rule] = meaning_of(owner);
    const int copy = ++volume_counts_[owner];
    const std::string name = copy > 1 ? fmt::format("{}#{}", names_[owner], copy) : names_[owner];
    Volume volume{name, meaning.volume.value(), std::move(shape), rule};
    if (volume.kind == VolumeKind::Pad) {
      const SceneNode& node = scene_.nodes[owner];
      require_valid(node, {"launch", "apex"});
      // Without either, it is only the model of a pad.
      if (!node.extras.launch && !node.extras.apex) return false;
      volume.launch = level_.frame.to_level(node.extras.launch.value_or(Vec3{}));
      if (node.extras.apex) volume.apex = level_.frame.to_level(*node.extras.apex);
    }
    level_.volumes.push_back(std::move(volume));
    return true;
  }

  // The state for a node's own meshes, after the file's colliders, triggers and hidden flags are applied.
  [[nodiscard]] Inherited own_state(int index, Inherited state) const {
    const NodeUse& node = colliders_.nodes[index];
    if (node.use == MeshUse::Plain) {
      if ((colliders_.only_colliders || node.is_replaced) && state.solid && !state.needs_no_collider) {
        state.solid = false;
        state.rule = node.is_replaced ? node.rule : "only colliders are solid";
      }
    } else {
      const bool is_let_through = !state.solid && is_collider(node.use);
      state.solid = state.solid && is_collider(node.use) && !node.is_replaced;
      state.drawn = state.drawn && node.use == MeshUse::DrawnCollider;
      if (!is_collider(node.use)) state.door = -1;
      if (!is_let_through && !(state.drawn && state.solid)) state.rule = node.rule;
      if (node.is_replaced) state.rule += ", whose hull is solid";
    }
    if (scene_.nodes[index].is_hidden && state.drawn) {
      state.drawn = false;
      state.rule += state.rule.empty() ? "hidden" : ", hidden";
    }
    return state;
  }

  void add_meshes(int index, const Inherited& inherited) {
    const Inherited state = own_state(index, inherited);
    if (colliders_.nodes[index].use == MeshUse::Trigger && state.part_of >= 0)
      add_zone(level_.markers[state.part_of], index);
    // Where what is drawn is not solid, shots are stopped by the colliders, as they are in an engine.
    const bool can_stop_shots = state.drawn || (colliders_.nodes[index].use == MeshUse::Collider &&
                                                (colliders_.only_colliders || is_hull_of_drawn(index)));
    for (ScenePart& part : scene_.nodes[index].parts) {
      if (state.part_of >= 0) add_to_outline(level_.markers[state.part_of], part.shape);
      level_.meshes.push_back(
          {.name = names_[index],
           .shape = std::move(part.shape),
           .material = part.material,
           .drawn = state.drawn,
           .surface = {.stops_bodies = state.solid,
                       .stops_sight = state.drawn && !state.is_model,
                       .stops_shots = can_stop_shots && state.solid && state.category != foliage_category},
           .object = index,
           .door = state.door,
           .rule = state.rule,
           .category = state.category,
           .primitive = part.primitive,
           .vertex_bytes = part.vertex_bytes,
           .lod = detail_levels_[index]});
    }
  }

  [[nodiscard]] bool is_hull_of_drawn(int index) const {
    const int parent = scene_.nodes[index].parent;
    return parent >= 0 && colliders_.nodes[parent].is_replaced &&
           colliders_.nodes[parent].use == MeshUse::DrawnCollider;
  }

  Scene scene_;
  const ImportOptions& options_;
  ColliderPlan colliders_;
  std::vector<std::string> names_;
  std::vector<Box> bounds_;
  std::vector<std::string> awaited_;
  std::vector<int> detail_levels_;
  std::optional<RoomGraph> stored_rooms_;
  std::vector<bool> has_children_;
  std::vector<Inherited> inherited_;
  std::set<std::string> markers_with_triggers_;
  std::map<int, int> volume_counts_;  // by node
  Level level_;
};

LevelFrames convert(Scene& scene, FileOrigin origin, const ImportOptions& options) {
  LevelFrames frames = frames_of(scene, origin, options);
  convert_to_level_space(scene, frames.of_file);
  for (const SceneNode& node : scene.nodes) {
    for (const ScenePart& part : node.parts) {
      if (!std::ranges::all_of(part.shape.vertices, is_finite))
        throw InputError(fmt::format("'{}' has a vertex that is not a finite number", node.name));
    }
  }
  return frames;
}

}  // namespace

// A project's rules for names and colliders apply to its files, not to generated levels.
Level assemble_level(Scene scene, const ImportOptions& options) {
  const LevelFrames frames = convert(scene, FileOrigin::Generator, options);
  return Assembler(std::move(scene), options, default_import_rules()).run(frames);
}

Level assemble_file(Scene scene, const std::filesystem::path& file, const ImportOptions& options,
                    const Annotate& annotate) {
  ImportRules rules = options.rules ? *options.rules : default_import_rules();
  if (origin_of(file) == FileOrigin::Map) rules.solid = Solidity::All;
  const LevelFrames frames = convert(scene, origin_of(file), options);
  apply_name_patterns(rules.names, scene);
  annotate(scene, frames.of_user);
  return Assembler(std::move(scene), options, rules).run(frames);
}

}  // namespace levelproof
