#include "runtime/cli/usage.hpp"

#include <cstdio>

#include "build_config.hpp"
#include "runtime/cli/output.hpp"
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
  -d[:MODULE]       run under perl's debugger, or under Devel::MODULE
  --repl            a prompt that keeps `my` variables
  --inspect         let `skein --attach=PID COMMAND` look inside: threads, top,
                    stats, profile=SECONDS, trace=SECONDS or repl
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

}  // namespace

bool show_usage_if_asked(const Switches& switches) {
  if (switches.action == Switches::Action::ShowHelp) show(help_text);
  else if (switches.action == Switches::Action::ShowVersion) show(version_text());
  else return false;
  return true;
}

void report(const UsageError& error) {
  std::fprintf(stderr, "%s%s", error.message.c_str(), error.message.ends_with('\n') ? "" : ".\n");
}

}  // namespace skein
