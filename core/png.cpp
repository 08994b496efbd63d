#include "core/png.h"

#include <stb/stb_image_write.h>

#include <new>

namespace levelproof {

std::string encode_png(int width, int height, int channels, std::span<const std::uint8_t> pixels) {
  std::string bytes;
  const auto add = [](void* target, void* data, int size) {
    static_cast<std::string*>(target)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(add, &bytes, width, height, channels, pixels.data(), channels * width) == 0)
    throw std::bad_alloc();
  return bytes;
}

}  // namespace levelproof
