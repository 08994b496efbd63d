#pragma once

#include <filesystem>
#include <string_view>

#include "level/level.h"

namespace levelproof {

// From the head of a PNG, JPEG, BMP, TGA, KTX2 or DDS file. The size stays 0 for anything else.
[[nodiscard]] Image image_of(std::string name, std::string_view bytes);
// The size stays 0 if it is no file that can be read.
[[nodiscard]] Image image_in(std::string name, const std::filesystem::path& file);

}  // namespace levelproof
