#include "level/assemble.h"

#include <fmt/core.h>

#include <map>
#include <utility>

#include "level/detail_levels.h"
#include "level/frames.h"
#include "level/naming.h"
#include "level/room_graph_json.h"
#include "level/rooms.h"
#include "level/text.h"
#include "level/topology.h"

namespace levelproof {
namespace {

// A marker's meshes up to this size are its own model, which must not bury it. Larger ones are architecture.
constexpr double largest_marker_model_m = 3;
constexpr std::size_t most_outline_points = 32;
constexpr std::size_t most_outline_triangles = 500;
constexpr double least_outline_spacing_m = 0.2;

// What a node hands down to its children.
struct Inherited {
  bool drawn = true;
  bool solid = true;
  int door = -1;
  int part_of = -1;  // the marker whose mesh this is
  bool is_model = false;
  std::string rule;
  std::string category;
  std::string room;
};

// Each node's own name, or its path where names repeat, numbered where paths repeat too.
std::vector<std::string> unique_names(const std::vector<SceneNode>& nodes) {
  std::map<std::string, int> uses;
  for (const SceneNode& node : nodes) ++uses[node.name];
  std::map<std::string, int> given;
  std::vector<std::string> names;
  for (const SceneNode& node : nodes) {
    std::string name = node.name.empty() ? fmt::format("node {}", names.size()) : node.name;
    if (!node.name.empty() && uses[node.name] > 1) {
      for (int above = node.parent; above >= 0; above = nodes[above].parent) {
        if (!nodes[above].name.empty()) name.insert(0, nodes[above].name + "/");
      }
    }
    const int copy = ++given[name];
    names.push_back(copy > 1 ? fmt::format("{}#{}", name, copy) : name);
  }
  return names;
}

// The bounds of each node's meshes with those of its descendants.
std::vector<Box> subtree_bounds(const std::vector<SceneNode>& nodes) {
  std::vector<Box> bounds(nodes.size());
  for (std::size_t i = nodes.size(); i-- > 0;) {
    for (const ScenePart& part : nodes[i].parts) bounds[i].add(bounds_of(part.shape));
    if (nodes[i].parent >= 0) bounds[nodes[i].parent].add(bounds[i]);
  }
  return bounds;
}

bool is_marker_model(const Box& bounds) {
  const Vec3 size = bounds.size();
  return std::max({size.x, size.y, size.z}) <= largest_marker_model_m;
}

// The node's origin, unless its transform was baked into its meshes and the origin is somewhere else.
Vec3 marker_position(const SceneNode& node, const Box& bounds, MarkerKind kind) {
  if (bounds.empty()) return node.origin.value_or(Vec3{});
  if (node.origin && kind != MarkerKind::Door && bounds.grown(0.5).contains(*node.origin)) return *node.origin;
  Vec3 position = bounds.centre();
  const bool is_platform = !is_marker_model(bounds) && bounds.size().y < 1;
  if (kind == MarkerKind::Spawn && is_platform) position.y = bounds.max.y;
  return position;
}

// Corners, middles of edges and middles of faces, as many as there is time to thin.
void add_to_outline(Marker& marker, const Shape& shape) {
  const std::size_t stride = shape.triangles.size() / most_outline_triangles + 1;
  for (std::size_t i = 0; i < shape.triangles.size(); i += stride) {
    const auto corner = [&](std::size_t at) { return shape.vertices[shape.triangles[i][at % 3]]; };
    for (std::size_t at = 0; at < 3; ++at)
      marker.outline.insert(marker.outline.end(), {corner(at), lerp(corner(at), corner(at + 1), 0.5)});
    marker.outline.push_back((corner(0) + corner(1) + corner(2)) / 3);
  }
}

// Keeps the points that lie farthest from each other and from the marker.
void thin_outline(Marker& marker) {
  std::vector<std::pair<double, Vec3>> candidates;
  for (const Vec3& point : std::exchange(marker.outline, {}))
    candidates.emplace_back(distance(point, marker.position), point);
  while (!candidates.empty() && marker.outline.size() < most_outline_points) {
    const auto farthest = *std::ranges::max_element(candidates, {}, &std::pair<double, Vec3>::first);
    if (farthest.first < least_outline_spacing_m) break;
    marker.outline.push_back(farthest.second);
    for (auto& [apart, point] : candidates) apart = std::min(apart, distance(point, farthest.second));
  }
}

// The names that doors and triggers give of what they wait for.
std::vector<std::string> awaited_names(const std::vector<SceneNode>& nodes, const std::vector<std::string>& bodies) {
  std::vector<std::string> names;
  for (const SceneNode& node : nodes) {
    const NodeExtras& extras = node.extras;
    if (!extras.shuts.empty()) names.insert(names.end(), extras.until.begin(), extras.until.end());
    if (extras.needs.empty()) continue;
    const std::optional<Marker> marker = read_name(extras.role.empty() ? node.name : extras.role, bodies).marker;
    if (marker && marker->kind == MarkerKind::Door) names.insert(names.end(), extras.needs.begin(), extras.needs.end());
  }
  return names;
}

void require_fitting(const SceneNode& node, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (node.extras.misfits.contains(key))
      throw InputError(fmt::format("the extras of '{}': {}", node.name, node.extras.misfits.at(key)));
  }
}

void apply_extras(const SceneNode& node, Marker& marker) {
  marker.locked = node.extras.locked;
  marker.one_way = node.extras.one_way;
  marker.consumable = node.extras.consumable;
  if (marker.kind == MarkerKind::Door) {
    require_fitting(node, {"needs", "keys"});
    marker.needs = node.extras.needs;
    marker.keys = node.extras.keys;
  }
  if (marker.kind == MarkerKind::Item) {
    // A game may keep something else under so common a key, so what is no value is passed over.
    if (node.extras.value >= 0.0) marker.value = node.extras.value;
    if (!node.extras.kind.empty()) marker.item_kind = lower_case(node.extras.kind);
  }
  if (marker.kind == MarkerKind::Key) {
    require_fitting(node, {"grants"});
    marker.grants = node.extras.grants;
  }
}

class Assembler {
 public:
  Assembler(Scene scene, const ImportOptions& options)
      : scene_(std::move(scene)),
        options_(options),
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
    level_.notes = std::move(scene_.notes);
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
    std::ranges::for_each(level_.markers, thin_outline);
    declare_rooms(level_, stored_rooms_);
    give_meshes_rooms();
    for (Mesh& mesh : scene_.meshes) {
      if (mesh.object >= 0) mesh.object += static_cast<int>(scene_.nodes.size());
      level_.meshes.push_back(std::move(mesh));
    }
    return std::move(level_);
  }

 private:
  void add_node(int index) {
    const SceneNode& node = scene_.nodes[index];
    const bool by_extras = !node.extras.role.empty();
    const NameMeaning meaning = read_name(by_extras ? node.extras.role : node.name, options_.bodies);
    const std::string rule = fmt::format("{} {}", by_extras ? "extras" : "name", meaning.pattern);

    Inherited state = node.parent >= 0 ? inherited_[node.parent] : Inherited{};
    if (!meaning.category.empty()) state.category = meaning.category;
    if (!node.extras.category.empty()) state.category = node.extras.category;
    if (!node.extras.room.empty()) state.room = node.extras.room;
    require_fitting(node, {"shuts"});
    if (!node.extras.shuts.empty()) {
      add_trigger(index);
      if (meaning.volume == VolumeKind::Room) add_volume(index, VolumeKind::Room, rule);
      inherited_.push_back(std::move(state));
      return;
    }
    const bool is_a_switch = !meaning.marker && meaning.volume != VolumeKind::Room && is_switch(index);
    if (is_a_switch) add_marker(index, {.kind = MarkerKind::Switch}, "named by a door or trigger", state);
    // A "Key Light" is no key.
    if (meaning.marker && (by_extras || !node.is_light_or_camera)) add_marker(index, *meaning.marker, rule, state);
    if (meaning.not_solid || meaning.not_drawn) {
      state.solid = !meaning.not_solid && !state.is_model;
      state.drawn = !meaning.not_drawn;
      state.rule = rule;
    }
    if (is_a_switch || !meaning.volume || !add_volume(index, *meaning.volume, rule)) add_meshes(index, state);
    inherited_.push_back(std::move(state));
  }

  // The parts of a door or an item are often named after it. One with a lock or a key of its own is no part.
  [[nodiscard]] bool is_part_of_owner(int index, const Marker& marker, const Inherited& state) const {
    const int owner = marker.kind == MarkerKind::Door ? state.door : state.is_model ? state.part_of : -1;
    if (owner < 0 || level_.markers[owner].kind != marker.kind || bounds_[index].empty()) return false;
    const NodeExtras& extras = scene_.nodes[index].extras;
    const auto is_its_key = [&](const SceneNode& node) {
      const std::optional<Marker> key =
          read_name(node.extras.role.empty() ? node.name : node.extras.role, options_.bodies).marker;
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

  [[nodiscard]] Shape shape_of(int index) const {
    Shape shape;
    for (const ScenePart& part : scene_.nodes[index].parts) append(shape, part.shape);
    return shape;
  }

  void add_trigger(int index) {
    const SceneNode& node = scene_.nodes[index];
    require_fitting(node, {"until"});
    const Shape zone = shape_of(index);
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

  void give_meshes_rooms() {
    if (!level_.room_graph) return;
    std::map<std::string, int> by_name;
    for (int room = 0; room < std::ssize(level_.room_graph->rooms); ++room)
      by_name.emplace(level_.room_graph->rooms[room].name, room);
    for (Mesh& mesh : level_.meshes) {
      if (const auto room = by_name.find(inherited_[mesh.object].room); room != by_name.end()) mesh.room = room->second;
    }
  }

  bool add_volume(int index, VolumeKind kind, const std::string& rule) {
    if (has_children_[index]) return false;
    Shape shape = shape_of(index);
    if (!is_closed_and_convex(shape)) return false;
    Volume volume{names_[index], kind, std::move(shape), rule};
    if (kind == VolumeKind::Pad) {
      const SceneNode& node = scene_.nodes[index];
      require_fitting(node, {"launch", "apex"});
      // Without either, it is only the model of a pad.
      if (!node.extras.launch && !node.extras.apex) return false;
      volume.launch = level_.frame.to_level(node.extras.launch.value_or(Vec3{}));
      if (node.extras.apex) volume.apex = level_.frame.to_level(*node.extras.apex);
    }
    level_.volumes.push_back(std::move(volume));
    return true;
  }

  void add_meshes(int index, const Inherited& state) {
    for (ScenePart& part : scene_.nodes[index].parts) {
      if (state.part_of >= 0) add_to_outline(level_.markers[state.part_of], part.shape);
      level_.meshes.push_back(
          {.name = names_[index],
           .shape = std::move(part.shape),
           .material = part.material,
           .drawn = state.drawn,
           .surface = {.stops_bodies = state.solid,
                       .stops_sight = state.drawn && !state.is_model,
                       .stops_shots = state.drawn && state.solid && state.category != foliage_category},
           .object = index,
           .door = state.door,
           .rule = state.rule,
           .category = state.category,
           .primitive = part.primitive,
           .vertex_bytes = part.vertex_bytes,
           .lod = detail_levels_[index]});
    }
  }

  Scene scene_;
  const ImportOptions& options_;
  std::vector<std::string> names_;
  std::vector<Box> bounds_;
  std::vector<std::string> awaited_;
  std::vector<int> detail_levels_;
  std::optional<RoomGraph> stored_rooms_;
  std::vector<bool> has_children_;
  std::vector<Inherited> inherited_;
  Level level_;
};

void require_finite(const Scene& scene) {
  for (const SceneNode& node : scene.nodes) {
    for (const ScenePart& part : node.parts) {
      if (!std::ranges::all_of(part.shape.vertices, is_finite)) {
        throw InputError(fmt::format("'{}' has a vertex that is not a finite number", node.name));
      }
    }
  }
}

Level assembled(Scene scene, FileOrigin origin, const ImportOptions& options) {
  const LevelFrames frames = frames_of(scene, origin, options);
  convert_to_level_space(scene, frames.of_file);
  require_finite(scene);
  return Assembler(std::move(scene), options).run(frames);
}

}  // namespace

Level assemble_level(Scene scene, const ImportOptions& options) {
  return assembled(std::move(scene), FileOrigin::Generator, options);
}

Level assemble_file(Scene scene, const std::filesystem::path& file, const ImportOptions& options) {
  return assembled(std::move(scene), origin_of(file), options);
}

}  // namespace levelproof
