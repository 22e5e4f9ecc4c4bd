// The skein command.
//
// switches.hpp parses the command line and script.hpp finds the programs. Each becomes a Launch (launch.hpp) on one
// scheduler, which scheduling.hpp sets up. serve.hpp and stored_script.hpp are --serve and --compile.
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>

#include "build_config.hpp"
#include "runtime/cli/launch.hpp"
#include "runtime/cli/output.hpp"
#include "runtime/cli/scheduling.hpp"
#include "runtime/cli/serve.hpp"
#include "runtime/cli/stored_script.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

constexpr const char* help_text = R"(Usage: skein [switches] [--] [script.pl | -] [arguments]
       skein [switches] --concurrent a.pl b.pl ...
       skein [switches] --serve app.psgi [--listen=HOST:PORT] [--workers=N]

  -e CODE, -E CODE  run CODE, not a file; -E enables the features of the library's release
  -n, -p            loop over the input lines; -p also prints each one
  -a, -FPATTERN     split each line into @F, at white space or at PATTERN
  -l[OCTAL]         chomp input lines, and end each print with a newline
  -0[OCTAL], -g     set the input record separator; read whole files
  -i[EXTENSION]     edit the input files in place, keeping backups
  -I DIR            search DIR for modules, before PERL5LIB and the library
  -M[-]MOD, -mMOD   use (or no) a module first; -m imports nothing
  -C[FLAGS]         UTF-8 for standard handles (S), files (D), @ARGV (A)
  -w, -W, -X        warnings: on by default, all forced on, all forced off
  -c                check the syntax, and run only BEGIN and CHECK blocks
  -s                turn -name[=value] after the script into $name
  -S, -x[DIR]       find the script on PATH; skip text before its #! line
  --concurrent      run each script as a green thread with its own globals
  --preempt[=100us|2ms|5000ops], --preempt-all, --policy=NAME, --seed=N,
  --virtual-time    how threads are scheduled; --stats and --trace=F show it
  --record=F, --replay=F, --explore=N|all   save, repeat or search schedules
  --compile=F.skc   store the compiled script, to be run as `skein F.skc`
  --max-memory=64M, --max-ops=N, --max-depth=N, --deny=files,network,process
                    limits for code that is not trusted
  --dump=tree|ops   show the compiled script; --no-optimize skips two passes
  --jit=on|off|eager   whether hot code is compiled; --dump=native shows it
  --runops=LOOP     standard, step, trace, or profile[:FOLDED_STACKS_FILE]
  --max-instances=N, --shared   with --serve, how many requests run at once,
                    each in a runtime of its own; or run all in one runtime
  --user=, --group=, --pid=FILE   whom to serve as, and where to say who does
  --max-header-size=, --max-body-size=, --max-spool-size=, --max-connections=,
  --idle-timeout=, --read-timeout=, --write-timeout=, --shutdown-timeout=,
  --instance-idle-timeout=   the other limits of --serve
  -v, -V[:NAME]     show the version; show the configuration
  -h, --help        show this text
)";

std::string version_text() {
  return "This is Skein " + std::string(skein_version) + ", an implementation of perl 5, version " +
         std::to_string(library_version.minor) + ", subversion " + std::to_string(library_version.patch) + " (" +
         library_version.text() +
         ")\n\n"
         "The Perl language was created by Larry Wall.\n";
}

// Takes the names of the scripts from the front of `words`.
std::vector<Script> choose_scripts(const Switches& switches, std::span<const std::string>& words) {
  if (switches.concurrent && (switches.inline_program || words.empty()))
    throw UsageError{"--concurrent takes the names of one or more scripts"};
  if (switches.inline_program) return {{"-e", program_in(*switches.inline_program, switches)}};
  if (words.empty()) return {load_script("-", switches)};

  std::vector<Script> scripts;
  for (const std::string& name : switches.concurrent ? words : words.first(1))
    scripts.push_back(load_script(name, switches));
  words = words.subspan(scripts.size());
  return scripts;
}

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
  switch (switches.action) {
    case Switches::Action::ShowHelp: show(help_text); return 0;
    case Switches::Action::ShowVersion: show(version_text()); return 0;
    default: break;
  }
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
    std::fprintf(stderr, "%s%s", error.message.c_str(), error.message.ends_with('\n') ? "" : ".\n");
    return error.exit_status;
  }
}
