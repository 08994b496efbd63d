#include "level/detail_levels.h"

#include <charconv>

#include "level/text.h"

namespace levelproof {
namespace {

struct Variant {
  std::string object;  // the name without its `_LODn`
  int level;
};

// An editor's suffix may follow, as in `Rock_LOD1.002`.
std::optional<Variant> variant_of(const std::string& name) {
  constexpr std::string_view word = "lod";
  std::string text = lower_case(name);
  const std::size_t at = text.rfind(word);
  if (at == std::string::npos || (at > 0 && std::string_view("_-. ").find(text[at - 1]) == std::string::npos))
    return std::nullopt;
  unsigned char level = 0;
  const auto [end, error] = std::from_chars(text.data() + at + word.size(), text.data() + text.size(), level);
  if (error != std::errc()) return std::nullopt;
  text.erase(at, end - (text.data() + at));
  return Variant{text, level};
}

}  // namespace

std::vector<int> detail_levels_of(const std::vector<SceneNode>& nodes) {
  // Editors number copies in their own way, so the finest level is that of all siblings with the stem.
  const auto stem_of = [](const Variant& variant) {
    return variant.object.substr(0, variant.object.find_first_of(".("));
  };
  std::map<std::pair<int, std::string>, int> finest;
  for (const SceneNode& node : nodes) {
    const std::optional<Variant> variant = variant_of(node.name);
    if (!variant) continue;
    int& least = finest.try_emplace({node.parent, stem_of(*variant)}, variant->level).first->second;
    least = std::min(least, variant->level);
  }
  std::vector<int> levels;
  levels.reserve(nodes.size());
  for (const SceneNode& node : nodes) {
    const std::optional<Variant> variant = variant_of(node.name);
    const int own = variant ? variant->level - finest.at({node.parent, stem_of(*variant)}) : 0;
    levels.push_back(std::max(own, node.parent < 0 ? 0 : levels[node.parent]));
  }
  return levels;
}

}  // namespace levelproof
