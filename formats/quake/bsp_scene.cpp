#include "formats/quake/bsp_scene.h"

#include <fmt/core.h>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/quake/bsp_shapes.h"
#include "level/mesh/topology.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

constexpr double grey = 0.6;

Surface surface_of(const BspShader& shader) {
  return {.stops_bodies = shader.is(BspShader::solid | BspShader::player_clip),
          .stops_sight = shader.is(BspShader::solid) && !shader.is(BspShader::translucent),
          .stops_shots = shader.is(BspShader::solid)};
}

// Whether a shader has `polygonOffset` is in its script, not in the map. Decals are not solid, or are translucent. A
// name with no folder has no image, and is some effect.
bool may_be_decal(const BspShader& shader) {
  return !shader.is(BspShader::solid) || shader.is(BspShader::translucent) ||
         shader.name.find('/') == std::string::npos;
}

std::string prefix_of(const BspEntity* owner) { return owner == nullptr ? "" : owner->name() + "/"; }

}  // namespace

Shape moved(Shape shape, const Vec3& offset) {
  for (Vec3& vertex : shape.vertices) vertex += offset;
  return shape;
}

Box bounds_of(const std::vector<Shape>& shapes) {
  Box bounds;
  for (const Shape& shape : shapes) bounds.add(bounds_of(shape));
  return bounds;
}

std::string name_of_part(const std::string& name, std::size_t part) {
  return part == 0 ? name : fmt::format("{}#{}", name, part + 1);
}

BspScene::BspScene(const BspFile& bsp, const BspGame& game, const ImportRules& rules)
    : bsp_(bsp), game_(game), rules_(rules), wiring_(game), owners_(bsp.models.size()) {
  scene_.frame = {1 / quake_units_per_metre, UpAxis::Z};
  scene_.has_spawn_pool = true;
  for (const BspShader& shader : bsp.shaders) {
    scene_.materials.push_back({.name = shader.name,
                                .base_color = {grey, grey, grey, 1},
                                .double_sided = shader.has_script,
                                .transparent = shader.is(BspShader::translucent)});
  }
}

// The map compiler gives each entity its own model. Sharing one is refused, as it would bypass the size limits.
const BspModel* BspScene::model_of(const BspEntity& entity) {
  const std::string name = entity.text("model");
  if (!name.starts_with('*')) return nullptr;
  const double index = parse_number(std::string_view(name).substr(1)).value_or(0);
  if (index < 1 || index >= static_cast<double>(bsp_.models.size()))
    throw InputError(
        fmt::format("{} has the model '{}', which does not exist", printable(entity.name()), printable(name)));
  const BspEntity*& owner = owners_[static_cast<std::size_t>(index)];
  if (owner != nullptr && owner != &entity)
    throw InputError(fmt::format("{} has the same model as {}", printable(entity.name()), printable(owner->name())));
  owner = &entity;
  return &bsp_.models[static_cast<std::size_t>(index)];
}

std::vector<Shape> BspScene::shapes_of(const BspEntity& entity, bool only_solid) {
  std::vector<Shape> shapes;
  const BspModel* model = model_of(entity);
  if (model == nullptr) return shapes;
  for (const BspBrush& brush : model->brushes) {
    Shape shape = moved(brush_shape(brush), entity.triple("origin"));
    if (!shape.triangles.empty() && (!only_solid || surface_of(bsp_.shaders[brush.shader]).stops_bodies))
      shapes.push_back(std::move(shape));
  }
  return shapes;
}

Box BspScene::model_bounds_of(const BspEntity& entity) {
  std::vector<Shape> shapes = shapes_of(entity);
  if (const BspModel* model = model_of(entity)) {
    for (const BspFace& face : model->faces) {
      if (face.is_patch) shapes.push_back(moved(face.shape, entity.triple("origin")));
    }
  }
  return bounds_of(shapes);
}

Vec3 BspScene::position_of(const BspEntity& entity) {
  const Box bounds = model_bounds_of(entity);
  return bounds.empty() ? entity.triple("origin") : bounds.centre();
}

Guess BspScene::guess_about(const BspEntity& entity, const std::string& clause) {
  return {{"unreachable", entity.name(), position_of(entity), entity.name() + " " + clause, DoubtKind::Ambiguous}};
}

void BspScene::add_mesh(Mesh mesh) {
  require_within(instance_limit, ++parts_);
  mesh.object = static_cast<int>(scene_.meshes.size());
  scene_.meshes.push_back(std::move(mesh));
}

int BspScene::add_clip(const std::string& name, Shape shape, const std::string& rule, bool stops_bodies) {
  add_mesh(
      {.name = name, .shape = std::move(shape), .drawn = false, .surface = {stops_bodies, false, false}, .rule = rule});
  return static_cast<int>(scene_.meshes.size()) - 1;
}

std::vector<int> BspScene::add_clips(const BspEntity& entity, const Vec3& offset, const std::string& rule,
                                     bool stops_bodies) {
  std::vector<int> meshes;
  for (Shape& shape : shapes_of(entity, true)) {
    const std::string name = name_of_part(fmt::format("{} ({})", entity.name(), rule), meshes.size());
    meshes.push_back(add_clip(name, moved(std::move(shape), offset), rule, stops_bodies));
  }
  return meshes;
}

// A target in a secret volume need not be reachable.
void BspScene::add_secret(const Marker& marker, const std::string& rule) {
  scene_.volumes.push_back(
      {marker.name, VolumeKind::Secret, box_shape(Box{marker.position, marker.position}.grown(1)), rule});
}

void BspScene::add_brush(BspSolids::Solid solid, int door) {
  const BspShader& shader = bsp_.shaders[solid.brush->shader];
  const Surface surface = surface_of(shader);
  if (!surface.stops_bodies && !shader.is(BspShader::lava | BspShader::slime | BspShader::water)) return;
  const Shape in_model = brush_shape(*solid.brush);
  if (in_model.triangles.empty()) return;
  Shape shape = moved(in_model, solid.offset + solid.carry);
  if (!surface.stops_bodies) return add_liquid(shader, solid.brush->index, std::move(shape));
  solid.bounds = bounds_of(moved(in_model, solid.offset));
  if (surface.stops_shots) solids_.add(solid);
  add_mesh({.name = fmt::format("{}brush_{}", prefix_of(solid.owner), solid.brush->index),
            .shape = std::move(shape),
            .drawn = false,
            .surface = surface,
            .door = door,
            .rule = surface.stops_shots ? "brush" : "player clip"});
}

void BspScene::add_faces(const BspModel& model, const BspSolids::Solid& placed, int door) {
  std::map<std::pair<int, bool>, Shape> shapes;  // by shader, and whether it is solid
  for (const BspFace& face : model.faces) {
    const BspShader& shader = bsp_.shaders[face.shader];
    const bool is_solid = face.is_patch && surface_of(shader).stops_bodies;
    if (is_solid || shader.is_drawn) append(shapes[{face.shader, is_solid}], face.shape);
  }
  for (auto& [key, shape] : shapes) {
    const BspShader& shader = bsp_.shaders[key.first];
    const bool is_solid = key.second;
    if (shape.triangles.empty()) continue;
    shape = moved(std::move(shape), placed.offset + placed.carry);
    if (is_solid && shader.is(BspShader::solid)) solids_.add_patch(shape);
    add_mesh({.name = prefix_of(placed.owner) + shader.name + (is_solid ? " (patches)" : ""),
              .shape = std::move(shape),
              .material = key.first,
              .drawn = shader.is_drawn,
              .surface = is_solid ? surface_of(shader) : Surface{false, false, false},
              .door = door,
              .rule = !is_solid         ? "face"
                      : shader.is_drawn ? ""
                                        : "hidden patch",
              .category = std::string(may_be_decal(shader) ? decal_category : ""),
              .asset = shader.name});
  }
}

// The game collides with brushes and patches, and draws faces and patches. `placed` is what the brushes have in common.
std::vector<int> BspScene::add_model(const BspModel& model, const BspSolids::Solid& placed, int door) {
  const auto first = static_cast<int>(scene_.meshes.size());
  for (const BspBrush& brush : model.brushes) {
    BspSolids::Solid solid = placed;
    solid.brush = &brush;
    add_brush(solid, door);
  }
  add_faces(model, placed, door);
  std::vector<int> meshes;
  for (int mesh = first; mesh < std::ssize(scene_.meshes); ++mesh) {
    if (scene_.meshes[mesh].surface.stops_bodies) meshes.push_back(mesh);
  }
  return meshes;
}

std::vector<int> BspScene::add_model(const BspEntity& entity, const Vec3& offset, int door) {
  const BspModel* model = model_of(entity);
  if (model == nullptr) return {};
  return add_model(*model, {.offset = entity.triple("origin") + offset, .owner = &entity}, door);
}

void BspScene::add_world() {
  add_model(bsp_.models.front(), {}, -1);
  scene_.notes.emplace_back("a Quake 3 map: brushes, player clip and patches are solid, and faces are only drawn");
  if (game_.has_other_modes) {
    scene_.notes.push_back(fmt::format("the game mode is {}, and others have other entities; import.mode picks one",
                                       game_mode_names.at(static_cast<std::size_t>(game_.mode))));
  }
  const double gravity = bsp_.entities.empty() ? 0 : bsp_.entities.front().number("gravity");
  if (gravity > 0 && gravity != quake_gravity_units_s2) {
    scene_.gravity = gravity / quake_units_per_metre;
    scene_.notes.push_back(fmt::format("the map sets its own gravity, {} m/s^2", format_number(*scene_.gravity)));
  }
}

void BspScene::add_static(const BspEntity& entity) { add_model(entity); }

}  // namespace levelproof
