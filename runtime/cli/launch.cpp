// What the switches do to a runtime: the variables that they set, and the code that they put round the program.
#include "runtime/cli/launch.hpp"

#include <string.h>

#include <algorithm>

#include "runtime/cli/output.hpp"
#include "runtime/cli/stored_script.hpp"
#include "runtime/io/handle.hpp"
#include "runtime/loops/loops.hpp"
#include "runtime/modules/skein/perl_policy.hpp"
#include "runtime/os/environment.hpp"
#include "runtime/os/installation.hpp"
#include "runtime/os/process_variables.hpp"
#include "scheduler/core/fatal_signals.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/base/address_sanitizer.hpp"
#include "vm/compiler/compiler.hpp"
#include "vm/compiler/listing.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

Array& program_arguments() { return machine().glob("ARGV").array(); }

void set_variable(std::string_view name, Value value) { machine().glob(name).scalar().set(std::move(value)); }

Value to_value(const RecordSeparator& separator) {
  if (!separator.text) return {};
  return TextView{*separator.text, separator.is_utf8 ? Encoding::Utf8 : Encoding::Bytes};
}

// -s: the script's leading -name and -name=value arguments become $name.
void take_script_switches() {
  Array& arguments = program_arguments();
  while (arguments.size()) {
    const std::string word(to_string(arguments[0])->view());
    if (!word.starts_with('-') || word == "-") return;
    arguments.shift();
    if (word == "--") return;
    const std::size_t equals = word.find('=');
    std::string name = word.substr(1, equals - 1);
    if (equals == std::string::npos) std::replace(name.begin(), name.end(), '-', '_');
    set_variable(name, equals == std::string::npos ? Value(1) : Value(word.substr(equals + 1)));
  }
}

bool has_utf8_locale() {
  for (const char* variable : {"LC_ALL", "LC_CTYPE", "LANG"}) {
    const std::string locale = environment_variable(variable).value_or("");
    if (!locale.empty()) return ::strcasestr(locale.c_str(), ".utf-8") || ::strcasestr(locale.c_str(), ".utf8");
  }
  return false;
}

unsigned in_effect(unsigned unicode_flags) {
  return (unicode_flags & unicode_switch::only_in_utf8_locale) && !has_utf8_locale() ? 0 : unicode_flags;
}

// -Ci and -Co are a `use open` for the script's own file.
std::string default_layers(unsigned flags) {
  using namespace unicode_switch;
  if (!(flags & (opened_input | opened_output))) return {};
  const auto layer = [&](unsigned flag) { return std::string(flags & flag ? ":utf8" : ""); };
  return "BEGIN { ${^OPEN} = \"" + layer(opened_input) + "\\0" + layer(opened_output) + "\" }";
}

void apply_unicode(unsigned flags) {
  using namespace unicode_switch;
  set_read_only_variable("\025NICODE", flags);
  flags = in_effect(flags);

  for (const auto& [flag, name] :
       {std::pair{standard_input, "STDIN"}, {standard_output, "STDOUT"}, {standard_error, "STDERR"}})
    if (FileHandle* file = HandleArgument(machine().glob(name)).open_file(); file && (flags & flag))
      apply_layers(*file, ":utf8");
  if (flags & arguments)
    for (Value& argument : program_arguments()) assign(argument, String::from_utf8(to_string(argument)->view()));
}

}  // namespace

Launch::Launch(Scheduler& scheduler, Script script, Switches switches, std::span<const std::string> arguments,
               std::span<char> title)
    : switches_(std::move(switches)), script_name_(script.name), runtime_(scheduler) {
  if (script.stored) take_stored(std::move(*script.stored));
  if (!switches_.compile_path.empty()) stored_ = {script_name_, switches_.perl_words, script.source, nullptr, {}};
  const auto prepare = [this, name = script.name, arguments, title] {
    set_program_name(name, title);
    for (const std::string& argument : arguments) program_arguments().push(argument);
    if (has_utf8_locale()) set_read_only_variable("\025TF8LOCALE", 1);
    install_tools();
    apply_settings();
    if (switches_.unicode) apply_unicode(*switches_.unicode);
    runtime_.set_limits(switches_.limits);
    if (switches_.backup_extension && arguments.empty())
      warn_by_default(Warning::Inplace, "-i used with no filenames on the command line, reading from STDIN.\n");
  };
  runtime_.start({.name = script_name_,
                  .source = std::move(script.source),
                  .prologue = [this] { return prologue(); },
                  .epilogue = [this] { return epilogue(); },
                  .apply_switches = [this](std::string_view text) { apply_script_line(text); },
                  .on_compiled = [this] { return finish_compiling(); },
                  .check_only = switches_.action == Switches::Action::Check || !switches_.dump.empty()},
                 prepare);
}

// Its ops will not do if this command adds code to the program, or wants to see it compiled.
void Launch::take_stored(StoredProgram program) {
  stored_ = std::move(program);
  script_name_ = stored_.name;
  if (!prologue().empty() || !switches_.dump.empty() || !switches_.optimize) stored_.journal = nullptr;
  add_stored_switches(switches_, stored_);
}

Ref<Code> Launch::load_or_store(SourceUnit unit) {
  unit.check_only = false;  // Errors are worded as they would be for a run.
  return stored_.journal ? replay(std::exchange(stored_, {})) : compile_and_record(std::move(unit), stored_);
}

void Launch::install_tools() {
  if (switches_.scheduling.seed) call_builtin("srand", List{*switches_.scheduling.seed}, Want::Void);
  if (switches_.run_loop == "step" || switches_.scheduling.counts_ops()) run_loop_ = std::make_unique<RunLoop>();
  if (switches_.run_loop == "trace") run_loop_ = make_trace_loop();
  if (switches_.run_loop == "profile") run_loop_ = make_profile_loop(switches_.folded_stacks_path, has_lost_profile_);
  if (switches_.scheduling.most_preemptions) run_loop_ = make_access_loop(*switches_.scheduling.guide);
  machine().run_loop = run_loop_.get();
  if (stored_.journal || !switches_.compile_path.empty())
    machine().state<ProgramDetour>().compile = [this](SourceUnit unit) { return load_or_store(std::move(unit)); };
  if (!switches_.dump.empty())
    machine().state<Listing>().begin(script_name_, switches_.dump == "tree" ? Listing::Form::Tree : Listing::Form::Ops);
}

bool Launch::finish_compiling() const {
  if (switches_.debugger) debugger::begin_run();
  if (switches_.scheduling.has_perl_policy()) install_perl_policy(switches_.scheduling.policy);
  if (!switches_.compile_path.empty()) save_stored_script(switches_.compile_path, stored_);
  if (switches_.dump.empty()) return !switches_.compile_path.empty();
  show(machine().state<Listing>().text());
  return true;
}

void Launch::apply_script_line(std::string_view text) {
  const Switches::Action action = switches_.action;
  std::string complaint;
  try {
    switches_.parse_script_line(text);
  } catch (const UsageError& error) {
    complaint = error.message;
  }
  if (switches_.action == Switches::Action::Check) runtime_.stop_after_compiling();
  else if (switches_.action != action) complaint = "Can't emulate -h or -v on #! line";
  if (!complaint.empty()) fail(complaint + " at " + script_name_ + " line 1.\n");
  apply_settings();
}

// It runs again after the #! line, so it uses up the settings that must not be applied twice.
void Launch::apply_settings() {
  Machine& running = machine();
  if (switches_.debugger && !std::exchange(has_started_debugger_, true)) debugger::start();
  running.optimize = switches_.optimize && !switches_.debugger;
  running.jit = switches_.jit;
  if (switches_.debugger) running.jit.mode = JitSettings::Mode::Off;
  // Virtual time passes by the budget, which native code is charged less of.
  if (switches_.scheduling.has_virtual_time) running.jit.mode = JitSettings::Mode::Off;
  if (switches_.warn || switches_.warnings == Switches::Warnings::Always) running.warn_switch = true;
  if (switches_.warnings == Switches::Warnings::Always) running.warn_override = Machine::WarnOverride::All;
  if (switches_.warnings == Switches::Warnings::Never) running.warn_override = Machine::WarnOverride::Never;

  if (switches_.action == Switches::Action::Check) set_variable("\003", 1);           // $^C
  if (switches_.backup_extension) set_variable("\011", *switches_.backup_extension);  // $^I
  if (switches_.input_separator) set_variable("/", to_value(*switches_.input_separator));
  if (switches_.output_separator) set_variable("\\", to_value(*switches_.output_separator));

  List folders;
  for (const std::string& folder : std::exchange(switches_.include_folders, {}))
    for (const std::string& added : with_architecture(folder)) folders.push(added);
  unshift(running.glob("INC").array(), folders);
  if (std::exchange(switches_.script_switches, false)) take_script_switches();
}

std::string Launch::prologue() const {
  std::string code =
      switches_.debugger.value_or("") + default_layers(in_effect(switches_.unicode.value_or(0))) + switches_.imports;
  if (switches_.loop == Switches::Loop::None) return code;
  code += "LINE: while (defined($_ = readline ARGV)) {";
  if (switches_.chomp_lines) code += "chomp;";
  if (switches_.split_pattern) code += "our @F = split(" + *switches_.split_pattern + ");";
  return code;
}

std::string Launch::epilogue() const {
  switch (switches_.loop) {
    case Switches::Loop::Read: return ";}";
    case Switches::Loop::ReadAndPrint: return R"(;} continue { print or die "-p destination: $!\n"; })";
    default: return {};
  }
}

int run_to_end(Scheduler& scheduler, const std::list<Launch>& launches) {
  const bool has_written_all = scheduler.run();
  fatal_signals::set_last_word(nullptr);
  if (const Tenant* heir = scheduler.heir()) std::_Exit(static_cast<const Runtime*>(heir)->exit_status());
  const auto failed = std::ranges::find_if(launches, &Launch::exit_status);
  const int status = scheduler.has_abandoned_policy() ? 255
                     : failed == launches.end()       ? !has_written_all
                                                      : failed->exit_status();
  // Each program has run its destructors and flushed its handles. The kernel frees the rest faster than we could, but
  // then a sanitizer would see neither the runtimes' teardown nor what it leaks.
  if (!has_address_sanitizer) std::_Exit(status);
  return status;
}

}  // namespace skein
