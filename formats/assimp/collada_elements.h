// Follows the references between a Collada document's elements, and reads their numbers.
#pragma once

#include <map>
#include <pugixml.hpp>
#include <string_view>
#include <vector>

namespace levelproof {

inline constexpr std::string_view collada_blanks = " \t\r\n";

// It holds views of the elements' IDs, which must not change while it is used. A lookup that fails gives a null
// element.
class ElementIndex {
 public:
  explicit ElementIndex(const std::vector<pugi::xml_node>& elements);

  // The element with this tag that an ID or a URL refers to.
  [[nodiscard]] pugi::xml_node find(std::string_view tag, std::string_view id) const;
  // The <source> of the holder's <input> with this semantic.
  [[nodiscard]] pugi::xml_node source_of(const pugi::xml_node& holder, const char* semantic) const;

 private:
  std::map<std::pair<std::string_view, std::string_view>, pugi::xml_node> by_id_;
};

// Throws an InputError for a word that is no finite number.
[[nodiscard]] std::vector<double> numbers_of(const pugi::xml_node& element);

// The words of a <source> of names or of references.
[[nodiscard]] pugi::xml_node name_array_of(const pugi::xml_node& source);

}  // namespace levelproof
