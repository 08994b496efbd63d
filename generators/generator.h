// Declares the interface that all level generators share, and finds a generator by its name.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "level/chunk_supply.h"
#include "level/profile.h"
#include "level/scene.h"

namespace levelproof {

struct RuleSpec {
  std::string name;
  std::string usual;  // the default value, as text
  std::string meaning;
};

struct FaultSpec {
  std::string name;
  std::string code;  // of the finding that the fault should raise
  std::string meaning;
  std::optional<double> limit{};  // for a fault with a size: the size at which it becomes a fault
};

// The generator settings that a user gave, as text. A getter throws an InputError that names the rule if it is invalid.
class Rules {
 public:
  Rules() = default;
  explicit Rules(std::map<std::string, std::string> values) : values_(std::move(values)) {}

  [[nodiscard]] const std::map<std::string, std::string>& values() const { return values_; }
  void require_among(const std::vector<RuleSpec>& known) const;
  [[nodiscard]] std::optional<int> count(const std::string& name, int least, int most) const;
  [[nodiscard]] std::optional<double> share(const std::string& name) const;
  [[nodiscard]] std::optional<double> number(const std::string& name, double least, double most) const;
  // Returns an index into `words`.
  [[nodiscard]] std::optional<int> choice(const std::string& name, const std::vector<std::string>& words) const;

 private:
  std::map<std::string, std::string> values_;
};

struct GeneratorRequest {
  std::string kind{};
  std::string seed{};
  Rules rules{};
  std::string fault{};              // empty for a level without a fault
  Body body{};                      // the player, for a generator that suits its level to it
  std::optional<ChunkKey> chunk{};  // asks for just this chunk of an endless world
};

struct PlantedFault {
  std::string kind{};
  std::string code{};
  Vec3 position{};
  bool is_twin = false;  // true for the fault's twin: the same construction without the defect
  double range = 2;      // m from the position, within which the finding belongs
  std::optional<double> size{};
  double limit = 0;
};

struct Generated {
  Scene scene{};
  std::optional<PlantedFault> fault{};
};

struct Generator {
  std::string kind;
  std::string summary;
  std::vector<RuleSpec> rules;
  std::vector<FaultSpec> faults;  // its own, beside those of generators/faults/
  std::function<Generated(const GeneratorRequest&)> run;
  bool suits_body = false;
  bool has_chunks = false;
  std::string recipe{};  // the TOML text, if the generator is a recipe
};

[[nodiscard]] Generator city_generator();
[[nodiscard]] Generator dungeon_generator();
[[nodiscard]] Generator gym_generator();
[[nodiscard]] std::vector<Generator> built_in_generators();

// Whether the kind names a recipe of the user's own.
[[nodiscard]] bool is_recipe_file(const std::string& kind);
// Returns a built-in generator, or reads one from a recipe file. Throws InputError.
[[nodiscard]] Generator generator_of(const std::string& kind);

// The same request always gives the same scene. Throws InputError.
[[nodiscard]] Generated generate(const GeneratorRequest& given);

}  // namespace levelproof
