#include "formats/assimp/assimp_scene.h"

#include <assimp/config.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <assimp/IOSystem.hpp>
#include <assimp/Importer.hpp>

#include <set>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/gltf/extras.h"
#include "formats/image_size.h"
#include "formats/references.h"
#include "formats/transform.h"

namespace levelproof {
namespace {

using Transform = Eigen::Affine3d;

constexpr ImportLimit corner_limit{4096, "corners in one face"};
constexpr double min_unit_m = 1e-6;
constexpr double largest_unit_m = 1e6;
constexpr std::size_t max_error_bytes = 200;

class NoFiles : public Assimp::IOSystem {
 public:
  bool Exists(const char* /*file*/) const override { return false; }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* /*file*/, const char* /*mode*/) override { return nullptr; }
  void Close(Assimp::IOStream* /*stream*/) override {}
};

Vec3 point_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }
Eigen::Vector3d vector_of(const aiVector3D& v) { return {v.x, v.y, v.z}; }

std::string text_of(const aiMetadataEntry& entry) {
  if (entry.mData == nullptr) return "";
  if (entry.mType == AI_AISTRING) return static_cast<const aiString*>(entry.mData)->C_Str();
  if (entry.mType == AI_BOOL) return *static_cast<const bool*>(entry.mData) ? "true" : "false";
  if (entry.mType == AI_INT32) return fmt::format("{}", *static_cast<const std::int32_t*>(entry.mData));
  if (entry.mType == AI_FLOAT) return fmt::format("{}", *static_cast<const float*>(entry.mData));
  if (entry.mType == AI_DOUBLE) return fmt::format("{}", *static_cast<const double*>(entry.mData));
  if (entry.mType != AI_AIVECTOR3D) return "";
  const auto& v = *static_cast<const aiVector3D*>(entry.mData);
  return fmt::format("{}, {}, {}", v.x, v.y, v.z);
}

NodeExtras extras_of(const aiMetadata* metadata) {
  UserProperties properties;
  for (unsigned i = 0; metadata != nullptr && i < metadata->mNumProperties; ++i)
    properties[metadata->mKeys[i].C_Str()] = text_of(metadata->mValues[i]);
  add_property_lines(properties["UserProperties"], properties);
  return extras_from(properties);
}

// Points and lines are left out.
Shape shape_of(const aiMesh& mesh) {
  Shape shape;
  if (mesh.mVertices == nullptr) return shape;
  std::ranges::transform(std::span(mesh.mVertices, mesh.mNumVertices), std::back_inserter(shape.vertices), point_of);
  if (!std::ranges::all_of(shape.vertices, is_finite))
    throw InputError(fmt::format("the mesh '{}' has a vertex that is not a finite number", mesh.mName.C_Str()));
  for (const aiFace& face : std::span(mesh.mFaces, mesh.mNumFaces)) {
    require_within(corner_limit, face.mNumIndices);
    std::vector<std::uint32_t> corners(face.mIndices, face.mIndices + face.mNumIndices);
    if (std::ranges::any_of(corners, [&](std::uint32_t corner) { return corner >= mesh.mNumVertices; }))
      throw InputError(fmt::format("'{}' has an index that is out of range", mesh.mName.C_Str()));
    add_polygon(shape, std::move(corners));
  }
  return shape;
}

int vertex_bytes_of(const aiMesh& mesh) {
  const unsigned floats = 3 + (mesh.HasNormals() ? 3 : 0) + (mesh.HasTangentsAndBitangents() ? 4 : 0) +
                          2 * mesh.GetNumUVChannels() + mesh.GetNumColorChannels();
  return static_cast<int>(floats * sizeof(float));
}

Material material_of(const aiMaterial& source) {
  aiString name;
  aiColor3D colour(1, 1, 1);
  aiColor3D glow(0, 0, 0);
  ai_real opacity = 1;
  int two_sided = 0;
  source.Get(AI_MATKEY_NAME, name);
  source.Get(AI_MATKEY_COLOR_DIFFUSE, colour);
  source.Get(AI_MATKEY_COLOR_EMISSIVE, glow);
  source.Get(AI_MATKEY_OPACITY, opacity);
  source.Get(AI_MATKEY_TWOSIDED, two_sided);
  const auto share = [](double value) { return value > 0 ? std::min(value, 1.0) : 0; };
  // Exporters disagree on which way transparency runs, and nobody means a material that cannot be seen.
  const double alpha = opacity > 0 ? share(opacity) : 1;
  return {.name = name.C_Str(),
          .base_color = {share(colour.r), share(colour.g), share(colour.b), alpha},
          .double_sided = two_sided != 0,
          .transparent = alpha < 1,
          .emission = {share(glow.r), share(glow.g), share(glow.b)}};
}

// Ambient light has no position, and is left out. An area light counts as a point light.
std::optional<Light> light_of(const aiLight& source, const Transform& transform) {
  const aiColor3D& colour = source.mColorDiffuse;
  const double strength = std::max({colour.r, colour.g, colour.b});
  if (source.mType == aiLightSource_AMBIENT || !(strength > 0) || !std::isfinite(colour.r + colour.g + colour.b))
    return std::nullopt;
  Light light{.name = source.mName.C_Str(),
              .position = to_vec3(transform * vector_of(source.mPosition)),
              .direction = to_vec3(transform.linear() * vector_of(source.mDirection)),
              .color = {colour.r / strength, colour.g / strength, colour.b / strength},
              .intensity = strength};
  if (source.mType == aiLightSource_DIRECTIONAL) light.kind = LightKind::Directional;
  if (source.mType == aiLightSource_SPOT) {
    // Both formats give a cone's whole width.
    const auto half = [](double angle) { return angle > 0 ? std::min(90.0, degrees(angle) / 2) : 0; };
    light.kind = LightKind::Spot;
    light.outer_cone = half(source.mAngleOuterCone);
    light.inner_cone = std::min(light.outer_cone, half(source.mAngleInnerCone));
  }
  return light;
}

class AssimpConverter {
 public:
  AssimpConverter(const aiScene& file, const AssimpRig& rig, const LevelSource& source)
      : file_(file), rig_(rig), source_(source) {}

  Scene convert(const Transform& root) {
    place_nodes(root);
    add_meshes();
    for (const aiMaterial* material : std::span(file_.mMaterials, file_.mNumMaterials)) add_material(*material);
    add_lights();
    mark_bones();
    return std::move(scene_);
  }

 private:
  struct Placement {
    const aiNode* node;
    int number;      // in the rig
    int scene_node;  // its own, or that of its nearest ancestor if it is only a pivot
    Transform transform;
    Vec3 origin;
    Transform model;  // its transform without the offset of its mesh
  };

  void place_nodes(const Transform& root) {
    std::vector<Placement> all;
    for (const AssimpRig::Node& node : rig_.nodes()) {
      const std::string name = node.source->mName.C_Str();
      const bool has_pivot_mark = name.find(pivot_mark) != std::string::npos;
      const int parent = node.parent < 0 ? -1 : all[node.parent].scene_node;
      Placement next{node.source, static_cast<int>(all.size()),      parent,
                     node.world,  to_vec3(node.world.translation()), node.world};
      const Placement above = node.parent < 0 ? Placement{file_.mRootNode, -1, -1, root, {}, root} : all[node.parent];
      if (is_mesh_offset(*node.source) ||
          (is_mesh_offset(*above.node) && !has_pivot_mark && node.source->mTransformation.IsIdentity())) {
        next.origin = above.origin;
        next.model = above.model;
      }
      if (!has_pivot_mark || node.source->mNumMeshes > 0) {
        next.scene_node = static_cast<int>(placed_.size());
        placed_.push_back(next);
        scene_.nodes.push_back({.name = name,
                                .parent = parent,
                                .origin = next.origin,
                                .extras = extras_of(node.source->mMetaData),
                                .axes = axes_of(node.world)});
      }
      all.push_back(next);
    }
  }

  void add_meshes() {
    std::vector<Shape> shapes;
    shapes.reserve(file_.mNumMeshes);
    for (const aiMesh* mesh : std::span(file_.mMeshes, file_.mNumMeshes)) shapes.push_back(shape_of(*mesh));
    SceneCost cost;
    for (const Placement& placed : placed_) {
      for (const unsigned mesh : std::span(placed.node->mMeshes, placed.node->mNumMeshes))
        cost.add({1, static_cast<double>(shapes.at(mesh).triangles.size()),
                  static_cast<double>(shapes[mesh].vertices.size())});
    }
    if (cost.triangles == 0) throw InputError("its scene has no polygons");
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      for (const unsigned index : std::span(placed_[i].node->mMeshes, placed_[i].node->mNumMeshes)) {
        if (shapes[index].triangles.empty()) continue;
        const aiMesh& mesh = *file_.mMeshes[index];
        const int material = mesh.mMaterialIndex < file_.mNumMaterials ? static_cast<int>(mesh.mMaterialIndex) : -1;
        const bool has_offset = mesh.HasBones() && !placed_[i].model.isApprox(placed_[i].transform);
        PosedShape posed =
            rig_.pose(mesh, shapes[index], placed_[i].number,
                      has_offset ? placed_[i].model.inverse() * placed_[i].transform : Transform::Identity());
        add_posed_part(scene_.nodes[i],
                       {std::move(posed.shape), material, static_cast<int>(index), vertex_bytes_of(mesh)}, posed.swept);
        scene_.nodes[i].mesh_name = mesh.mName.C_Str();
      }
    }
  }

  void mark_bones() {
    std::set<std::string_view> bones;
    for (const aiMesh* mesh : std::span(file_.mMeshes, file_.mNumMeshes)) {
      for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) bones.insert(bone->mName.C_Str());
    }
    for (SceneNode& node : scene_.nodes) node.is_never_marker |= node.parts.empty() && bones.contains(node.name);
  }

  Image image_named(const char* name) {
    const aiTexture* embedded = file_.GetEmbeddedTexture(name);
    if (embedded == nullptr) return referenced_image(source_, name, scene_);
    // With no height, the width is the size of an image file.
    return image_of(name,
                    {reinterpret_cast<const char*>(embedded->pcData), embedded->mHeight == 0 ? embedded->mWidth : 0});
  }

  void add_material(const aiMaterial& source) {
    Material material = material_of(source);
    if (!material.transparent && source.GetTextureCount(aiTextureType_OPACITY) > 0) material.is_see_through = true;
    for (int type = aiTextureType_DIFFUSE; type <= aiTextureType_UNKNOWN; ++type) {
      aiString name;
      if (source.GetTexture(static_cast<aiTextureType>(type), 0, &name) != aiReturn_SUCCESS) continue;
      const auto [entry, is_new] = images_.try_emplace(name.C_Str(), scene_.images.size());
      if (is_new) scene_.images.push_back(image_named(name.C_Str()));
      if (std::ranges::find(material.images, entry->second) == material.images.end())
        material.images.push_back(entry->second);
    }
    scene_.materials.push_back(std::move(material));
  }

  // A light knows its node only by name. Where names repeat, both come in the same order.
  void add_lights() {
    std::map<std::string, std::vector<const aiLight*>> lights;
    for (const aiLight* light : std::span(file_.mLights, file_.mNumLights))
      lights[light->mName.C_Str()].push_back(light);
    for (const aiCamera* camera : std::span(file_.mCameras, file_.mNumCameras))
      lights.try_emplace(camera->mName.C_Str());
    std::map<std::string, std::vector<std::size_t>> holders;
    for (std::size_t i = 0; i < placed_.size(); ++i) {
      if (lights.contains(scene_.nodes[i].name)) holders[scene_.nodes[i].name].push_back(i);
    }
    for (auto& [name, nodes] : holders) {
      const auto has_mesh = [&](std::size_t node) { return !scene_.nodes[node].parts.empty(); };
      if (!std::ranges::all_of(nodes, has_mesh)) std::erase_if(nodes, has_mesh);
      for (const std::size_t node : nodes) scene_.nodes[node].is_never_marker = !has_mesh(node);
      const std::vector<const aiLight*>& own = lights[name];
      for (std::size_t i = 0; i < own.size(); ++i) {
        if (const auto light = light_of(*own[i], placed_[nodes[i * nodes.size() / own.size()]].transform))
          scene_.lights.push_back(*light);
      }
    }
    if (!scene_.lights.empty())
      scene_.notes.emplace_back("its format gives lights no unit, so the strength of each was taken for candelas");
  }

  const aiScene& file_;
  const AssimpRig& rig_;
  const LevelSource& source_;
  Scene scene_;
  std::vector<Placement> placed_;  // by scene node
  std::map<std::string, int> images_;
};

}  // namespace

std::shared_ptr<const aiScene> read_with_assimp(std::string_view bytes, const char* format, bool reads_skins) {
  const auto importer = std::make_shared<Assimp::Importer>();
  importer->SetIOHandler(std::make_unique<NoFiles>().release());
  importer->SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, false);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_FBX_READ_WEIGHTS, reads_skins);
  importer->SetPropertyBool(AI_CONFIG_IMPORT_REMOVE_EMPTY_BONES, false);
  const aiScene* scene = importer->ReadFileFromMemory(bytes.data(), bytes.size(), 0, format);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    const std::string_view cause = importer->GetErrorString();
    throw InputError(
        fmt::format("Assimp cannot read it: {}", cause.substr(0, std::min(cause.find('\n'), max_error_bytes))));
  }
  return {importer, scene};
}

Scene scene_of(const aiScene& file, const FileAxes& axes, FileMotion motion, const LevelSource& source) {
  if (!(axes.unit >= min_unit_m && axes.unit <= largest_unit_m))
    throw InputError(fmt::format("it gives its unit as {} m", axes.unit));
  const bool is_usual = axes.up.y > 0 || axes.up.z > 0;
  Transform root = Transform::Identity();
  if (!is_usual) {
    const Vec3 x = cross(axes.up, axes.up.z == 0 ? Vec3{0, 0, 1} : up(1));
    const Vec3 z = cross(x, axes.up);
    root.linear() << x.x, x.y, x.z, axes.up.x, axes.up.y, axes.up.z, z.x, z.y, z.z;
  }
  const AssimpRig rig(file, root, std::move(motion));
  Scene scene = AssimpConverter(file, rig, source).convert(root);
  scene.frame = Frame{axes.unit, axes.up.z > 0 ? UpAxis::Z : UpAxis::Y};
  if (!is_usual)
    scene.notes.emplace_back("its up is neither +y nor +z, so it was turned, and positions are with +y up");
  return scene;
}

void add_property_lines(std::string text, UserProperties& properties) {
  // A text FBX escapes its line ends.
  for (const std::string_view mark : {"&cr;", "&lf;"}) {
    for (std::size_t at = text.find(mark); at != std::string::npos; at = text.find(mark, at))
      text.replace(at, mark.size(), mark.size(), '\n');
  }
  for (const std::string_view line : split(text, "\r\n")) {
    const std::size_t sign = line.find('=');
    constexpr std::string_view padding = " \t\"";
    properties.emplace(trimmed(line.substr(0, sign), padding),
                       sign == std::string_view::npos ? "true" : trimmed(line.substr(sign + 1), padding));
  }
}

// glTF's extras can all be given as text.
NodeExtras extras_from(const UserProperties& properties) {
  tinygltf::Value::Object extras;
  for (const auto& [key, text] : properties) {
    if (!text.empty()) extras.emplace(key, text);
  }
  return read_extras(tinygltf::Value(std::move(extras)));
}

}  // namespace levelproof
