#include <fmt/core.h>

#include <set>
#include <sstream>
#include <utility>

#include "core/text.h"
#include "formats/assimp/assimp_scene.h"
#include "formats/assimp/collada_checks.h"

namespace levelproof {
namespace {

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

// None of these holds polygons that stand still. Lines would only be left out later.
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

// Each exporter has its own way: a text of lines, a <param>, or an element named after the property.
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

// Assimp reads no node's properties, and mixes up names and IDs. So it gets a label for both, which leads back here.
ColladaNodes label_nodes(const std::vector<pugi::xml_node>& elements) {
  ColladaNodes nodes;
  std::map<std::string, std::string> new_urls;
  for (const pugi::xml_node& element : elements) {
    const std::string_view kind = element.name();
    if (kind != "node" && kind != "visual_scene") continue;
    const std::string name = element.attribute("name").value();
    const std::string id = element.attribute("id").value();
    const std::string label = fmt::format("node-{}", nodes.size());
    nodes[label] = {name.empty() ? id : name, extras_of(element)};
    new_urls.emplace('#' + id, '#' + label);
    set_attribute(element, "name", label);
    set_attribute(element, "id", label);
  }
  for (const pugi::xml_node& element : elements) {
    const std::string_view kind = element.name();
    const auto url = new_urls.find(element.attribute("url").value());
    if ((kind == "instance_node" || kind == "instance_visual_scene") && url != new_urls.end())
      set_attribute(element, "url", url->second);
  }
  return nodes;
}

// Assimp finds a node that is used again only at the top of a library or in the scene, and else leaves it out.
void move_used_nodes_to_library(const std::vector<pugi::xml_node>& elements, pugi::xml_node root) {
  std::set<std::string> used;
  for (const pugi::xml_node& element : elements) {
    if (std::string_view(element.name()) == "instance_node") used.insert(element.attribute("url").value());
  }
  pugi::xml_node library = root.prepend_child("library_nodes");
  for (const pugi::xml_node& element : elements) {
    const std::string url = std::string("#") + element.attribute("id").value();
    const bool is_at_top = std::string_view(element.parent().name()) == "library_nodes";
    if (std::string_view(element.name()) != "node" || is_at_top || !used.contains(url)) continue;
    set_attribute(element.parent().insert_child_before("instance_node", element), "url", url);
    library.append_move(element);
  }
}

}  // namespace

Scene import_collada(const LevelSource& source) {
  pugi::xml_document document;
  parse(source.bytes, document);
  // Removing an element frees its children by recursion, so the depth is checked first.
  (void)elements_of(document);
  drop_unused(document.child("COLLADA"));
  const std::vector<pugi::xml_node> elements = elements_of(document);
  ColladaNodes nodes = label_nodes(elements);
  check_collada(elements, source);
  move_used_nodes_to_library(elements, document.child("COLLADA"));
  std::ostringstream text;
  document.save(text, "", pugi::format_raw, pugi::encoding_utf8);
  Scene scene =
      scene_of(*read_with_assimp(text.view(), "dae"), axes_of(document.child("COLLADA").child("asset")), source);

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
