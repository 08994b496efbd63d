// Runs other programs without a shell, with limits on their time and memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace levelproof {

enum class Ending : std::uint8_t { Exited, Signalled, TimedOut, OutOfMemory };

struct ProcessResult {
  Ending ending = Ending::Exited;
  int code = 0;                  // the exit code, or the signal
  std::string standard_error{};  // its tail, or if it is empty that of standard output, where editors log
  double seconds = 0;
};

inline bool has_succeeded(const ProcessResult& result) { return result.ending == Ending::Exited && result.code == 0; }

struct ProcessSpec {
  std::vector<std::string> arguments{};  // the first is the program, which is looked for on the PATH
  double timeout_s = 0;
  double memory_mb = 0;  // resident, with its children; 0 for no limit
  // Called when the time is up. If it says that the process has made progress, the timeout starts again.
  std::function<bool()> has_progressed{};
  std::function<void(const ProcessResult&)> on_end{};
};

// Runs several processes at once, from one thread. The destructor kills any that are left.
class ProcessPool {
 public:
  ProcessPool();
  ~ProcessPool();
  ProcessPool(const ProcessPool&) = delete;
  ProcessPool& operator=(const ProcessPool&) = delete;

  // Throws InputError if the program cannot be started.
  void start(ProcessSpec spec);
  [[nodiscard]] int running() const;
  // Waits a moment, and calls `on_end` of those that ended. False once the user or the system has asked us to stop.
  [[nodiscard]] bool wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

struct ProgramOutput {
  int code = 0;
  std::string standard_output{};
  std::string standard_error{};
};

// Runs a program to its end. Throws InputError if it cannot be started.
[[nodiscard]] ProgramOutput output_of(const std::vector<std::string>& arguments);

// The absolute path of levelproof itself.
[[nodiscard]] std::filesystem::path own_program();

// The number of cores that this process may use, which a scheduler may have limited.
[[nodiscard]] int usable_cores();

}  // namespace levelproof
