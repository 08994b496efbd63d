// Defines the policy that decides whether a batch passes: the settings tables `gates`, `diff` and `waivers`.
#pragma once

#include "reports/batch/outcome.h"

namespace levelproof {

enum class GateStatistic : std::uint8_t { Every, Mean, Median, P05, P95 };

inline constexpr std::array<std::string_view, 5> gate_statistic_names{"every", "mean", "median", "p05", "p95"};

struct MetricGate {
  std::string metric{};
  GateStatistic of = GateStatistic::Every;
  double min = -infinity;
  double max = infinity;
};

enum class WorseWhen : std::uint8_t { Higher, Lower, Changed, Never };

inline constexpr std::array<std::string_view, 4> worse_names{"higher", "lower", "changed", "never"};

struct MetricRule {
  std::string metric{};  // a name, or a prefix followed by `*`
  std::optional<WorseWhen> worse{};
  std::optional<double> tolerance{};  // a share of the old value
};

// It covers the findings that match every field that is not empty.
struct Waiver {
  std::string code{};
  std::string subject{};
  std::string body{};
  std::string cause{};  // as cause_key() gives it
  std::string level{};
  std::string fingerprint{};
  std::string reason{};
  std::string expires{};  // YYYY-MM-DD, the last day on which it holds
};

struct Policy {
  double max_failure_rate = 0;
  std::vector<MetricGate> gates{};
  double alpha = 0.01;                // the family-wise error rate of one comparison
  std::optional<double> tolerance{};  // a share of the old value; without it, each metric has its own
  std::vector<MetricRule> rules{};
  std::vector<Waiver> waivers{};
  std::string today{};  // YYYY-MM-DD; it is not stored
};

// Ignores the expiry date.
[[nodiscard]] bool covers(const Waiver& waiver, const std::string& level, const LevelFinding& finding);

// The first waiver that covers the finding on `policy.today`, or null.
[[nodiscard]] const Waiver* waiver_for(const Policy& policy, const std::string& level, const LevelFinding& finding);

// Whether a waiver that has expired covers the finding.
[[nodiscard]] bool has_lapsed_waiver(const Policy& policy, const std::string& level, const LevelFinding& finding);

// From a settings file (none if the path is empty), and from those overrides that are meant for it. Throws InputError.
[[nodiscard]] Policy load_policy(const std::filesystem::path& file, const std::vector<std::string>& overrides);

// Overrides that are not meant for it are left alone. Throws InputError.
[[nodiscard]] Policy with_overrides(Policy policy, const std::vector<std::string>& overrides);

// As TOML that parse_policy() reads, for a batch to keep.
[[nodiscard]] std::string policy_toml(const Policy& policy);
[[nodiscard]] Policy parse_policy(const std::string& source, const std::string& toml);

}  // namespace levelproof
