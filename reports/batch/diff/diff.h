// Compares two batches or two reports for `diff` and `--baseline`, and decides whether a change is a regression.
#pragma once

#include "reports/batch/summary/summary.h"

namespace levelproof {

enum class FindingState : std::uint8_t {
  New,
  Known,
  Moved,  // the seed's level has changed, and has the same cause at another place
  Waived,
  Mended,
  Unchecked,  // it is gone, but its check did not run or did not decide
};

inline constexpr std::array<std::string_view, 6> finding_state_names{"new",    "known",  "moved",
                                                                     "waived", "mended", "unchecked"};

// The maximum number listed for one state and severity. The rest are only counted.
inline constexpr int max_listed_findings = 500;

struct FindingChange {
  FindingState state = FindingState::New;
  std::string level{};
  LevelFinding finding{};
};

// By FindingState.
using StateCounts = std::array<int, finding_state_names.size()>;

struct CauseChange {
  std::string key{};
  Severity severity = Severity::Error;
  StateCounts findings{};
  int new_levels = 0;      // in which it is new
  CauseExample example{};  // the smallest level in which it is new, if there is one
};

// A p-value, before and after correction for the number of tests.
struct Significance {
  double p = 1;
  double adjusted = 1;
};

enum class ChangeKind : std::uint8_t { Worse, Better, Changed, Same };

inline constexpr std::array<std::string_view, 4> change_kind_names{"worse", "better", "changed", "same"};

inline constexpr std::string_view any_error_key = "any error";

// How many levels have a cause, among all old levels and among the new levels that have no old counterpart.
struct RateChange {
  std::string key{};  // or any_error_key
  Severity severity = Severity::Error;
  int before = 0;
  int after = 0;
  CauseExample example{};  // the smallest of the new ones
  Significance significance{};
  ChangeKind kind = ChangeKind::Same;
};

struct MetricChange {
  std::string name{};
  std::string device{};       // if the batches have several
  bool is_paired = true;      // if not, all old levels are compared with the unpaired new ones
  bool is_noisy = false;      // a time on the host
  bool is_headline = false;   // one of the costs that are gated by default
  bool needs_test = false;    // no single level can show that it is worse
  bool is_comparable = true;  // if not, the errors of reach differ in every pair
  WorseWhen worse = WorseWhen::Never;
  double tolerance = 0;  // a share of the old value
  bool is_tolerance_given = false;
  double allowance = 0;  // in its own unit; a level's move must exceed this too
  int levels_before = 0;
  int levels_after = 0;
  double mean_before = 0;
  double mean_after = 0;
  int rises = 0;  // pairs, beyond the tolerance
  int falls = 0;
  std::string worst_level{};  // the pair that moved farthest in the worse direction
  double worst_before = 0;
  double worst_after = 0;
  Significance significance{};
  ChangeKind kind = ChangeKind::Same;
};

struct Comparison {
  std::string old_title{};
  std::string new_title{};
  Verdict verdict = Verdict::Inconclusive;
  double alpha = 0;
  int tests = 0;  // the statistical tests that can fail the comparison
  int paired = 0;
  int changed = 0;  // pairs whose level is not the same
  int only_old = 0;
  int only_new = 0;
  StateCounts errors{};
  StateCounts warnings{};
  std::vector<FindingChange> findings{};  // errors first
  std::vector<CauseChange> causes{};      // new errors first
  std::vector<RateChange> rates{};
  std::vector<MetricChange> metrics{};
  // In sentences.
  std::vector<std::string> regressions{};  // why it fails
  std::vector<std::string> problems{};     // why it cannot pass
  std::vector<std::string> notes{};
};

enum class OldRole : std::uint8_t {
  Sample,    // a cause that the old side lacks may just be rare, so on other seeds a test must confirm it
  Baseline,  // the old side has every accepted cause, so any other is new
};

[[nodiscard]] Comparison comparison_of(const OutcomeSource& before, const OutcomeSource& after, const Policy& policy,
                                       OldRole role);

}  // namespace levelproof
