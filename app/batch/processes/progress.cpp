#include "app/batch/processes/progress.h"

#include <fmt/core.h>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "core/text.h"

namespace levelproof {
namespace {

using namespace std::chrono_literals;

constexpr auto bar_period = 200ms;
// CI systems end a job that is silent for long.
constexpr auto line_period = 15s;
constexpr int bar_width = 24;
constexpr int max_logged_lines = 20;
constexpr const char* clear_line = "\r\x1b[K";

bool is_error_stream_a_terminal() {
#ifdef _WIN32
  return _isatty(_fileno(stderr)) != 0;
#else
  return isatty(STDERR_FILENO) != 0;
#endif
}

// A log that cannot be written is no reason to stop the batch.
void log_text(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

std::string duration_in_words(double seconds) {
  const long minutes = std::lround(seconds / 60);
  if (seconds < 90) return fmt::format("{:.0f} s", seconds);
  return minutes < 90 ? fmt::format("{} min", minutes) : fmt::format("{} h {:02} min", minutes / 60, minutes % 60);
}

BatchProgress::BatchProgress(int total, int done)
    : total_(total), done_before_(done), done_(done), is_terminal_(is_error_stream_a_terminal()) {
  log_text(done > 0 ? fmt::format("levelproof: resuming, with {} of {} done\n", done, counted(total, "level"))
                    : fmt::format("levelproof: checking {}\n", counted(total, "level")));
}

BatchProgress::~BatchProgress() {
  if (is_terminal_) std::fputs(clear_line, stderr);
}

void BatchProgress::add(const std::string& name, LevelStatus status, const std::string& cause) {
  ++done_;
  if (status == LevelStatus::Passed) return;
  ++not_passed_;
  tell(fmt::format("{}: {}{}", name, name_of(status), cause.empty() ? "" : fmt::format(" [{}]", cause)));
}

void BatchProgress::tell(const std::string& line) {
  if (++logged_lines_ <= max_logged_lines)
    log_text(fmt::format("{}levelproof: {}\n", is_terminal_ ? clear_line : "", printable(line)));
}

std::string BatchProgress::words() const {
  std::string text = fmt::format("{}/{}", done_, total_);
  if (not_passed_ > 0) text += fmt::format(", {} not passed", not_passed_);
  if (done_ == done_before_) return text;
  const double each = seconds_since(start_) / (done_ - done_before_);
  return fmt::format("{}, {} left", text, duration_in_words(each * (total_ - done_)));
}

void BatchProgress::show() {
  if (Clock::now() - shown_ < (is_terminal_ ? bar_period : line_period)) return;
  shown_ = Clock::now();
  const int filled = bar_width * done_ / std::max(total_, 1);
  log_text(is_terminal_ ? fmt::format("{}[{:<{}}] {}", clear_line, std::string(filled, '#'), bar_width, words())
                        : fmt::format("levelproof: {}\n", words()));
}

}  // namespace levelproof
