#include "app/long_run.h"

#include <fmt/core.h>
#include <omp.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <mutex>
#include <thread>

#include "app/resident_memory.h"
#include "core/clock.h"
#include "core/parallel.h"
#include "core/text.h"

namespace levelproof {
namespace {

constexpr double watch_period_s = 0.02;
constexpr double between_bars_s = 0.1;
constexpr double first_bar_s = 1;
constexpr double first_line_s = 10;
constexpr double between_lines_s = 30;
constexpr double giving_up_s = 1;
// The rest is for unwinding, and for the report.
constexpr double usable_memory_share = 0.9;
// `timeout` and some schedulers send one signal twice: to the process, and to its group.
constexpr double same_signal_s = 0.05;
constexpr int bar_columns = 20;
constexpr std::size_t usual_terminal_columns = 80;

bool can_draw_bar() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 && (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : usual_terminal_columns;
}

}  // namespace

struct LongRun::Watcher {
  explicit Watcher(double limit_s) : timeout_s(limit_s) { await_signal(); }

  void await_signal() {
    signals.async_wait([this](const boost::system::error_code& error, int signal) {
      if (error) return;
      const std::scoped_lock lock(mutex);
      if (signalled && seconds_since(*signalled) > same_signal_s) {
        erase_bar();
        std::signal(signal, SIG_DFL);
        std::raise(signal);
      }
      if (!signalled) signalled = Clock::now();
      stop_by(signal == SIGINT ? "Ctrl-C" : "SIGTERM");
      await_signal();
    });
  }

  void stop_by(std::string_view cause) {
    if (!stop.request_stop()) return;
    stopped = Clock::now();
    reason = fmt::format("by {}, after {:.1f} s", cause, seconds_since(start));
  }

  void watch_memory() {
    if (stop.stop_requested() || resident_megabytes() < usable_memory_share * memory.megabytes) return;
    lacks_memory = true;
    stop_by(fmt::format("a lack of memory, near the limit of {:.0f} MB ({})", memory.megabytes, memory.source));
  }

  void run() {
    while (!io.stopped()) {
      const double left_s = timeout_s > 0 && !stop.stop_requested() ? timeout_s - seconds_since(start) : infinity;
      const std::chrono::duration<double> wait(std::clamp(left_s, 0.0, watch_period_s));
      io.run_for(std::chrono::ceil<std::chrono::milliseconds>(wait));
      std::unique_lock lock(mutex);
      try {
        if (timeout_s > 0 && seconds_since(start) >= timeout_s) stop_by("--timeout");
        watch_memory();
        if (last_words && stop.stop_requested() && (lacks_memory || seconds_since(stopped) > giving_up_s)) give_up();
        if (!is_hidden) draw();
      } catch (const std::bad_alloc&) {
        // The work meets the same limit, and reports it.
      }
    }
  }

  // The mutex stays locked, so the work cannot leave its stage meanwhile.
  [[noreturn]] void give_up() {
    erase_bar();
    try {
      last_words();
    } catch (const std::exception& error) {
      std::fprintf(stderr, "levelproof: error: %s\n", error.what());
    }
    std::fflush(stdout);
    std::_Exit(ExitInconclusive);
  }

  void draw() {
    const double elapsed_s = seconds_since(start);
    if (elapsed_s < next_drawing_s) return;
    const std::string status = fmt::format("{:.0f}%, {:.0f} s: {}", std::floor(100 * progress.share), elapsed_s,
                                           stop.stop_requested() ? "stopping" : printable(progress.activity));
    next_drawing_s = elapsed_s + (has_bar ? between_bars_s : between_lines_s);
    if (!has_bar) {
      std::fputs(fmt::format("levelproof: {}\n", status).c_str(), stderr);
      return;
    }
    const std::string bar = fmt::format("[{:#<{}}", "", static_cast<int>(progress.share * bar_columns));
    const std::string line = fmt::format("{: <{}}] {}", bar, bar_columns + 1, status);
    std::fputs(fmt::format("\r{}\033[K", line.substr(0, terminal_columns() - 1)).c_str(), stderr);
    is_bar_drawn = true;
  }

  void erase_bar() {
    if (std::exchange(is_bar_drawn, false)) std::fputs("\r\033[K", stderr);
  }

  const Clock::time_point start = Clock::now();
  const double timeout_s;  // 0 for none
  const bool has_bar = can_draw_bar();
  const ResidentLimit memory = resident_limit();
  boost::asio::io_context io;
  boost::asio::signal_set signals{io, SIGINT, SIGTERM};
  std::stop_source stop;
  std::thread thread;

  std::recursive_mutex mutex;  // guards the rest
  Progress progress{0, "reading the level"};
  std::function<void()> last_words;
  std::string reason;
  Clock::time_point stopped;
  std::optional<Clock::time_point> signalled;
  double next_drawing_s = has_bar ? first_bar_s : first_line_s;
  bool lacks_memory = false;
  bool is_bar_drawn = false;
  bool is_hidden = false;
};

LongRun::LongRun(const Options& options) : watcher_(std::make_unique<Watcher>(options.timeout_s)) {
  // OpenMP exits with code 1 if it cannot start a thread, so its threads start while there is still memory for them.
  const int threads = options.threads > 0 ? options.threads : omp_get_max_threads();
  parallel_for(threads, threads, [](int) {});
  try {
    watcher_->thread = std::thread([watcher = watcher_.get()] { watcher->run(); });
  } catch (const std::system_error&) {
    throw std::bad_alloc();
  }
}

LongRun::~LongRun() {
  hide();
  watcher_->io.stop();
  watcher_->thread.join();
}

std::stop_token LongRun::stop_token() const { return watcher_->stop.get_token(); }

void LongRun::show(const Progress& progress) {
  const std::scoped_lock lock(watcher_->mutex);
  watcher_->progress = {progress.share, progress.activity.empty() ? "summing up" : progress.activity};
}

void LongRun::run_or_give_up(const std::function<void()>& work, std::function<void()> last_words) {
  const auto set = [&](std::function<void()> words) {
    const std::scoped_lock lock(watcher_->mutex);
    watcher_->last_words = std::move(words);
  };
  set(std::move(last_words));
  try {
    work();
  } catch (...) {
    set({});
    throw;
  }
  set({});
}

void LongRun::hide() {
  const std::scoped_lock lock(watcher_->mutex);
  watcher_->is_hidden = true;
  watcher_->erase_bar();
}

void LongRun::explain_stop(std::vector<Doubt>& doubts) const {
  const std::scoped_lock lock(watcher_->mutex);
  for (Doubt& doubt : doubts) {
    if (doubt.kind != DoubtKind::Stopped || watcher_->reason.empty()) continue;
    doubt.message += " " + watcher_->reason;
    if (watcher_->lacks_memory) doubt.kind = DoubtKind::OutOfMemory;
  }
}

void LongRun::complain_of_stop(std::string_view missing) const {
  const std::scoped_lock lock(watcher_->mutex);
  fmt::print(stderr, "levelproof: inconclusive: stopped {}, so {}\n", watcher_->reason, missing);
}

}  // namespace levelproof
