#include "formats/png_pixels.h"

#include <fmt/core.h>
#include <png.h>

#include <array>
#include <csetjmp>
#include <cstring>

#include "core/text.h"
#include "level/profile/grid_limits.h"

namespace levelproof {
namespace {

constexpr std::size_t png_signature_bytes = 8;

class PngReader {
 public:
  explicit PngReader(std::string_view bytes)
      : rest_(bytes), png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, fail, [](png_structp, const char*) {})) {
    info_ = png_create_info_struct(png_);
    if (info_ == nullptr) throw std::bad_alloc();
    png_set_read_fn(png_, this, feed);
  }
  PngReader(const PngReader&) = delete;
  PngReader& operator=(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  PngPixels read() {
    attempt([&] {
      // Text and profiles may be compressed too, and nothing but the pixels matters.
      png_set_keep_unknown_chunks(png_, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
      png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
      png_read_info(png_, info_);
    });
    const png_uint_32 columns = png_get_image_width(png_, info_);
    const png_uint_32 rows = png_get_image_height(png_, info_);
    with_error_context(fmt::format("{} x {} pixels", columns, rows),
                       [&] { require_within(cell_limit, static_cast<double>(columns) * rows); });
    attempt([&] {
      png_set_expand(png_);
      png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
    });
    const std::size_t row_bytes = png_get_rowbytes(png_, info_);
    std::vector<png_byte> pixels(row_bytes * rows);
    std::vector<png_bytep> starts(rows);
    for (std::size_t row = 0; row < rows; ++row) starts[row] = &pixels[row * row_bytes];
    attempt([&] {
      png_read_image(png_, starts.data());
      png_read_end(png_, nullptr);
    });
    return {static_cast<int>(columns), static_cast<int>(rows), png_get_bit_depth(png_, info_),
            png_get_channels(png_, info_), std::move(pixels)};
  }

 private:
  // libpng leaves by `longjmp`, so `work` must own nothing that has a destructor.
  template <typename Work>
  void attempt(const Work& work) {
    if (setjmp(png_jmpbuf(png_)) != 0) throw InputError(fmt::format("the PNG is damaged: {}", cause_.data()));
    work();
  }

  static void fail(png_structp png, const char* cause) {
    auto& kept = static_cast<PngReader*>(png_get_error_ptr(png))->cause_;
    std::string_view(cause).copy(kept.data(), kept.size() - 1);
    png_longjmp(png, 1);
  }

  static void feed(png_structp png, png_bytep target, std::size_t size) {
    std::string_view& rest = static_cast<PngReader*>(png_get_io_ptr(png))->rest_;
    if (size > rest.size()) png_error(png, "the file is cut off");
    std::memcpy(target, rest.data(), size);
    rest.remove_prefix(size);
  }

  std::string_view rest_;
  std::array<char, 200> cause_{};
  png_structp png_;
  png_infop info_ = nullptr;
};

// Some tools write a height into all four channels.
bool is_alpha_a_height(const PngPixels& picture) {
  bool has_shades = false;
  for (std::size_t pixel = 0; pixel < picture.count(); ++pixel) {
    const int alpha = picture.value(pixel, picture.channels - 1);
    if (alpha != picture.value(pixel, 0)) return false;
    has_shades = has_shades || (alpha > 0 && alpha < (1 << picture.bits) - 1);
  }
  return has_shades;
}

}  // namespace

PngPixels decode_png(const std::string& bytes) {
  if (bytes.size() < png_signature_bytes ||
      png_sig_cmp(reinterpret_cast<png_const_bytep>(bytes.data()), 0, png_signature_bytes) != 0)
    throw InputError("this is not a PNG");
  PngPixels picture = PngReader(bytes).read();
  picture.has_transparency = picture.channels % 2 == 0 && !is_alpha_a_height(picture);
  return picture;
}

}  // namespace levelproof
