#include "metrics/findings/fingerprint.h"

#include <fmt/core.h>

#include "core/digest.h"

namespace levelproof {
namespace {

constexpr double fingerprint_cell_m = 2;
// Offsets the cells. Markers lie on round coordinates, where a rounding error would tip them into the next cell.
constexpr double off_grid_m = 0.637;
constexpr std::string_view digits = "0123456789";
constexpr std::string_view unnamed_prefix = "node ";
constexpr std::string_view between_rooms = " / ";

long cell_of(double value) { return static_cast<long>(std::floor((value + off_grid_m) / fingerprint_cell_m)); }

bool is_number(std::string_view text) {
  return !text.empty() && text.find_first_not_of(digits) == std::string_view::npos;
}

std::string_view base_name(std::string_view name) {
  if (name.starts_with(unnamed_prefix) && is_number(name.substr(unnamed_prefix.size()))) return unnamed_prefix;
  if (const auto mark = name.rfind('#'); mark != std::string_view::npos && is_number(name.substr(mark + 1)))
    name = name.substr(0, mark);
  const auto slash = name.rfind('/');
  return slash == std::string_view::npos ? name : name.substr(slash + 1);
}

// 32-bit FNV-1a, because std::hash differs between platforms.
std::string short_hash(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 16777619U;
  return fmt::format("{:08x}", hash);
}

}  // namespace

bool is_same_obstacle(const Cause& a, const Cause& b) {
  return a.kind == b.kind && (distance(a.position, b.position) < same_obstacle_m ||
                              (a.beyond && b.beyond && distance(*a.beyond, *b.beyond) < same_obstacle_m));
}

std::string coarse_position(const Vec3& position) {
  return fmt::format("{} {} {}", cell_of(position.x), cell_of(position.y), cell_of(position.z));
}

Vec3 middle_of_cell(const Vec3& position) {
  const auto middle = [](double value) {
    return (static_cast<double>(cell_of(value)) + 0.5) * fingerprint_cell_m - off_grid_m;
  };
  return {middle(position.x), middle(position.y), middle(position.z)};
}

std::string stable_name(std::string_view name) {
  const auto split = name.find(between_rooms);
  if (split == std::string_view::npos) return std::string(base_name(name));
  const auto [first, second] =
      std::minmax({base_name(name.substr(0, split)), base_name(name.substr(split + between_rooms.size()))});
  return fmt::format("{}{}{}", first, between_rooms, second);
}

std::string fingerprint_of(const Finding& finding) {
  if (finding.identity.empty())
    return short_hash(fmt::format("{}\n{}\n{}\n{}", finding.code, stable_name(finding.subject), finding.body,
                                  coarse_position(finding.position)));
  return short_hash(fmt::format("{}\n{}\n{}", finding.code, finding.body, finding.identity));
}

std::string state_hash_of(const Finding& finding) {
  Digest digest;
  for (const std::string* text : {&finding.code, &finding.subject, &finding.body}) digest.add(*text);
  digest.add(finding.position);
  // Some measurements appear only in the message. Only its digits are hashed, so that its wording can change.
  std::string figures = finding.message;
  if (finding.cause && finding.cause->kind != CauseKind::Locked) {
    for (const std::string& name : finding.cause->objects) {
      if (const auto at = figures.rfind(" " + name); at != std::string::npos) figures.erase(at, name.size() + 1);
    }
  }
  std::erase_if(figures, [](char letter) { return digits.find(letter) == std::string_view::npos; });
  digest.add(figures);
  if (finding.cause) {
    digest.add(name_of(finding.cause->kind));
    digest.add(finding.cause->position);
    digest.add(finding.cause->measured);
    digest.add(finding.cause->needed);
  }
  for (const Step& action : finding.actions) {
    digest.add(action.action);
    digest.add(action.subject);
  }
  for (const Trail::Leg& leg : finding.trail.legs) {
    for (const Vec3& point : leg.points) digest.add(point);
  }
  digest.add_word(finding.motion_hash);
  return fmt::format("{:016x}", digest.value());
}

}  // namespace levelproof
