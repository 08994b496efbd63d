#include "formats/image_alpha.h"

#include <png.h>

#include <array>
#include <cstdint>
#include <vector>

namespace levelproof {
namespace {

constexpr std::size_t max_decoded_pixels = 4096 * 4096;
constexpr std::size_t pixels_per_ignored_one = 100;

}  // namespace

// glTF's own images are JPEG, which has no alpha, and PNG.
std::optional<double> least_alpha_in(std::string_view bytes) {
  if (bytes.starts_with("\xFF\xD8\xFF")) return 1;
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  if (bytes.empty() || png_image_begin_read_from_memory(&image, bytes.data(), bytes.size()) == 0) return std::nullopt;
  const std::size_t count = std::size_t{image.width} * image.height;
  const bool has_alpha = (image.format & PNG_FORMAT_FLAG_ALPHA) != 0;
  if (!has_alpha || count > max_decoded_pixels) {
    png_image_free(&image);
    return has_alpha ? std::nullopt : std::optional(1.0);
  }
  image.format = PNG_FORMAT_RGBA;
  std::vector<std::uint8_t> rgba(4 * count);
  if (png_image_finish_read(&image, nullptr, rgba.data(), 0, nullptr) == 0) return std::nullopt;
  std::array<std::size_t, 256> histogram{};
  for (std::size_t i = 3; i < rgba.size(); i += 4) ++histogram.at(rgba[i]);
  std::size_t alpha = 0;
  for (std::size_t seen = histogram[0]; seen <= count / pixels_per_ignored_one;) seen += histogram.at(++alpha);
  return static_cast<double>(alpha) / 255;
}

}  // namespace levelproof
