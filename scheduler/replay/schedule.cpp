#include "scheduler/replay/schedule.hpp"

#include <algorithm>
#include <array>
#include <boost/algorithm/hex.hpp>
#include <csignal>
#include <sstream>

#include "scheduler/core/thread.hpp"

namespace skein {
namespace {

constexpr std::string_view magic = "skein-schedule";
constexpr std::array<std::string_view, 9> words{"yields", "preempted", "blocks", "finishes", "waits",
                                                "runs",   "expires",   "wakes",  "signal"};

class LineReader {
 public:
  explicit LineReader(std::istream& file) : file_(file) {}

  // Gives the first word.
  std::string next() {
    std::string line, word;
    if (!std::getline(file_, line)) throw std::runtime_error("it is cut short after line " + std::to_string(number_));
    ++number_;
    fields_ = std::istringstream(line);
    fields_ >> word;
    return word;
  }
  template <class... Fields>
  void read(bool is_expected, Fields&... fields) {
    if (std::string rest; !is_expected || !(fields_ >> ... >> fields) || fields_ >> rest) refuse();
  }
  [[noreturn]] void refuse() const { throw std::runtime_error("it is damaged at line " + std::to_string(number_)); }
  std::size_t number() const { return number_; }

 private:
  std::istream& file_;
  std::istringstream fields_;
  std::size_t number_ = 0;
};

// The bytes are in hexadecimal, after an x.
InputJournal::Input read_input(LineReader& lines) {
  InputJournal::Input input;
  std::string digits;
  lines.read(true, input.call, input.result, input.error, digits);
  try {
    boost::algorithm::unhex(digits.begin() + 1, digits.end(), std::back_inserter(input.bytes));
  } catch (const boost::algorithm::hex_decode_error&) {
    lines.refuse();
  }
  return input;
}

}  // namespace

std::string Schedule::text_of(const InputJournal::Input& input) {
  return "input " + input.call + " " + std::to_string(input.result) + " " +
         std::to_string(input.result < 0 ? input.error : 0) + " x" + boost::algorithm::hex_lower(input.bytes) + "\n";
}

Schedule::Step Schedule::Step::of(const Arrival& arrival) {
  constexpr std::array actions{Action::Expires, Action::Wakes, Action::Signals};
  return {actions[static_cast<std::size_t>(arrival.kind)], arrival.subject, arrival.choice};
}

std::string Schedule::Settings::text() const {
  return std::string(magic) + " " + std::to_string(format_version) + "\nseed " + std::to_string(seed) +
         "\nvirtual-time " + std::to_string(has_virtual_time) + "\ncompiler " + std::to_string(compiler) +
         "\nmodules " + std::to_string(modules) + "\n";
}

Schedule::Step Schedule::Step::of(const Slice& slice) {
  const Awaited* awaited = slice.thread.awaited();
  const bool waits = awaited && awaited->source == Awaited::Source::World;
  const std::string where = backtrace(slice.thread.interpreter->continuation(), 1);
  const auto line = static_cast<std::uint32_t>(where.empty() ? 0 : std::stoul(where.substr(where.rfind(' '))));
  return {waits ? Action::Waits : static_cast<Action>(slice.why), slice.thread.id, slice.ops, line};
}

std::string Schedule::Step::text() const {
  const std::string start = std::string(words[static_cast<std::size_t>(action)]) + " " + std::to_string(subject);
  if (action == Action::Wakes) return start + " " + std::to_string(ops) + "\n";
  return is_arrival() ? start + "\n" : start + " " + std::to_string(ops) + " " + std::to_string(line) + "\n";
}

std::string Schedule::Step::description() const {
  return "thread " + std::to_string(subject) + (action == Action::IsPreempted ? " is " : " ") +
         std::string(words[static_cast<std::size_t>(action)]) + (line ? " at line " + std::to_string(line) : "");
}

Schedule Schedule::read(std::istream& file) {
  LineReader lines(file);
  if (!lines.next().ends_with(magic)) throw std::runtime_error("it is not a schedule that --record has written");
  int version = 0;
  lines.read(true, version);
  if (version < 1 || version > format_version)
    throw std::runtime_error("its format is version " + std::to_string(version) + ", and this Skein reads up to " +
                             std::to_string(format_version));
  Schedule schedule;
  lines.read(lines.next() == "seed", schedule.settings.seed);
  lines.read(lines.next() == "virtual-time", schedule.settings.has_virtual_time);
  if (version >= 2) {
    lines.read(lines.next() == "compiler", schedule.settings.compiler);
    lines.read(lines.next() == "modules", schedule.settings.modules);
    if (schedule.settings.modules > 2) lines.refuse();
  }
  for (std::string word; (word = lines.next()) != "end";) {
    if (word == "input") {
      schedule.inputs.emplace_back(read_input(lines), lines.number());
      continue;
    }
    const auto* known = std::ranges::find(words, word);
    Step& step = schedule.steps.emplace_back(Step{static_cast<Action>(known - words.begin()), 0});
    step.line_in_file = lines.number();
    if (step.action == Action::Wakes) lines.read(true, step.subject, step.ops);
    else if (step.is_arrival()) lines.read(known != words.end(), step.subject);
    else lines.read(true, step.subject, step.ops, step.line);
    if (step.action == Action::Signals && (step.subject == 0 || step.subject >= NSIG)) lines.refuse();
  }
  schedule.last_line = lines.number();
  return schedule;
}

}  // namespace skein
