#include "reports/batch/policy.h"

namespace levelproof {

bool covers(const Waiver& waiver, const std::string& level, const LevelFinding& finding) {
  const auto matches = [](const std::string& wanted, const std::string& text) {
    return wanted.empty() || wanted == text;
  };
  return matches(waiver.code, finding.code) && matches(waiver.subject, finding.subject) &&
         matches(waiver.body, finding.body) && matches(waiver.cause, cause_key(finding)) &&
         matches(waiver.level, level) && matches(waiver.fingerprint, finding.fingerprint);
}

const Waiver* waiver_for(const Policy& policy, const std::string& level, const LevelFinding& finding) {
  const auto found = std::ranges::find_if(policy.waivers, [&](const Waiver& waiver) {
    return waiver.expires >= policy.today && covers(waiver, level, finding);
  });
  return found == policy.waivers.end() ? nullptr : &*found;
}

bool has_lapsed_waiver(const Policy& policy, const std::string& level, const LevelFinding& finding) {
  return std::ranges::any_of(policy.waivers, [&](const Waiver& waiver) {
    return waiver.expires < policy.today && covers(waiver, level, finding);
  });
}

}  // namespace levelproof
