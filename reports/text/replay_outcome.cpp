#include "reports/text/replay_outcome.h"

#include <fmt/core.h>

#include "core/text.h"
#include "level/positions.h"
#include "reports/json/finding_json.h"
#include "reports/json/json_values.h"
#include "sim/collision/footing.h"

namespace levelproof {
namespace {

constexpr int replay_format = 1;

Json or_null(const std::optional<bool>& value) { return value ? Json(*value) : Json(); }
Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json brief_of(const Finding& finding, const Frame& frame) {
  Json json = head_of(finding, frame);
  json["state_hash"] = or_null(finding.state_hash);
  add_cell(json, frame, finding.position);
  return json;
}

std::string conclusion_of(const Finding& old, const Replay& replay) {
  if (!replay.now) return fmt::format("{}: {}", name_of(replay.status), replay.reason);
  if (replay.status == ReplayStatus::Moved) {
    return fmt::format("moved: it is now {:.1f} m away, as {}", distance(old.position, replay.now->position),
                       replay.now->fingerprint);
  }
  const bool has_changed = replay.has_level_changed == true;
  if (*replay.is_state_same) {
    return fmt::format("{}: the state hash is the same, {}", has_changed ? "still there" : "reproduced",
                       old.state_hash);
  }
  if (has_changed) return "still there, though not in every detail as it was";
  return replay.now->state_hash == old.state_hash
             ? "still there, but not reproduced: the recorded controls lead elsewhere"
             : fmt::format("still there, but not reproduced: the state hash is {}, and was {}", replay.now->state_hash,
                           old.state_hash);
}

}  // namespace

std::string to_json(const ReplayOutcome& outcome) {
  const Replay& replay = outcome.replay;
  const Frame& frame = replay.report.frame;
  Json checks = Json::object();
  for (const auto& [name, verdict] : replay.report.checks) {
    if (verdict != Verdict::NotChecked || name == outcome.old.check) checks[name] = name_of(verdict);
  }
  Json controls;
  if (replay.controls) {
    controls = {{"time_s", rounded(replay.controls->ticks * tick_s)},
                {"same", replay.controls->is_same},
                {"end", json_position(frame, replay.controls->end)},
                {"fell_out", replay.controls->has_fallen_out}};
  }
  return laid_out({{"format", replay_format},
                   {"fingerprint", outcome.old.fingerprint},
                   {"reproduced", replay.is_reproduced},
                   {"status", name_of(replay.status)},
                   {"message", conclusion_of(outcome.old, replay)},
                   {"level", replay.report.level},
                   {"level_changed", or_null(replay.has_level_changed)},
                   {"same_state", or_null(replay.is_state_same)},
                   {"checks", checks},
                   {"controls", controls},
                   {"before", brief_of(outcome.old, frame)},
                   {"now", replay.now ? brief_of(*replay.now, frame) : Json()},
                   {"notes", outcome.notes},
                   {"animation", or_null(outcome.animation)}});
}

std::string terminal_summary(const ReplayOutcome& outcome) {
  const Replay& replay = outcome.replay;
  std::string text;
  const auto add_line = [&](std::string_view kind, const std::string& message) {
    text += printable(fmt::format("{}: {}: {}", replay.report.level, kind, message)) + '\n';
  };
  const auto told = [](const Finding& finding) { return fmt::format("{} [{}]", finding.message, finding.code); };
  for (const std::string& note : outcome.notes) add_line("note", note);
  if (replay.has_level_changed == true) add_line("note", "the level has changed since the report was made");
  if (!replay.now || replay.now->message != outcome.old.message) add_line("before", told(outcome.old));
  if (replay.now) add_line(name_of(replay.now->severity), told(*replay.now));
  if (const std::optional<ControlsPlayed>& run = replay.controls) {
    add_line("controls", fmt::format("in {:.1f} s they take the player {}, {}", run->ticks * tick_s,
                                     run->has_fallen_out ? "out of the world"
                                                         : "to " + format_position(replay.report.frame, run->end),
                                     run->is_same ? "exactly as before" : "and not as before"));
  }
  text += printable(conclusion_of(outcome.old, replay)) + '\n';
  return outcome.animation.empty() ? text : text + fmt::format("animation: {}\n", printable(outcome.animation));
}

}  // namespace levelproof
