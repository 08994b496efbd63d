// Imports Collada. The XML is checked and rewritten first, because Assimp crashes on some documents and silently drops
// parts of others.
#include <fmt/core.h>

#include <map>
#include <pugixml.hpp>
#include <set>
#include <sstream>
#include <utility>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/assimp/collada_elements.h"
#include "formats/assimp/collada_morphs.h"
#include "formats/assimp/collada_motion.h"
#include "formats/assimp/hierarchy_limits.h"
#include "formats/references.h"

namespace levelproof {
namespace {

// By `#` and the element's ID, as a reference spells it.
using ElementsById = std::map<std::string, pugi::xml_node, std::less<>>;

bool is_named(const pugi::xml_node& element, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, element.name()) != names.end();
}

double count_in(const pugi::xml_node& element, const char* attribute, double otherwise = 0) {
  const std::string_view text = element.attribute(attribute).value();
  const double count = text.empty() ? otherwise : parse_number(text).value_or(-1);
  if (count < 0 || count != std::floor(count))
    throw InputError(fmt::format("the `{}` of a <{}> is no whole number", attribute, element.name()));
  return count;
}

double words_in(const pugi::xml_node& element) {
  double words = 0;
  bool in_word = false;
  for (const char letter : std::string_view(element.text().get())) {
    const bool is_blank = static_cast<unsigned char>(letter) <= ' ';
    if (!is_blank && !in_word) ++words;
    in_word = !is_blank;
  }
  return words;
}

pugi::xml_node target_of(const pugi::xml_node& instance, const ElementsById& ids, const LevelSource& source) {
  const std::string_view url = instance.attribute("url").value();
  if (const auto found = ids.find(url); found != ids.end()) return found->second;
  if (url.empty() || url.starts_with('#'))
    throw InputError(fmt::format("an <{}> uses '{}', which does not exist", instance.name(), url));
  (void)referenced_file(source.file, path_in_uri(url.substr(0, url.find('#'))), source.rules);
  throw InputError(fmt::format("it takes '{}' from another file; export the scene as one file", url));
}

void check_accessor(const pugi::xml_node& accessor, const ElementsById& ids) {
  const auto array = ids.find(std::string_view(accessor.attribute("source").value()));
  if (array == ids.end()) return;
  double width = 0;
  for (const pugi::xml_node& param : accessor.children("param"))
    width += std::string_view(param.attribute("type").value()) == "float4x4" ? 16 : 1;
  const double count = count_in(accessor, "count");
  const double needed =
      count_in(accessor, "offset") + (count - 1) * count_in(accessor, "stride", 1) + std::max(1.0, width);
  if (count > 0 && needed > count_in(array->second, "count"))
    throw InputError(fmt::format("an <accessor> runs past the end of '{}'", array->first));
}

// Assimp reads a negative index as 0. Some exporters write -1 for a missing UV, which does no harm.
void check_vertex_indices(const pugi::xml_node& list, std::size_t offset, std::size_t stride) {
  const std::string_view text = list.text().get();
  if (text.find_first_not_of("0123456789 \t\r\n") == std::string_view::npos) return;
  const std::vector<std::string_view> words = split(text, collada_blanks);
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool may_be_negative = i % stride != offset && words[i].starts_with('-');
    if (words[i].find_first_not_of("0123456789", may_be_negative ? 1 : 0) != std::string_view::npos)
      throw InputError(fmt::format("the index '{}' is out of range", words[i]));
  }
}

void check_polygons(const pugi::xml_node& polygons) {
  if (!polygons.child("ph").empty()) throw InputError("a polygon has holes; triangulate the scene on export");
  double stride = 1;
  for (const pugi::xml_node& input : polygons.children("input"))
    stride = std::max(stride, count_in(input, "offset") + 1);
  const double offset = count_in(polygons.find_child_by_attribute("input", "semantic", "VERTEX"), "offset");
  double corners = 0;
  for (const pugi::xml_node& list : polygons.children("p")) {
    const double words = words_in(list);
    if (std::fmod(words, stride) != 0) throw InputError(fmt::format("a <p> of a <{}> is cut short", polygons.name()));
    if (words > 0) check_vertex_indices(list, static_cast<std::size_t>(offset), static_cast<std::size_t>(stride));
    corners += words / stride;
  }
  const double count = count_in(polygons, "count");
  require_within(triangle_limit, count);
  double needed = is_named(polygons, {"triangles"}) ? 3 * count : count;
  if (is_named(polygons, {"polylist"})) {
    needed = 0;
    for (const std::string_view word : split(polygons.child("vcount").text().get(), collada_blanks))
      needed += std::max(1.0, parse_number(word).value_or(0));
  }
  if (std::max(count, needed) > corners)
    throw InputError(fmt::format("a <{}> has fewer indices than its `count` needs", polygons.name()));
}

// Each pair of numbers is a joint and a weight.
void check_joint_indices(const pugi::xml_node& weights, const ElementIndex& index) {
  const double joints = words_in(name_array_of(index.source_of(weights, "JOINT")));
  const std::vector<double> pairs = numbers_of(weights.child("v"));
  for (std::size_t i = 0; i < pairs.size(); i += 2) {
    if (pairs[i] >= joints) throw InputError(fmt::format("a skin uses joint {}, but has only {}", pairs[i], joints));
  }
}

void check_hierarchy(const std::vector<pugi::xml_node>& elements, const ElementsById& ids, const LevelSource& source) {
  std::map<pugi::xml_node, int> numbers;
  for (const pugi::xml_node& element : elements) {
    if (is_named(element, {"node", "visual_scene"})) numbers.emplace(element, numbers.size());
  }
  std::vector<std::vector<int>> children(numbers.size());
  for (const pugi::xml_node& element : elements) {
    if (!is_named(element, {"node", "instance_node"}) || !numbers.contains(element.parent())) continue;
    const pugi::xml_node child = is_named(element, {"node"}) ? element : target_of(element, ids, source);
    if (!numbers.contains(child)) throw InputError(fmt::format("an <instance_node> uses a <{}>", child.name()));
    children[numbers[element.parent()]].push_back(numbers[child]);
  }
  require_expandable_hierarchy(children);
}

// Lists every element in document order. Throws an InputError if they are nested too deeply.
std::vector<pugi::xml_node> elements_of(const pugi::xml_document& document) {
  class Lister : public pugi::xml_tree_walker {
   public:
    bool for_each(pugi::xml_node& node) override {
      require_within(nesting_limit, depth());
      if (node.type() == pugi::node_element) elements.push_back(node);
      return true;
    }
    std::vector<pugi::xml_node> elements;
  } lister;
  document.root().traverse(lister);
  return std::move(lister.elements);
}

// Throws an InputError for what Assimp would crash on or silently drop. The IDs of the nodes must be unique.
void check_collada(const std::vector<pugi::xml_node>& elements, const LevelSource& source) {
  // Exporters give a node and its geometry one ID, though they should not.
  ElementsById nodes;
  ElementsById geometries;
  ElementsById arrays;
  for (const pugi::xml_node& element : elements) {
    const std::string reference = std::string("#") + element.attribute("id").value();
    if (is_named(element, {"node", "visual_scene"})) nodes[reference] = element;
    if (is_named(element, {"geometry", "controller"})) geometries[reference] = element;
    if (!std::string_view(element.name()).ends_with("_array")) continue;
    arrays[reference] = element;
    if (count_in(element, "count") > words_in(element))
      throw InputError(fmt::format("'{}' has fewer values than its `count`", reference));
  }
  const ElementIndex index(elements);
  for (const pugi::xml_node& element : elements) {
    if (is_named(element, {"vertex_weights"})) check_joint_indices(element, index);
    if (is_named(element, {"accessor"})) check_accessor(element, arrays);
    if (is_named(element, {"instance_geometry", "instance_controller"})) (void)target_of(element, geometries, source);
    if (is_named(element, {"triangles", "polylist", "polygons", "tristrips", "trifans"})) check_polygons(element);
  }
  check_hierarchy(elements, nodes, source);
}

struct ColladaNode {
  std::string name;
  NodeExtras extras;
};
using ColladaNodes = std::map<std::string, ColladaNode>;

void parse(const std::string& bytes, pugi::xml_document& document) {
  const pugi::xml_parse_result result = document.load_buffer(bytes.data(), bytes.size());
  if (document.child("COLLADA").empty()) throw InputError("this is not Collada: it has no <COLLADA>");
  if (result.status == pugi::status_ok) return;
  const bool is_cut_short = result.encoding == pugi::encoding_utf8 && bytes.rfind("</COLLADA>") == std::string::npos;
  throw InputError(is_cut_short ? "the file is cut short: its XML does not end"
                                : fmt::format("invalid XML at byte {}: {}", result.offset, result.description()));
}

// These libraries hold no polygons, and lines would be dropped later anyway.
void drop_unused(pugi::xml_node root) {
  const auto drop = [](pugi::xml_node parent, const char* name) {
    while (parent.remove_child(name)) {
    }
  };
  for (const char* library : {"library_animations", "library_animation_clips", "library_physics_models"})
    drop(root, library);
  for (const pugi::xml_node& library : root.children("library_geometries")) {
    for (const pugi::xml_node& geometry : library.children("geometry")) {
      for (const char* lines : {"lines", "linestrips"}) drop(geometry.child("mesh"), lines);
    }
  }
}

FileAxes axes_of(const pugi::xml_node& asset) {
  FileAxes axes;
  if (std::string unit = asset.child("unit").attribute("meter").value(); !unit.empty()) {
    // Some exporters write it in the user's locale.
    std::ranges::replace(unit, ',', '.');
    axes.unit = parse_number(unit).value_or(0);
  }
  const std::string_view axis = asset.child("up_axis").text().get();
  if (axis.find("X_UP") != std::string_view::npos) axes.up = {1, 0, 0};
  if (axis.find("Z_UP") != std::string_view::npos) axes.up = {0, 0, 1};
  return axes;
}

// Exporters store custom properties in three ways: as lines of text, as a <param>, or as an element of that name.
NodeExtras extras_of(const pugi::xml_node& node) {
  UserProperties properties;
  for (const pugi::xml_node& extra : node.children("extra")) {
    for (const pugi::xml_node& technique : extra.children("technique")) {
      for (const pugi::xml_node& item : technique.children()) {
        const std::string name = item.name();
        if (name == "user_properties") add_property_lines(item.text().get(), properties);
        const char* given = item.attribute("name").as_string(item.attribute("sid").value());
        properties.emplace(name == "param" ? given : name, item.text().get());
      }
    }
  }
  return extras_from(properties);
}

void set_attribute(pugi::xml_node element, const char* name, const std::string& value) {
  while (element.remove_attribute(name)) {
  }
  element.prepend_attribute(name) = value.c_str();
}

// Assimp ignores node properties, and mixes up names and IDs. So both are replaced with a unique label, by which the
// real name and properties are restored afterwards.
ColladaNodes label_nodes(const std::vector<pugi::xml_node>& elements, FileMotion& motion) {
  std::map<pugi::xml_node, std::string> labels;
  for (const pugi::xml_node& element : elements) {
    if (is_named(element, {"node", "visual_scene"})) labels.emplace(element, fmt::format("node-{}", labels.size()));
  }
  label_joints(elements, labels);
  const std::map<std::string, TransformRange> animated = std::exchange(motion.transforms, {});
  ColladaNodes nodes;
  std::map<std::string, std::string> new_urls;
  for (const pugi::xml_node& element : elements) {
    if (!is_named(element, {"node", "visual_scene"})) continue;
    const std::string name = element.attribute("name").value();
    const std::string id = element.attribute("id").value();
    const std::string& label = labels.at(element);
    if (animated.contains(id)) motion.transforms.emplace(label, animated.at(id));
    nodes[label] = {name.empty() ? id : name, extras_of(element)};
    new_urls.emplace('#' + id, '#' + label);
    set_attribute(element, "name", label);
    set_attribute(element, "id", label);
  }
  for (const pugi::xml_node& element : elements) {
    const auto url = new_urls.find(element.attribute("url").value());
    if (is_named(element, {"instance_node", "instance_visual_scene"}) && url != new_urls.end())
      set_attribute(element, "url", url->second);
  }
  return nodes;
}

// Assimp finds an instanced node only at the top of a library or in the scene, and otherwise leaves it out.
void move_used_nodes_to_library(const std::vector<pugi::xml_node>& elements, pugi::xml_node root) {
  std::set<std::string> used;
  for (const pugi::xml_node& element : elements) {
    if (is_named(element, {"instance_node"})) used.insert(element.attribute("url").value());
  }
  pugi::xml_node library = root.prepend_child("library_nodes");
  for (const pugi::xml_node& element : elements) {
    const std::string url = std::string("#") + element.attribute("id").value();
    const bool is_at_top = is_named(element.parent(), {"library_nodes"});
    if (!is_named(element, {"node"}) || is_at_top || !used.contains(url)) continue;
    set_attribute(element.parent().insert_child_before("instance_node", element), "url", url);
    library.append_move(element);
  }
}

}  // namespace

Scene import_collada(const LevelSource& source) {
  pugi::xml_document document;
  parse(source.bytes, document);
  // Removing an element frees its children by recursion, so the depth is checked first.
  FileMotion motion = read_collada_motion(elements_of(document));
  apply_morphs(elements_of(document), motion);
  drop_unused(document.child("COLLADA"));
  const std::vector<pugi::xml_node> elements = elements_of(document);
  ColladaNodes nodes = label_nodes(elements, motion);
  check_collada(elements, source);
  move_used_nodes_to_library(elements, document.child("COLLADA"));
  std::ostringstream text;
  document.save(text, "", pugi::format_raw, pugi::encoding_utf8);
  Scene scene = scene_of(*read_with_assimp(text.view(), "dae", false),
                         axes_of(document.child("COLLADA").child("asset")), std::move(motion), source);

  for (SceneNode& node : scene.nodes) {
    const ColladaNode& own = nodes[node.name];
    node.name = own.name;
    node.extras = own.extras;
  }
  for (Light& light : scene.lights) {
    light.name = nodes[light.name].name;
    // Collada has one angle, which Assimp takes for the inner one; it makes the outer one up.
    if (light.kind == LightKind::Spot) light.outer_cone = std::exchange(light.inner_cone, 0);
  }
  return scene;
}

}  // namespace levelproof
