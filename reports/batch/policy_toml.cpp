// Reads a batch's policy (its gates, diff rules and waivers) from TOML, and writes it back.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <chrono>
#include <span>
#include <sstream>

#include "core/text.h"
#include "level/profile/profile_toml.h"
#include "reports/batch/policy.h"

namespace levelproof {
namespace {

struct WaiverField {
  std::string_view name;
  std::string Waiver::*field;
};

constexpr std::array<WaiverField, 6> matching_fields{{{"code", &Waiver::code},
                                                      {"subject", &Waiver::subject},
                                                      {"body", &Waiver::body},
                                                      {"cause", &Waiver::cause},
                                                      {"level", &Waiver::level},
                                                      {"fingerprint", &Waiver::fingerprint}}};

bool is_real_day(const std::string& text) {
  constexpr std::string_view shape = "0000-00-00";
  const auto fits = [](char letter, char wanted) {
    return wanted == '0' ? letter >= '0' && letter <= '9' : letter == wanted;
  };
  if (!std::ranges::equal(text, shape, fits)) return false;
  return (std::chrono::year(std::stoi(text)) / std::stoi(text.substr(5)) / std::stoi(text.substr(8))).ok();
}

// A TOML value or table, with its key and source for error messages.
struct PolicyEntry {
  const toml::node* node;
  std::string key;   // in full
  std::string name;  // its last part
  std::string source;
  bool is_numbered;  // the source is a file, whose lines are worth naming

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError(
        fmt::format("{}{}: {}", source, is_numbered ? fmt::format(":{}", node->source().begin.line) : "", cause));
  }

  [[noreturn]] void refuse(std::string_view expected) const { fail(fmt::format("{} must be {}", key, expected)); }

  [[noreturn]] void refuse_key(const std::vector<std::string>& known) const {
    fail(fmt::format("unknown key '{}'; did you mean '{}{}'?", key, key.substr(0, key.size() - name.size()),
                     nearest_word(name, known)));
  }

  [[nodiscard]] std::vector<PolicyEntry> members() const {
    if (!node->is_table()) refuse("a table");
    std::vector<PolicyEntry> entries;
    for (const auto& [word, value] : *node->as_table()) {
      const std::string text(word.str());
      entries.push_back({&value, key.empty() ? text : key + '.' + text, text, source, is_numbered});
    }
    return entries;
  }

  [[nodiscard]] std::vector<PolicyEntry> items() const {
    std::vector<PolicyEntry> entries;
    for (const toml::node& item : *node->as_array()) entries.push_back({&item, key, name, source, is_numbered});
    return entries;
  }

  [[nodiscard]] double number(double low = -infinity, double high = infinity,
                              std::string_view expected = "a number") const {
    const double value = node->is_number() ? node->value_or(infinity) : infinity;
    if (!std::isfinite(value) || value < low || value > high) refuse(expected);
    return value;
  }

  [[nodiscard]] double tolerance() const { return number(0, infinity, "a share of 0 or more, such as 0.02 for 2%"); }

  [[nodiscard]] std::string text() const {
    std::string value = node->value_or(std::string());
    if (split(value, " \t\n").empty()) refuse("text in quotes that is not empty");
    return value;
  }

  [[nodiscard]] std::string day() const {
    std::string value = node->value_or(std::string());
    if (const auto date = node->value_exact<toml::date>())
      value = fmt::format("{:04}-{:02}-{:02}", date->year, date->month, date->day);
    if (!is_real_day(value)) refuse("a date, such as 2030-01-31");
    return value;
  }

  // The words are in the order of the enumeration.
  template <typename Enum>
  [[nodiscard]] Enum choice(std::span<const std::string_view> words) const {
    const auto found = std::ranges::find(words, node->value_or(std::string()));
    if (found == words.end()) refuse(fmt::format("one of \"{}\"", fmt::join(words, "\", \"")));
    return static_cast<Enum>(found - words.begin());
  }
};

// The settings that are given for one metric.
struct MetricEntries {
  std::string metric;
  PolicyEntry table;
  std::vector<PolicyEntry> values;
  bool is_listed;  // it is in an array of tables, so it adds an item and overrides none
};

// TOML makes nested tables of a name with dots and no quotes, so they are joined again.
std::vector<MetricEntries> metrics_under(const PolicyEntry& root, std::string_view example) {
  std::vector<MetricEntries> metrics;
  std::vector<PolicyEntry> open = root.members();
  for (std::size_t i = 0; i < open.size(); ++i) {
    const PolicyEntry entry = open[i];
    const std::string metric = entry.key.substr(root.key.size() + 1);
    if (entry.node->is_array_of_tables()) {
      for (const PolicyEntry& item : entry.items()) metrics.push_back({metric, item, item.members(), true});
      continue;
    }
    if (!entry.node->is_table() || entry.node->as_table()->empty())
      entry.refuse(fmt::format("a table such as {}", example));
    std::vector<PolicyEntry> values;
    for (const PolicyEntry& member : entry.members())
      (member.node->is_table() || member.node->is_array_of_tables() ? open : values).push_back(member);
    if (!values.empty()) metrics.push_back({metric, entry, values, false});
  }
  return metrics;
}

// An override changes what the file set for the metric.
template <typename Item>
Item& item_for(const MetricEntries& entries, std::vector<Item>& items) {
  const auto found = entries.is_listed ? items.end() : std::ranges::find(items, entries.metric, &Item::metric);
  return found != items.end() ? *found : items.emplace_back(Item{.metric = entries.metric});
}

void read_gate(const MetricEntries& entries, MetricGate& gate) {
  for (const PolicyEntry& entry : entries.values) {
    if (entry.name == "min") {
      gate.min = entry.number();
    } else if (entry.name == "max") {
      gate.max = entry.number();
    } else if (entry.name == "of") {
      gate.of = entry.choice<GateStatistic>(gate_statistic_names);
    } else {
      entry.refuse_key({"min", "max", "of"});
    }
  }
  const PolicyEntry& table = entries.table;
  if (gate.metric.find('*') != std::string::npos)
    table.fail(table.key + ": a gate is for one metric, so it takes no *");
  if (gate.min == -infinity && gate.max == infinity) table.fail(table.key + " needs a min or a max");
  if (gate.min > gate.max) table.fail(table.key + " has a min above its max");
}

void read_gates(const PolicyEntry& table, Policy& policy) {
  for (const PolicyEntry& entry : table.members()) {
    if (entry.name == "max_failure_rate") {
      policy.max_failure_rate = entry.number(0, 1, "a share from 0 to 1, such as 0.01 for 1%");
    } else if (entry.name == "metrics") {
      for (const MetricEntries& entries : metrics_under(entry, "{ min = 100, max = 900 }"))
        read_gate(entries, item_for(entries, policy.gates));
    } else {
      entry.refuse_key({"max_failure_rate", "metrics"});
    }
  }
}

void read_rule(const MetricEntries& entries, MetricRule& rule) {
  for (const PolicyEntry& entry : entries.values) {
    if (entry.name == "worse") {
      rule.worse = entry.choice<WorseWhen>(worse_names);
    } else if (entry.name == "tolerance") {
      rule.tolerance = entry.tolerance();
    } else {
      entry.refuse_key({"worse", "tolerance"});
    }
  }
  if (const std::size_t star = rule.metric.find('*'); star != std::string::npos && star + 1 != rule.metric.size())
    entries.table.fail(entries.table.key + ": * may stand only at the end of a name");
}

void read_diff(const PolicyEntry& table, Policy& policy) {
  for (const PolicyEntry& entry : table.members()) {
    if (entry.name == "alpha") {
      policy.alpha = entry.number(std::numeric_limits<double>::min(), 0.5, "a number above 0 and at most 0.5");
    } else if (entry.name == "tolerance") {
      policy.tolerance = entry.tolerance();
    } else if (entry.name == "metrics") {
      for (const MetricEntries& entries : metrics_under(entry, "{ worse = \"higher\", tolerance = 0.02 }"))
        read_rule(entries, item_for(entries, policy.rules));
    } else {
      entry.refuse_key({"alpha", "tolerance", "metrics"});
    }
  }
}

Waiver waiver_in(const PolicyEntry& table) {
  Waiver waiver;
  std::vector<std::string> known{"reason", "expires"};
  for (const WaiverField& field : matching_fields) known.emplace_back(field.name);
  for (const PolicyEntry& entry : table.members()) {
    const auto* const field = std::ranges::find(matching_fields, entry.name, &WaiverField::name);
    if (entry.name == "level" && entry.node->is_integer()) {  // a seed
      waiver.level = std::to_string(entry.node->value_or(std::int64_t{0}));
    } else if (field != matching_fields.end()) {
      waiver.*field->field = entry.text();
    } else if (entry.name == "reason") {
      waiver.reason = entry.text();
    } else if (entry.name == "expires") {
      waiver.expires = entry.day();
    } else {
      entry.refuse_key(known);
    }
  }
  if (std::ranges::all_of(matching_fields, [&](const WaiverField& field) { return (waiver.*field.field).empty(); }))
    table.fail("a waiver needs at least one of code, subject, body, cause, level and fingerprint");
  if (waiver.reason.empty()) table.fail("a waiver needs a reason");
  if (waiver.expires.empty()) table.fail("a waiver needs its last day, such as expires = 2030-01-31");
  return waiver;
}

// Any other tables belong to the profile, and are skipped.
void read_policy(const PolicyEntry& root, Policy& policy) {
  for (const PolicyEntry& entry : root.members()) {
    if (entry.name == "gates") read_gates(entry, policy);
    if (entry.name == "diff") read_diff(entry, policy);
    if (entry.name != "waivers") continue;
    if (!entry.node->is_array()) entry.refuse("a list of tables, each under [[waivers]]");
    for (const PolicyEntry& item : entry.items()) policy.waivers.push_back(waiver_in(item));
  }
}

// A shell strips quotes, so each word of the key is quoted again, and a value that is not TOML is taken as text.
toml::table override_table(const std::string& assignment) {
  if (const std::size_t equals = assignment.find('='); equals != std::string::npos) {
    const std::string key =
        fmt::format("'{}'", fmt::join(split(std::string_view(assignment).substr(0, equals), ". \"'"), "'.'"));
    const std::string value = assignment.substr(equals + 1);
    const std::optional<double> number = parse_number(value);
    for (const std::string& attempt : {number ? fmt::to_string(*number) : value, fmt::format("'{}'", value)}) {
      try {
        return toml::parse(fmt::format("{}={}", key, attempt));
      } catch (const toml::parse_error&) {
        continue;
      }
    }
  }
  throw InputError(fmt::format("--set {}: expected KEY=VALUE, such as gates.max_failure_rate=0.01", assignment));
}

// Sorting makes a batch's stored policy give its gates in the same order as the user's file did.
void sort_by_metric(Policy& policy) {
  std::ranges::stable_sort(policy.gates, {}, &MetricGate::metric);
  std::ranges::stable_sort(policy.rules, {}, &MetricRule::metric);
}

std::string quoted_for_toml(const std::string& text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return stream.str();
}

// Without a point or an exponent, a large number would be read as an integer that overflows.
std::string number_line(std::string_view key, double value) {
  const std::string digits = fmt::to_string(value);
  return fmt::format("{} = {}{}\n", key, digits, digits.find_first_of(".e") == std::string::npos ? ".0" : "");
}

}  // namespace

Policy parse_policy(const std::string& source, const std::string& toml) {
  Policy policy;
  try {
    const toml::table root = toml::parse(toml);
    read_policy({&root, "", "", source, true}, policy);
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: {}", source, error.source().begin.line, error.description()));
  }
  sort_by_metric(policy);
  return policy;
}

Policy load_policy(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  const auto text = [&] { return decode_text(read_bytes(file)); };
  return with_overrides(file.empty() ? Policy() : parse_policy(file.string(), with_error_context(file.string(), text)),
                        overrides);
}

Policy with_overrides(Policy policy, const std::vector<std::string>& overrides) {
  for (const std::string& assignment : overrides) {
    if (!is_in_policy_table(assignment)) continue;
    const toml::table root = override_table(assignment);
    read_policy({&root, "", "", "--set " + assignment, false}, policy);
  }
  sort_by_metric(policy);
  return policy;
}

std::string policy_toml(const Policy& policy) {
  std::string text = "[gates]\n" + number_line("max_failure_rate", policy.max_failure_rate);
  for (const MetricGate& gate : policy.gates) {
    text += fmt::format("\n[[gates.metrics.{}]]\nof = \"{}\"\n", quoted_for_toml(gate.metric),
                        gate_statistic_names.at(static_cast<std::size_t>(gate.of)));
    if (std::isfinite(gate.min)) text += number_line("min", gate.min);
    if (std::isfinite(gate.max)) text += number_line("max", gate.max);
  }
  text += "\n[diff]\n" + number_line("alpha", policy.alpha);
  if (policy.tolerance) text += number_line("tolerance", *policy.tolerance);
  for (const MetricRule& rule : policy.rules) {
    text += fmt::format("\n[[diff.metrics.{}]]\n", quoted_for_toml(rule.metric));
    if (rule.worse) text += fmt::format("worse = \"{}\"\n", worse_names.at(static_cast<std::size_t>(*rule.worse)));
    if (rule.tolerance) text += number_line("tolerance", *rule.tolerance);
  }
  for (const Waiver& waiver : policy.waivers) {
    text += fmt::format("\n[[waivers]]\nreason = {}\nexpires = {}\n", quoted_for_toml(waiver.reason), waiver.expires);
    for (const WaiverField& field : matching_fields) {
      if (!(waiver.*field.field).empty())
        text += fmt::format("{} = {}\n", field.name, quoted_for_toml(waiver.*field.field));
    }
  }
  return text;
}

}  // namespace levelproof
