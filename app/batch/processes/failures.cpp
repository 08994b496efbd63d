#include "app/batch/processes/failures.h"

#include <fmt/core.h>

#include <csignal>

#include "app/files.h"
#include "core/digest.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kept_error_bytes = 4000;
constexpr std::size_t probe_bytes = std::size_t{1} << 20U;
// The system's own messages. Python prints the third after the error number, where other programs die of SIGXFSZ.
constexpr std::array<std::string_view, 4> full_disk_messages{"No space left on device", "Disk quota exceeded",
                                                             "] File too large", "not enough space on the disk"};

std::string signal_in_words(int signal) {
  if (signal == SIGSEGV) return "a segmentation fault";
  if (signal == SIGABRT) return "an abort";
  if (signal == SIGFPE) return "an arithmetic fault";
  return fmt::format("signal {}", signal);
}

// Returns the suffix of the finding's code, and a phrase that says how the process ended.
std::pair<std::string, std::string> ending_in_words(const ProcessResult& result, const BatchOptions& limits,
                                                    const std::string& plain_code) {
  if (result.ending == Ending::TimedOut)
    return {"timeout", fmt::format("took more than {} s, and was stopped", format_number(limits.timeout_s))};
  if (result.ending == Ending::OutOfMemory)
    return {"memory", fmt::format("took more than {} MB, and was stopped", format_number(limits.memory_mb))};
  if (result.ending == Ending::Signalled) return {plain_code, "was ended by " + signal_in_words(result.code)};
  return {plain_code, fmt::format("exited with code {}", result.code)};
}

bool tells_of_full_disk(const ProcessResult& result) {
#ifdef SIGXFSZ
  if (result.ending == Ending::Signalled && result.code == SIGXFSZ) return true;
#endif
  return std::ranges::any_of(full_disk_messages, [&](std::string_view message) {
    return result.standard_error.find(message) != std::string::npos;
  });
}

}  // namespace

LevelFinding process_finding(const std::string& code, const std::string& message) {
  Digest digest;
  digest.add(code);
  return {.code = code, .fingerprint = fmt::format("{:08x}", digest.value() >> 32U), .message = message};
}

LevelOutcome undelivered_outcome(const std::string& name, const std::string& code, const std::string& message) {
  return {.name = name, .status = LevelStatus::Crashed, .findings = {process_finding(code, message)}};
}

LevelOutcome generator_failure(const std::string& name, const ProcessResult& result, const BatchOptions& limits) {
  const auto [code, words] = ending_in_words(result, limits, "failed");
  return undelivered_outcome(name, "generator-" + code, "the generator " + words);
}

LevelOutcome check_failure(const std::string& name, const ProcessResult& result, const BatchOptions& limits) {
  const auto [code, words] = ending_in_words(result, limits, "crashed");
  return {.name = name,
          .status = LevelStatus::Crashed,
          .doubts = {process_finding("check-" + code, "the level's worker " + words)}};
}

std::string without_folder(std::string text, const fs::path& folder) {
  const std::string path = folder.string();
  constexpr std::string_view placeholder = "{dir}";
  for (std::size_t at = text.find(path); at != std::string::npos; at = text.find(path, at + placeholder.size()))
    text.replace(at, path.size(), placeholder);
  return text.size() > kept_error_bytes ? "..." + text.substr(text.size() - kept_error_bytes) : text;
}

void require_disk_space(const fs::path& scratch, const ProcessResult& result) {
  if (tells_of_full_disk(result)) throw InputError("a generator or a worker could not write a file, for lack of space");
  write_file(scratch / "probe", std::string(probe_bytes, 'x'));
  std::error_code ignored;
  fs::remove(scratch / "probe", ignored);
}

}  // namespace levelproof
