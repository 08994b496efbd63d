#include "reports/text/balance_text.h"

#include <fmt/format.h>

namespace levelproof {
namespace {

std::string line_of(const Side& side) {
  std::string line = side.name + ": ";
  const SideWay* nearest = nullptr;
  bool has_items = false;
  for (const SideWay& way : side.ways) {
    has_items = has_items || way.value > 0;
    if (!way.trail.legs.empty() && (nearest == nullptr || way.length < nearest->length)) nearest = &way;
  }
  if (nearest != nullptr) line += fmt::format("{:.0f} m to {}, ", nearest->length.value_or(0), nearest->target);
  line += fmt::format("{:.0f} m2 of safe ground, cover at hand on {:.0f}% of its side", side.safe_area,
                      100 * side.cover_share);
  return has_items ? line + fmt::format(", resource safety {:.1f}", side.resource_safety) : line;
}

std::string line_of(const Contest& contest, const std::vector<Side>& sides) {
  std::string line = fmt::format("{}, {} matches, {} drawn: ", contest.mode, contest.matches, contest.draws);
  const auto best = std::ranges::max_element(contest.shares, {}, &WinShare::share);
  if (best->decided > 0) {
    line +=
        fmt::format("{} wins {:.0f}% (99% interval {:.0f}% to {:.0f}%); ", sides[best - contest.shares.begin()].name,
                    100 * best->share, 100 * best->low, 100 * best->high);
  }
  if (contest.detectable_share)
    line +=
        fmt::format("they would detect a true share of {:.0f}% nine times in ten; ", 100 * *contest.detectable_share);
  if (!contest.first_contact) return line + "the sides never met";
  return line +
         fmt::format("first contact at {:.0f} s, {:.0f} s of fighting", *contest.first_contact, contest.fight_time);
}

}  // namespace

std::vector<std::string> balance_lines(const Balance& balance) {
  std::vector<std::string> lines;
  for (const Side& side : balance.sides) {
    if (balance.has_teams) lines.push_back(line_of(side));
  }
  if (!balance.has_teams)
    lines.push_back(fmt::format("there are no teams, so {} spawns are compared", balance.sides.size()));
  for (const Contest& contest : balance.contests) lines.push_back(line_of(contest, balance.sides));
  return lines;
}

}  // namespace levelproof
