#include "app/commands/captures.h"

#include <fmt/format.h>

#include "core/csv.h"
#include "core/text.h"

namespace levelproof {
namespace {

constexpr std::array<std::string_view, 7> columns{"x", "y", "z", "dx", "dy", "dz", "frame_ms"};
constexpr double largest_number = 1e9;

struct Layout {
  char separator;
  std::array<std::size_t, columns.size()> indices;
};

std::optional<Layout> layout_of(std::string_view line) {
  for (const char separator : {',', ';', '\t', '|'}) {
    const std::vector<std::string> names = csv_fields_of(lower_case(line), separator);
    Layout layout{separator, {}};
    std::ranges::transform(columns, layout.indices.begin(),
                           [&](std::string_view name) { return std::ranges::find(names, name) - names.begin(); });
    if (std::ranges::max(layout.indices) < names.size()) return layout;
  }
  return std::nullopt;
}

double number_in(const std::vector<std::string>& fields, const Layout& layout, std::size_t column) {
  const std::string field = layout.indices[column] < fields.size() ? fields[layout.indices[column]] : "";
  const std::optional<double> number = csv_number_in(field);
  if (!number || std::abs(*number) > largest_number)
    throw InputError(fmt::format("{} is '{}', which is not a number", columns[column], field));
  return *number;
}

Capture capture_of(const std::vector<std::string>& fields, const Layout& layout, const Frame& frame) {
  const auto number = [&](std::size_t column) { return number_in(fields, layout, column); };
  const Capture capture{{frame.to_level({number(0), number(1), number(2)}),
                         normalized(frame.to_level({number(3), number(4), number(5)}))},
                        number(6)};
  if (capture.pose.facing == Vec3{}) throw InputError("dx, dy and dz are all 0, so the camera faces nowhere");
  if (capture.frame_ms <= 0) throw InputError("frame_ms must be above 0");
  return capture;
}

}  // namespace

std::vector<Capture> read_captures(std::string_view text, const Frame& frame) {
  std::optional<Layout> layout;
  std::size_t width = 0;
  std::vector<Capture> captures;
  int number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++number;
    if (line.starts_with("# ") || line.find_first_not_of(" \t,;|\"") == std::string_view::npos) continue;
    // Concatenated captures repeat their header.
    if (const std::optional<Layout> header = layout_of(line)) {
      layout = header;
      width = csv_fields_of(line, header->separator).size();
    } else if (layout) {
      captures.push_back(with_error_context(fmt::format("line {}", number), [&] {
        const std::vector<std::string> fields = csv_fields_of(line, layout->separator);
        if (fields.size() > width && std::any_of(fields.begin() + static_cast<std::ptrdiff_t>(width), fields.end(),
                                                 [](const std::string& field) { return !field.empty(); }))
          throw InputError(fmt::format("it has {} fields and the header {}; quote numbers that have a decimal comma",
                                       fields.size(), width));
        return capture_of(fields, *layout, frame);
      }));
    }
  }
  if (!layout) throw InputError(fmt::format("there is no header with the columns {}", fmt::join(columns, ",")));
  return captures;
}

}  // namespace levelproof
