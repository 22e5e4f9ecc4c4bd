// --explore: one child process for each schedule. What a run prints is kept, and shown only if it fails.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "runtime/cli/scheduling.hpp"
#include "runtime/os/signal_names.hpp"

namespace skein {
namespace {

template <class Result>
Result checked(Result result) {
  if (result < 0) throw UsageError{std::string("Can't explore: ") + std::strerror(errno), errno};
  return result;
}

// Stands in for one of the standard output descriptors.
class Capture {
 public:
  explicit Capture(int descriptor) : descriptor_(descriptor), file_(checked(::memfd_create("output", MFD_CLOEXEC))) {}
  ~Capture() { ::close(file_); }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  void install() const { checked(::dup2(file_, descriptor_)); }
  // Gives the last byte, or a newline if there were none.
  char show() const {
    std::array<char, 65536> block;
    char last = '\n';
    for (ssize_t at = 0, count = 0; (count = ::pread(file_, block.data(), block.size(), at)) > 0; at += count) {
      checked(::write(descriptor_, block.data(), count));
      last = block[count - 1];
    }
    return last;
  }

 private:
  const int descriptor_, file_;
};

std::string replay_switches(const SchedulingSwitches& run) {
  return "--policy=" + run.policy + " --seed=" + std::to_string(*run.seed) + " --preempt=" + *run.quantum +
         (run.preempts_library ? " --preempt-all" : "") + " --virtual-time";
}

}  // namespace

void explore(Switches& switches) {
  SchedulingSwitches& run = switches.scheduling;
  if (!run.replay_path.empty() || run.policy != "priority")
    throw UsageError{"--explore chooses the schedules, so it takes neither --policy nor --replay"};
  check_preemption(run);
  if (!run.quantum || run.quantum == SchedulingSwitches::default_quantum) run.quantum = "1ops";
  if (!run.quantum->ends_with("ops")) throw UsageError{"--explore preempts by ops, since a time would not replay"};
  run.has_virtual_time = true;
  // Each run leaves here how many choices it had, and the next spreads its changes over the average so far.
  void* shared = ::mmap(nullptr, sizeof(std::uint64_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  checked(shared == MAP_FAILED ? -1 : 0);
  run.choices_made = {static_cast<std::uint64_t*>(shared), [](std::uint64_t*) {}};

  const off_t input_start = ::lseek(STDIN_FILENO, 0, SEEK_CUR);  // Each run reads the same input, if that is a file.
  const std::uint64_t first_seed = run.seed.value_or(1);
  for (std::uint64_t index = 0, choices = 0; index < run.schedules_to_explore; ++index) {
    run.seed = first_seed + index;
    run.policy = "pct:" + std::to_string(index ? (choices + index - 1) / index : 0);
    if (input_start >= 0) ::lseek(STDIN_FILENO, input_start, SEEK_SET);
    const Capture output(STDOUT_FILENO), errors(STDERR_FILENO);
    const pid_t child = checked(::fork());
    if (child == 0) {
      output.install();
      return errors.install();
    }
    int status = 0;
    checked(::waitpid(child, &status, 0));
    choices += *run.choices_made;
    if (status == 0) continue;
    output.show();
    if (errors.show() != '\n') std::fputc('\n', stderr);
    if (WIFSIGNALED(status)) std::fprintf(stderr, "Ended by SIG%s\n", signal_name(WTERMSIG(status)).c_str());
    std::fprintf(stderr, "replay with: %s\n", replay_switches(run).c_str());
    std::exit(1);
  }
  std::exit(0);
}

}  // namespace skein
