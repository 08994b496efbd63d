#include "formats/assimp/fbx_objects.h"

#include <fmt/core.h>

#include "core/input_limits.h"
#include "formats/assimp/hierarchy_limits.h"

namespace levelproof {
namespace {

// A binary file has `Name`, the bytes 0 and 1, and `Model`. A text file has `Model::Name`.
std::string_view own_name_in(std::string_view text) {
  constexpr std::string_view prefix = "Model::";
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text.substr(0, text.find('\0'));
}

}  // namespace

void FbxObjects::add(const FbxRecord& record) {
  const std::vector<std::int64_t>& ids = record.ids;
  if (record.name == "Model" && !ids.empty() && models_.try_emplace(ids[0], models_.size()).second)
    names_.push_back(record.text);
  if (record.name == "Deformer" && !ids.empty()) deformers_.insert(ids[0]);
  if (record.name == "C" && ids.size() >= 2) links_.emplace_back(ids[0], ids[1]);
  if (record.name == "DeformPercent" && record.has_weight) has_morph_weights_ = true;
  require_within(instance_limit, static_cast<double>(models_.size()));
}

void FbxObjects::check() const {
  if (links_.empty()) throw InputError("it has no `Connections`; it is cut short, or older than FBX 2011");
  std::vector<std::vector<int>> children(models_.size());
  for (const auto& [child, parent] : links_) {
    if (models_.contains(child) && models_.contains(parent)) children[models_.at(parent)].push_back(models_.at(child));
  }
  require_expandable_hierarchy(children);
}

bool FbxObjects::has_doubled_joint() const {
  std::unordered_map<std::int64_t, std::int64_t> joints;  // by cluster
  for (const auto& [child, parent] : links_) {
    if (models_.contains(child) && deformers_.contains(parent)) joints.emplace(parent, child);
  }
  std::set<std::pair<std::int64_t, std::int64_t>> in_skins;
  return std::ranges::any_of(links_, [&](const auto& link) {
    return joints.contains(link.first) && !in_skins.emplace(link.second, joints.at(link.first)).second;
  });
}

FbxLabels FbxObjects::label_namesakes(std::string& bytes) const {
  FbxLabels labels;
  std::set<std::string_view> seen;
  for (const std::string_view text : names_) {
    if (seen.insert(own_name_in(text)).second) continue;
    std::string label = fmt::format("~{:x}", labels.size());
    if (label.size() > text.size()) continue;
    label.resize(text.size(), '~');
    labels.emplace(label, own_name_in(text));
    std::ranges::copy(label, bytes.begin() + (text.data() - bytes.data()));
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
