#include <fmt/core.h>

#include "core/input_limits.h"
#include "core/text.h"
#include "formats/quake/bsp_file.h"

namespace levelproof {
namespace {

constexpr ImportLimit entity_limit{20'000, "entities"};
// The `angle` of what moves straight up or down.
constexpr double upwards = -1;
constexpr double downwards = -2;

class EntityWords {
 public:
  explicit EntityWords(std::string_view text) : rest_(text.substr(0, text.find('\0'))) {}

  // Takes it if it comes next.
  bool take(char sign) {
    if (at_end() || rest_.front() != sign) return false;
    rest_.remove_prefix(1);
    return true;
  }

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    return rest_.empty();
  }

  std::optional<std::string_view> quoted() {
    const std::size_t end = take('"') ? rest_.find('"') : std::string_view::npos;
    if (end == std::string_view::npos) return std::nullopt;
    const std::string_view word = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return word;
  }

 private:
  std::string_view rest_;
};

}  // namespace

std::vector<BspEntity> read_bsp_entities(std::string_view text) {
  std::vector<BspEntity> entities;
  for (EntityWords words(text); !words.at_end();) {
    require_within(entity_limit, static_cast<double>(entities.size() + 1));
    BspEntity& entity = entities.emplace_back(BspEntity{static_cast<int>(entities.size())});
    if (!words.take('{')) throw InputError(fmt::format("entity {} does not begin with a brace", entity.index));
    while (!words.take('}')) {
      const std::optional<std::string_view> key = words.quoted();
      const std::optional<std::string_view> value = words.quoted();
      if (!key || !value)
        throw InputError(fmt::format("entity {} is cut short, or lacks a pair of quotes", entity.index));
      entity.values[lower_case(*key)] = *value;
    }
  }
  return entities;
}

std::string BspEntity::text(const std::string& key) const { return values.contains(key) ? values.at(key) : ""; }

double BspEntity::number(const std::string& key, double otherwise) const {
  const std::string value = text(key);
  const std::vector<std::string_view> words = split(value, " \t");
  return words.empty() ? otherwise : parse_number(words.front()).value_or(0);
}

Vec3 BspEntity::triple(const std::string& key) const {
  const std::string value = text(key);
  const std::vector<std::string_view> words = split(value, " \t");
  const auto at = [&](std::size_t i) { return i < words.size() ? parse_number(words[i]).value_or(0) : 0; };
  return {at(0), at(1), at(2)};
}

bool BspEntity::has_flag(unsigned flag) const {
  return (static_cast<unsigned>(std::clamp(number("spawnflags"), 0.0, 1e9)) & flag) != 0;
}

std::string BspEntity::kind() const { return lower_case(text("classname")); }

std::string BspEntity::name() const { return fmt::format("{}_{}", text("classname"), index); }

Vec3 BspEntity::direction() const {
  const Vec3 angles = values.contains("angles") ? triple("angles") : Vec3{0, number("angle"), 0};
  if (angles == Vec3{0, upwards, 0}) return {0, 0, 1};
  if (angles == Vec3{0, downwards, 0}) return {0, 0, -1};
  const double pitch = radians(angles.x);
  const double yaw = radians(angles.y);
  return {std::cos(pitch) * std::cos(yaw), std::cos(pitch) * std::sin(yaw), -std::sin(pitch)};
}

}  // namespace levelproof
