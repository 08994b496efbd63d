// Gathers an FBX's models, deformers and curves, and the links between them, for what Assimp does not check or does not
// keep.
#pragma once

#include "formats/assimp/assimp_rig.h"
#include "formats/assimp/fbx_transform.h"

namespace levelproof {

// As much of a record as is needed here. Its texts are views of the file's bytes.
struct FbxRecord {
  std::string_view name{};
  int depth = 0;                    // 1 at the top of the file
  std::vector<std::int64_t> ids{};  // its first two whole numbers
  std::vector<std::string_view> texts{};
  std::vector<double> numbers{};  // if it `needs_numbers`
  double array_size = 0;

  [[nodiscard]] bool needs_numbers() const {
    return name == "P" || name == "DeformPercent" || name == "KeyValueFloat" || name == "Indexes";
  }
};

// The names of models, by the labels that have replaced them.
using FbxLabels = std::map<std::string, std::string>;

class FbxObjects {
 public:
  // Both throw InputError.
  void add(const FbxRecord& record);
  void check() const;

  // Assimp crashes if two clusters of one skin have the same joint, or if one names a vertex that does not exist.
  [[nodiscard]] bool has_broken_skin() const;

  // Assimp aborts on some valid animations, so it gets none. Names are as the file's bytes now have them.
  [[nodiscard]] FileMotion motion() const;

  // Assimp knows joints by name alone, and every new skeleton of Blender's has a `Bone`. So each
  // name that repeats is overwritten with a unique label of its length. `bytes` are those that the records are views
  // of.
  [[nodiscard]] FbxLabels label_namesakes(std::string& bytes) const;

 private:
  struct Object {
    std::string_view kind{};
    std::string_view name{};
    FbxTransform transform{};  // of a model
    double vertices = 0;       // of a geometry
    double least = infinity;   // of a curve's keys, or a cluster's vertex indices
    double most = -infinity;
  };
  struct Link {
    std::int64_t child;
    std::int64_t parent;
    std::string_view property;
  };

  // Gives null if there is no such object of this kind.
  [[nodiscard]] const Object* find(std::int64_t id, std::string_view kind) const;
  void add_to_object(const FbxRecord& record, Object& object);

  std::map<std::int64_t, Object> objects_;
  std::optional<std::int64_t> current_;  // the object that the next records may be part of
  std::vector<Link> links_;
  bool has_morph_weights_ = false;
};

void restore_names(const FbxLabels& labels, Scene& scene);

}  // namespace levelproof
