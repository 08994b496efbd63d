#include "formats/gltf/json_paths.h"

#include "core/text.h"

namespace levelproof {

std::vector<nlohmann::json*> values_at(nlohmann::json& document, std::string_view path) {
  std::vector<nlohmann::json*> found{&document};
  for (const std::string_view word : split(path, "/")) {
    std::vector<nlohmann::json*> next;
    for (nlohmann::json* value : found) {
      if (word == "*" && value->is_structured()) {
        std::transform(value->begin(), value->end(), std::back_inserter(next),
                       [](nlohmann::json& item) { return &item; });
      } else if (value->contains(word)) {
        next.push_back(&(*value)[std::string(word)]);
      }
    }
    found = std::move(next);
  }
  return found;
}

}  // namespace levelproof
