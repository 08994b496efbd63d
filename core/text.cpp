#include "core/text.h"

#include <fmt/core.h>
#include <unicode/uchar.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <fstream>
#include <numeric>

#include "core/input_limits.h"

namespace levelproof {
namespace {

// Text with no byte order mark is UTF-8 already.
std::string to_utf8(std::string_view bytes) {
  UErrorCode status = U_ZERO_ERROR;
  std::int32_t mark = 0;
  const auto size = static_cast<std::int32_t>(bytes.size());
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  if (encoding == nullptr || encoding == std::string_view("UTF-8")) return std::string(bytes.substr(mark));
  std::string text;
  return icu::UnicodeString(bytes.data() + mark, size - mark, encoding).toUTF8String(text);
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 0; j < b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j] ? 0 : 1);
      diagonal = row[j + 1];
      row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string read_bytes(const std::filesystem::path& file) {
  std::error_code error;
  const auto status = std::filesystem::status(file, error);
  if (!exists(status)) throw InputError("no such file");
  if (is_directory(status)) throw InputError("this is a folder, not a file");
  if (!is_regular_file(status) && !is_fifo(status)) throw InputError("this is not a regular file");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError("the file cannot be opened for reading");
  const std::uintmax_t size = is_regular_file(status) ? std::filesystem::file_size(file, error) : 0;
  // Files in /proc and /sys report a size of 0, and reading one can block.
  if (is_regular_file(status) && size == 0) return {};
  if (!error) require_within(file_size_limit, static_cast<double>(size));
  std::string bytes;
  bytes.reserve(error ? 0 : size);
  std::vector<char> block(std::size_t{1} << 16U);
  while (stream.read(block.data(), std::ssize(block)) || stream.gcount() > 0) {
    require_within(file_size_limit, static_cast<double>(bytes.size()));
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (stream.bad()) throw InputError("reading the file failed");
  return bytes;
}

std::string decode_text(std::string_view bytes) {
  std::string text = to_utf8(bytes);
  if (text.find('\0') != std::string::npos) throw InputError("this is not a text file");
  std::size_t kept = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] == '\n') continue;
    text[kept++] = text[at] == '\r' ? '\n' : text[at];
  }
  text.resize(kept);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  const std::size_t first = text.find_first_not_of(padding);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(padding) - first + 1);
}

bool is_alphanumeric(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9');
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> pieces;
  for (std::size_t start = text.find_first_not_of(separators); start != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(separators, start);
    pieces.push_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return pieces;
}

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find('\n', start), text.size());
    lines.push_back(text.substr(start, end - start));
    start = end + 1;
  }
  return lines;
}

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string nearest_word(std::string_view word, const std::vector<std::string>& known) {
  const std::string lower = lower_case(word);
  const auto nearest =
      std::ranges::min_element(known, {}, [&](const auto& other) { return edit_distance(lower, other); });
  return nearest == known.end() ? "" : *nearest;
}

std::string printable(std::string_view text) {
  std::string shown;
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    UChar32 code = 0;
    U8_NEXT(text, at, text.size(), code);
    const bool is_shown = U_IS_UNICODE_CHAR(code) && u_isISOControl(code) == 0;
    for (const char byte : text.substr(start, at - start))
      shown += is_shown ? std::string(1, byte) : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return shown;
}

std::string format_number(double value) {
  std::string text = fmt::format("{:.3f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text == "-0" ? "0" : text;
}

std::string counted(std::ptrdiff_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace levelproof
