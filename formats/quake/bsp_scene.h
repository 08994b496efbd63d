// Builds a scene from a Quake 3 map. Each kind of entity has a row in a table in import_bsp.cpp.
#pragma once

#include "formats/quake/bsp_solids.h"
#include "formats/quake/bsp_wiring.h"
#include "level/scene.h"

namespace levelproof {

// The player's origin is this far above its feet.
inline constexpr Vec3 quake_origin_units{0, 0, 24};
inline constexpr double quake_speed_units_s = 320;
inline constexpr double quake_step_units = 18;
inline constexpr double quake_gravity_units_s2 = 800;
// The game grows a model's bounds by a unit on every side.
inline constexpr double quake_model_margin_units = 1;

class BspScene {
 public:
  BspScene(const BspFile& bsp, const BspGame& game, const ImportRules& rules);

  [[nodiscard]] Scene take() { return std::move(scene_); }

  // bsp_scene.cpp
  void add_world();
  void add_static(const BspEntity& entity);

  // bsp_doors.cpp
  void add_door(const BspEntity& entity);
  void add_button(const BspEntity& entity);

  // bsp_movers.cpp
  void add_lift(const BspEntity& entity);
  void add_bobbing(const BspEntity& entity);
  void add_train(const BspEntity& entity);
  void add_rotating(const BspEntity& entity);
  void add_pendulum(const BspEntity& entity);

  // The rest come after all the solids, because they are traced through them.

  // bsp_hurts.cpp
  void add_hurt(const BspEntity& entity);
  void add_laser(const BspEntity& entity);
  void add_liquid_hurts();

  // bsp_triggers.cpp
  void add_pad(const BspEntity& entity);
  void add_teleporter(const BspEntity& entity);
  // Whatever kills, teleports or pushes the player who sets off the source.
  void add_effects(const BspEntity& source);

  // bsp_markers.cpp
  void add_spawn(const BspEntity& entity);
  void add_item(const BspEntity& entity);
  void report_lost_items();

  // bsp_openers.cpp
  void add_openers();

  // bsp_movers.cpp
  void add_ride_guesses();

 private:
  // A door that only something else opens.
  struct RemoteDoor {
    const BspEntity* entity;
    int marker;
    std::vector<int> meshes;
    double open_time;           // s from when it is fired until it is shut again
    Vec3 across;                // the axis along which it is passed
    std::vector<int> bridge{};  // the meshes of the bridge that it bars, if any
  };

  // How a mover that waits to be called travels. Its ends are offsets from where it is modelled.
  struct CalledMotion {
    Vec3 from;
    Vec3 to;
    double default_speed;  // units a second
  };

  // Such a mover, once it is in the scene.
  struct Ride {
    const BspEntity* entity;
    Vec3 start;
    std::vector<int> meshes;  // the solid ones
  };

  // bsp_scene.cpp
  [[nodiscard]] const BspModel* model_of(const BspEntity& entity);
  // The shapes of the entity's brushes, offset by its `origin`. `only_solid` keeps those that stop a player.
  [[nodiscard]] std::vector<Shape> shapes_of(const BspEntity& entity, bool only_solid = false);
  // Adds what is drawn and what is solid, moved by `offset`. Returns the indices of the meshes that stop bodies.
  std::vector<int> add_model(const BspEntity& entity, const Vec3& offset = {}, int door = -1);
  std::vector<int> add_model(const BspModel& model, const BspSolids::Solid& placed, int door);
  void add_brush(BspSolids::Solid solid, int door);
  void add_faces(const BspModel& model, const BspSolids::Solid& placed, int door);
  // Adds a mesh that is not drawn and stops nothing but bodies, and returns its index.
  int add_clip(const std::string& name, Shape shape, const std::string& rule, bool stops_bodies = true);
  // Adds the entity's solid brushes as clips.
  std::vector<int> add_clips(const BspEntity& entity, const Vec3& offset, const std::string& rule, bool stops_bodies);
  void add_mesh(Mesh mesh);
  void add_secret(const Marker& marker, const std::string& rule);
  // Of its brushes and patches.
  [[nodiscard]] Box model_bounds_of(const BspEntity& entity);
  [[nodiscard]] Vec3 position_of(const BspEntity& entity);
  // A guess about the entity, whose message is its name and then `clause`.
  [[nodiscard]] Guess guess_about(const BspEntity& entity, const std::string& clause);

  // bsp_doors.cpp
  [[nodiscard]] Vec3 travel_of(const BspEntity& entity, const Vec3& heading, double default_lip);
  void note_never_fired(const BspEntity& entity);
  void add_sliding_door(const BspEntity& entity, const Vec3& travel);
  void add_lifting_door(const BspEntity& entity, const Vec3& travel);
  std::vector<int> add_leaf(const BspEntity& entity, const Vec3& start, int marker);
  void add_open_door(const BspEntity& entity, const Vec3& travel);
  void add_bridge(const BspEntity& entity, const Vec3& travel);
  int add_door_marker(const BspEntity& entity);
  void add_lip(const BspEntity& entity, const Vec3& travel);

  // bsp_movers.cpp
  bool add_mover(const BspEntity& entity, std::size_t first_mesh, std::vector<Mover::Keyframe> keyframes);
  void add_called_mover(const BspEntity& entity, std::size_t first_mesh, const CalledMotion& motion);
  void add_stops(const BspEntity& entity, const std::vector<Vec3>& stops, std::size_t first_deck);
  [[nodiscard]] bool is_started_from_aboard(const Ride& ride);

  // bsp_hurts.cpp
  void add_liquid(const BspShader& shader, int brush, Shape shape);
  // `hazard` gives the kind, damage and team. `why_harmless` is a clause for `guess_about`, or empty if harm is sure.
  void add_hazard(const BspEntity& entity, std::vector<Shape> shapes, Volume hazard, const std::string& why_harmless);

  // bsp_triggers.cpp
  void add_teleport(const BspEntity& source, const std::vector<BspFiring>& firings);
  void add_push(const BspFiring& firing);

  // bsp_markers.cpp
  [[nodiscard]] Vec3 resting_place_of(const BspEntity& item);
  [[nodiscard]] std::string why_lost(const BspEntity& item);
  [[nodiscard]] Shape pickup_zone_of(const BspEntity& item);

  // bsp_openers.cpp
  // The places in which a player sets it off. For what is shot, these are some of those from which it is in sight.
  [[nodiscard]] const std::vector<Shape>& zones_of(const BspEntity& source);
  [[nodiscard]] std::vector<Shape> vantages_of(const BspEntity& target);
  void add_switches(const RemoteDoor& door, const std::vector<const BspEntity*>& openers);
  void add_timing_guess(const RemoteDoor& door, const std::vector<Shape>& timely);
  [[nodiscard]] bool is_fired_on_foot(const BspEntity& opener);
  void lock_door(const RemoteDoor& door, const std::vector<const BspEntity*>& openers);

  const BspFile& bsp_;
  const BspGame& game_;
  const ImportRules& rules_;
  BspWiring wiring_;
  BspSolids solids_;
  Scene scene_;
  std::vector<const BspEntity*> owners_;  // by model
  std::vector<RemoteDoor> remote_doors_;
  std::vector<Ride> rides_;
  std::vector<Volume> harmful_liquids_;                               // one for each brush
  std::vector<std::pair<const BspEntity*, std::string>> lost_items_;  // each with the reason
  std::map<int, std::vector<Shape>> zones_;                           // by the index of the source
  std::map<std::vector<const BspEntity*>, Marker> locks_;             // by openers: the `id` or `needs` of their doors
  std::map<int, std::size_t> names_used_;  // by the index of an entity: how many markers are named after it
  double parts_ = 0;
};

[[nodiscard]] Shape moved(Shape shape, const Vec3& offset);
[[nodiscard]] Box bounds_of(const std::vector<Shape>& shapes);
// The first part keeps the plain name.
[[nodiscard]] std::string name_of_part(const std::string& name, std::size_t part);
// The two ends of a one-way link that the player may take by touching the zone.
[[nodiscard]] std::array<Marker, 2> link_from(const Shape& zone, const Vec3& exit, const std::string& name);
// Whether it is set off by a shot, and not by touch.
[[nodiscard]] bool is_shot(const BspEntity& source);

}  // namespace levelproof
