// Writes a Scene as a GLB file, with its materials, textures, lights, extras and optional animation.
#include <Eigen/Geometry>
#include <nlohmann/json.hpp>

#include "core/png.h"
#include "core/polygon_2d.h"
#include "formats/export.h"
#include "formats/gltf/document.h"
#include "level/lore.h"
#include "level/motion.h"
#include "level/rooms/room_graph_json.h"

namespace levelproof {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr double min_floor_normal_y = 0.8;

OrderedJson triple(const Vec3& v) { return OrderedJson::array({v.x, v.y, v.z}); }

std::vector<Vec3> normals_of(const Shape& shape) {
  std::vector<Vec3> normals(shape.vertices.size());
  for (const auto& [a, b, c] : shape.triangles) {
    const Vec3 across = cross(shape.vertices[b] - shape.vertices[a], shape.vertices[c] - shape.vertices[a]);
    for (const std::uint32_t corner : {a, b, c}) normals[corner] += across;
  }
  for (Vec3& normal : normals) normal = normal == Vec3{} ? up(1) : normalized(normal);
  return normals;
}

// Floors are projected from above and walls from the side, so courses of stone stay level and meet at every seam.
std::array<double, 2> texture_position(const Vec3& vertex, const Vec3& normal) {
  if (std::abs(normal.y) > min_floor_normal_y) return {vertex.x, vertex.z};
  return {dot(vertex, normalized(left_of(normal))), -vertex.y};
}

OrderedJson extras_of(const NodeExtras& extras) {
  OrderedJson json = OrderedJson::object();
  const auto add = [&](const char* key, const auto& value) {
    if (value != std::decay_t<decltype(value)>{}) json[key] = value;
  };
  add("levelproof", extras.role);
  add("category", extras.category);
  add("room", extras.room);
  add("locked", extras.locked);
  add("one_way", extras.one_way);
  add("consumable", extras.consumable);
  add("needs", extras.needs);
  add("keys", extras.keys);
  add("grants", extras.grants);
  add("shuts", extras.shuts);
  add("until", extras.until);
  add("kind", extras.kind);
  if (extras.solid) json["solid"] = *extras.solid;
  if (extras.value) json["value"] = *extras.value;
  add("after", extras.after);
  for (const Vec3& offset : extras.path) json["path"].push_back(triple(offset));
  if (extras.speed) json["speed"] = *extras.speed;
  if (extras.wait) json["wait"] = *extras.wait;
  if (extras.damage) json["damage"] = *extras.damage;
  if (extras.launch) json["launch"] = triple(*extras.launch);
  if (extras.apex) json["apex"] = triple(*extras.apex);
  if (extras.slide != Vec3{}) json["slide"] = triple(extras.slide);
  if (!extras.lane.empty()) json["lane"] = OrderedJson::parse(extras.lane);
  return json;
}

// As x, y, z, w.
Eigen::Vector4d rotation_of(const NodePose& pose) {
  const Vec3 z = normalized(pose.forward);
  Vec3 x = normalized(cross(pose.top, z));
  if (x == Vec3{}) x = normalized(cross({z.y, z.z, -z.x}, z));
  const Vec3 y = cross(z, x);
  const Eigen::Matrix3d axes{{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
  return Eigen::Quaterniond(axes).normalized().coeffs();
}

// Another file's colour may lie outside the range that glTF allows.
template <std::size_t Size>
std::array<double, Size> in_unit_range(std::array<double, Size> colour) {
  for (double& part : colour) part = std::clamp(part, 0.0, 1.0);
  return colour;
}

// tinygltf's own writer cannot put an image into the binary chunk.
class GlbWriter {
 public:
  GlbWriter(const Scene& scene, const Animation* animation) : scene_(scene), animation_(animation) {}

  std::string write() {
    json_["asset"] = {{"version", "2.0"}, {"generator", "levelproof"}};
    if (!scene_.provenance.empty()) json_["asset"]["extras"]["levelproof"] = OrderedJson::parse(scene_.provenance);
    for (int material = 0; material < std::ssize(scene_.materials); ++material) add_material(material);
    for (const SceneNode& node : scene_.nodes) add_node(node);
    for (const Light& light : scene_.lights) add_light(light);
    if (animation_ != nullptr) add_animation();
    OrderedJson scene{{"nodes", roots_}};
    if (!scene_.room_graph.empty()) scene["extras"][room_graph_key] = OrderedJson::parse(scene_.room_graph);
    if (!scene_.lore.empty()) scene["extras"][lore_key] = OrderedJson::parse(scene_.lore);
    json_["scene"] = 0;
    json_["scenes"] = OrderedJson::array({scene});
    if (!binary_.empty()) json_["buffers"] = OrderedJson::array({{{"byteLength", binary_.size()}}});
    return make_glb(json_.dump(-1, ' ', false, OrderedJson::error_handler_t::replace), binary_);
  }

 private:
  int add(const char* list, OrderedJson item) {
    json_[list].push_back(std::move(item));
    return static_cast<int>(json_[list].size()) - 1;
  }

  int add_view(const void* data, std::size_t size, int target = 0) {
    OrderedJson view{{"buffer", 0}, {"byteOffset", binary_.size()}, {"byteLength", size}};
    if (target != 0) view["target"] = target;
    binary_.append(static_cast<const char*>(data), size).append((4 - size % 4) % 4, '\0');
    return add("bufferViews", std::move(view));
  }

  int add_attribute(const std::vector<float>& values, std::size_t width, int target = TINYGLTF_TARGET_ARRAY_BUFFER) {
    constexpr std::array types{"SCALAR", "VEC2", "VEC3", "VEC4"};
    const int view = add_view(values.data(), values.size() * sizeof(float), target);
    return add("accessors", {{"bufferView", view},
                             {"componentType", TINYGLTF_COMPONENT_TYPE_FLOAT},
                             {"count", values.size() / width},
                             {"type", types.at(width - 1)}});
  }

  int add_vectors(const std::vector<Vec3>& vectors, bool needs_bounds) {
    std::vector<float> values;
    Box bounds;
    for (const Vec3& vector : vectors) {
      const auto [x, y, z] = to_floats(vector);
      values.insert(values.end(), {x, y, z});
      bounds.add(Vec3{x, y, z});
    }
    const int accessor = add_attribute(values, 3);
    if (needs_bounds) json_["accessors"][accessor].update({{"min", triple(bounds.min)}, {"max", triple(bounds.max)}});
    return accessor;
  }

  OrderedJson primitive_of(const ScenePart& part, const Vec3& origin) {
    const Shape& shape = part.shape;
    const std::vector<Vec3> normals = normals_of(shape);
    const auto texture = scene_.textures.find(part.material);
    const double repeat = texture == scene_.textures.end() ? 1 : texture->second.width;
    std::vector<Vec3> positions;
    std::vector<float> coordinates;
    for (std::size_t i = 0; i < shape.vertices.size(); ++i) {
      positions.push_back(shape.vertices[i] - origin);
      for (const double value : texture_position(shape.vertices[i], normals[i]))
        coordinates.push_back(static_cast<float>(value / repeat));
    }
    OrderedJson primitive;
    primitive["attributes"]["POSITION"] = add_vectors(positions, true);
    if (animation_ == nullptr) {
      primitive["attributes"]["NORMAL"] = add_vectors(normals, false);
      primitive["attributes"]["TEXCOORD_0"] = add_attribute(coordinates, 2);
    }
    const int view = add_view(shape.triangles.data(), shape.triangles.size() * sizeof(shape.triangles[0]),
                              TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
    primitive["indices"] = add("accessors", {{"bufferView", view},
                                             {"componentType", TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT},
                                             {"count", 3 * shape.triangles.size()},
                                             {"type", "SCALAR"}});
    if (part.material >= 0) primitive["material"] = part.material;
    return primitive;
  }

  const char* use_extension(const char* name) {
    OrderedJson& used = json_["extensionsUsed"];
    if (std::find(used.begin(), used.end(), name) == used.end()) used.push_back(name);
    return name;
  }

  void add_material(int index) {
    const Material& material = scene_.materials[index];
    OrderedJson surface{
        {"baseColorFactor", in_unit_range(material.base_color)}, {"metallicFactor", 0}, {"roughnessFactor", 0.9}};
    if (const auto texture = scene_.textures.find(index); texture != scene_.textures.end()) {
      const std::string png = encode_png(texture->second.size, texture->second.size, 1, texture->second.shades);
      const int view = add_view(png.data(), png.size());
      const int image = add("images", {{"name", material.name}, {"bufferView", view}, {"mimeType", "image/png"}});
      surface["baseColorTexture"]["index"] = add("textures", {{"source", image}});
    }
    OrderedJson json{{"name", material.name}, {"pbrMetallicRoughness", surface}};
    if (material.double_sided) json["doubleSided"] = true;
    if (material.transparent) json["alphaMode"] = "BLEND";
    // Without an alpha below 1, a blended material would be read back as opaque.
    if (material.is_see_through.value_or(material.transparent) && !(material.transparent && material.base_color[3] < 1))
      json["extensions"][use_extension("KHR_materials_transmission")]["transmissionFactor"] = 1;
    if (material.emission != std::array<double, 3>{}) json["emissiveFactor"] = in_unit_range(material.emission);
    add("materials", std::move(json));
  }

  // A node turns about its origin.
  [[nodiscard]] Vec3 origin_of(const SceneNode& node) const {
    const bool turns = node.mover >= 0 && ever_turns(scene_.movers[node.mover]);
    return turns ? scene_.movers[node.mover].pivot : node.origin.value_or(Vec3{});
  }

  void add_node(const SceneNode& node) {
    const Vec3 origin = origin_of(node);
    const Vec3 above = node.parent < 0 ? Vec3{} : origin_of(scene_.nodes[node.parent]);
    OrderedJson json{{"name", node.name}, {"translation", triple(origin - above)}};
    OrderedJson primitives = OrderedJson::array();
    for (const ScenePart& part : node.parts) {
      if (!part.shape.triangles.empty()) primitives.push_back(primitive_of(part, origin));
    }
    const std::string& mesh_name = node.mesh_name.empty() ? node.name : node.mesh_name;
    if (!primitives.empty()) json["mesh"] = add("meshes", {{"name", mesh_name}, {"primitives", primitives}});
    if (const OrderedJson extras = extras_of(node.extras); !extras.empty()) json["extras"] = extras;
    const int added = add("nodes", std::move(json));
    (node.parent < 0 ? roots_ : json_["nodes"][node.parent]["children"]).push_back(added);
    if (node.mover >= 0) add_mover(scene_.movers[node.mover], added, origin - above);
  }

  // Each mover has a clip of its own, because a clip has one length. Godot loops one that is so named.
  void add_mover(const Mover& mover, int node, const Vec3& translation) {
    std::vector<float> times;
    std::map<std::string, std::vector<float>> paths;
    for (const Mover::Keyframe& key : mover.keyframes) {
      times.push_back(static_cast<float>(key.time));
      std::ranges::copy(to_floats(translation + key.offset), std::back_inserter(paths["translation"]));
      for (const double part : key.rotation) paths["rotation"].push_back(static_cast<float>(part));
    }
    if (!ever_turns(mover)) paths.erase("rotation");
    OrderedJson clip{{"name", scene_.nodes[node].name + "-loop"}};
    const int input = add_times(times);
    for (const auto& [path, values] : paths)
      add_channel(node, path, input, add_attribute(values, values.size() / times.size(), 0), clip);
    add("animations", std::move(clip));
  }

  int add_times(const std::vector<float>& times) {
    const int input = add_attribute(times, 1, 0);
    json_["accessors"][input].update(
        {{"min", OrderedJson::array({times.front()})}, {"max", OrderedJson::array({times.back()})}});
    return input;
  }

  static void add_channel(int node, const std::string& path, int input, int output, OrderedJson& clip) {
    const std::size_t sampler = clip.contains("samplers") ? clip["samplers"].size() : 0;
    const OrderedJson target{{"node", node}, {"path", path}};
    clip["channels"].push_back({{"sampler", sampler}, {"target", target}});
    clip["samplers"].push_back({{"input", input}, {"output", output}});
  }

  void add_light(const Light& light) {
    constexpr const char* extension = "KHR_lights_punctual";
    constexpr std::array kinds{"point", "spot", "directional"};
    OrderedJson json{{"name", light.name},
                     {"type", kinds.at(static_cast<std::size_t>(light.kind))},
                     {"color", in_unit_range(light.color)},
                     {"intensity", light.intensity}};
    if (std::isfinite(light.range)) json["range"] = light.range;
    if (light.kind == LightKind::Spot)
      json["spot"] = {{"innerConeAngle", radians(light.inner_cone)}, {"outerConeAngle", radians(light.outer_cone)}};
    use_extension(extension);
    OrderedJson& lights = json_["extensions"][extension]["lights"];
    OrderedJson node{{"name", light.name}, {"translation", triple(light.position)}};
    node["extensions"][extension]["light"] = lights.size();
    if (light.kind != LightKind::Point) node["rotation"] = rotation_towards(light.direction);
    lights.push_back(std::move(json));
    roots_.push_back(add("nodes", std::move(node)));
  }

  void add_animation() {
    for (const SceneCamera& camera : animation_->cameras) {
      const OrderedJson lens{
          {"yfov", radians(camera.field_of_view)}, {"aspectRatio", camera.aspect}, {"znear", camera.near_plane}};
      const int added =
          add("cameras", {{"name", scene_.nodes[camera.node].name}, {"type", "perspective"}, {"perspective", lens}});
      json_["nodes"][camera.node]["camera"] = added;
    }
    OrderedJson clip{{"name", animation_->name}};
    for (const NodeMotion& motion : animation_->motions) add_motion(motion, clip);
    if (clip.contains("channels")) add("animations", std::move(clip));
  }

  // A property that never changes gets no channel.
  void add_motion(const NodeMotion& motion, OrderedJson& clip) {
    std::vector<float> times;
    std::map<std::string, std::vector<float>> paths;
    Eigen::Vector4d last = Eigen::Vector4d::Zero();
    for (const NodePose& pose : motion.poses) {
      times.push_back(static_cast<float>(pose.time));
      // Of the two quaternions of a rotation, the nearer one keeps it from turning the long way round.
      const Eigen::Vector4d rotation = rotation_of(pose);
      last = rotation * (rotation.dot(last) < 0 ? -1 : 1);
      for (const double part : last) paths["rotation"].push_back(static_cast<float>(part));
      std::ranges::copy(to_floats(pose.position), std::back_inserter(paths["translation"]));
      std::ranges::copy(to_floats(pose.scale), std::back_inserter(paths["scale"]));
    }
    int input = -1;
    for (const auto& [path, values] : paths) {
      const auto width = static_cast<std::ptrdiff_t>(values.size() / times.size());
      json_["nodes"][motion.node][path] = std::vector(values.begin(), values.begin() + width);
      if (std::equal(values.begin() + width, values.end(), values.begin())) continue;
      if (input < 0) input = add_times(times);
      add_channel(motion.node, path, input, add_attribute(values, width, 0), clip);
    }
  }

  // A light shines along its node's -z.
  [[nodiscard]] static OrderedJson rotation_towards(const Vec3& direction) {
    const Vec3 forward{0, 0, -1};
    const Vec3 halfway = normalized(forward + normalized(direction));
    const Vec3 axis = halfway == Vec3{} ? up(1) : cross(forward, halfway);
    return OrderedJson::array({axis.x, axis.y, axis.z, dot(forward, halfway)});
  }

  const Scene& scene_;
  const Animation* animation_;
  OrderedJson json_;
  OrderedJson roots_ = OrderedJson::array();
  std::string binary_;
};

}  // namespace

std::string export_glb(const Scene& scene) { return GlbWriter(scene, nullptr).write(); }

std::string export_glb(const Scene& scene, const Animation& animation) { return GlbWriter(scene, &animation).write(); }

}  // namespace levelproof
