// Converts commands between text and lists of arguments.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace levelproof {

// Splits at spaces outside quotes. Nothing is expanded, and a backslash escapes only a quote or a space, so Windows
// paths stay whole. Throws InputError.
[[nodiscard]] std::vector<std::string> split_command(const std::string& command);

// Replaces each `{NAME}` in one pass, so a value that looks like a placeholder stays as it is.
[[nodiscard]] std::string filled_in(const std::string& word, const std::map<std::string, std::string>& values);

// One line that a POSIX shell splits into just these words.
[[nodiscard]] std::string shell_line(const std::vector<std::string>& words);

}  // namespace levelproof
