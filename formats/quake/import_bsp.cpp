// Imports a Quake 3 map, and dispatches each entity by its class to a method of BspScene.
#include <span>

#include "formats/importers.h"
#include "formats/quake/bsp_scene.h"

namespace levelproof {
namespace {

struct EntityClass {
  std::string_view name;  // in lower case; a trailing `_` makes it a prefix
  void (BspScene::*add)(const BspEntity& entity);

  [[nodiscard]] bool takes(std::string_view kind) const {
    return name.ends_with('_') ? kind.starts_with(name) : kind == name;
  }
};

constexpr std::array solid_classes{
    EntityClass{"func_static", &BspScene::add_static},
    EntityClass{"func_button", &BspScene::add_static},
    EntityClass{"func_rotating", &BspScene::add_scenery},
    EntityClass{"func_pendulum", &BspScene::add_scenery},
    EntityClass{"func_door", &BspScene::add_door},
    EntityClass{"func_plat", &BspScene::add_lift},
    EntityClass{"func_bobbing", &BspScene::add_bobbing},
    EntityClass{"func_train", &BspScene::add_train},
    EntityClass{"trigger_hurt", &BspScene::add_hurt},
    EntityClass{"trigger_push", &BspScene::add_pad},
    EntityClass{"trigger_teleport", &BspScene::add_teleporter},
    EntityClass{"trigger_multiple", &BspScene::add_trigger},
};

constexpr std::array point_classes{
    EntityClass{"info_player_deathmatch", &BspScene::add_spawn},
    EntityClass{"info_player_start", &BspScene::add_spawn},
    EntityClass{"team_ctf_redplayer", &BspScene::add_spawn},
    EntityClass{"team_ctf_blueplayer", &BspScene::add_spawn},
    EntityClass{"team_ctf_redspawn", &BspScene::add_spawn},
    EntityClass{"team_ctf_bluespawn", &BspScene::add_spawn},
    EntityClass{"team_ctf_redflag", &BspScene::add_item},
    EntityClass{"team_ctf_blueflag", &BspScene::add_item},
    EntityClass{"team_ctf_neutralflag", &BspScene::add_item},
    EntityClass{"item_botroam", nullptr},
    EntityClass{"item_", &BspScene::add_item},
    EntityClass{"weapon_", &BspScene::add_item},
    EntityClass{"ammo_", &BspScene::add_item},
    EntityClass{"holdable_", &BspScene::add_item},
};

void add_entities(const BspFile& bsp, std::span<const EntityClass> classes, BspScene& scene) {
  for (const BspEntity& entity : bsp.entities) {
    const std::string kind = entity.kind();
    const auto found = std::ranges::find_if(classes, [&](const EntityClass& row) { return row.takes(kind); });
    if (found != classes.end() && found->add != nullptr) (scene.*found->add)(entity);
  }
}

}  // namespace

Scene import_bsp(const LevelSource& source) {
  const BspFile bsp = read_bsp(source.bytes);
  BspScene scene(bsp, source.rules);
  scene.add_world();
  add_entities(bsp, solid_classes, scene);
  add_entities(bsp, point_classes, scene);
  return scene.take();
}

}  // namespace levelproof
