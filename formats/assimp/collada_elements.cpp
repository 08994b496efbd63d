#include "formats/assimp/collada_elements.h"

#include <fmt/core.h>

#include "core/text.h"

namespace levelproof {

ElementIndex::ElementIndex(const std::vector<pugi::xml_node>& elements) {
  for (const pugi::xml_node& element : elements) {
    if (!element.attribute("id").empty())
      by_id_.try_emplace({element.name(), element.attribute("id").value()}, element);
  }
}

pugi::xml_node ElementIndex::find(std::string_view tag, std::string_view id) const {
  const auto found = by_id_.find({tag, id.substr(id.starts_with('#') ? 1 : 0)});
  return found == by_id_.end() ? pugi::xml_node() : found->second;
}

pugi::xml_node ElementIndex::source_of(const pugi::xml_node& holder, const char* semantic) const {
  return find("source", holder.find_child_by_attribute("input", "semantic", semantic).attribute("source").value());
}

// Some exporters write numbers in the user's locale.
std::vector<double> numbers_of(const pugi::xml_node& element) {
  std::string text = element.text().get();
  std::ranges::replace(text, ',', '.');
  std::vector<double> numbers;
  for (const std::string_view word : split(text, collada_blanks)) {
    const std::optional<double> number = parse_number(word);
    if (!number) throw InputError(fmt::format("'{}' in a <{}> is not a finite number", word, element.name()));
    numbers.push_back(*number);
  }
  return numbers;
}

pugi::xml_node name_array_of(const pugi::xml_node& source) {
  return source.child(source.child("Name_array").empty() ? "IDREF_array" : "Name_array");
}

}  // namespace levelproof
