// Skein's own switches: --name and --name=value.
#include <algorithm>
#include <array>
#include <charconv>

#include "runtime/cli/switches.hpp"
#include "runtime/os/os_threads.hpp"

namespace skein {
namespace {

struct LongSwitch {
  enum class Takes : std::uint8_t { Nothing, OptionalValue, RequiredValue };

  std::string_view name;
  Takes takes;
  void (*apply)(Switches& switches, const std::string& value);
};

std::string one_of(std::string_view name, const std::string& value, std::initializer_list<std::string_view> choices) {
  if (std::ranges::find(choices, value) != choices.end()) return value;
  std::string listed;
  for (const std::string_view choice : choices) listed += (listed.empty() ? "" : ", ") + std::string(choice);
  throw UsageError{std::string(name) + " takes one of " + listed + ", not \"" + value + "\""};
}

void set_run_loop(Switches& switches, const std::string& value) {
  constexpr std::string_view with_file = "profile:";
  if (value.starts_with(with_file)) switches.folded_stacks_path = value.substr(with_file.size());
  switches.run_loop =
      value.starts_with(with_file) ? "profile" : one_of("--runops", value, {"standard", "step", "trace", "profile"});
}

void set_workers(Switches& switches, const std::string& value) {
  constexpr std::size_t most = 1024;
  switches.serving.workers = value == "auto" ? usable_cores() : whole_number("--workers", value);
  if (switches.serving.workers < 1 || switches.serving.workers > most)
    throw UsageError{"--workers takes auto, or a number from 1 to " + std::to_string(most)};
}

// These are passed on by name, less the dashes.
constexpr std::array server_options{"--group",
                                    "--idle-timeout",
                                    "--instance-idle-timeout",
                                    "--listen",
                                    "--max-body-size",
                                    "--max-connections",
                                    "--max-header-size",
                                    "--max-instances",
                                    "--max-spool-size",
                                    "--pid",
                                    "--read-timeout",
                                    "--shutdown-timeout",
                                    "--user",
                                    "--write-timeout"};

// To Limits zero is none at all, which is the opposite of what the switch would seem to say.
std::uint64_t above_zero(std::string_view name, std::uint64_t limit) {
  if (limit == 0) throw UsageError{std::string(name) + " must be above zero"};
  return limit;
}

std::uint64_t count_limit(std::string_view name, const std::string& text) {
  return above_zero(name, whole_number(name, text));
}

void set_memory_limit(Switches& switches, const std::string& text) {
  std::uint64_t number = 0;
  const auto [unit, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::size_t letter = std::string_view("kKmMgG").find(*unit);
  const std::size_t shift = letter == std::string_view::npos ? 0 : 10 * (letter / 2 + 1);
  if (error != std::errc() || unit[shift > 0] || number > SIZE_MAX >> shift)
    throw UsageError{"--max-memory takes a size such as 500k, 64M or 2G, not \"" + text + "\""};
  switches.limits.max_memory = above_zero("--max-memory", number << shift);
}

void add_denials(Switches& switches, const std::string& list) {
  for (std::size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
    end = std::min(list.find(',', start), list.size());
    const std::string name = one_of("--deny", list.substr(start, end - start), {"files", "network", "process"});
    const Denied added = name == "files" ? Denied::Files : name == "network" ? Denied::Network : Denied::Process;
    switches.limits.denied = switches.limits.denied | added;
  }
}

using enum LongSwitch::Takes;
using Text = const std::string&;

constexpr std::array long_switches{
    LongSwitch{"--attach", RequiredValue,
               [](Switches& to, Text pid) {
                 to.tool_program = "use Skein::Attach; Skein::Attach::run(" +
                                   std::to_string(whole_number("--attach", pid)) + ", @ARGV)";
               }},
    LongSwitch{"--compile", RequiredValue,
               [](Switches& to, Text path) {
                 to.compile_path = path;
                 to.action = Switches::Action::Check;
               }},
    LongSwitch{"--concurrent", Nothing, [](Switches& to, Text) { to.concurrent = true; }},
    LongSwitch{"--deny", RequiredValue, add_denials},
    LongSwitch{"--dump", RequiredValue,
               [](Switches& to, Text form) {
                 if (one_of("--dump", form, {"tree", "ops", "stored", "native"}) == "native") to.jit.dumps_code = true;
                 else to.dump = form;
               }},
    LongSwitch{"--explore", RequiredValue,
               [](Switches& to, Text count) {
                 if (count == "all" || count.starts_with("all:")) {
                   to.scheduling.most_preemptions = count == "all" ? 2 : whole_number("--explore=all", count.substr(4));
                   return;
                 }
                 to.scheduling.schedules_to_explore = whole_number("--explore", count);
                 if (to.scheduling.schedules_to_explore == 0) throw UsageError{"--explore needs at least one schedule"};
               }},
    LongSwitch{"--help", Nothing, [](Switches& to, Text) { to.action = Switches::Action::ShowHelp; }},
    LongSwitch{"--inspect", Nothing, [](Switches& to, Text) { to.inspects = true; }},
    LongSwitch{"--jit", RequiredValue,
               [](Switches& to, Text mode) {
                 using enum JitSettings::Mode;
                 to.jit.mode = one_of("--jit", mode, {"on", "off", "eager"}) == "on" ? On : mode == "off" ? Off : Eager;
               }},
    LongSwitch{"--max-depth", RequiredValue,
               [](Switches& to, Text calls) { to.limits.max_depth = count_limit("--max-depth", calls); }},
    LongSwitch{"--max-memory", RequiredValue, set_memory_limit},
    LongSwitch{"--max-ops", RequiredValue,
               [](Switches& to, Text ops) { to.limits.max_ops = count_limit("--max-ops", ops); }},
    LongSwitch{"--no-optimize", Nothing, [](Switches& to, Text) { to.optimize = false; }},
    LongSwitch{"--policy", RequiredValue, [](Switches& to, Text name) { to.scheduling.policy = name; }},
    LongSwitch{"--preempt", OptionalValue,
               [](Switches& to, Text quantum) {
                 to.scheduling.quantum = quantum.empty() ? SchedulingSwitches::default_quantum : quantum;
               }},
    LongSwitch{"--preempt-all", Nothing, [](Switches& to, Text) { to.scheduling.preempts_library = true; }},
    LongSwitch{"--record", RequiredValue, [](Switches& to, Text path) { to.scheduling.record_path = path; }},
    LongSwitch{"--repl", Nothing,
               [](Switches& to, Text) {
                 to.tool_program = "use Skein::Repl; Skein::Repl::run()";
                 if (!to.scheduling.quantum) to.scheduling.quantum = "10ms";  // A busy thread must let the prompt in.
               }},
    LongSwitch{"--replay", RequiredValue, [](Switches& to, Text path) { to.scheduling.replay_path = path; }},
    LongSwitch{"--runops", RequiredValue, set_run_loop},
    LongSwitch{"--seed", RequiredValue,
               [](Switches& to, Text seed) { to.scheduling.seed = whole_number("--seed", seed); }},
    LongSwitch{"--serve", Nothing, [](Switches& to, Text) { to.serving.is_wanted = true; }},
    LongSwitch{"--shared", Nothing, [](Switches& to, Text) { to.serving.is_shared = true; }},
    LongSwitch{"--stats", Nothing, [](Switches& to, Text) { to.scheduling.shows_statistics = true; }},
    LongSwitch{"--trace", RequiredValue, [](Switches& to, Text path) { to.scheduling.trace_path = path; }},
    LongSwitch{"--version", Nothing, [](Switches& to, Text) { to.action = Switches::Action::ShowVersion; }},
    LongSwitch{"--virtual-time", Nothing, [](Switches& to, Text) { to.scheduling.has_virtual_time = true; }},
    LongSwitch{"--workers", RequiredValue, set_workers},
};

}  // namespace

std::uint64_t whole_number(std::string_view switch_name, const std::string& text) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || *end)
    throw UsageError{std::string(switch_name) + " takes a whole number, not \"" + text + "\""};
  return number;
}

bool Switches::parse_long_switch(std::string_view word) {
  const std::size_t equals = word.find('=');
  const std::string name(word.substr(0, equals)), value(equals == word.npos ? "" : word.substr(equals + 1));
  const auto* found = std::ranges::find(long_switches, name, &LongSwitch::name);
  const bool is_for_server = std::ranges::find(server_options, name) != server_options.end();
  if (found == long_switches.end() && !is_for_server) return false;
  const LongSwitch::Takes takes = is_for_server ? RequiredValue : found->takes;
  if (takes == Nothing && equals != word.npos) throw UsageError{name + " takes no value"};
  if (takes == RequiredValue && value.empty()) throw UsageError{name + " needs a value, as in " + name + "=VALUE"};
  if (is_for_server) serving.options.insert(serving.options.end(), {name.substr(2), value});
  else found->apply(*this, value);
  return true;
}

}  // namespace skein
