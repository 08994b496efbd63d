// Reads an image's dimensions from its header, without decoding the pixels.
#pragma once

#include <filesystem>
#include <string_view>

#include "level/level.h"

namespace levelproof {

// Understands PNG, JPEG, BMP, TGA, KTX2 and DDS. The size stays 0 for anything else.
[[nodiscard]] Image image_of(std::string name, std::string_view bytes);
// The size also stays 0 if the file cannot be read.
[[nodiscard]] Image image_in(std::string name, const std::filesystem::path& file);

}  // namespace levelproof
