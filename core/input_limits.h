// Limits the size of input files. Each limit is far above real levels, and is checked before memory is allocated.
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

// Throws an InputError without a file name. The count is a double so that a product of sizes cannot overflow.
void require_within(const ImportLimit& limit, double count);

// The size of a scene once every instance of each mesh is placed, summed from the counts that the file declares.
struct SceneCost {
  double instances = 0;
  double triangles = 0;
  double vertices = 0;

  // Throws like `require_within`.
  void add(const SceneCost& more, double copies = 1);
};
// Checks the nesting depth of JSON text before it is parsed, because copying a JSON value recurses.
void require_shallow_json(const ImportLimit& limit, std::string_view text);

}  // namespace levelproof
