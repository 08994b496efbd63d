// The other files that a level names: buffers, images, materials and tilesets.
#pragma once

#include <filesystem>
#include <string_view>

#include "level/importers.h"

namespace levelproof {

// Where a name in the file `from` leads. The file need not exist. Throws an InputError for a URL or a device, and for
// an absolute path unless the rules allow it.
[[nodiscard]] std::filesystem::path referenced_file(const std::filesystem::path& from, std::string_view name,
                                                    const ImportRules& rules);

}  // namespace levelproof
