// Reads the TOML value of one profile setting as a number, flag, text or choice, and refuses a wrong type or range.
#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <functional>
#include <span>

#include "core/text.h"
#include "level/profile/profile_keys.h"

namespace levelproof {

// One value from the file or from an override.
struct Assignment {
  std::vector<std::string> path;
  const toml::node* value;
  std::string source;

  [[nodiscard]] std::string key() const { return fmt::format("{}", fmt::join(path, ".")); }
  [[nodiscard]] bool is_of_body() const { return path.size() == 3 && path[0] == "body"; }
  [[nodiscard]] bool is_of_device() const { return path[0] == "device"; }

  [[noreturn]] void refuse(std::string_view expected) const {
    throw InputError(fmt::format("{} must be {}", key(), expected));
  }

  [[nodiscard]] double number(const NumberRange& range) const {
    if (!value->is_number()) refuse("a number");
    const double number = value->value_or(0.0);
    require_in_range(key(), number, range);
    return number;
  }

  [[nodiscard]] int count() const {
    if (!value->is_integer() || value->value_or(-1) < 0) refuse("a whole number, 0 or more");
    return value->value_or(0);
  }

  [[nodiscard]] bool flag() const {
    if (!value->is_boolean()) refuse("true or false");
    return value->value_or(false);
  }

  [[nodiscard]] std::string text() const {
    if (!value->is_string()) refuse("text in quotes");
    return value->value_or(std::string());
  }

  // The words are in the order of the enumeration.
  template <typename Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, value->value_or(std::string()));
    if (found == words.end()) refuse(fmt::format("one of \"{}\"", fmt::join(words, "\", \"")));
    return static_cast<Enum>(found - words.begin());
  }

  [[nodiscard]] std::vector<std::string> ids() const {
    if (!value->is_array()) refuse("a list of IDs, such as [\"red\"]");
    std::vector<std::string> ids;
    for (const toml::node& id : *value->as_array()) {
      if (!id.is_string()) refuse("a list of IDs, such as [\"red\"]");
      ids.push_back(lower_case(id.value_or(std::string())));
    }
    return ids;
  }
};

using Setters = std::map<std::string, std::function<void(const Assignment&)>>;

template <typename Keys, typename Owner>
void add_number_setters(Setters& setters, std::string_view table, const Keys& keys, Owner& owner) {
  for (const NumberKey<Owner>& key : keys)
    setters[fmt::format("{}.{}", table, key.name)] = [&](const Assignment& s) {
      owner.*key.field = s.number(key.range);
    };
}

}  // namespace levelproof
