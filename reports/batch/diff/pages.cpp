// Writes a comparison for a terminal, in Markdown and in HTML.
#include <fmt/format.h>

#include "core/text.h"
#include "reports/batch/diff/words.h"
#include "reports/batch/diff/writers.h"
#include "reports/text/escape.h"
#include "reports/text/summary_markdown.h"

namespace levelproof {
namespace {

constexpr std::size_t max_terminal_rows = 12;  // of one section
constexpr std::size_t max_markdown_rows = 150;
constexpr std::size_t longest_cell_bytes = 1000;
// GitHub drops a summary of more than 1 MiB, and the batch's own may share the page.
constexpr std::size_t longest_markdown_bytes = 300'000;

constexpr std::string_view diff_style = R"(
:root { color-scheme: light dark; --line: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word; }
h1 { font-size: 1.5rem; }
h1 span { color: #fff; border-radius: .3rem; padding: .1rem .6rem; }
h2, summary { font-size: 1.1rem; font-weight: 600; margin: 1.5rem 0 .5rem; }
summary { cursor: pointer; }
.pass { background: #1a7f37; } .fail { background: #c62828; } .inconclusive { background: #8a6100; }
.table { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: .25rem 1.2rem .25rem 0; border-bottom: 1px solid var(--line); }
th, td:not(:last-child) { white-space: nowrap; }
)";

std::string more_than(std::size_t shown, const DiffSection& section) {
  const auto rest = section.count - static_cast<int>(shown);
  return rest > 0 ? fmt::format("and {} more", rest) : "";
}

std::string terminal_section(const DiffSection& section) {
  const std::size_t shown = std::min(section.rows.size(), max_terminal_rows);
  std::vector<std::vector<std::string>> rows(section.rows.begin(), section.rows.begin() + shown);
  if (!section.heads.empty()) rows.insert(rows.begin(), section.heads);
  std::vector<std::size_t> widths(rows.front().size());
  for (std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      row[i] = printable(row[i]);
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  widths.back() = 0;
  std::string text = '\n' + printable(section.title) + ":\n";
  for (const std::vector<std::string>& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) text += fmt::format("  {:{}}", row[i], widths[i]);
    text += '\n';
  }
  const std::string more = more_than(shown, section);
  return more.empty() ? text : fmt::format("{}  {}\n", text, more);
}

std::string markdown_cell(std::string_view text) { return markdown_text(shortened(text, longest_cell_bytes)); }

std::string markdown_row(const std::vector<std::string>& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += fmt::format(" {} |", markdown_cell(cell));
  return line + '\n';
}

void add_markdown_section(const DiffSection& section, std::string& text) {
  text += section.is_detail
              ? fmt::format("\n<details><summary>{} ({})</summary>\n\n", xml_text(section.title), section.count)
              : fmt::format("\n### {}\n\n", markdown_cell(section.title));
  if (!section.heads.empty()) {
    text += markdown_row(section.heads) + '|';
    for (std::size_t i = 0; i < section.heads.size(); ++i) text += "---|";
    text += '\n';
  }
  std::size_t shown = 0;
  for (; shown < std::min(section.rows.size(), max_markdown_rows) && text.size() < longest_markdown_bytes; ++shown) {
    const std::vector<std::string>& row = section.rows[shown];
    text += section.heads.empty() ? fmt::format("- {}\n", markdown_cell(row.front())) : markdown_row(row);
  }
  if (const std::string more = more_than(shown, section); !more.empty()) text += fmt::format("\n... {}.\n", more);
  if (section.is_detail) text += "\n</details>\n";
}

std::string html_cells(std::string_view tag, const std::vector<std::string>& cells) {
  std::string html;
  for (const std::string& cell : cells) html += fmt::format("<{0}>{1}</{0}>", tag, xml_text(cell));
  return html;
}

std::string html_section(const DiffSection& section) {
  const bool is_list = section.heads.empty();
  std::string rows;
  for (const std::vector<std::string>& row : section.rows)
    rows += is_list ? html_cells("li", row) + '\n' : fmt::format("<tr>{}</tr>\n", html_cells("td", row));
  std::string html = is_list ? fmt::format("<ul>\n{}</ul>\n", rows)
                             : fmt::format("<div class=\"table\"><table>\n<tr>{}</tr>\n{}</table></div>\n",
                                           html_cells("th", section.heads), rows);
  if (const std::string more = more_than(section.rows.size(), section); !more.empty())
    html += fmt::format("<p>... {}.</p>\n", more);
  if (!section.is_detail) return fmt::format("<h2>{}</h2>\n{}", xml_text(section.title), html);
  return fmt::format("<details><summary>{} ({})</summary>\n{}</details>\n", xml_text(section.title), section.count,
                     html);
}

}  // namespace

std::string diff_terminal(const Comparison& comparison) {
  std::string text =
      fmt::format("old: {}\nnew: {}\n", printable(comparison.old_title), printable(comparison.new_title));
  for (const DiffSection& section : sections_of(comparison)) {
    if (!section.is_detail) text += terminal_section(section);
  }
  return text + fmt::format("\ncomparison: {} ({})\n", name_of(comparison.verdict), tally_of(comparison));
}

std::string diff_markdown(const Comparison& comparison) {
  std::string text =
      fmt::format("## {}: what changed\n\n- Old: {}\n- New: {}\n\n{}.\n", markdown_verdict(comparison.verdict),
                  markdown_cell(comparison.old_title), markdown_cell(comparison.new_title), tally_of(comparison));
  for (const DiffSection& section : sections_of(comparison)) add_markdown_section(section, text);
  return text;
}

std::string diff_html(const Comparison& comparison) {
  std::string html = fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{0}: what changed in {2}</title>
<style>{4}</style>
</head>
<body>
<h1><span class="{0}">{0}</span> What changed</h1>
<p>Old: {1}<br>New: {2}</p>
<p>{3}.</p>
)",
                                 name_of(comparison.verdict), xml_text(comparison.old_title),
                                 xml_text(comparison.new_title), tally_of(comparison), diff_style);
  for (const DiffSection& section : sections_of(comparison)) html += html_section(section);
  return html + "</body>\n</html>\n";
}

}  // namespace levelproof
