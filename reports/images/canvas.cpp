#include "reports/images/canvas.h"

#include <cairo.h>

#include <cmath>
#include <numbers>
#include <stdexcept>

#include "core/text.h"

namespace levelproof {

struct Canvas::Cairo {
  std::unique_ptr<cairo_surface_t, decltype(&cairo_surface_destroy)> surface;
  std::unique_ptr<cairo_t, decltype(&cairo_destroy)> context;

  [[nodiscard]] cairo_t* with(Color color) const {
    const auto channel = [&](unsigned shift) {
      const double value = (color.rgb >> shift & 0xFFU) / 255.0;
      return color.shade <= 1 ? value * color.shade : value + (1 - value) * (color.shade - 1);
    };
    cairo_set_source_rgb(context.get(), channel(16), channel(8), channel(0));
    return context.get();
  }

  [[nodiscard]] cairo_t* with(const Font& font) const {
    cairo_select_font_face(context.get(), "sans-serif", CAIRO_FONT_SLANT_NORMAL,
                           font.bold ? CAIRO_FONT_WEIGHT_BOLD : CAIRO_FONT_WEIGHT_NORMAL);
    cairo_set_font_size(context.get(), font.size);
    return with(font.color);
  }

  void trace(std::span<const Pixel> points) const {
    cairo_new_path(context.get());
    for (const Pixel& point : points) cairo_line_to(context.get(), point.x, point.y);
  }
};

Canvas::Canvas(int width, int height) {
  cairo_surface_t* surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, height);
  cairo_ = std::make_unique<Cairo>(Cairo{{surface, cairo_surface_destroy}, {cairo_create(surface), cairo_destroy}});
  cairo_t* context = cairo_->with(Color{0xFFFFFF});
  cairo_paint(context);
  cairo_set_line_join(context, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap(context, CAIRO_LINE_CAP_ROUND);
}

Canvas::~Canvas() = default;

void Canvas::clip(const Rectangle& area) {
  cairo_t* context = cairo_->context.get();
  cairo_reset_clip(context);
  cairo_rectangle(context, std::round(area.x), std::round(area.y), std::round(area.width), std::round(area.height));
  cairo_clip(context);
}

void Canvas::fill(const Rectangle& area, Color color) {
  cairo_t* context = cairo_->with(color);
  // Two squares compute their shared edge with slightly different errors, and both must round it the same way.
  constexpr double tie_break_px = 1e-4;
  const auto whole = [](double at) { return std::round(at + tie_break_px); };
  const double left = whole(area.x);
  const double top = whole(area.y);
  cairo_rectangle(context, left, top, whole(area.x + area.width) - left, whole(area.y + area.height) - top);
  cairo_fill(context);
}

void Canvas::fill(std::span<const Pixel> polygon, Color color) {
  cairo_->trace(polygon);
  cairo_fill(cairo_->with(color));
}

void Canvas::stroke(std::span<const Pixel> line, Color color, double width) {
  cairo_->trace(line);
  cairo_set_line_width(cairo_->context.get(), width);
  cairo_stroke(cairo_->with(color));
}

void Canvas::disc(Pixel centre, double radius, Color color) {
  cairo_t* context = cairo_->with(color);
  cairo_new_path(context);
  cairo_arc(context, centre.x, centre.y, radius, 0, 2 * std::numbers::pi);
  cairo_fill(context);
}

void Canvas::text(Pixel start, const std::string& words, const Font& font) {
  cairo_t* context = cairo_->with(font);
  cairo_move_to(context, start.x, start.y);
  cairo_text_path(context, printable(words).c_str());
  cairo_set_line_width(context, font.size / 4);
  cairo_stroke_preserve(cairo_->with(Color{0xFFFFFF}));
  cairo_fill(cairo_->with(font.color));
}

double Canvas::width_of(const std::string& words, const Font& font) {
  cairo_text_extents_t extents{};
  cairo_text_extents(cairo_->with(font), printable(words).c_str(), &extents);
  return extents.x_advance;
}

std::string Canvas::to_png() const {
  std::string bytes;
  const auto append = [](void* closure, const unsigned char* data, unsigned size) {
    static_cast<std::string*>(closure)->append(data, data + size);
    return CAIRO_STATUS_SUCCESS;
  };
  cairo_status_t status = cairo_status(cairo_->context.get());
  if (status == CAIRO_STATUS_SUCCESS) status = cairo_surface_write_to_png_stream(cairo_->surface.get(), append, &bytes);
  if (status == CAIRO_STATUS_NO_MEMORY) throw std::bad_alloc();
  if (status != CAIRO_STATUS_SUCCESS)
    throw std::runtime_error(std::string("drawing failed: ") + cairo_status_to_string(status));
  return bytes;
}

}  // namespace levelproof
