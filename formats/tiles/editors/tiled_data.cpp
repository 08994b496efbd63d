#include "formats/tiles/editors/tiled_data.h"

#include <fmt/core.h>
#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <charconv>

#include "core/base64.h"
#include "core/text.h"

namespace levelproof {
namespace {

using PackedBytes = std::vector<std::uint8_t>;

constexpr std::size_t bytes_per_tile = 4;
constexpr std::size_t longest_quote = 20;

[[noreturn]] void refuse_excess(std::size_t size) {
  throw InputError(
      fmt::format("its data unpacks to more than the {} tiles that its size gives", size / bytes_per_tile));
}

PackedBytes inflated(const PackedBytes& packed, std::size_t size) {
  constexpr int zlib_or_gzip = MAX_WBITS + 32;
  PackedBytes bytes(size + 1);
  z_stream stream{};
  stream.next_in = packed.data();
  stream.avail_in = static_cast<uInt>(packed.size());
  stream.next_out = bytes.data();
  stream.avail_out = static_cast<uInt>(bytes.size());
  if (inflateInit2(&stream, zlib_or_gzip) != Z_OK) throw std::bad_alloc();
  const int status = inflate(&stream, Z_FINISH);
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  if (bytes.size() > size) refuse_excess(size);
  if (status != Z_STREAM_END) throw InputError("its compressed data is damaged or cut off");
  return bytes;
}

PackedBytes from_zstd(const PackedBytes& packed, std::size_t size) {
  PackedBytes bytes(size);
  const std::size_t result = ZSTD_decompress(bytes.data(), size, packed.data(), packed.size());
  if (ZSTD_getErrorCode(result) == ZSTD_error_dstSize_tooSmall) refuse_excess(size);
  if (ZSTD_isError(result) != 0) throw InputError("its compressed data is damaged or cut off");
  bytes.resize(result);
  return bytes;
}

}  // namespace

void require_tile_count(std::size_t found, std::size_t count) {
  if (found != count) throw InputError(fmt::format("its data has {} tiles, and its size gives {}", found, count));
}

void refuse_tile(std::string_view what, std::size_t at, int columns) {
  const std::size_t width = std::max(columns, 1);
  throw InputError(
      fmt::format("its data has {} in cell {},{}, which is no tile's number", what, at % width, at / width));
}

std::vector<std::uint32_t> tiles_from_csv(std::string_view text, int columns, std::size_t count) {
  constexpr std::string_view separators = ", \t\r\n";
  std::vector<std::uint32_t> tiles;
  for (std::size_t at = text.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), tiles.emplace_back());
    if (error != std::errc() || end != word.data() + word.size())
      refuse_tile(fmt::format("'{}'", printable(word.substr(0, longest_quote))), tiles.size() - 1, columns);
    const std::size_t after = at + word.size();
    at = text.find_first_not_of(separators, after);
    if (std::ranges::count(text.substr(after, at - after), ',') > 1) refuse_tile("a blank", tiles.size(), columns);
  }
  require_tile_count(tiles.size(), count);
  return tiles;
}

std::vector<std::uint32_t> tiles_from_base64(std::string_view text, std::string_view compression, std::size_t count) {
  PackedBytes bytes = from_base64(std::string(text));
  if (compression == "zlib" || compression == "gzip") {
    bytes = inflated(bytes, count * bytes_per_tile);
  } else if (compression == "zstd") {
    bytes = from_zstd(bytes, count * bytes_per_tile);
  } else if (!compression.empty()) {
    throw InputError(fmt::format("its compression is '{}', and only zlib, gzip and zstd are known", compression));
  }
  require_tile_count(bytes.size() / bytes_per_tile, count);
  std::vector<std::uint32_t> tiles(count);
  for (std::size_t at = 0; at < count * bytes_per_tile; ++at)
    tiles[at / bytes_per_tile] |= static_cast<std::uint32_t>(bytes[at]) << (8 * (at % bytes_per_tile));
  return tiles;
}

}  // namespace levelproof
