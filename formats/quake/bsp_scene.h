// Builds a scene from a Quake 3 map. Each kind of entity has a row in the table in import_bsp.cpp.
#pragma once

#include "formats/quake/bsp_file.h"
#include "level/profile/import_rules.h"
#include "level/scene.h"

namespace levelproof {

// The player's origin is this far above its feet.
inline constexpr Vec3 quake_origin_units{0, 0, 24};

class BspScene {
 public:
  BspScene(const BspFile& bsp, const ImportRules& rules);

  [[nodiscard]] Scene take() { return std::move(scene_); }

  // bsp_scene.cpp
  void add_world();
  void add_static(const BspEntity& entity);
  void add_scenery(const BspEntity& entity);

  // bsp_movers.cpp
  void add_door(const BspEntity& entity);
  void add_lift(const BspEntity& entity);
  void add_bobbing(const BspEntity& entity);
  void add_train(const BspEntity& entity);

  // bsp_triggers.cpp
  void add_hurt(const BspEntity& entity);
  void add_pad(const BspEntity& entity);
  void add_teleporter(const BspEntity& entity);
  void add_trigger(const BspEntity& entity);

  // bsp_markers.cpp. Items come last, because they drop onto the rest.
  void add_spawn(const BspEntity& entity);
  void add_item(const BspEntity& entity);

 private:
  enum class Presence : std::uint8_t { Solid, OnlyDrawn };

  // A brush that an item can rest on.
  struct Shelf {
    const BspBrush* brush;
    Vec3 offset;
    Box bounds;
  };

  [[nodiscard]] const BspModel* model_of(const BspEntity& entity);
  // The shapes of the entity's brushes, offset by its `origin`. `only_solid` keeps those that stop a player.
  [[nodiscard]] std::vector<Shape> shapes_of(const BspEntity& entity, bool only_solid = false);
  [[nodiscard]] std::vector<const BspEntity*> targets_of(const BspEntity& entity) const;
  void add_model(const BspModel& model, const std::string& name, const Vec3& offset, Presence presence, int door = -1);
  void add_brush(const BspBrush& brush, const std::string& name, const Vec3& offset, int door);
  void add_mesh(Mesh mesh);

  void add_mover(const BspEntity& entity, const std::vector<Vec3>& stops, bool is_door = false);
  void add_teleport(const BspEntity& trigger, const BspEntity& sender);
  void add_push(const BspEntity& trigger, const Vec3& launch, const std::optional<Vec3>& apex_offset);
  [[nodiscard]] Vec3 drop_to_floor(const Vec3& origin) const;

  const BspFile& bsp_;
  const ImportRules& rules_;
  Scene scene_;
  std::multimap<std::string, const BspEntity*> by_target_name_;
  std::vector<Shelf> shelves_;
  std::vector<std::pair<Box, std::size_t>> solid_patches_;  // with the index of the mesh
  std::vector<const BspEntity*> owners_;                    // by model
};

[[nodiscard]] Shape moved(Shape shape, const Vec3& offset);
[[nodiscard]] Box bounds_of(const std::vector<Shape>& shapes);

}  // namespace levelproof
