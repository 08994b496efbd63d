// Decodes a Tiled layer's data. Each decoder returns exactly `count` tiles, or throws an InputError with the cause.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace levelproof {

[[nodiscard]] std::vector<std::uint32_t> tiles_from_csv(std::string_view text, int columns, std::size_t count);
// `compression` is empty, "zlib", "gzip" or "zstd". Nothing is unpacked past `count` tiles.
[[nodiscard]] std::vector<std::uint32_t> tiles_from_base64(std::string_view text, std::string_view compression,
                                                           std::size_t count);

void require_tile_count(std::size_t found, std::size_t count);
// `what` stands in place of the tile at the index `at`.
[[noreturn]] void refuse_tile(std::string_view what, std::size_t at, int columns);

}  // namespace levelproof
