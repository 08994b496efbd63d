// Base64 (RFC 4648), in which pages hold their data and Tiled holds its layers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace levelproof {

[[nodiscard]] std::string base64(std::string_view bytes);
// White space is passed over. Throws an InputError that gives the cause alone.
[[nodiscard]] std::vector<std::uint8_t> from_base64(std::string text);

}  // namespace levelproof
