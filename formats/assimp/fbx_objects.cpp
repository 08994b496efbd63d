#include "formats/assimp/fbx_objects.h"

#include <fmt/core.h>

#include <set>

#include "core/input_limits.h"
#include "formats/assimp/hierarchy_limits.h"

namespace levelproof {
namespace {

constexpr int object_depth = 2;
constexpr std::array<std::string_view, 5> kept_kinds{"Model", "Geometry", "Deformer", "AnimationCurveNode",
                                                     "AnimationCurve"};
constexpr ImportLimit fbx_object_limit{10e6, "models, geometries, deformers and curves"};

// A binary file has `Name`, the bytes 0 and 1, and `Model`. A text file has `Model::Name`.
std::string_view own_name_in(std::string_view text) {
  constexpr std::string_view prefix = "Model::";
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text.substr(0, text.find('\0'));
}

}  // namespace

void FbxObjects::add(const FbxRecord& record) {
  const auto text_at = [&](std::size_t i) { return i < record.texts.size() ? record.texts[i] : std::string_view(); };
  if (record.name == "C" && record.ids.size() >= 2) links_.push_back({record.ids[0], record.ids[1], text_at(1)});
  if (record.depth > object_depth && current_) add_to_object(record, objects_.at(*current_));
  if (record.depth > object_depth) return;
  current_.reset();
  if (record.ids.empty() || std::ranges::find(kept_kinds, record.name) == kept_kinds.end()) return;
  if (objects_.try_emplace(record.ids[0], Object{record.name, text_at(0)}).second) current_ = record.ids[0];
  require_within(fbx_object_limit, static_cast<double>(objects_.size()));
}

void FbxObjects::add_to_object(const FbxRecord& record, Object& object) {
  if (record.name == "Vertices") object.vertices = std::floor(record.array_size / 3);
  if (record.name == "P") {
    if (object.kind == "Model" && !record.texts.empty()) object.transform.set(record.texts[0], record.numbers);
    return;
  }
  for (const double number : record.numbers) {
    if (record.name == "DeformPercent" && number != 0) has_morph_weights_ = true;
    if (!std::isfinite(number)) continue;
    object.least = std::min(object.least, number);
    object.most = std::max(object.most, number);
  }
}

const FbxObjects::Object* FbxObjects::find(std::int64_t id, std::string_view kind) const {
  const auto found = objects_.find(id);
  return found != objects_.end() && found->second.kind == kind ? &found->second : nullptr;
}

void FbxObjects::check() const {
  if (links_.empty()) throw InputError("it has no `Connections`; it is cut short, or older than FBX 2011");
  std::map<std::int64_t, int> models{{0, 0}};  // the scene's root is object 0
  for (const auto& [id, object] : objects_) {
    if (object.kind == "Model") models.try_emplace(id, models.size());
  }
  require_within(instance_limit, static_cast<double>(models.size()));
  std::vector<std::vector<int>> children(models.size());
  for (const auto& [child, parent, property] : links_) {
    if (models.contains(child) && models.contains(parent)) children[models.at(parent)].push_back(models.at(child));
  }
  require_expandable_hierarchy(children);
}

// A joint is linked to a cluster, that to a skin, and that to a geometry.
bool FbxObjects::has_broken_skin() const {
  std::map<std::int64_t, std::int64_t> joints;  // by cluster
  std::map<std::int64_t, double> vertices;      // by skin
  for (const auto& [child, parent, property] : links_) {
    if (find(child, "Model") != nullptr && find(parent, "Deformer") != nullptr) joints.emplace(parent, child);
    if (const Object* geometry = find(parent, "Geometry")) {
      double& fewest = vertices.try_emplace(child, infinity).first->second;
      fewest = std::min(fewest, geometry->vertices);
    }
  }
  std::set<std::pair<std::int64_t, std::int64_t>> in_skins;
  return std::ranges::any_of(links_, [&](const Link& link) {
    if (!joints.contains(link.child) || !vertices.contains(link.parent)) return false;
    return objects_.at(link.child).most >= vertices.at(link.parent) ||
           !in_skins.emplace(link.parent, joints.at(link.child)).second;
  });
}

// A curve is linked to one axis of a curve node, and that to a property of a model or of a morph target's channel.
FileMotion FbxObjects::motion() const {
  std::map<std::int64_t, const Link*> targets;  // by curve node
  for (const Link& link : links_) {
    if (find(link.child, "AnimationCurveNode") != nullptr && !link.property.empty()) targets.emplace(link.child, &link);
  }
  FileMotion motion{.has_morph_weights = has_morph_weights_};
  std::map<std::int64_t, FbxTransform> animated;
  for (const Link& link : links_) {
    const Object* curve = find(link.child, "AnimationCurve");
    if (curve == nullptr || curve->least > curve->most || !targets.contains(link.parent)) continue;
    const Link& target = *targets.at(link.parent);
    if (target.property == "DeformPercent" && (curve->least != 0 || curve->most != 0)) motion.has_morph_weights = true;
    if (const Object* model = find(target.parent, "Model")) {
      animated.try_emplace(target.parent, model->transform)
          .first->second.animate(target.property, link.property, curve->least, curve->most);
    }
  }
  for (const auto& [id, transform] : animated) {
    if (const std::optional<TransformRange> range = transform.range())
      motion.transforms.emplace(own_name_in(objects_.at(id).name), *range);
  }
  return motion;
}

FbxLabels FbxObjects::label_namesakes(std::string& bytes) const {
  FbxLabels labels;
  std::set<std::string_view> seen;
  for (const auto& [id, object] : objects_) {
    if (object.kind != "Model" || seen.insert(own_name_in(object.name)).second) continue;
    std::string label = fmt::format("~{:x}", labels.size());
    if (label.size() > object.name.size()) continue;
    label.resize(object.name.size(), '~');
    labels.emplace(label, own_name_in(object.name));
    std::ranges::copy(label, bytes.begin() + (object.name.data() - bytes.data()));
  }
  return labels;
}

void restore_names(const FbxLabels& labels, Scene& scene) {
  const auto restore = [&](std::string& name) {
    if (const auto own = labels.find(name); own != labels.end()) name = own->second;
  };
  for (SceneNode& node : scene.nodes) {
    restore(node.name);
    restore(node.mesh_name);
  }
  for (Light& light : scene.lights) restore(light.name);
}

}  // namespace levelproof
