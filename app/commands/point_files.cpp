#include "app/commands/point_files.h"

#include <fmt/core.h>

#include "core/text.h"

namespace levelproof {
namespace {

constexpr double furthest_coordinate = 1e9;

// A comma separates numbers only where nothing else does, so a decimal comma is refused and not misread.
std::vector<std::string_view> words_of(std::string_view line, std::size_t count) {
  std::vector<std::string_view> words = split(line, " \t;");
  for (std::string_view& word : words) {
    if (word.ends_with(',')) word.remove_suffix(1);
  }
  return words.size() >= count ? words : split(line, " \t,");
}

bool is_header(const std::vector<std::string_view>& words) {
  return words.size() >= 3 && lower_case(words[0]).starts_with('x') && lower_case(words[1]).starts_with('y') &&
         lower_case(words[2]).starts_with('z');
}

std::vector<Vec3> points_in(const std::string& text, const Frame& frame, int per_line) {
  const std::size_t count = 3 * per_line;
  const char* form = per_line == 1 ? "`x y z`" : "`x y z x y z`";
  std::vector<Vec3> points;
  int line_number = 0;
  for (const std::string_view line : split_lines(text)) {
    ++line_number;
    const std::vector<std::string_view> words = words_of(line.substr(0, line.find('#')), count);
    if (words.empty() || (points.empty() && is_header(words))) continue;
    std::vector<double> numbers;
    for (const std::string_view word : words) {
      const std::optional<double> number = parse_number(word);
      if (!number || std::abs(*number) > furthest_coordinate)
        throw InputError(fmt::format("line {}: '{}' is not a coordinate", line_number, word));
      numbers.push_back(*number);
    }
    if (numbers.size() != count) {
      throw InputError(fmt::format("line {}: expected {} numbers, {}, but found {}", line_number,
                                   per_line == 1 ? "three" : "six", form, numbers.size()));
    }
    for (std::size_t i = 0; i < count; i += 3)
      points.push_back(frame.to_level({numbers[i], numbers[i + 1], numbers[i + 2]}));
  }
  if (points.empty()) throw InputError(fmt::format("the file has no line {}", form));
  return points;
}

}  // namespace

std::vector<Vec3> read_points(const std::string& file, const Frame& frame, int per_line) {
  return with_error_context(file, [&] { return points_in(decode_text(read_bytes(file)), frame, per_line); });
}

}  // namespace levelproof
