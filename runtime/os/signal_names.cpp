// The table of signal names.
#include "runtime/os/signal_names.hpp"

#include <csignal>

namespace skein {
namespace {

struct NamedSignal {
  std::string_view name;
  int number;
};

// A signal's usual name comes before its synonyms.
constexpr NamedSignal named_signals[] = {
    {"ZERO", 0},       {"HUP", SIGHUP},       {"INT", SIGINT},   {"QUIT", SIGQUIT},   {"ILL", SIGILL},
    {"TRAP", SIGTRAP}, {"ABRT", SIGABRT},     {"BUS", SIGBUS},   {"FPE", SIGFPE},     {"KILL", SIGKILL},
    {"USR1", SIGUSR1}, {"SEGV", SIGSEGV},     {"USR2", SIGUSR2}, {"PIPE", SIGPIPE},   {"ALRM", SIGALRM},
    {"TERM", SIGTERM}, {"STKFLT", SIGSTKFLT}, {"CHLD", SIGCHLD}, {"CONT", SIGCONT},   {"STOP", SIGSTOP},
    {"TSTP", SIGTSTP}, {"TTIN", SIGTTIN},     {"TTOU", SIGTTOU}, {"URG", SIGURG},     {"XCPU", SIGXCPU},
    {"XFSZ", SIGXFSZ}, {"VTALRM", SIGVTALRM}, {"PROF", SIGPROF}, {"WINCH", SIGWINCH}, {"IO", SIGIO},
    {"PWR", SIGPWR},   {"SYS", SIGSYS},       {"RTMIN", 34},     {"RTMAX", 64},       {"IOT", SIGABRT},
    {"CLD", SIGCHLD},  {"POLL", SIGIO},
};

}  // namespace

std::string signal_name(int signal) {
  for (const auto& [name, number] : named_signals)
    if (number == signal) return std::string(name);
  return "NUM" + std::to_string(signal);
}

std::optional<int> signal_number(std::string_view name) {
  for (const NamedSignal& known : named_signals)
    if (known.name == name) return known.number;
  if (name.starts_with("NUM"))
    for (int signal = 1; signal < signal_limit; ++signal)
      if (signal_name(signal) == name) return signal;
  return std::nullopt;
}

std::vector<std::string> all_signal_names() {
  std::vector<std::string> names;
  for (int signal = 1; signal < signal_limit; ++signal) names.push_back(signal_name(signal));
  for (const auto& [name, number] : named_signals)
    if (signal_name(number) != name) names.emplace_back(name);
  return names;
}

}  // namespace skein
