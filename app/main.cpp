// The program's entry point. It turns an exception into one line on standard error, and an exit code.
#include <fmt/core.h>
#include <cerrno>

#include "app/options/command_line.h"
#include "core/memory_limit.h"
#include "core/stop_flag.h"
#include "core/text.h"
#include "sim/navigation/navmesh.h"

namespace levelproof {
namespace {

void complain(const char* kind, const char* message) {
  std::fputs(fmt::format("levelproof: {}: {}\n", kind, printable(message)).c_str(), stderr);
}

// It allocates nothing.
[[noreturn]] void end_for_lack_of_memory() {
  std::fflush(stdout);
  std::fprintf(stderr, "levelproof: inconclusive: %s\n", out_of_memory_text().data());
  std::_Exit(ExitInconclusive);
}

// Some libraries allocate in their destructors, from which no exception may leave.
[[noreturn]] void end_on_uncaught() {
  try {
    if (const std::exception_ptr error = std::current_exception()) std::rethrow_exception(error);
  } catch (const std::bad_alloc&) {
    end_for_lack_of_memory();
  } catch (const std::exception& error) {
    // A library's thread found no room for its stack.
    if (errno == EAGAIN || errno == ENOMEM) end_for_lack_of_memory();
    std::fprintf(stderr, "levelproof: internal fault: %s\n", error.what());
  }
  std::abort();
}

}  // namespace
}  // namespace levelproof

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory while complaining can escape.
int main(int argc, char** argv) {
  std::set_terminate(levelproof::end_on_uncaught);
  levelproof::make_recast_throw_bad_alloc();
  try {
    return levelproof::run_command_line(argc, argv);
  } catch (const levelproof::InputError& error) {
    levelproof::complain("error", error.what());
    return levelproof::ExitBadInput;
  } catch (const levelproof::Stopped& error) {
    levelproof::complain("inconclusive", error.what());
    return levelproof::ExitInconclusive;
  } catch (const std::bad_alloc&) {
    levelproof::end_for_lack_of_memory();
  } catch (const std::exception& error) {
    levelproof::complain("internal fault", error.what());
    return levelproof::ExitInternalFault;
  }
}
