// Reads users' files as text, and splits, parses and formats words and numbers.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "level/input_error.h"

namespace levelproof {

// Both readers throw an InputError that gives only the cause. The caller adds the name of the file.
[[nodiscard]] std::string read_bytes(const std::filesystem::path& file);
// Converts to UTF-8 with `\n` line ends, whatever byte order mark and line ends the bytes had.
[[nodiscard]] std::string decode_text(std::string_view bytes);

// Runs `read`, and puts `source` before the message of any InputError that it throws.
template <typename Read>
auto with_error_context(const std::string& source, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(source + ": " + error.what());
  }
}

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text, std::string_view padding = " \t");
// True for ASCII letters and digits only, in any locale.
[[nodiscard]] bool is_alphanumeric(char letter);
// The non-empty pieces between any of the separators.
[[nodiscard]] std::vector<std::string_view> split(std::string_view text, std::string_view separators);
// Every line, empty ones too, so that an index gives the line number.
[[nodiscard]] std::vector<std::string_view> split_lines(std::string_view text);
// The whole text as a finite number, in any locale.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);
// The known word with the smallest edit distance from `word`.
[[nodiscard]] std::string nearest_word(std::string_view word, const std::vector<std::string>& known);
// The text with control characters and broken UTF-8 escaped, so that it stays on one line and cannot drive a terminal.
[[nodiscard]] std::string printable(std::string_view text);

// "0.5", "12", "-3.125": at most three decimals, and never "-0".
[[nodiscard]] std::string format_number(double value);
// "1 room", "2 rooms".
[[nodiscard]] std::string counted(std::ptrdiff_t count, std::string_view noun);

}  // namespace levelproof
