// How much of the machine one script may use: memory, ops, and depth of calls. Each is checked only where the machine
// is already off its fast path, so a script with no quotas pays nothing for them.
//
// To pass the depth is an ordinary failure. To pass either of the others halts the machine, which is for good: from
// then on an `exit` begins in place of every op. So threads unwind and C++ cleans up, but no Perl runs.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "vm/exec/run_loop.hpp"

namespace skein {

class Quotas {
 public:
  static constexpr std::uint64_t unlimited = ~std::uint64_t{0};

  // For the running machine. Ops are counted from now on.
  void set(std::uint64_t most_bytes, std::uint64_t most_ops, std::uint64_t most_depth);

  // The heap is about to grow from `held` bytes by `wanted` more.
  void check_memory(std::size_t held, std::size_t wanted) {
    if (held + wanted > bytes_to_attend_) [[unlikely]]
      attend_to_memory(held, wanted);
  }
  bool would_exceed_memory(std::size_t held, std::size_t wanted) const {
    return held <= most_bytes_ && held + wanted > most_bytes_;
  }
  // The system has refused the heap so many bytes. If this returns, the heap is to ask again.
  void run_out_of_memory(std::size_t wanted);
  // A frame is about to be made for which there is no spare.
  void check_depth() {
    if (most_depth_ != unlimited) [[unlikely]]
      measure_depth();
  }
  // The first part of every async check. Machine::op_alarm must never be later than `last_op`.
  void check_ops();
  std::uint64_t last_op() const { return last_op_; }

  // Halts the running machine with no message, as a fatal signal or `_exit` ends a process.
  void halt_with_status(int status);
  bool is_halted() const { return halted_status_.has_value(); }
  int halted_status() const { return halted_status_.value_or(0); }
  const std::string& halt_message() const { return halt_message_; }  // Empty unless a limit has halted it.

 private:
  static constexpr std::uint64_t bytes_before_ballast = 16 << 20;

  void attend_to_memory(std::size_t held, std::size_t wanted);
  void exceed_memory(std::size_t held, std::size_t wanted);
  void measure_depth();
  void halt(const std::string& reason);
  void count_ops();

  std::uint64_t most_bytes_ = unlimited, most_ops_ = unlimited, most_depth_ = unlimited;
  std::uint64_t last_op_ = unlimited;
  std::uint64_t bytes_to_attend_ = bytes_before_ballast;
  std::unique_ptr<char[]> ballast_;  // Never touched. A large heap keeps it to give back, and so end tidily.
  std::uint64_t refusal_bytes_ = 0;  // Past this, an op is not even left to finish.
  // So many more frames cannot take this thread past its depth.
  std::uint64_t safe_frames_ = 0;
  std::uint32_t measured_thread_ = 0;
  std::optional<int> halted_status_;
  std::string halt_message_;
  RunLoop counting_loop_;
};

}  // namespace skein
