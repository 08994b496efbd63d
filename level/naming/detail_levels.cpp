#include "level/naming/detail_levels.h"

#include <charconv>

#include "core/text.h"

namespace levelproof {
namespace {

struct Variant {
  std::string object;
  int level = 0;
};

// An editor's suffix may follow, as in `Rock_LOD1.002`.
Variant variant_of(const std::string& name) {
  constexpr std::string_view word = "lod";
  const std::string text = lower_case(name);
  const std::size_t at = text.rfind(word);
  if (at == std::string::npos || (at > 0 && std::string_view("_-. ").find(text[at - 1]) == std::string::npos))
    return {text};
  unsigned char level = 0;
  if (std::from_chars(text.data() + at + word.size(), text.data() + text.size(), level).ec != std::errc())
    return {text};
  return {text.substr(0, at > 0 ? at - 1 : 0), level};
}

}  // namespace

std::vector<int> detail_levels_of(const std::vector<SceneNode>& nodes, const std::vector<Box>& bounds) {
  std::vector<Variant> variants;
  variants.reserve(nodes.size());
  std::map<std::pair<int, std::string>, std::vector<std::size_t>> siblings;
  for (const SceneNode& node : nodes) {
    const Variant& variant = variants.emplace_back(variant_of(node.name));
    siblings[{node.parent, variant.object}].push_back(variants.size() - 1);
  }
  std::vector<int> levels(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    levels[i] = nodes[i].parent < 0 ? 0 : levels[nodes[i].parent];
    if (variants[i].level == 0) continue;
    for (const std::size_t other : siblings.at({nodes[i].parent, variants[i].object})) {
      if (bounds[other].overlaps(bounds[i])) levels[i] = std::max(levels[i], variants[i].level - variants[other].level);
    }
  }
  return levels;
}

}  // namespace levelproof
