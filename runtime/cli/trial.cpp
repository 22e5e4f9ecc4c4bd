#include "runtime/cli/trial.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstring>

#include "runtime/cli/switches.hpp"

namespace skein {
namespace {

template <class Result>
Result checked(Result result) {
  if (result < 0) throw UsageError{std::string("Can't explore: ") + std::strerror(errno), errno};
  return result;
}

int file_with(std::string_view text) {
  const int file = checked(::memfd_create("trial", MFD_CLOEXEC));
  for (std::size_t done = 0; done < text.size();)
    done += checked(::pwrite(file, text.data() + done, text.size() - done, static_cast<off_t>(done)));
  return file;
}

// Gives the last byte, or a newline if there were none.
char copy(int file, int descriptor) {
  std::array<char, 65536> block;
  char last = '\n';
  for (ssize_t at = 0, count = 0; (count = ::pread(file, block.data(), block.size(), at)) > 0; at += count) {
    checked(::write(descriptor, block.data(), count));
    last = block[count - 1];
  }
  return last;
}

void move(int file, int descriptor) {
  checked(::dup2(file, descriptor));
  ::close(file);
}

}  // namespace

Trials::Trials()
    : input_start_(::lseek(STDIN_FILENO, 0, SEEK_CUR)),
      copies_input_(input_start_ < 0 && errno == ESPIPE && !::isatty(STDIN_FILENO)) {}

bool Trials::begin() {
  discard(std::exchange(last_, {.output = file_with(""), .errors = file_with("")}));
  if (input_start_ >= 0) ::lseek(STDIN_FILENO, input_start_, SEEK_SET);
  std::array<int, 2> input{-1, -1};
  if (has_all_input_) input[0] = file_with(input_);
  else if (copies_input_) checked(::pipe2(input.data(), O_CLOEXEC));
  const pid_t child = checked(::fork());
  if (child == 0) {
    move(last_.output, STDOUT_FILENO);
    move(last_.errors, STDERR_FILENO);
    if (input[0] >= 0) move(input[0], STDIN_FILENO);
    ::close(input[1]);
    return true;
  }
  await(child, input[1]);
  ::close(input[0]);  // Only now, so that feeding a child that has gone raises no SIGPIPE.
  return false;
}

void Trials::await(pid_t child, int feed) {
  using namespace std::chrono;
  const auto ending = static_cast<int>(checked(::syscall(SYS_pidfd_open, child, 0)));
  const steady_clock::time_point deadline = steady_clock::now() + seconds(most_seconds);
  for (std::size_t fed = 0;;) {
    const bool is_behind = fed < input_.size();
    if (has_all_input_ && !is_behind) ::close(std::exchange(feed, -1));
    std::array<pollfd, 2> events{
        {{ending, POLLIN, 0},
         {feed < 0 || is_behind ? feed : STDIN_FILENO, is_behind ? short{POLLOUT} : short{POLLIN}, 0}}};
    const auto left = static_cast<int>(duration_cast<milliseconds>(deadline - steady_clock::now()).count());
    last_.was_stopped = left <= 0 || checked(::poll(events.data(), events.size(), left)) == 0;
    if (last_.was_stopped) ::kill(child, SIGKILL);
    if (last_.was_stopped || events[0].revents) break;
    if (is_behind) {
      fed += checked(::write(feed, input_.data() + fed, std::min<std::size_t>(input_.size() - fed, PIPE_BUF)));
    } else {
      std::array<char, 65536> block;
      const ssize_t count = checked(::read(STDIN_FILENO, block.data(), block.size()));
      input_.append(block.data(), count);
      has_all_input_ = count == 0;
    }
  }
  checked(::waitpid(child, &last_.status, 0));
  ::close(feed);
  ::close(ending);
}

Trials::Outcome Trials::keep() { return std::exchange(last_, {}); }

void Trials::discard(const Outcome& outcome) {
  ::close(outcome.output);
  ::close(outcome.errors);
}

void Trials::show_output(const Outcome& outcome) {
  copy(outcome.output, STDOUT_FILENO);
  if (copy(outcome.errors, STDERR_FILENO) != '\n') std::fputc('\n', stderr);
}

}  // namespace skein
