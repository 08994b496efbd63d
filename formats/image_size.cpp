#include "formats/image_size.h"

#include <stb/stb_image.h>

#include <fstream>

namespace levelproof {
namespace {

// A JPEG's size can come after a long block of metadata.
constexpr std::size_t head_bytes = 1 << 20;
constexpr std::uint32_t largest_side = 1 << 20;

struct Container {
  std::string_view magic;
  std::size_t width_at;
  std::size_t height_at;
};

// These hold GPU-ready data, which is usually compressed to a byte a pixel or less.
constexpr std::array containers{Container{"\xABKTX 20", 20, 24}, Container{"DDS ", 16, 12}};

int number_at(std::string_view bytes, std::size_t at) {
  std::uint32_t value = 0;
  for (std::size_t i = 0; i < 4 && at + 4 <= bytes.size(); ++i)
    value |= static_cast<std::uint32_t>(static_cast<unsigned char>(bytes[at + i])) << (8 * i);
  return value <= largest_side ? static_cast<int>(value) : 0;
}

}  // namespace

Image image_of(std::string name, std::string_view bytes) {
  Image image{std::move(name)};
  for (const Container& container : containers) {
    if (bytes.starts_with(container.magic))
      return {image.name, number_at(bytes, container.width_at), number_at(bytes, container.height_at), 1};
  }
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                            static_cast<int>(std::min(bytes.size(), head_bytes)), &width, &height, &channels) != 0) {
    image.width = width;
    image.height = std::abs(height);
  }
  return image;
}

Image image_in(std::string name, const std::filesystem::path& file) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored) || std::filesystem::is_empty(file, ignored))
    return {std::move(name)};
  std::string head(head_bytes, '\0');
  std::ifstream stream(file, std::ios::binary);
  stream.read(head.data(), std::ssize(head));
  head.resize(stream.gcount());
  return image_of(std::move(name), head);
}

}  // namespace levelproof
