#include "metrics/finding.h"

#include <fmt/core.h>

namespace levelproof {
namespace {

constexpr double fingerprint_cell_m = 2;
// Markers lie on round coordinates, where a rounding error would tip them into the next cell.
constexpr double off_grid_m = 0.637;

}  // namespace

// FNV-1a, because std::hash differs between platforms.
std::string fingerprint_of(const Finding& finding) {
  const auto cell = [](double value) {
    return static_cast<long>(std::floor((value + off_grid_m) / fingerprint_cell_m));
  };
  const Vec3& at = finding.position;
  std::uint32_t hash = 2166136261U;
  for (const char byte : fmt::format("{}\n{}\n{}\n{} {} {}", finding.code, finding.subject, finding.body, cell(at.x),
                                     cell(at.y), cell(at.z))) {
    hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  }
  return fmt::format("{:08x}", hash);
}

std::string_view name_of(CauseKind kind) {
  constexpr std::array<std::string_view, 7> names{"too-narrow", "too-low", "too-high", "too-steep",
                                                  "too-far",    "locked",  "sealed"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> names{"off", "warning", "error"};
  return names.at(static_cast<std::size_t>(severity));
}

}  // namespace levelproof
