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
  std::string pattern{};    // such as "*-col"
  std::string rest{};       // the name in lower case, without the prefix or suffix
  bool needs_mesh = false;  // Godot reads this suffix only on a node with a mesh
  bool is_dynamic = false;  // it is a rigid body
};

// Godot also takes `_col` and `$col`. Elsewhere those may well be a column or a colour, so only its profile reads them.
[[nodiscard]] EngineName read_engine_name(std::string_view name, std::string_view engine);

// Godot reads `-col` and `-convcol` from the name of a node's mesh too, if the node's own name has none of its
// suffixes.
[[nodiscard]] EngineName read_mesh_name(std::string_view node_name, std::string_view mesh_name,
                                        std::string_view engine);

// Whether the name has one of the suffixes by which Godot makes an occluder or a vehicle, and then no collider.
[[nodiscard]] bool has_other_godot_suffix(std::string_view name);

// As `read_engine_name`, for the roles `collider`, `navmesh`, `ignore` and `geometry`. `pattern` is empty for any
// other.
[[nodiscard]] EngineName read_mesh_role(std::string_view role);

}  // namespace levelproof
