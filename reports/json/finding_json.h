#pragma once

#include "metrics/finding.h"
#include "reports/json/json_values.h"

namespace levelproof {

// The members with which a finding begins in every document.
inline Json head_of(const Finding& finding, const Frame& frame) {
  return {{"code", finding.code},
          {"severity", name_of(finding.severity)},
          {"subject", finding.subject},
          {"body", finding.body},
          {"position", json_position(frame, finding.position)},
          {"fingerprint", finding.fingerprint},
          {"message", finding.message}};
}

}  // namespace levelproof
