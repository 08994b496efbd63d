// Reads the naming conventions by which Godot (`-col`, `-navmesh`) and Unreal (`UCX_`) mark the purpose of a mesh.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace levelproof {

enum class MeshUse : std::uint8_t { Plain, DrawnCollider, Collider, Trigger, Navmesh, Ignored };

// Whether the engine replaces a collider's mesh with one convex hull, or with a hull for each connected piece.
enum class HullForm : std::uint8_t { None, Whole, EachPiece };

struct EngineName {
  MeshUse use = MeshUse::Plain;
  HullForm hull = HullForm::None;
  std::string pattern{};  // such as "*-col"
  std::string rest{};     // the name in lower case, without the prefix or suffix
};

// Godot also takes `_col` and `$col`. Elsewhere those may well be a column or a colour, so only its profile reads them.
[[nodiscard]] EngineName read_engine_name(std::string_view name, std::string_view engine);

// The same for the roles `collider`, `navmesh`, `ignore` and `geometry`. `pattern` is empty for any other.
[[nodiscard]] EngineName read_mesh_role(std::string_view role);

}  // namespace levelproof
