// The skein command.
//
// switches.hpp parses the command line and script.hpp finds the programs. Each becomes a Launch (launch.hpp) on one
// scheduler, which scheduling.hpp sets up. serve.hpp and stored_script.hpp are --serve and --compile.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <list>

#include "runtime/cli/launch.hpp"
#include "runtime/cli/observing.hpp"
#include "runtime/cli/output.hpp"
#include "runtime/cli/scheduling.hpp"
#include "runtime/cli/serve.hpp"
#include "runtime/cli/stored_script.hpp"
#include "runtime/cli/usage.hpp"
#include "scheduler/core/scheduler.hpp"

namespace skein {
namespace {

int run_scripts(Switches& switches, std::span<const std::string> words, std::span<char> title) {
  std::vector<Script> scripts = choose_scripts(switches, words);
  if (switches.dump == "stored") {
    for (const Script& script : scripts) show(describe_stored_script(script));
    std::exit(0);
  }
  check_output_paths(switches, scripts);
  if (!switches.compile_path.empty()) settle_compile_path(switches);
  if (const std::string folder = switches.embedded_in.value_or(""); !folder.empty() && ::chdir(folder.c_str()) != 0)
    throw UsageError{"Can't chdir to " + folder, errno};

  if (switches.scheduling.explores()) explore(switches);
  Scheduler scheduler;
  configure_scheduler(scheduler, switches);
  open_to_view(scheduler, switches);
  std::list<Launch> launches;
  for (Script& script : scripts)
    launches.emplace_back(scheduler, std::move(script), switches, words,
                          switches.concurrent ? std::span<char>() : title);
  if (!switches.concurrent) allow_instances(launches.front(), switches);
  return run_to_end(scheduler, launches);
}

// The arguments lie one after another in memory.
std::span<char> argument_memory(std::span<char*> arguments) {
  return {arguments.front(), arguments.back() + std::strlen(arguments.back()) + 1};
}

int run_command(std::span<char*> arguments) {
  const std::vector<std::string> words(arguments.begin() + 1, arguments.end());
  Switches switches;
  const std::span<const std::string> rest = switches.parse_arguments(words);
  switches.parse_environment();
  if (show_usage_if_asked(switches)) return 0;
  if (switches.inline_program && switches.tool_program)
    throw UsageError{"--repl and --attach run no program of yours: load one with -M"};
  if (switches.tool_program) switches.inline_program = switches.tool_program;
  if (switches.serving.is_wanted) return serve(std::move(switches), rest);
  if (switches.serving.workers > 1 || switches.serving.is_shared || !switches.serving.options.empty())
    throw UsageError{"--listen, --workers and the server's limits need --serve"};
  return run_scripts(switches, rest, argument_memory(arguments));
}

// Start-up is mostly page faults. This maps in bulk the memory that a bare runtime is about to get from malloc.
void map_first_memory() {
  constexpr std::size_t block_size = std::size_t{96} * 1024;  // Below the size that malloc maps by itself.
  constexpr std::size_t page_size = 4096;
  std::array<void*, 3> blocks{};
  for (void*& block : blocks) {
    block = std::aligned_alloc(page_size, block_size);
    ::madvise(block, block_size, MADV_POPULATE_WRITE);
  }
  // While a block above them is in use, malloc keeps them rather than giving them back to the system.
  static void* volatile const above = std::malloc(page_size);
  static_cast<void>(above);
  for (void* block : blocks) std::free(block);
}

}  // namespace
}  // namespace skein

int main(int count, char** arguments) {
  skein::map_first_memory();
  try {
    return skein::run_command({arguments, static_cast<std::size_t>(count)});
  } catch (const skein::UsageError& error) {
    skein::report(error);
    return error.exit_status;
  }
}
