#include "formats/quake/bsp_scene.h"

#include <fmt/core.h>

#include "core/text.h"
#include "formats/quake/bsp_shapes.h"
#include "level/mesh/topology.h"

namespace levelproof {
namespace {

constexpr double default_gravity_units = 800;
constexpr double grey = 0.6;

Surface surface_of(const BspShader& shader) {
  return {.stops_bodies = shader.is(BspShader::solid | BspShader::player_clip),
          .stops_sight = shader.is(BspShader::solid) && !shader.is(BspShader::translucent),
          .stops_shots = shader.is(BspShader::solid)};
}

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

BspScene::BspScene(const BspFile& bsp, const ImportRules& rules)
    : bsp_(bsp), rules_(rules), owners_(bsp.models.size()) {
  scene_.frame = {1 / quake_units_per_metre, UpAxis::Z};
  for (const BspShader& shader : bsp.shaders) {
    scene_.materials.push_back(
        {.name = shader.name, .base_color = {grey, grey, grey, 1}, .transparent = shader.is(BspShader::translucent)});
  }
  for (const BspEntity& entity : bsp.entities) {
    if (!entity.text("targetname").empty()) by_target_name_.emplace(lower_case(entity.text("targetname")), &entity);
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

std::vector<const BspEntity*> BspScene::targets_of(const BspEntity& entity) const {
  std::vector<const BspEntity*> targets;
  for (auto [entry, last] = by_target_name_.equal_range(lower_case(entity.text("target"))); entry != last; ++entry)
    targets.push_back(entry->second);
  return targets;
}

void BspScene::add_mesh(Mesh mesh) {
  mesh.object = static_cast<int>(scene_.meshes.size());
  if (!mesh.shape.triangles.empty()) scene_.meshes.push_back(std::move(mesh));
}

void BspScene::add_brush(const BspBrush& brush, const std::string& name, const Vec3& offset, int door) {
  const BspShader& shader = bsp_.shaders[brush.shader];
  const Surface surface = surface_of(shader);
  const bool is_deadly = shader.is(BspShader::lava | BspShader::slime);
  if (!surface.stops_bodies && !is_deadly && !shader.is(BspShader::water)) return;
  Shape shape = moved(brush_shape(brush), offset);
  if (shape.triangles.empty()) return;
  if (!surface.stops_bodies) {
    const std::string liquid = shader.is(BspShader::lava) ? "lava" : is_deadly ? "slime" : "water";
    scene_.volumes.push_back({fmt::format("{}_brush_{}", liquid, brush.index),
                              is_deadly ? VolumeKind::Kill : VolumeKind::Water, std::move(shape), liquid + " brush"});
    return;
  }
  if (surface.stops_shots) shelves_.push_back({&brush, offset, bounds_of(shape)});
  add_mesh({.name = fmt::format("{}brush_{}", name, brush.index),
            .shape = std::move(shape),
            .drawn = false,
            .surface = surface,
            .door = door,
            .rule = surface.stops_shots ? "brush" : "player clip"});
}

// The game collides with brushes and patches, and draws faces and patches.
void BspScene::add_model(const BspModel& model, const std::string& name, const Vec3& offset, Presence presence,
                         int door) {
  const std::string prefix = name.empty() ? "" : name + "/";
  for (const BspBrush& brush : model.brushes) {
    if (presence == Presence::Solid) add_brush(brush, prefix, offset, door);
  }
  std::map<std::pair<int, bool>, Shape> shapes;  // by shader, and whether it is solid
  for (const BspFace& face : model.faces) {
    const BspShader& shader = bsp_.shaders[face.shader];
    const bool is_solid = face.is_patch && presence == Presence::Solid && surface_of(shader).stops_bodies;
    if (is_solid || shader.is_drawn) append(shapes[{face.shader, is_solid}], face.shape);
  }
  for (auto& [key, shape] : shapes) {
    const BspShader& shader = bsp_.shaders[key.first];
    const bool is_solid = key.second;
    if (shape.triangles.empty()) continue;
    shape = moved(std::move(shape), offset);
    if (is_solid && shader.is(BspShader::solid)) solid_patches_.emplace_back(bounds_of(shape), scene_.meshes.size());
    add_mesh({.name = prefix + shader.name + (is_solid ? " (patches)" : ""),
              .shape = std::move(shape),
              .material = key.first,
              .drawn = shader.is_drawn,
              .surface = is_solid ? surface_of(shader) : Surface{false, false, false},
              .door = door,
              .rule = !is_solid         ? "face"
                      : shader.is_drawn ? ""
                                        : "hidden patch"});
  }
}

void BspScene::add_world() {
  add_model(bsp_.models.front(), "", {}, Presence::Solid);
  scene_.notes.emplace_back("a Quake 3 map: brushes, player clip and patches are solid, and faces are only drawn");
  const double gravity = bsp_.entities.empty() ? 0 : bsp_.entities.front().number("gravity");
  if (gravity > 0 && gravity != default_gravity_units) {
    scene_.notes.push_back(
        fmt::format("the map sets its own gravity, {} m/s^2; give the player that, and {} times the usual jump_height",
                    format_number(gravity / quake_units_per_metre), format_number(default_gravity_units / gravity)));
  }
}

void BspScene::add_static(const BspEntity& entity) {
  if (const BspModel* model = model_of(entity))
    add_model(*model, entity.name(), entity.triple("origin"), Presence::Solid);
}

void BspScene::add_scenery(const BspEntity& entity) {
  if (const BspModel* model = model_of(entity))
    add_model(*model, entity.name(), entity.triple("origin"), Presence::OnlyDrawn);
}

}  // namespace levelproof
