// The command's switches, from its arguments, from PERL5OPT and from a script's #! line.
//
// main.cpp finds the scripts and runs them; this parses; launch.hpp turns the result into a running program.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runtime/core/limits.hpp"
#include "vm/exec/jit_settings.hpp"

namespace skein {

// Ends the command with one line on STDERR.
struct UsageError {
  // Perl exits with whatever errno holds, which for a bad switch is the ENOTTY of its look at the standard handles.
  static constexpr int bad_switch = 25;

  std::string message;
  int exit_status = bad_switch;
};

// Perl source for a string.
std::string single_quoted(std::string_view text);

// The bits of -C and ${^UNICODE}.
namespace unicode_switch {
constexpr unsigned standard_input = 1, standard_output = 2, standard_error = 4;
constexpr unsigned opened_input = 8, opened_output = 16, arguments = 32, only_in_utf8_locale = 64;
}  // namespace unicode_switch

// Throws UsageError, naming the switch, unless the text is one.
std::uint64_t whole_number(std::string_view switch_name, const std::string& text);

class Guide;
struct RunLog;

struct SchedulingSwitches {
  static constexpr const char* default_quantum = "100us";
  bool has_perl_policy() const;
  bool counts_ops() const;
  bool explores() const { return schedules_to_explore || most_preemptions; }

  std::optional<std::string> quantum;  // As it was written.
  bool preempts_library = false;
  std::string policy = "priority";
  std::optional<std::uint64_t> seed;
  bool has_virtual_time = false;
  std::string record_path, replay_path, trace_path;
  bool shows_statistics = false;
  std::uint64_t schedules_to_explore = 0;
  std::optional<std::uint64_t> most_preemptions;  // For --explore=all.

  // In one run of an exploration.
  RunLog* run_log = nullptr;
  std::uint64_t expected_timer_choices = 0;
  Guide* guide = nullptr;  // The scheduler's policy.
};

struct ServingSwitches {
  bool is_wanted = false;
  bool is_shared = false;
  std::size_t workers = 1;
  std::vector<std::string> options;  // Names and values, which Skein::Server checks.
};

// What -0 makes of $/, or -l of $\ (a backslash).
struct RecordSeparator {
  std::optional<std::string> text;  // Nothing stands for undef.
  bool is_utf8 = false;
};

struct Switches {
  enum class Action : std::uint8_t { Run, Check, ShowHelp, ShowVersion };
  enum class Loop : std::uint8_t { None, Read, ReadAndPrint };    // -n, -p
  enum class Warnings : std::uint8_t { Lexical, Always, Never };  // -W, -X

  // Each takes the switches at the front of its text, and throws UsageError. The first gives the words after them.
  std::span<const std::string> parse_arguments(std::span<const std::string> words);
  void parse_environment();
  void parse_script_line(std::string_view switches);
  bool parse_long_switch(std::string_view word);  // False if there is none of that name.

  // What to run.
  Action action = Action::Run;
  std::optional<std::string> inline_program;  // -e, -E, -V
  std::optional<std::string> tool_program;    // --repl, --attach
  std::string compile_path;                   // With it, the action is Check.
  std::vector<std::string> perl_words;        // The switches so far, less Skein's own and those of the #! line.
  std::vector<std::string> long_words;        // Skein's own, as they were written.
  bool concurrent = false;
  bool search_path = false;                // -S
  std::optional<std::string> embedded_in;  // -x, with the directory to change to, if any.

  // Code that goes round the program.
  std::optional<std::string> debugger;  // -d, as the code that loads it.
  std::string imports;                  // -M, -m and -E, as `use` statements.
  Loop loop = Loop::None;
  bool chomp_lines = false;                  // -l
  std::optional<std::string> split_pattern;  // -a and -F, as Perl source.

  // Settings.
  std::vector<std::string> include_folders;
  std::optional<RecordSeparator> input_separator, output_separator;  // -0, -l
  std::optional<std::string> backup_extension;                       // -i
  std::optional<unsigned> unicode;                                   // -C
  bool warn = false;                                                 // -w
  Warnings warnings = Warnings::Lexical;
  bool script_switches = false;  // -s
  bool inspects = false;
  bool optimize = true;
  JitSettings jit;
  std::string dump;  // "tree", "ops" or "stored".
  std::string run_loop = "standard";
  std::string folded_stacks_path;
  SchedulingSwitches scheduling;
  ServingSwitches serving;
  Limits limits;
};

}  // namespace skein
