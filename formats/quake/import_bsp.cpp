// Imports a Quake 3 map, and dispatches each entity by its class to a method of BspScene.
#include <span>

#include "formats/importers.h"
#include "formats/quake/bsp_scene.h"

namespace levelproof {
namespace {

struct EntityClass {
  std::string_view name;  // in lower case
  void (BspScene::*add)(const BspEntity& entity);
};

constexpr std::array solid_classes{
    EntityClass{"func_static", &BspScene::add_static},     EntityClass{"func_button", &BspScene::add_button},
    EntityClass{"func_rotating", &BspScene::add_rotating}, EntityClass{"func_pendulum", &BspScene::add_pendulum},
    EntityClass{"func_door", &BspScene::add_door},         EntityClass{"func_plat", &BspScene::add_lift},
    EntityClass{"func_bobbing", &BspScene::add_bobbing},   EntityClass{"func_train", &BspScene::add_train},
};

constexpr std::array acting_classes{
    EntityClass{"trigger_hurt", &BspScene::add_hurt},        EntityClass{"target_laser", &BspScene::add_laser},
    EntityClass{"trigger_push", &BspScene::add_pad},         EntityClass{"trigger_teleport", &BspScene::add_teleporter},
    EntityClass{"trigger_multiple", &BspScene::add_effects}, EntityClass{"func_button", &BspScene::add_effects},
};

void add_entities(const BspGame& game, std::span<const EntityClass> classes, BspScene& scene) {
  for (const BspEntity* entity : game.entities) {
    const auto found = std::ranges::find(classes, entity->kind(), &EntityClass::name);
    if (found != classes.end()) (scene.*found->add)(*entity);
  }
}

}  // namespace

Scene import_bsp(const LevelSource& source) {
  const BspFile bsp = read_bsp(source.bytes);
  const BspGame game = game_of(bsp, source.rules.mode);
  BspScene scene(bsp, game, source.rules);
  scene.add_world();
  add_entities(game, solid_classes, scene);
  scene.add_liquid_hurts();
  add_entities(game, acting_classes, scene);
  for (const BspEntity* entity : game.entities) {
    if (is_spawn(*entity)) scene.add_spawn(*entity);
    if (is_item(*entity)) scene.add_item(*entity);
  }
  scene.report_lost_items();
  scene.add_openers();
  scene.add_ride_guesses();
  return scene.take();
}

}  // namespace levelproof
