#include "app/batch/timeline.h"

#include "scenarios/check.h"

namespace levelproof {

Timeline::Timeline(std::vector<RecordedNight> nights) : nights_(std::move(nights)) {
  for (const Check& check : built_in_checks()) {
    for (const FindingCode& code : check.codes) checks_by_code_[code.code].insert(check.name);
  }
}

// No check raises a generator's crash, so every night looks for that. A doubt without a finding's code is from one of
// the checks that were inconclusive.
std::vector<std::string> Timeline::checks_skipped(const std::string& cause, bool is_doubt, const RecordedNight& seen,
                                                  const RecordedNight& other) const {
  const auto raisers = checks_by_code_.find(cause.substr(0, cause.find('/')));
  const bool has_raisers = raisers != checks_by_code_.end();
  if (!has_raisers && !is_doubt) return {};
  std::vector<std::string> skipped;
  for (const std::string& check : has_raisers ? raisers->second : seen.undecided) {
    const bool has_looked = other.decided.contains(check) || (is_doubt && other.undecided.contains(check));
    if (!has_looked && (seen.decided.contains(check) || seen.undecided.contains(check))) skipped.push_back(check);
  }
  return skipped;
}

std::string Timeline::first_date_of(const std::string& cause, bool is_doubt) const {
  const RecordedNight* first = &nights_.back();
  for (std::size_t index = nights_.size(); index-- > 0;) {
    const RecordedNight& recorded = nights_[index];
    if ((is_doubt ? recorded.doubts : recorded.findings).contains(cause)) {
      first = &recorded;
    } else if (recorded.night.levels > 0 && checks_skipped(cause, is_doubt, *first, recorded).empty()) {
      break;
    }
  }
  return first->night.date;
}

std::vector<Night> Timeline::nights() const {
  // For each error, the last night that had it so far, or else the first that has it.
  std::map<std::string, const RecordedNight*> seen;
  for (const RecordedNight& recorded : nights_) {
    for (const auto& entry : recorded.night.causes) seen.try_emplace(entry.first, &recorded);
  }
  std::set<std::string> unfixed;
  std::vector<Night> nights;
  nights.reserve(nights_.size());
  for (const RecordedNight& recorded : nights_) {
    Night& night = nights.emplace_back(recorded.night);
    for (auto& [cause, last] : seen) {
      if (night.causes.contains(cause)) {
        last = &recorded;
        unfixed.insert(cause);
        continue;
      }
      const std::vector<std::string> skipped = checks_skipped(cause, false, *last, recorded);
      if (skipped.empty()) {
        unfixed.erase(cause);
      } else {
        night.unchecked.insert(cause);
      }
      if (unfixed.contains(cause)) night.skipped_checks.insert(skipped.begin(), skipped.end());
    }
  }
  return nights;
}

}  // namespace levelproof
