// Gathers an FBX's models and deformers, and the links between them, for what Assimp does not check or does not keep.
#pragma once

#include <set>
#include <unordered_map>

#include "level/scene.h"

namespace levelproof {

// The first values of a record, which are all that is needed here. They are views of the file's bytes.
struct FbxRecord {
  std::string_view name{};
  std::vector<std::int64_t> ids{};  // its first two whole numbers
  std::string_view text{};
  bool has_weight = false;  // it holds a real number other than 0
};

// The names of models, by the labels that have replaced them.
using FbxLabels = std::map<std::string, std::string>;

class FbxObjects {
 public:
  // Both throw InputError.
  void add(const FbxRecord& record);
  void check() const;

  [[nodiscard]] bool has_morph_weights() const { return has_morph_weights_; }

  // Assimp frees a bone twice if two clusters of one skin have the same joint.
  [[nodiscard]] bool has_doubled_joint() const;

  // Assimp knows joints and animated nodes by name alone, and every new skeleton of Blender's has a `Bone`. So each
  // name that repeats is overwritten with a unique label of its length. `bytes` are those that the records are views
  // of.
  [[nodiscard]] FbxLabels label_namesakes(std::string& bytes) const;

 private:
  std::unordered_map<std::int64_t, int> models_{{0, 0}};  // the scene's root is object 0
  std::vector<std::string_view> names_;
  std::set<std::int64_t> deformers_;
  std::vector<std::pair<std::int64_t, std::int64_t>> links_;
  bool has_morph_weights_ = false;
};

void restore_names(const FbxLabels& labels, Scene& scene);

}  // namespace levelproof
