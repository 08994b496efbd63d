#include "app/batch/processes/process.h"

#include <fmt/core.h>

#include <boost/asio/signal_set.hpp>
#include <boost/dll/runtime_symbol_info.hpp>
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
#include <csignal>
#include <fstream>
#include <future>
#include <list>
#include <map>
#include <optional>
#include <thread>

#ifdef __linux__
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>
#endif

#include "core/clock.h"
#include "core/text.h"

namespace levelproof {
namespace {

namespace bp = boost::process;
using namespace std::chrono_literals;

constexpr std::size_t tail_bytes = 8192;
constexpr auto poll_period = 20ms;
// A process closes its pipe just before it ends.
constexpr auto poll_period_near_end = 1ms;
constexpr auto near_end_period = 50ms;
constexpr auto memory_period = 100ms;
// A child that left the group may hold the pipe open for ever.
constexpr auto longest_drain = 200ms;
// A scheduler signals all of a job's processes, in any order. That is no fault of the level.
constexpr auto wait_for_own_signal = 250ms;

// The resident memory of each process group, by its leader's ID. Empty where the system has no /proc.
// A limit on address space would be simpler, but engines and runtimes reserve far more of it than they use.
std::map<int, double> resident_mb_by_group() {
  std::map<int, double> groups;
#ifdef __linux__
  // Fields of /proc/PID/stat, counted from the one after the name, which may itself hold spaces.
  constexpr std::size_t group_field = 2;
  constexpr std::size_t resident_pages_field = 21;
  const double page_mb = static_cast<double>(sysconf(_SC_PAGESIZE)) / (1024 * 1024);
  std::error_code error;
  for (std::filesystem::directory_iterator entry("/proc", error), end; !error && entry != end; entry.increment(error)) {
    if (!parse_number(entry->path().filename().string())) continue;
    std::string line;
    std::ifstream stat(entry->path() / "stat");
    std::getline(stat, line);
    const std::vector<std::string_view> fields = split(std::string_view(line).substr(line.rfind(')') + 1), " ");
    if (fields.size() <= resident_pages_field) continue;
    groups[static_cast<int>(parse_number(fields[group_field]).value_or(0))] +=
        parse_number(fields[resident_pages_field]).value_or(0) * page_mb;
  }
#endif
  return groups;
}

boost::filesystem::path program_at(const std::string& name) {
  if (std::filesystem::path(name).has_parent_path()) return name;
  boost::filesystem::path found = bp::search_path(name);
  if (!found.empty()) return found;
  std::error_code ignored;
  const std::string hint = std::filesystem::exists(name, ignored) ? fmt::format("; did you mean ./{}?", name) : "";
  throw InputError(fmt::format("{}: no such program on the PATH{}", name, hint));
}

template <typename... Properties>
bp::child launch(const std::vector<std::string>& arguments, Properties&&... properties) {
  try {
    return bp::child(bp::exe = program_at(arguments.front()),
                     bp::args = std::vector(arguments.begin() + 1, arguments.end()), bp::std_in < bp::null,
                     std::forward<Properties>(properties)...);
  } catch (const bp::process_error& error) {
    throw InputError(fmt::format("{}: the program cannot be started: {}", arguments.front(), error.code().message()));
  }
}

// After `kill -9` nobody is left to end the children, so the kernel does.
struct DiesWithParent : bp::extend::handler {
#ifdef __linux__
  template <typename Executor>
  void on_exec_setup(Executor& /*executor*/) const {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
  }
#endif
};

}  // namespace

// The end of what a process writes to one stream.
struct StreamTail : std::enable_shared_from_this<StreamTail> {
  explicit StreamTail(boost::asio::io_context& io) : pipe(io) {}

  void read_on() {
    pipe.async_read_some(boost::asio::buffer(buffer),
                         [self = shared_from_this()](const boost::system::error_code& error, std::size_t size) {
                           self->keep(size);
                           if (error) self->closed = Clock::now();
                           if (!error) self->read_on();
                         });
  }

  void keep(std::size_t size) {
    text.append(buffer.data(), size);
    if (text.size() > tail_bytes) text.erase(0, text.size() - tail_bytes);
  }

  std::string take() {
    boost::system::error_code ignored;
    pipe.close(ignored);
    return std::move(text);
  }

  bp::async_pipe pipe;
  std::array<char, tail_bytes> buffer{};
  std::string text;
  std::optional<Clock::time_point> closed;
};

struct RunningProcess {
  RunningProcess(boost::asio::io_context& io, ProcessSpec wanted)
      : spec(std::move(wanted)), output(std::make_shared<StreamTail>(io)), errors(std::make_shared<StreamTail>(io)) {}

  void kill() {
    std::error_code ignored;
    if (group.valid()) group.terminate(ignored);
  }

  void kill_for(Ending ending) {
    if (result.ending == Ending::Exited) result.ending = ending;
    kill();
  }

  void enforce_timeout() {
    if (seconds_since(last_progress) <= spec.timeout_s) return;
    last_progress = Clock::now();
    if (!spec.has_progressed || !spec.has_progressed()) kill_for(Ending::TimedOut);
  }

  void note_exit() {
    result.seconds = seconds_since(start);
    result.code = child.exit_code();
#ifndef _WIN32
    if (result.ending == Ending::Exited && WIFSIGNALED(child.native_exit_code())) result.ending = Ending::Signalled;
#endif
    kill();
    exited = Clock::now();
  }

  [[nodiscard]] bool is_over() const {
    if (!exited) return false;
    const auto waited = Clock::now() - *exited;
    return ((output->closed && errors->closed) || waited > longest_drain) &&
           (result.ending != Ending::Signalled || waited > wait_for_own_signal);
  }

  ProcessSpec spec;
  std::shared_ptr<StreamTail> output;
  std::shared_ptr<StreamTail> errors;
  bp::group group;
  bp::child child;
  ProcessResult result;
  Clock::time_point start = Clock::now();
  Clock::time_point last_progress = start;
  std::optional<Clock::time_point> exited;
};

struct ProcessPool::State {
  void enforce_memory() {
    if (Clock::now() - last_memory_check < memory_period) return;
    last_memory_check = Clock::now();
    std::map<int, double> resident = resident_mb_by_group();
    for (const auto& process : processes) {
      const double limit = process->spec.memory_mb;
      if (limit > 0 && !process->exited && resident[static_cast<int>(process->child.id())] > limit)
        process->kill_for(Ending::OutOfMemory);
    }
  }

  boost::asio::io_context io;
  boost::asio::signal_set signals{io, SIGINT, SIGTERM};
  bool is_stopped = false;
  std::list<std::shared_ptr<RunningProcess>> processes;
  Clock::time_point last_memory_check = Clock::now();
};

ProcessPool::ProcessPool() : state_(std::make_unique<State>()) {
  state_->signals.async_wait([this](const boost::system::error_code& error, int) { state_->is_stopped = !error; });
}

ProcessPool::~ProcessPool() {
  for (const auto& process : state_->processes) {
    process->kill();
    std::error_code ignored;
    if (!process->exited) process->child.wait(ignored);
  }
}

void ProcessPool::start(ProcessSpec spec) {
  const auto process = std::make_shared<RunningProcess>(state_->io, std::move(spec));
  process->child = launch(process->spec.arguments, bp::std_out > process->output->pipe,
                          bp::std_err > process->errors->pipe, process->group, DiesWithParent());
  process->output->read_on();
  process->errors->read_on();
  state_->processes.push_back(process);
}

int ProcessPool::running() const { return static_cast<int>(state_->processes.size()); }

bool ProcessPool::wait() {
  const bool is_near_end = std::ranges::any_of(state_->processes, [](const auto& process) {
    return process->errors->closed && Clock::now() - *process->errors->closed < near_end_period;
  });
  state_->io.restart();
  state_->io.run_one_for(is_near_end ? poll_period_near_end : poll_period);
  if (state_->is_stopped) return false;
  state_->enforce_memory();
  std::vector<std::shared_ptr<RunningProcess>> over;
  for (const auto& process : state_->processes) {
    std::error_code ignored;
    if (!process->exited && !process->child.running(ignored)) process->note_exit();
    if (!process->exited) process->enforce_timeout();
    if (process->is_over()) over.push_back(process);
  }
  for (const auto& process : over) {
    state_->processes.remove(process);
    const std::string output = process->output->take();
    const std::string errors = process->errors->take();
    process->result.standard_error = errors.empty() ? output : errors;
    std::exchange(process->spec, {}).on_end(process->result);
  }
  return true;
}

ProgramOutput output_of(const std::vector<std::string>& arguments) {
  boost::asio::io_context io;
  std::future<std::string> output;
  std::future<std::string> error;
  bp::child child = launch(arguments, bp::std_out > output, bp::std_err > error, io);
  io.run();
  child.wait();
  return {child.exit_code(), output.get(), error.get()};
}

std::filesystem::path own_program() { return boost::dll::program_location().native(); }

int usable_cores() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1, static_cast<int>(std::thread::hardware_concurrency()));
}

}  // namespace levelproof
