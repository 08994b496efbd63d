#include "level/naming/collider_owners.h"

#include "level/naming/engine_names.h"
#include "level/naming/naming.h"
#include "level/naming/node_tree.h"

namespace levelproof {
namespace {

std::string without_detail_level(std::string name) {
  const std::string_view stem = without_final_number(name);
  if (stem.size() < name.size() && (stem == "lod" || stem.ends_with("_lod")))
    name.resize(stem.size() - std::min<std::size_t>(stem.size(), 4));
  return name;
}

}  // namespace

ColliderOwners::ColliderOwners(const std::vector<SceneNode>& nodes) : nodes_(nodes), bounds_(subtree_bounds(nodes)) {
  for (int index = 0; index < std::ssize(nodes); ++index) {
    stems_.push_back(without_detail_level(plain_name(nodes[index].name)));
    by_name_[stems_.back()].push_back(index);
  }
  // A mesh's name serves only where no node has it.
  std::map<std::string, std::vector<int>> by_mesh;
  for (int index = 0; index < std::ssize(nodes); ++index) {
    if (read_engine_name(nodes[index].name, "").hull != HullForm::EachPiece)
      by_mesh[without_detail_level(plain_name(nodes[index].mesh_name))].push_back(index);
  }
  by_name_.merge(by_mesh);
  by_name_.erase("");
  for (auto& [name, candidates] : by_name_)
    std::ranges::stable_sort(candidates, {}, [&](int node) { return place_of(nodes[node], bounds_[node]).x; });
}

// Unreal tries the whole name, and then the name up to its last underscore.
int ColliderOwners::owner_of(int collider, const std::string& rest) const {
  auto named = by_name_.find(without_detail_level(rest));
  if (named == by_name_.end()) named = by_name_.find(without_detail_level(rest.substr(0, rest.rfind('_'))));
  if (named == by_name_.end()) return -1;
  const int parent = nodes_[collider].parent;
  if (parent >= 0 && stems_[parent] == named->first) return parent;
  return nearest_of(named->second, bounds_[collider].centre());
}

// It searches outwards along x, until that alone is further than the best so far. A node without a mesh comes last.
int ColliderOwners::nearest_of(const std::vector<int>& candidates, const Vec3& point) const {
  const auto x_of = [&](int node) { return place_of(nodes_[node], bounds_[node]).x; };
  std::pair best{infinity, candidates.front()};
  const auto is_too_far = [&](int node) {
    if (!bounds_[node].empty()) best = std::min(best, {distance(bounds_[node].centre(), point), node});
    return std::abs(x_of(node) - point.x) >= best.first;
  };
  const auto middle = std::ranges::lower_bound(candidates, point.x, {}, x_of);
  auto left = std::make_reverse_iterator(middle);
  auto right = middle;
  while (left != candidates.rend() || right != candidates.end()) {
    if (left != candidates.rend()) left = is_too_far(*left) ? candidates.rend() : std::next(left);
    if (right != candidates.end()) right = is_too_far(*right) ? candidates.end() : std::next(right);
  }
  return best.second;
}

std::vector<bool> ColliderOwners::meshes_of(const std::vector<int>& owners) const {
  std::vector<bool> is_owned(stems_.size());
  std::map<std::pair<int, std::string>, std::vector<int>> owners_of_details;  // by parent and stem
  const auto has_detail_level = [&](int node) { return stems_[node] != plain_name(nodes_[node].name); };
  for (const int owner : owners) {
    if (!is_owned[owner] && has_detail_level(owner))
      owners_of_details[{nodes_[owner].parent, stems_[owner]}].push_back(owner);
    is_owned[owner] = true;
  }
  for (int node = 0; node < std::ssize(stems_); ++node) {
    const int parent = nodes_[node].parent;
    if (parent >= 0 && is_owned[parent] && nodes_[parent].parts.empty() &&
        (nodes_[node].name.empty() || has_detail_level(node)))
      is_owned[node] = true;
    const auto siblings = owners_of_details.find({parent, stems_[node]});
    if (siblings != owners_of_details.end() && has_detail_level(node) &&
        std::ranges::any_of(siblings->second,
                            [&](int owner) { return bounds_[owner].contains(bounds_[node].centre()); }))
      is_owned[node] = true;
  }
  return is_owned;
}

}  // namespace levelproof
