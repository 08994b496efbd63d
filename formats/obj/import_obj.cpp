// Imports Wavefront OBJ and its material files with tinyobjloader, after normalising and checking the text.
#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <map>
#include <set>
#include <sstream>
#include <unordered_map>
#include <utility>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/importers.h"
#include "formats/references.h"
#include "level/mesh/polygon.h"
#include "level/naming/engine_names.h"
#include "level/naming/loose_names.h"
#include "level/naming/name_patterns.h"
#include "level/naming/naming.h"

namespace levelproof {
namespace {

using Words = std::vector<std::string_view>;

// tinyobjloader counts a face's corners in one byte.
constexpr std::size_t max_corners = 255;
constexpr char group_mark = '\x1f';

// tinyobjloader reads a broken number as 0 and drops a broken face, which would change the level in silence.
class LineChecker {
 public:
  void check(const std::string& text) {
    const std::vector<std::string_view> lines = split_lines(text);
    line_count_ = static_cast<int>(lines.size());
    for (const std::string_view line : lines) {
      ++line_;
      const Words words = split(line.substr(0, line.find('#')), " \t");
      if (words.empty()) continue;
      if (words[0] == "v") check_vertex(words);
      if (words[0] == "f") check_face(words);
      if (words[0] == "o" || words[0] == "g") require_within(instance_limit, ++objects_);
    }
    if (highest_index_ > vertices_) {
      line_ = line_of_highest_index_;
      refuse(fmt::format("an index is out of range: a face uses vertex {} but the file has only {}", highest_index_,
                         vertices_));
    }
    if (triangles_ == 0) throw InputError("the file has no faces; it is cut short, or is not a Wavefront OBJ");
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw InputError(
        fmt::format("line {}: {}{}", line_, cause, line_ == line_count_ ? "; is the file cut short?" : ""));
  }

  void check_vertex(const Words& words) {
    if (words.size() < 4) refuse("a vertex needs three coordinates");
    for (std::size_t i = 1; i < 4; ++i) {
      if (!parse_number(words[i])) refuse(fmt::format("'{}' is not a finite number", words[i]));
    }
    ++vertices_;
  }

  void check_face(const Words& words) {
    if (words.size() < 4) refuse("a face needs three corners");
    if (words.size() > max_corners + 1)
      refuse(fmt::format("a face has more than {} corners; triangulate it on export", max_corners));
    for (std::size_t i = 1; i < words.size(); ++i) {
      const double index = parse_number(words[i].substr(0, words[i].find('/'))).value_or(0);
      if (index == 0 || index != std::floor(index) || -index > vertices_) {
        refuse(fmt::format("'{}' is not the number of a vertex", words[i]));
      }
      if (index > highest_index_) {
        highest_index_ = index;
        line_of_highest_index_ = line_;
      }
    }
    require_within(triangle_limit, triangles_ += static_cast<double>(words.size() - 3));
  }

  int line_ = 0;
  int line_count_ = 0;
  double triangles_ = 0;
  double objects_ = 0;
  double vertices_ = 0;
  double highest_index_ = 0;
  int line_of_highest_index_ = 0;
};

std::string one_word(const std::string& name) {
  std::string word(trimmed(name));
  std::ranges::replace(word, ' ', group_mark);
  return word;
}

// What the `mtllib` and `usemtl` statements name.
struct MaterialNames {
  std::vector<std::string> libraries;
  std::set<std::string> used;
};

// One statement a line, as tinyobjloader needs it, and with every line keeping its number:
// - a backslash at the end of a line continues it;
// - a comment after a face would be read as a corner, though a name may hold a `#`;
// - a group inside an object would replace the object's name, so it gets both, with `group_mark` between;
// - a material file's name would be cut at a space, so it moves to `names`;
// - a material's name would too, so it is made one word.
std::string normalize_statements(const std::string& text, MaterialNames& names) {
  std::string result;
  std::string statement;
  std::string object;
  std::size_t lines = 0;
  for (const std::string_view line : split_lines(text)) {
    ++lines;
    statement.append(line).erase(0, statement.find_first_not_of(" \t"));
    if (statement.ends_with('\\') && !statement.starts_with('#')) {
      statement.back() = ' ';
      continue;
    }
    if (statement.starts_with('f')) statement.erase(std::min(statement.find('#'), statement.size()));
    const bool is_named = statement.size() > 2 && (statement[1] == ' ' || statement[1] == '\t');
    if (is_named && statement[0] == 'o') object = statement;
    if (is_named && statement[0] == 'g' && !object.empty()) statement.replace(0, 2, object + group_mark);
    if (statement.starts_with("mtllib ") || statement.starts_with("mtllib\t")) {
      names.libraries.emplace_back(trimmed(statement.substr(statement.find_first_of(" \t"))));
      statement.clear();
    }
    if (statement.starts_with("usemtl "))
      statement = "usemtl " + *names.used.insert(one_word(statement.substr(statement.find(' ')))).first;
    result.append(std::exchange(statement, {})).append(std::exchange(lines, 0), '\n');
  }
  return result + statement;
}

// Each file is read once, however often it is named. A material that none of them has gets a number below -1, so that
// its faces are still a draw of their own.
class MaterialFiles : public tinyobj::MaterialReader {
 public:
  MaterialFiles(const LevelSource& source, const MaterialNames& names, Scene& scene)
      : source_(source), names_(names), scene_(scene) {}

  bool operator()(const std::string& /*name*/, std::vector<tinyobj::material_t>* materials,
                  std::map<std::string, int>* by_name, std::string* warnings, std::string* errors) override {
    const auto load = [&](const std::string& text) {
      std::istringstream stream(text);
      std::map<std::string, int> added;
      if (!text.empty()) tinyobj::LoadMtl(&added, materials, &stream, warnings, errors);
      for (const auto& [material, place] : added) by_name->emplace(one_word(material), place);
    };
    for (const std::string& line : names_.libraries) {
      // It is one name with spaces, or several names.
      std::error_code ignored;
      const std::optional<std::filesystem::path> whole = optional_file(source_.file, line, source_.rules);
      const bool is_one_name = !whole || std::filesystem::exists(*whole, ignored);
      for (const std::string_view name : split(line, is_one_name ? "" : " \t")) load(text_of(name));
    }
    if (materials->empty() && !names_.libraries.empty()) scene_.images.push_back({"the material file"});
    int unknown = -1;
    for (const std::string& name : names_.used) by_name->emplace(name, --unknown);
    return true;
  }

 private:
  std::string text_of(std::string_view name) {
    const std::optional<std::filesystem::path> file = optional_file(source_.file, name, source_.rules);
    std::error_code ignored;
    if (!read_.insert(file ? std::filesystem::weakly_canonical(*file, ignored) : "").second) return "";
    if (!file)
      scene_.notes.push_back(
          fmt::format("the material file {} is a URL or an absolute path, and was not opened", name));
    try {
      return file ? decode_text(read_bytes(*file)) : "";
    } catch (const InputError&) {
      return "";
    }
  }

  const LevelSource& source_;
  const MaterialNames& names_;
  Scene& scene_;
  std::set<std::filesystem::path> read_;
};

std::vector<ScenePart> parts_of(const tinyobj::shape_t& shape, const std::vector<tinyobj::real_t>& coordinates) {
  struct Part {
    Shape shape;
    std::unordered_map<int, std::uint32_t> vertex_of;
  };
  std::map<int, Part> by_material;
  auto corner = shape.mesh.indices.begin();
  for (std::size_t face = 0; face < shape.mesh.material_ids.size(); ++face) {
    Part& part = by_material[shape.mesh.material_ids[face]];
    std::vector<std::uint32_t> corners;
    for (const auto end = corner + shape.mesh.num_face_vertices[face]; corner != end; ++corner) {
      const auto [entry, is_new] = part.vertex_of.try_emplace(corner->vertex_index, part.shape.vertices.size());
      const std::size_t at = 3 * static_cast<std::size_t>(corner->vertex_index);
      if (is_new) part.shape.vertices.push_back({coordinates.at(at), coordinates.at(at + 1), coordinates.at(at + 2)});
      corners.push_back(entry->second);
    }
    add_polygon(part.shape, std::move(corners));
  }
  std::vector<ScenePart> parts;
  parts.reserve(by_material.size());
  for (auto& [material, part] : by_material) parts.push_back({std::move(part.shape), std::max(material, -1)});
  return parts;
}

// Empty if the name means nothing.
std::string pattern_of(const std::string& name, const ImportRules& rules) {
  const std::optional<PatternRole> own = name.empty() ? std::nullopt : role_by_pattern(rules.names, name);
  return own ? own->pattern
             : read_name(name, {}).pattern + read_engine_name(name, rules.engine).pattern + read_loose_name(name).role;
}

// The groups of an object are its parts, or its children if their own names mean something.
void add_shape(Scene& scene, const std::string& name, std::vector<ScenePart> parts, const ImportRules& rules) {
  const std::size_t mark = name.find(group_mark);
  const std::string object(trimmed(name.substr(0, mark)));
  int owner = static_cast<int>(scene.nodes.size()) - 1;
  if (owner >= 0 && scene.nodes[owner].parent >= 0) owner = scene.nodes[owner].parent;
  if (mark == std::string::npos || owner < 0 || scene.nodes[owner].name != object) {
    owner = static_cast<int>(scene.nodes.size());
    scene.nodes.emplace_back().name = object;
  }
  const std::string group(mark == std::string::npos ? "" : trimmed(std::string_view(name).substr(mark + 1)));
  const std::string pattern = pattern_of(group, rules);
  if (!pattern.empty() && pattern != pattern_of(object, rules)) {
    SceneNode& child = scene.nodes.emplace_back();
    child.name = group;
    child.parent = std::exchange(owner, static_cast<int>(scene.nodes.size()) - 1);
  }
  std::ranges::move(parts, std::back_inserter(scene.nodes[owner].parts));
}

void add_images(const tinyobj::material_t& material, const LevelSource& source, Scene& scene) {
  for (std::string name :
       {material.diffuse_texname, material.specular_texname, material.bump_texname, material.normal_texname,
        material.alpha_texname, material.emissive_texname, material.roughness_texname, material.metallic_texname}) {
    if (name.empty()) continue;
    std::ranges::replace(name, '\\', '/');
    const auto known = std::ranges::find(scene.images, name, &Image::name);
    scene.materials.back().images.push_back(static_cast<int>(known - scene.images.begin()));
    if (known == scene.images.end()) scene.images.push_back(referenced_image(source, name, scene));
  }
}

}  // namespace

Scene import_obj(const LevelSource& source) {
  MaterialNames names;
  const std::string text = normalize_statements(decode_text(source.bytes), names);
  LineChecker().check(text);

  std::istringstream stream("mtllib all\n" + text);
  Scene scene;
  MaterialFiles material_reader(source, names, scene);
  tinyobj::attrib_t attributes;
  std::vector<tinyobj::shape_t> shapes;
  std::vector<tinyobj::material_t> materials;
  std::string warnings;  // about missing material files
  std::string errors;
  if (!tinyobj::LoadObj(&attributes, &shapes, &materials, &warnings, &errors, &stream, &material_reader,
                        /*triangulate=*/false)) {
    throw InputError(errors.substr(0, errors.find('\n')));
  }

  for (const tinyobj::material_t& material : materials) {
    const auto& color = material.diffuse;
    scene.materials.push_back({.name = material.name,
                               .base_color = {color[0], color[1], color[2], material.dissolve},
                               .transparent = material.dissolve < 1});
    if (!material.alpha_texname.empty() && material.dissolve >= 1) scene.materials.back().is_see_through = true;
    add_images(material, source, scene);
  }
  for (const tinyobj::shape_t& shape : shapes) {
    if (!shape.mesh.indices.empty()) add_shape(scene, shape.name, parts_of(shape, attributes.vertices), source.rules);
  }
  return scene;
}

}  // namespace levelproof
