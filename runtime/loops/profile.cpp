// A sampling profiler. It reads the clock at each op, and once enough time has gathered, charges it to the op that has
// just run. Time that a thread spends parked is charged to nobody.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <map>

#include "runtime/loops/loops.hpp"
#include "scheduler/observers/thread_dump.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"

namespace skein {
namespace {

using Clock = std::chrono::steady_clock;
using Times = std::map<std::string, Clock::duration>;

constexpr auto sample_interval = std::chrono::microseconds(10);
constexpr std::size_t longest_table = 20;

void print_table(const char* title, const Times& times) {
  std::vector<std::pair<Clock::duration, std::string>> rows;
  Clock::duration total{1};
  for (const auto& [name, time] : times) {
    rows.emplace_back(time, name);
    total += time;
  }
  std::ranges::sort(rows, std::greater<>());
  rows.resize(std::min(rows.size(), longest_table));
  std::fprintf(stderr, "\n%10s %6s  %s\n", "ms", "%", title);
  for (const auto& [time, name] : rows)
    std::fprintf(stderr, "%10.3f %6.1f  %s\n", std::chrono::duration<double, std::milli>(time).count(),
                 100 * std::chrono::duration<double>(time) / total, name.c_str());
}

class ProfileLoop final : public RunLoop {
 public:
  ProfileLoop(std::string path, bool& has_lost_output) : path_(std::move(path)), has_lost_output_(has_lost_output) {}

 private:
  Stop run(Interpreter& interpreter) override {
    last_reading_ = Clock::now();
    const Stop stop = RunLoop::run(interpreter);
    if (stop != Stop::OutOfBudget) last_site_ = nullptr;
    return stop;
  }

  void before_op(Frame& frame) override {
    const Clock::time_point now = Clock::now();
    unspent_ += now - std::exchange(last_reading_, now);
    const Site* previous = std::exchange(last_site_, &frame.site());
    // The op before was in this frame's sub unless it was a call or a return, which take no time to speak of.
    const bool is_same_sub = previous >= frame.body.sites.data() && previous <= &frame.body.sites.back();
    if (unspent_ >= sample_interval) charge(frame, is_same_sub ? *previous : frame.site());
  }

  void charge(Frame& frame, const Site& site) {
    const Clock::duration time = std::exchange(unspent_, {});
    const std::string thread = "thread " + std::to_string(heap().running_thread);
    by_thread_[thread] += time;
    by_sub_[name_of(frame) + " (" + thread + ")"] += time;
    by_line_[site.file->to_utf8() + " line " + std::to_string(site.line) + " (" + thread + ")"] += time;
    by_stack_[thread + folded_stack(&frame)] += time;
    has_unsaved_ = true;
  }

  void flush() override {
    if (!path_.empty() && std::exchange(has_unsaved_, false)) write_stacks();
  }

  void finish() override {
    if (!path_.empty()) write_stacks();  // First, since to write to a broken STDERR ends the process.
    const int fault = errno;
    print_table("thread", by_thread_);
    print_table("sub", by_sub_);
    print_table("line", by_line_);
    if (path_.empty()) write_stacks();
    if (has_lost_output_)
      std::fprintf(stderr, "Can't write the folded stacks to %s: %s\n", path_.c_str(), std::strerror(fault));
  }

  void write_stacks() {
    std::FILE* out = path_.empty() ? stderr : std::fopen(path_.c_str(), "we");
    if (out == stderr) std::fputs("\nFolded stacks, in microseconds:\n", out);
    for (const auto& [stack, time] : by_stack_)
      if (out) std::fprintf(out, "%s %ld\n", stack.c_str(), static_cast<long>(time / std::chrono::microseconds(1)));
    if (out == stderr) return;
    has_lost_output_ = !out || std::ferror(out);
    if (out && std::fclose(out) != 0) has_lost_output_ = true;
  }

  const std::string path_;
  bool& has_lost_output_;
  bool has_unsaved_ = false;
  Clock::time_point last_reading_;
  Clock::duration unspent_{};
  const Site* last_site_ = nullptr;
  Times by_thread_, by_sub_, by_line_, by_stack_;
};

}  // namespace

std::unique_ptr<RunLoop> make_profile_loop(std::string folded_stacks_path, bool& has_lost_output) {
  return std::make_unique<ProfileLoop>(std::move(folded_stacks_path), has_lost_output);
}

}  // namespace skein
