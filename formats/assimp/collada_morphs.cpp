#include "formats/assimp/collada_morphs.h"

#include <fmt/format.h>

#include <set>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/assimp/collada_elements.h"

namespace levelproof {
namespace {

class MorphBaker {
 public:
  explicit MorphBaker(const std::vector<pugi::xml_node>& elements) : index_(elements) {}

  // Returns the base geometry, and how far weights from 0 to 1 could take a vertex from where it now is. A base that
  // several controllers share takes the weights of the first.
  std::pair<pugi::xml_node, Box> bake(const pugi::xml_node& morph) {
    const pugi::xml_node base = index_.find("geometry", morph.attribute("source").value());
    const std::vector<Vec3> rest = points_of(base);
    const pugi::xml_node targets = morph.child("targets");
    const std::vector<double> weights = numbers_of(index_.source_of(targets, "MORPH_WEIGHT").child("float_array"));
    const std::vector<std::string_view> names =
        split(name_array_of(index_.source_of(targets, "MORPH_TARGET")).text().get(), collada_blanks);
    const bool is_relative = std::string_view(morph.attribute("method").value()) == "RELATIVE";
    DeformableMesh mesh{{.vertices = rest}};
    for (std::size_t i = 0; i < std::min(names.size(), weights.size()); ++i) {
      std::vector<Vec3> offsets = points_of(index_.find("geometry", names[i]));
      if (offsets.size() != rest.size())
        throw InputError(fmt::format("the morph target '{}' has not as many vertices as its mesh", names[i]));
      for (std::size_t at = 0; at < rest.size() && !is_relative; ++at) offsets[at] -= rest[at];
      mesh.add_morph_target(offsets, {weights[i], std::min(0.0, weights[i]), std::max(1.0, weights[i])});
    }
    if (baked_.insert(base).second && mesh.shape.vertices != rest) {
      std::string text;
      for (const Vec3& point : mesh.shape.vertices) text += fmt::format("{} {} {} ", point.x, point.y, point.z);
      positions_of(base).text().set(text.c_str());
    }
    Box offsets;
    for (const Box& offset : mesh.morph_offsets) offsets.add(offset);
    return {base, offsets};
  }

 private:
  [[nodiscard]] pugi::xml_node positions_of(const pugi::xml_node& geometry) const {
    return index_.source_of(geometry.child("mesh").child("vertices"), "POSITION").child("float_array");
  }

  std::vector<Vec3> points_of(const pugi::xml_node& geometry) {
    if (geometry.empty()) throw InputError("a <morph> uses a geometry that does not exist");
    const std::vector<double> xyz = numbers_of(positions_of(geometry));
    require_within(vertex_limit, vertices_read_ += static_cast<double>(xyz.size()) / 3);
    std::vector<Vec3> points;
    for (std::size_t i = 0; i + 2 < xyz.size(); i += 3) points.push_back({xyz[i], xyz[i + 1], xyz[i + 2]});
    return points;
  }

  ElementIndex index_;
  std::set<pugi::xml_node> baked_;
  double vertices_read_ = 0;
};

}  // namespace

void apply_morphs(const std::vector<pugi::xml_node>& elements, FileMotion& motion) {
  MorphBaker baker(elements);
  std::map<std::string, std::string> bases;  // URLs, by that of the controller
  std::set<pugi::xml_node> controllers;
  for (const pugi::xml_node& element : elements) {
    const pugi::xml_node controller = element.parent();
    if (std::string_view(element.name()) != "morph" || controller.parent().parent() != element.root().child("COLLADA"))
      continue;
    auto [base, offsets] = baker.bake(element);
    // Assimp names a mesh after its geometry.
    if (base.attribute("name").empty()) base.append_attribute("name") = base.attribute("id").value();
    if (motion.has_morph_weights && !offsets.empty()) motion.morph_offsets[base.attribute("name").value()].add(offsets);
    bases[fmt::format("#{}", controller.attribute("id").value())] = fmt::format("#{}", base.attribute("id").value());
    controllers.insert(controller);
  }
  for (pugi::xml_node element : elements) {
    const std::string_view tag = element.name();
    pugi::xml_attribute url = element.attribute(tag == "skin" ? "source" : "url");
    const auto base = bases.find(url.value());
    if (base == bases.end() || (tag != "skin" && tag != "instance_controller")) continue;
    url = base->second.c_str();
    if (tag != "skin") element.set_name("instance_geometry");
  }
  for (const pugi::xml_node& controller : controllers) controller.parent().remove_child(controller);
}

}  // namespace levelproof
