// Turns a Scene into a Level: node names and extras decide which nodes become meshes, markers and volumes.
#include <fmt/core.h>

#include <map>
#include <utility>

#include "level/lore.h"
#include "level/mesh/topology.h"
#include "level/naming/detail_levels.h"
#include "level/naming/easings.h"
#include "level/naming/frames.h"
#include "level/naming/guesses.h"
#include "level/naming/name_patterns.h"
#include "level/naming/node_motions.h"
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
  int crate = -1;  // the node that is named as one
  bool is_one_way = false;
  bool needs_no_collider = false;  // it stays solid under `only_colliders`
  bool lacks_collider = false;     // as in Mesh
  std::optional<bool> stated_solid;
  std::string rule;
  std::string category;
  std::string room;
};

// What a marker or a volume above a node has made of its meshes.
enum class Claim : std::uint8_t {
  None,
  Model,       // not solid, but for colliders
  SpawnModel,  // not solid at all: a collider there is the body that spawns
  Volume,
};

// A collider that is lower than this is a pad under a spawn.
constexpr double highest_spawn_pad_m = 0.5;

std::optional<RoomGraph> stored_rooms_of(const Scene& scene, const Frame& frame) {
  return scene.room_graph.empty() ? std::nullopt : std::optional(read_room_graph(scene.room_graph, frame));
}

std::vector<std::string> names_of(const std::optional<RoomGraph>& graph) {
  std::vector<std::string> names;
  if (graph) std::ranges::transform(graph->rooms, std::back_inserter(names), &Room::name);
  return names;
}

class Assembler {
 public:
  Assembler(Scene scene, const ImportOptions& options, const ImportRules& rules, LevelFrames frames)
      : scene_(std::move(scene)),
        options_(options),
        frames_(std::move(frames)),
        colliders_(plan_colliders(scene_, rules)),
        tree_(scene_.nodes),
        motions_(plan_motions(scene_, tree_.names)),
        detail_levels_(detail_levels_of(scene_.nodes, tree_.bounds)),
        stored_rooms_(stored_rooms_of(scene_, frames_.of_file)),
        roles_(read_roles(scene_, tree_, colliders_, options, names_of(stored_rooms_))),
        claims_(scene_.nodes.size()) {}

  Level run() {
    level_.frame = frames_.of_user;
    if (!is_same_frame(frames_.of_file, frames_.of_user)) level_.file_frame = frames_.of_file;
    level_.open_edges = scene_.open_edges;
    level_.has_spawn_pool = scene_.has_spawn_pool;
    level_.gravity = scene_.gravity;
    level_.missing_markers = std::move(scene_.missing_markers);
    level_.merged_objects = std::move(scene_.merged_objects);
    level_.chunks = scene_.chunks;
    if (!scene_.lore.empty()) level_.lore = std::make_shared<const Lore>(read_lore(scene_.lore, frames_.of_file));
    level_.notes = std::move(scene_.notes);
    level_.doubts = std::move(scene_.doubts);
    if (!frames_.note.empty()) level_.notes.push_back(frames_.note);
    level_.markers = std::move(scene_.markers);
    level_.volumes = std::move(scene_.volumes);
    level_.materials = std::move(scene_.materials);
    level_.lights = std::move(scene_.lights);
    level_.images = std::move(scene_.images);
    for (const auto& [material, texture] : scene_.textures) {
      level_.materials[material].images.push_back(static_cast<int>(level_.images.size()));
      level_.images.push_back({level_.materials[material].name, texture.size, texture.size});
    }
    for (int node = 0; node < std::ssize(scene_.nodes); ++node) add_node(node);
    level_.notes.insert(level_.notes.end(), roles_.notes.begin(), roles_.notes.end());
    declare_rooms(level_, stored_rooms_);
    take_movers(level_.meshes, motions_.movers);
    take_movers(scene_.meshes, scene_.movers);
    add_guesses(roles_, named_, options_, level_);
    move_shapes();
    assign_mesh_rooms();
    // Until here, each mesh's object is its own node.
    for (Mesh& mesh : level_.meshes) {
      if (mesh.is_pushable) mesh.object = inherited_[mesh.object].crate;
    }
    take_guesses(scene_.guesses, level_.guesses);
    take_guesses(scene_.easings, level_.easings);
    for (Mesh& mesh : scene_.meshes) {
      if (mesh.object >= 0) mesh.object += static_cast<int>(scene_.nodes.size());
      level_.meshes.push_back(std::move(mesh));
    }
    add_easings(crates_, carried_, level_);
    return std::move(level_);
  }

 private:
  // Only what moves a solid mesh is a mover of the level.
  void take_movers(std::vector<Mesh>& meshes, const std::vector<Mover>& movers) {
    if (movers.empty()) return;
    std::vector<int> taken(movers.size(), -1);
    for (const Mesh& mesh : meshes) {
      if (mesh.mover < 0 || !mesh.surface.stops_bodies || taken.at(mesh.mover) >= 0) continue;
      taken[mesh.mover] = static_cast<int>(level_.movers.size());
      level_.movers.push_back(movers[mesh.mover]);
    }
    for (Mesh& mesh : meshes) {
      if (mesh.mover >= 0) mesh.mover = taken.at(mesh.mover);
    }
  }

  // The scene's own meshes will follow those of its nodes.
  void take_guesses(std::vector<Guess>& from, std::vector<Guess>& into) const {
    for (Guess& guess : from) {
      for (int& mesh : guess.meshes) mesh += static_cast<int>(level_.meshes.size());
      into.push_back(std::move(guess));
    }
  }

  void add_node(int index) {
    const SceneNode& node = scene_.nodes[index];
    const NameMeaning& meaning = roles_.nodes[index].meaning;
    Inherited state = node.parent >= 0 ? inherited_[node.parent] : Inherited{};
    if (!meaning.category.empty()) state.category = meaning.category;
    if (!node.extras.category.empty()) state.category = node.extras.category;
    if (!node.extras.room.empty()) state.room = node.extras.room;
    if (node.extras.solid || meaning.marker || meaning.not_solid) state.stated_solid = node.extras.solid;
    if (roles_.nodes[index].is_structure && !meaning.marker) state.door = -1;
    state.is_one_way |= meaning.is_one_way;
    if (meaning.is_pushable && state.crate < 0) state.crate = index;
    const MeshUse use = colliders_.nodes[index].use;
    require_valid(node, {"shuts"});
    if (!meaning.marker && !tree_.bounds[index].empty() && use != MeshUse::Ignored) require_valid(node, {"path"});
    if (use == MeshUse::Navmesh) {
      append(level_.navmesh, shape_of(node));
    } else if (use == MeshUse::Ignored) {
      add_meshes(index, {});
    } else if (!node.extras.shuts.empty()) {
      add_trigger(index);
      if (meaning.volume == VolumeKind::Room) add_volumes(index);
    } else {
      add_named(index, state);
    }
    inherited_.push_back(std::move(state));
  }

  void add_named(int index, Inherited& state) {
    const NameMeaning& meaning = roles_.nodes[index].meaning;
    if (meaning.marker) add_marker(index, *meaning.marker, state);
    if (meaning.not_solid || meaning.not_drawn) {
      state.solid = !meaning.not_solid;
      state.drawn = !meaning.not_drawn;
      state.needs_no_collider = meaning.not_drawn;
      state.rule = roles_.nodes[index].rule;
    }
    if (meaning.volume || meaning.hurts) add_volumes(index);
    if (claims_[index] != Claim::Volume) add_meshes(index, state);
  }

  void add_marker(int index, const Marker& named, Inherited& state) {
    const int added = static_cast<int>(level_.markers.size());
    MarkerModel model = model_of(roles_, index, named.kind);
    Marker& marker = level_.markers.emplace_back(placed_marker(roles_, index, named, model));
    if (marker.kind == MarkerKind::Door) {
      state.door = added;
      // A door with no collider is made solid, or a level without its key would pass.
      state.needs_no_collider = !colliders_.nodes[index].holds_collider;
    }
    const bool is_structure = roles_.nodes[index].is_structure;
    const bool is_solid = state.stated_solid.value_or(is_structure || colliders_.nodes[index].holds_collider);
    const bool is_spawn = marker.kind == MarkerKind::Spawn;
    const bool is_pad = is_spawn && is_solid && model.fit == ModelFit::Prop &&
                        (is_structure || model.bounds.size().y < highest_spawn_pad_m);
    if (is_pad) marker.position.y = std::max(marker.position.y, model.bounds.max.y);
    if (!is_structure && (model.fit == ModelFit::Prop || model.fit == ModelFit::Zone)) {
      for (const int part : model.nodes) claims_[part] = is_spawn && !is_pad ? Claim::SpawnModel : Claim::Model;
    }
    if (is_target_kind(marker.kind) && motions_.of_nodes[index] >= 0)
      carried_.emplace_back(added, motions_.movers[motions_.of_nodes[index]]);
    named_.markers.try_emplace(index, added, std::move(model));
  }

  void add_volumes(int index) {
    std::optional<VolumeKind> kind = roles_.nodes[index].meaning.volume;
    if (roles_.nodes[index].meaning.hurts) {
      require_valid(scene_.nodes[index], {"damage"});
      if (scene_.nodes[index].extras.damage > 0.0) kind = VolumeKind::Hurt;
    }
    NodeVolumes made = volumes_of(roles_, index, kind.value_or(VolumeKind::Kill), level_.frame);
    for (const int source : made.sources) claims_[source] = Claim::Volume;
    if (kind) level_.volumes.insert(level_.volumes.end(), made.volumes.begin(), made.volumes.end());
    // A name may match by accident, but an explicit role is intended.
    if (kind && !takes_any_shape(*kind) && made.volumes.empty() && has_given_role(scene_.nodes[index])) {
      level_.notes.push_back(
          fmt::format("{} has the role {}, but is no volume, because it is not a childless, closed, convex mesh",
                      tree_.names[index], scene_.nodes[index].extras.role));
    }
    named_.volumes.emplace(index, std::move(made));
  }

  void add_trigger(int index) {
    const SceneNode& node = scene_.nodes[index];
    require_valid(node, {"until"});
    const Shape zone = shape_of(node);
    if (!is_closed_and_convex(zone))
      throw InputError(fmt::format("'{}' has `shuts` in its extras, so it must be a closed, convex mesh", node.name));
    level_.markers.push_back({.name = tree_.names[index],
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

  void apply_colliders(const NodeUse& node, Inherited& state) const {
    if (node.use == MeshUse::Plain) {
      if ((colliders_.only_colliders || node.is_replaced) && state.solid && !state.needs_no_collider) {
        state.solid = false;
        state.lacks_collider = !state.stated_solid;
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
  }

  // The state for a node's own meshes, after the file's colliders, triggers and hidden flags are applied.
  [[nodiscard]] Inherited own_state(int index, Inherited state) const {
    const NodeUse& node = colliders_.nodes[index];
    const bool has_collision = is_collider(node.use) || state.needs_no_collider;
    if (claims_[index] == Claim::SpawnModel || (claims_[index] == Claim::Model && !has_collision)) {
      state.solid = false;
      state.rule = "model of a marker";
    }
    apply_colliders(node, state);
    const bool can_be_solid = node.use == MeshUse::Plain || (is_collider(node.use) && !node.is_replaced);
    if (state.stated_solid && can_be_solid && *state.stated_solid != state.solid) {
      state.solid = *state.stated_solid;
      state.rule = state.solid && state.drawn ? "" : "its `solid` setting";
    }
    if (scene_.nodes[index].is_hidden && state.drawn) {
      state.drawn = false;
      state.rule += state.rule.empty() ? "hidden" : ", hidden";
    }
    return state;
  }

  void add_meshes(int index, const Inherited& inherited) {
    const Inherited state = own_state(index, inherited);
    // Where what is drawn is not solid, shots are stopped by the colliders, as they are in an engine.
    const bool can_stop_shots =
        state.drawn || (colliders_.nodes[index].use == MeshUse::Collider &&
                        (colliders_.only_colliders || colliders_.nodes[index].stands_for_drawn));
    const bool is_crate = state.crate >= 0 && state.door < 0 && motions_.of_nodes[index] < 0;
    for (const ScenePart& part : scene_.nodes[index].parts) {
      if (is_crate && state.solid) crates_[tree_.names[state.crate]].push_back(static_cast<int>(level_.meshes.size()));
      level_.meshes.push_back(
          {.name = tree_.names[index],
           .material = part.material,
           .drawn = state.drawn,
           .surface = {.stops_bodies = state.solid,
                       .stops_sight =
                           state.drawn && claims_[index] == Claim::None && !colliders_.nodes[index].is_character,
                       .stops_shots = can_stop_shots && state.solid && state.category != foliage_category},
           .object = index,
           .door = state.door,
           .rule = state.rule,
           .category = state.category,
           .primitive = part.primitive,
           .vertex_bytes = part.vertex_bytes,
           .lod = detail_levels_[index],
           .lacks_collider = state.lacks_collider,
           .mover = state.door < 0 ? motions_.of_nodes[index] : -1,
           .is_one_way = state.is_one_way,
           .is_pushable = is_crate});
    }
  }

  // Each node's meshes follow one another, in the order of its parts.
  void move_shapes() {
    std::size_t part = 0;
    for (std::size_t i = 0; i < level_.meshes.size(); ++i) {
      Mesh& mesh = level_.meshes[i];
      part = i > 0 && level_.meshes[i - 1].object == mesh.object ? part + 1 : 0;
      mesh.shape = std::move(scene_.nodes[mesh.object].parts[part].shape);
    }
  }

  Scene scene_;
  const ImportOptions& options_;
  LevelFrames frames_;
  ColliderPlan colliders_;
  NodeTree tree_;
  NodeMotions motions_;
  std::vector<int> detail_levels_;
  std::optional<RoomGraph> stored_rooms_;
  SceneRoles roles_;
  std::vector<Claim> claims_;
  std::vector<Inherited> inherited_;
  NamedNodes named_;
  std::map<std::string, std::vector<int>> crates_;  // the solid meshes of each
  std::vector<CarriedMarker> carried_;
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
  return Assembler(std::move(scene), options, default_import_rules(), frames).run();
}

Level assemble_file(Scene scene, const std::filesystem::path& file, const ImportOptions& options,
                    const Annotate& annotate) {
  ImportRules rules = options.rules ? *options.rules : default_import_rules();
  if (origin_of(file) == FileOrigin::Map) rules.solid = Solidity::All;
  const LevelFrames frames = convert(scene, origin_of(file), options);
  apply_name_patterns(rules.names, scene);
  annotate(scene, frames.of_user);
  return Assembler(std::move(scene), options, rules, frames).run();
}

}  // namespace levelproof
