#pragma once

#include "core/random.h"
#include "generators/generator.h"

namespace levelproof::test {

inline GeneratorRequest dungeon_request(Random& random, std::map<std::string, std::string> rules = {},
                                        std::string fault = "") {
  return {"dungeon", std::to_string(random.next()), Rules(std::move(rules)), std::move(fault)};
}

inline Level level_of(const GeneratorRequest& order) { return assemble_level(generate(order).scene, {}); }

}  // namespace levelproof::test
