// Implements `explain`, which says what a finding's code means and how to fix it.
#include <fmt/core.h>

#include "app/commands/commands.h"
#include "core/text.h"
#include "reports/batch/diff/targets.h"
#include "reports/json/json_values.h"
#include "reports/text/terminal.h"

namespace levelproof {

ExitCode run_explain(const Options& options) {
  // A batch names a cause CODE/KIND. A kind alone is explained with the finding that has causes.
  std::string wanted = lower_case(options.code.substr(0, options.code.find('/')));
  for (auto kind = static_cast<int>(CauseKind::TooNarrow); kind <= static_cast<int>(CauseKind::Sealed); ++kind) {
    if (wanted == name_of(static_cast<CauseKind>(kind))) wanted = "unreachable";
  }
  std::vector<Check> checks = built_in_checks();
  // A comparison raises it, so it is explained but not listed among the codes of the checks.
  if (wanted == lost_target_code) checks = {{.name = "baseline", .codes = {lost_target_meaning()}}};
  std::vector<std::string> known;
  Json all = Json::array();
  std::string list;
  std::string explanations;  // several checks may have the code
  for (const Check& check : checks) {
    for (const FindingCode& code : check.codes) {
      const Json json{{"code", code.code},
                      {"check", check.name},
                      {"severity", name_of(code.severity)},
                      {"meaning", code.meaning},
                      {"remedy", code.remedy}};
      if (code.code == wanted) {
        if (options.json) {
          fmt::print("{}\n", json_text(json));
          return ExitPass;
        }
        explanations.append(explanations.empty() ? "" : "\n").append(explanation_of(code, check));
      }
      known.push_back(code.code);
      all.push_back(json);
      list += fmt::format("{:<18} {:<8} {}\n", code.code, name_of(code.severity), check.name);
    }
  }
  if (!explanations.empty()) {
    fmt::print("{}", explanations);
    return ExitPass;
  }
  if (!options.code.empty()) {
    throw InputError(
        fmt::format("unknown finding code '{}'; did you mean '{}'?", options.code, nearest_word(options.code, known)));
  }
  fmt::print("{}", options.json ? json_text(all) + '\n' : list);
  return ExitPass;
}

}  // namespace levelproof
