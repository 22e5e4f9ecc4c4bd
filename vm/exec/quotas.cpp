#include "vm/exec/quotas.hpp"

#include <algorithm>
#include <exception>

#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr int status_at_limit = 255;

// What the op that passes the limit may still take, and then each step of the unwinding.
constexpr std::size_t memory_grace = std::size_t{1} << 20;

constexpr std::size_t ballast_size = std::size_t{8} << 20;

// A sub reuses up to so many finished frames, which are not checked again.
constexpr std::uint64_t unseen_frames = 128;

// It takes nothing from the heap and runs no Perl, since the heap calls it.
std::string location() {
  const Frame* frame = frames_from(current_continuation(), Links::Known).first();
  if (!frame) return "";
  const Site& site = frame->site();
  return " at " + site.file->to_utf8() + " line " + std::to_string(site.line);
}

std::uint64_t calls_in_progress() {
  std::uint64_t count = 0;
  for (const Frame& frame : frames_from(current_continuation(), Links::Known))
    count += frame.body.role != Body::Role::Program;
  return count;
}

}  // namespace

void Quotas::set(std::uint64_t most_bytes, std::uint64_t most_ops, std::uint64_t most_depth) {
  if (is_halted()) return;
  Machine& vm = machine();
  most_bytes_ = most_bytes;
  bytes_to_attend_ = std::min(most_bytes, bytes_before_ballast);
  most_ops_ = most_ops;
  most_depth_ = most_depth;
  safe_frames_ = 0;
  last_op_ = vm.ops_run + std::min(most_ops, unlimited - vm.ops_run);
  if (most_ops != unlimited) count_ops();
}

void Quotas::count_ops() {
  Machine& vm = machine();
  if (!vm.run_loop) vm.run_loop = &counting_loop_;
  vm.op_alarm = std::min(vm.op_alarm, last_op_);
}

void Quotas::halt(const std::string& reason) {
  if (!is_halted()) halt_message_ = reason + location() + ".\n";
  halt_with_status(status_at_limit);
}

void Quotas::halt_with_status(int status) {
  if (!is_halted()) halted_status_ = status;
  last_op_ = 0;
  count_ops();
  machine().request_async_check();
}

void Quotas::check_ops() {
  if (machine().ops_run < last_op_) return;
  halt("Exceeded the op limit (max-ops=" + std::to_string(most_ops_) + ")");
  exit_program(halted_status());
}

void Quotas::attend_to_memory(std::size_t held, std::size_t wanted) {
  if (held + wanted > most_bytes_) return exceed_memory(held, wanted);
  if (!ballast_) ballast_.reset(new (std::nothrow) char[ballast_size]);
  bytes_to_attend_ = most_bytes_;
}

// A script can recover from asking for too much at once, but not from having taken it all.
void Quotas::run_out_of_memory(std::size_t wanted) {
  if (wanted > memory_grace && heap().destroy_depth == 0) throw std::bad_alloc();
  const bool can_retry = std::exchange(ballast_, nullptr) != nullptr;
  halt("Out of memory!");
  if (!can_retry) exit_program(halted_status());
}

void Quotas::exceed_memory(std::size_t held, std::size_t wanted) {
  if (!is_halted()) halt("Exceeded the memory limit (max-memory=" + std::to_string(most_bytes_) + ")");
  if (!refusal_bytes_) refusal_bytes_ = std::max<std::uint64_t>(most_bytes_, held) + memory_grace;
  const bool can_throw = heap().destroy_depth == 0 && std::uncaught_exceptions() == 0;
  if (held + wanted <= refusal_bytes_ || !can_throw) return;
  refusal_bytes_ = held + memory_grace;
  exit_program(halted_status());
}

// Walking the chain for each new frame would make deep recursion quadratic, so one that finds room pays for many.
void Quotas::measure_depth() {
  if (safe_frames_ > 0 && measured_thread_ == heap().running_thread) {
    --safe_frames_;
    return;
  }
  const std::uint64_t depth = calls_in_progress();
  if (depth >= most_depth_) fail("Exceeded the depth limit (max-depth=" + std::to_string(most_depth_) + ")");
  const std::uint64_t room = most_depth_ - depth - 1;
  safe_frames_ = room - std::min(room, unseen_frames);
  measured_thread_ = heap().running_thread;
}

}  // namespace skein
