#include "app/batch/processes/arguments.h"

#include <algorithm>

#include "core/text.h"
#include "level/input_error.h"

namespace levelproof {
namespace {

bool is_space(char letter) { return letter == ' ' || letter == '\t' || letter == '\n' || letter == '\r'; }
bool is_quote(char letter) { return letter == '"' || letter == '\''; }

bool is_plain(char letter) {
  return is_alphanumeric(letter) || std::string_view("_-+=:,./@%").find(letter) != std::string_view::npos;
}

bool is_escaped(char next, char open_quote) {
  return open_quote == 0 ? is_quote(next) || next == ' ' : open_quote == '"' && next == '"';
}

std::string quoted_for_shell(const std::string& word) {
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string text = "'";
  for (const char letter : word) text += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return text + '\'';
}

}  // namespace

std::vector<std::string> split_command(const std::string& command) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char open_quote = 0;
  for (std::size_t i = 0; i < command.size(); ++i) {
    const char letter = command[i];
    if (open_quote == 0 && is_space(letter)) {
      is_in_word = false;
      continue;
    }
    if (!is_in_word) words.emplace_back();
    is_in_word = true;
    if (letter == '\\' && i + 1 < command.size() && is_escaped(command[i + 1], open_quote)) {
      words.back() += command[++i];
    } else if (open_quote == 0 ? is_quote(letter) : letter == open_quote) {
      open_quote = open_quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (open_quote != 0) throw InputError("a quote is not closed");
  if (words.empty()) throw InputError("the command is empty");
  return words;
}

std::string filled_in(const std::string& word, const std::map<std::string, std::string>& values) {
  std::string text;
  for (std::size_t i = 0; i < word.size(); ++i) {
    const std::size_t close = word[i] == '{' ? word.find('}', i) : std::string::npos;
    const auto value = close == std::string::npos ? values.end() : values.find(word.substr(i + 1, close - i - 1));
    if (value == values.end()) {
      text += word[i];
      continue;
    }
    text += value->second;
    i = close;
  }
  return text;
}

std::string shell_line(const std::vector<std::string>& words) {
  std::string line;
  for (const std::string& word : words) line.append(line.empty() ? "" : " ").append(quoted_for_shell(word));
  return line;
}

}  // namespace levelproof
