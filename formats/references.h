// Safely resolves the paths by which a level file refers to other files: buffers, images, materials and tilesets.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "formats/importers.h"

namespace levelproof {

// Resolves a path that appears in the file `from`. The target need not exist. Throws an InputError for a URL or a
// device, and for an absolute path unless the rules allow it.
[[nodiscard]] std::filesystem::path referenced_file(const std::filesystem::path& from, std::string_view name,
                                                    const ImportRules& rules);

// The same for an image or a material, which the geometry does not need and editors often write with an absolute path.
// Only a device is an error; a name that may not be followed gives nothing.
[[nodiscard]] std::optional<std::filesystem::path> optional_file(const std::filesystem::path& from,
                                                                 std::string_view name, const ImportRules& rules);

// The size of the image that the level names. It stays unknown if the name may not be followed, and a note says so.
[[nodiscard]] Image referenced_image(const LevelSource& source, std::string_view name, Scene& scene);

// The bytes of a file that the geometry does not need. They are empty if it cannot be read.
[[nodiscard]] std::string bytes_or_nothing(const std::filesystem::path& file);

// Decodes percent escapes such as `%20`.
[[nodiscard]] std::string path_in_uri(std::string_view uri);

}  // namespace levelproof
