#include "generators/recipes/kit_pieces.h"

#include <fmt/core.h>

#include <utility>

#include "core/text.h"
#include "formats/read_scene.h"
#include "formats/tiles/grid_shapes.h"
#include "generators/recipes/materials.h"
#include "generators/shapes.h"
#include "level/mesh/polygon.h"
#include "level/mesh/topology.h"
#include "level/naming/naming.h"

namespace levelproof::stages {
namespace {

constexpr double kit_height_m = 3.25;
constexpr double kit_wall_m = 0.2;
constexpr double square_tolerance_m = 0.01;
constexpr double floor_tolerance_m = 0.25;

class KitMaker {
 public:
  explicit KitMaker(double plate_size) : half_(plate_size / 2) {}

  PieceKit make() {
    Shape floor;
    add_face(floor, footprint_corners({{-half_, 0, -half_}, {half_, 0, half_}}));
    for (const MaterialKind material : {MaterialKind::Pavement, MaterialKind::Earth})
      add(PieceRole::Floor, {part(floor, material)});
    for (Vec3& vertex : floor.vertices) vertex.y = kit_height_m;
    flip_winding(floor);
    add(PieceRole::Ceiling, {part(floor, MaterialKind::Plaster)});

    const Shape wall = slab(-half_, half_, 0, kit_height_m, kit_wall_m);
    add(PieceRole::Wall, {part(wall, MaterialKind::Stucco)});
    add(PieceRole::Wall, {part(wall, MaterialKind::Brick)});
    add(PieceRole::Wall,
        {part(wall, MaterialKind::Stucco), part(slab(-0.25, 0.25, 0, kit_height_m, 0.35), MaterialKind::Rock)});
    add_door(0.4 * half_, 2.3, MaterialKind::Planks);
    add_door(0.55 * half_, 2.6, MaterialKind::Concrete);
    for (const PieceRole role : {PieceRole::Corner, PieceRole::Junction}) {
      add(role, {part(slab(-half_, 0.35 - half_, 0, kit_height_m, 0.35), MaterialKind::Rock)});
      add(role, {part(slab(-half_, 0.3 - half_, 0, kit_height_m, 0.3), MaterialKind::Planks)});
    }
    return {2 * half_, std::move(palette_.materials), std::move(variants_)};
  }

 private:
  // A box against the plate's -z side.
  [[nodiscard]] Shape slab(double left, double right, double low, double high, double depth) const {
    return box_shape({{left, low, -half_}, {right, high, depth - half_}});
  }
  ScenePart part(const Shape& shape, MaterialKind material) { return {shape, material_in(palette_, material)}; }
  void add(PieceRole role, std::vector<ScenePart> parts) {
    variants_[role].push_back({{.origin = Vec3{}, .parts = std::move(parts)}});
  }

  void add_door(double half_width, double height, MaterialKind material) {
    Shape frame = slab(-half_, -half_width, 0, kit_height_m, kit_wall_m);
    append(frame, slab(half_width, half_, 0, kit_height_m, kit_wall_m));
    append(frame, slab(-half_width, half_width, height, kit_height_m, kit_wall_m));
    add(PieceRole::Door, {part(frame, material)});
  }

  double half_;
  Scene palette_;
  std::map<PieceRole, std::vector<KitPiece>> variants_;
};

std::optional<PieceRole> role_of(const std::string& name) {
  const std::string plain = plain_name(name);
  const std::vector<std::string_view> words = split(plain, "_-. 0123456789");
  if (words.empty()) return std::nullopt;
  const auto* found = std::ranges::find(piece_names, words.front() == "door" ? "doorway" : words.front());
  if (found == piece_names.end()) return std::nullopt;
  return static_cast<PieceRole>(found - piece_names.begin());
}

// Moves the node and all below it out of the scene.
KitPiece take_piece(Scene& scene, int root, std::vector<bool>& is_taken) {
  const Frame frame = scene.frame.value_or(Frame{});
  const Vec3 origin = scene.nodes[root].origin.value_or(Vec3{});
  KitPiece piece;
  std::map<int, int> places{{scene.nodes[root].parent, -1}};
  for (int index = root; index < std::ssize(scene.nodes); ++index) {
    SceneNode& node = scene.nodes[index];
    if (index != root && (!places.contains(node.parent) || places.at(node.parent) < 0)) continue;
    is_taken[index] = true;
    places[index] = static_cast<int>(piece.size());
    SceneNode& copy = piece.emplace_back(SceneNode{node.name, places.at(node.parent), {}, {}, node.extras});
    copy.origin = frame.to_level(node.origin.value_or(origin) - origin);
    for (ScenePart& part : std::exchange(node.parts, {})) {
      for (Vec3& vertex : part.shape.vertices) vertex = frame.to_level(vertex - origin);
      copy.parts.push_back({std::move(part.shape), part.material});
    }
  }
  return piece;
}

Box bounds_of_piece(const KitPiece& piece) {
  Box bounds;
  for (const SceneNode& node : piece) {
    for (const ScenePart& part : node.parts) bounds.add(bounds_of(part.shape));
  }
  if (bounds.empty()) throw InputError(fmt::format("'{}' has no mesh", piece.front().name));
  return bounds;
}

void require_in_place(PieceRole role, const KitPiece& piece) {
  const std::string& name = piece.front().name;
  if (read_name(name, {}).not_drawn)
    throw InputError(fmt::format("'{}' is a collider; make it a child of the piece that it belongs to", name));
  const Box bounds = bounds_of_piece(piece);
  if (role == PieceRole::Floor && std::abs(bounds.max.y) > floor_tolerance_m) {
    throw InputError(fmt::format("the top of '{}' is {} m above its origin, which must lie on it", name,
                                 format_number(bounds.max.y)));
  }
  if (role != PieceRole::Floor && role != PieceRole::Ceiling && bounds.max.z >= 0) {
    throw InputError(
        fmt::format("'{}' must stand on the side towards -z, with its origin in the middle of the plate", name));
  }
}

double plate_size_of(const KitPiece& floor) {
  const Box bounds = bounds_of_piece(floor);
  const Vec3 size = bounds.size();
  if (!(size.x >= 1 && std::abs(size.x - size.z) <= square_tolerance_m)) {
    throw InputError(
        fmt::format("'{}' is {} by {} m, but a floor is a square of 1 m or more, which sets the plate's size",
                    floor.front().name, format_number(size.x), format_number(size.z)));
  }
  if (length(horizontal(bounds.centre())) > square_tolerance_m)
    throw InputError(fmt::format("the origin of '{}' must lie in its middle", floor.front().name));
  return snapped(size.x);
}

}  // namespace

PieceKit built_in_kit(double plate_size) { return KitMaker(plate_size).make(); }

PieceKit read_kit(const std::filesystem::path& file) {
  Scene scene = read_scene(file, {});
  PieceKit kit{.materials = scene.materials};
  for (Material& material : kit.materials) material.images.clear();
  std::vector<bool> is_taken(scene.nodes.size());
  for (int index = 0; index < std::ssize(scene.nodes); ++index) {
    if (is_taken[index]) continue;
    if (const std::optional<PieceRole> role = role_of(scene.nodes[index].name)) {
      kit.variants[*role].push_back(take_piece(scene, index, is_taken));
      require_in_place(*role, kit.variants[*role].back());
    } else if (!scene.nodes[index].parts.empty()) {
      throw InputError(
          fmt::format("'{}' is no piece; a name must begin with floor, wall, door, corner, junction or ceiling",
                      scene.nodes[index].name));
    }
  }
  if (!kit.variants.contains(PieceRole::Floor) || !kit.variants.contains(PieceRole::Wall))
    throw InputError("a kit needs at least a node called floor and one called wall");
  kit.plate_size = plate_size_of(kit.variants[PieceRole::Floor].front());
  for (const KitPiece& floor : kit.variants[PieceRole::Floor]) {
    if (std::abs(plate_size_of(floor) - kit.plate_size) > square_tolerance_m)
      throw InputError(fmt::format("'{}' is not of the same size as the first floor", floor.front().name));
  }
  return kit;
}

}  // namespace levelproof::stages
