#include "reports/text/escape.h"

#include <unicode/utf8.h>

#include "core/csv.h"
#include "core/text.h"

namespace levelproof {
namespace {

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

void append_with_entities(std::string& text, char letter) {
  if (letter != '&' && letter != '<' && letter != '>') return text.push_back(letter);
  text += letter == '&' ? "&amp;" : letter == '<' ? "&lt;" : "&gt;";
}

// Characters that are not markup where they stand are left alone, so `key_red (1.5, 0, -2)` stays readable as source.
bool is_markdown_syntax(const std::string& text, std::size_t at) {
  const char letter = text[at];
  const char before = at > 0 ? text[at - 1] : ' ';
  const char after = at + 1 < text.size() ? text[at + 1] : ' ';
  if (letter == '_') return !is_alphanumeric(before) || !is_alphanumeric(after);
  if (letter == ':') return after != ' ';                     // a URL, or an emoji
  if (letter == '.' && is_one_of(before, "wW")) return true;  // www.
  if (is_one_of(letter, "-+=")) return text.find_first_not_of(' ') == at;
  if (is_one_of(letter, ".)")) return after == ' ' && text.find_first_not_of(" 0123456789") == at;
  return is_one_of(letter, "\\`*[]|~#$@");
}

}  // namespace

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (is_one_of(letter, "\"'")) {
      escaped += letter == '"' ? "&quot;" : "&#39;";
    } else {
      append_with_entities(escaped, letter);
    }
  }
  return escaped;
}

std::string markdown_text(std::string_view text) {
  const std::string line = printable(text);
  std::string escaped;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (is_markdown_syntax(line, at)) escaped += '\\';
    append_with_entities(escaped, line[at]);
  }
  return escaped;
}

std::string csv_text(std::string_view text) {
  std::string field = printable(text);
  const std::size_t first = field.find_first_not_of(' ');
  if (first != std::string::npos && is_one_of(field[first], "=+-@")) field.insert(field.begin(), '\'');
  // Some spreadsheets split at semicolons.
  return field.find_first_of(",;\"") == std::string::npos ? field : csv_quoted(field);
}

std::string shortened(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return std::string(text);
  while (max_bytes > 0 && U8_IS_TRAIL(text[max_bytes])) --max_bytes;
  return std::string(text.substr(0, max_bytes)) + "...";
}

}  // namespace levelproof
