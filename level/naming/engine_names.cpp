#include "level/naming/engine_names.h"

#include "core/text.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

struct EngineWord {
  std::string_view word;
  MeshUse use;
  HullForm hull = HullForm::None;
};

// A suffix comes before any other that is a prefix of it.
constexpr std::array godot_suffixes{
    EngineWord{"colonly", MeshUse::Collider},
    EngineWord{"col", MeshUse::DrawnCollider},
    EngineWord{"convcolonly", MeshUse::Collider, HullForm::Whole},
    EngineWord{"convcol", MeshUse::DrawnCollider, HullForm::Whole},
    EngineWord{"rigid", MeshUse::DrawnCollider, HullForm::Whole},
    EngineWord{"navmesh", MeshUse::Navmesh},
    EngineWord{"noimp", MeshUse::Ignored},
    EngineWord{"occonly", MeshUse::Ignored},
};

constexpr std::array<std::string_view, 4> unreal_prefixes{"UCX_", "UBX_", "USP_", "UCP_"};

constexpr std::array mesh_roles{EngineWord{"collider", MeshUse::Collider}, EngineWord{"navmesh", MeshUse::Navmesh},
                                EngineWord{"ignore", MeshUse::Ignored}, EngineWord{"geometry", MeshUse::Plain}};

// Returns where the suffix begins, including its separator.
std::size_t find_suffix(std::string_view name, const std::string& word, bool is_godot) {
  if (is_godot) name = name.substr(0, name.find_last_not_of("0123456789_ ") + 1);
  if (name.ends_with('-' + word) || (is_godot && name.ends_with('_' + word))) return name.size() - word.size() - 1;
  return is_godot ? name.find('$' + word) : std::string_view::npos;
}

}  // namespace

EngineName read_engine_name(std::string_view name, std::string_view engine) {
  const std::string stem = plain_name(name);
  for (const std::string_view prefix : unreal_prefixes) {
    if (stem.starts_with(lower_case(prefix)))
      return {MeshUse::Collider, HullForm::EachPiece, std::string(prefix) + '*', stem.substr(prefix.size())};
  }
  for (const EngineWord& suffix : godot_suffixes) {
    const std::string word(suffix.word);
    const std::size_t at = find_suffix(stem, word, engine == "godot");
    if (at != std::string::npos)
      return {suffix.use,      suffix.hull,    std::string{'*', stem[at]} + word, plain_name(stem.substr(0, at)),
              word != "noimp", word == "rigid"};
  }
  return {.rest = stem};
}

EngineName read_mesh_name(std::string_view node_name, std::string_view mesh_name, std::string_view engine) {
  if (mesh_name.empty()) return {};
  const EngineName name = read_engine_name(mesh_name, engine);
  const bool is_read = name.use == MeshUse::DrawnCollider && !name.is_dynamic && !has_other_godot_suffix(node_name) &&
                       read_engine_name(node_name, engine).pattern.empty();
  return is_read ? name : EngineName{};
}

bool has_other_godot_suffix(std::string_view name) {
  const std::string stem = plain_name(name);
  return std::ranges::any_of(std::array{"occ", "vehicle", "wheel"},
                             [&](const char* word) { return find_suffix(stem, word, true) != std::string_view::npos; });
}

EngineName read_mesh_role(std::string_view role) {
  const std::string word = lower_case(role);
  const auto* const found = std::ranges::find(mesh_roles, word, &EngineWord::word);
  return found == mesh_roles.end() ? EngineName{} : EngineName{.use = found->use, .pattern = word};
}

}  // namespace levelproof
