// How large a level may be. Each limit is far above real levels, and is checked before the memory is taken.
#pragma once

#include <string_view>

namespace levelproof {

struct ImportLimit {
  double most;
  std::string_view what;
};

inline constexpr ImportLimit file_size_limit{2e9, "bytes in one file, packed or unpacked"};
inline constexpr ImportLimit triangle_limit{50e6, "triangles"};
inline constexpr ImportLimit vertex_limit{150e6, "vertices"};
inline constexpr ImportLimit instance_limit{2e6, "nodes and instances"};
inline constexpr ImportLimit nesting_limit{1000, "levels of nesting"};

// Throws an InputError that gives the cause alone. A count is a double so that a product of sizes cannot wrap round.
void require_within(const ImportLimit& limit, double count);

// What a file will take once each copy of a mesh is placed. It is added up from the counts that the file gives.
struct SceneCost {
  double instances = 0;
  double triangles = 0;
  double vertices = 0;

  // Throws like `require_within`.
  void add(const SceneCost& more, double copies = 1);
};
// Copying a JSON value recurses, so its depth is held to the limit before it is parsed.
void require_shallow_json(const ImportLimit& limit, std::string_view text);

}  // namespace levelproof
