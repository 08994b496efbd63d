#include "reports/picture_png.h"

#include <stb/stb_image_write.h>

namespace levelproof {

std::string to_png(const Picture& picture) {
  std::string bytes;
  const auto add = [](void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<char*>(data), size);
  };
  if (stbi_write_png_to_func(add, &bytes, picture.width, picture.height, 3, picture.rgb.data(), 3 * picture.width) == 0)
    throw std::bad_alloc();
  return bytes;
}

}  // namespace levelproof
