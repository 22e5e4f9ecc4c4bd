#include "scheduler/explore/guide.hpp"

#include <algorithm>

#include "scheduler/core/scheduler.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein {
namespace {

using Event = RunLog::Event;

constexpr std::uint64_t longest_turn = 10'000;  // In ops. A thread may be spinning until another has run.
constexpr std::uint64_t most_beats = 10'000;    // Waits by daemons, while nothing else can run.
constexpr double most_time_skipped = 1;         // A longer timeout is taken for a guard that is not meant to expire.

std::uint32_t id_of(const Thread& thread) { return static_cast<std::uint32_t>(thread.id); }

std::string with_place(const std::string& preposition, const std::string& place) {
  return place.empty() ? "" : preposition + place;
}

}  // namespace

Guide::Guide(Scheduler& scheduler, const Plan& plan, RunLog* log)
    : scheduler_(scheduler), log_(log), most_ops_(log ? log->most_ops : usual_most_ops) {
  for (const Deviation& deviation : plan) progress_[deviation.thread].plan.push_back(deviation);
}

void Guide::leave_to_chance(std::uint64_t expected_choices, std::uint64_t expected_timer_choices, std::uint64_t seed) {
  random_ = make_pct_policy(seed, expected_choices, choices_);
  std::mt19937_64 draws(~seed);
  if (expected_timer_choices > 0 && draws() % 2) early_timer_choice_ = 1 + draws() % expected_timer_choices;
}

void Guide::add(Thread& ready) {
  ready_.push_back(&ready);
  if (random_) random_->add(ready);
}

void Guide::remove(Thread& ready) {
  ready_.erase(std::prev(std::find(ready_.rbegin(), ready_.rend(), &ready).base()));
  if (random_) random_->remove(ready);
}

Thread* Guide::find_ready(std::uint32_t id) const {
  const auto found = std::find_if(ready_.rbegin(), ready_.rend(), [&](const Thread* ready) { return ready->id == id; });
  return found == ready_.rend() ? nullptr : *found;
}

bool Guide::is_timer_near() const {
  return scheduler_.has_virtual_time() &&
         time_skipped_ + scheduler_.timers().earliest() - scheduler_.now() < most_time_skipped;
}

Thread* Guide::pick() {
  if (ready_.empty()) return nullptr;
  const bool was_preempted = last_end_ == Slice::End::Preempted;
  Thread* usual = was_preempted && ops_in_turn_ < longest_turn ? find_ready(last_) : nullptr;
  if (!usual) {
    usual = ready_.front();
    ops_in_turn_ = 0;
  }
  const std::uint32_t target = random_ ? random_target() : planned_target().value_or(id_of(*usual));
  Thread* next = target == Deviation::timer ? expire_timer(*usual) : find_ready(target);
  const bool is_free = last_end_ >= Slice::End::Blocked && target != Deviation::timer;
  const Deviation deviation{last_, progress_[last_].steps, target, was_preempted, is_free};
  if (next && target != usual->id) {
    log(Event::Kind::Taken, deviation);
    tell(deviation, *next);
    ops_in_turn_ = 0;
  } else {
    next = usual;
    if (!was_preempted) log_options(deviation, usual);
  }
  if (log_ && log_->wants_accesses && !was_preempted) log(Event::Kind::Stop, deviation);
  remove(*next);
  return next;
}

// What the thread has gone past is dropped, as happens once other deviations have been left out.
std::optional<std::uint32_t> Guide::planned_target() {
  auto& [steps, plan] = progress_[last_];
  const bool was_preempted = last_end_ == Slice::End::Preempted;
  while (!plan.empty() && plan.front().step < steps && !(was_preempted && plan.front().preempts)) plan.pop_front();
  if (plan.empty() || plan.front().step > steps || plan.front().preempts != was_preempted) return std::nullopt;
  const std::uint32_t target = plan.front().target;
  plan.pop_front();
  return target;
}

std::uint32_t Guide::random_target() {
  if (is_timer_near() && ++timer_choices_ == early_timer_choice_) return Deviation::timer;
  Thread& chosen = *random_->pick();
  random_->add(chosen);
  return id_of(chosen);
}

// Null if there is none to expire.
Thread* Guide::expire_timer(Thread& usual) {
  if (!is_timer_near()) return nullptr;
  time_skipped_ += std::max(scheduler_.timers().earliest() - scheduler_.now(), 0.0);
  const std::size_t were_ready = ready_.size();
  scheduler_.expire_early();
  return ready_.size() > were_ready ? ready_.back() : &usual;
}

double Guide::slice(Thread& picked, double quantum) {
  last_ = id_of(picked);
  step_.reset();
  reads_.clear();
  if (random_) return quantum;
  const auto& [steps, plan] = progress_[last_];
  const auto preemption = std::ranges::find_if(plan, [](const Deviation& next) { return next.preempts; });
  std::uint64_t length = longest_turn - std::min(ops_in_turn_, longest_turn - 1);
  if (preemption != plan.end()) length = std::min<std::uint64_t>(length, std::max(preemption->step, steps + 1) - steps);
  return static_cast<double>(length);
}

bool Guide::ends_lone_slice(std::uint64_t ops) { return ops_ + ops > most_ops_ || is_timer_near(); }

void Guide::ran(const Slice& slice) {
  if (slice.is_lent) return;
  if (random_) random_->ran(slice);
  last_end_ = slice.why;
  if (log_ && slice.why == Slice::End::Blocked) last_place_ = place_of(slice.thread);
  progress_[last_].steps += static_cast<std::uint32_t>(slice.ops + (slice.why != Slice::End::Preempted));
  ops_in_turn_ += slice.ops;
  ops_ += slice.ops;
  if (log_) std::tie(log_->ops, log_->choices, log_->timer_choices) = std::tie(ops_, choices_, timer_choices_);
  check_bounds(slice);
}

void Guide::check_bounds(const Slice& slice) {
  Tenant& tenant = slice.thread.tenant;
  beats_ = tenant.is_at_standstill() ? beats_ + (slice.why == Slice::End::Blocked) : 0;
  if (beats_ > most_beats)
    scheduler_.abandon_policy("Hang: only daemons have run for a long time\n" + tenant.describe_waits());
  else if (ops_ > most_ops_ && slice.why != Slice::End::Finished)
    scheduler_.abandon_policy("Hang: the run has not ended after " + std::to_string(most_ops_) + " ops\n  thread " +
                              std::to_string(last_) + " runs at " + place_of(slice.thread) + "\n" +
                              tenant.describe_waits());
}

void Guide::before_op() {
  if (!scheduler_.running() || scheduler_.has_abandoned_policy()) return;
  const std::uint64_t done = scheduler_.ops_in_slice();
  if (done > 1 && scheduler_.may_be_preempted()) step_ = static_cast<std::uint32_t>(progress_[last_].steps + done - 1);
}

// To read the same again with nothing written meanwhile is to spin, and one round of that is like another.
void Guide::note_access(std::uintptr_t object, bool writes, const void* op) {
  constexpr std::size_t most_reads_remembered = 64;
  if (scheduler_.has_abandoned_policy()) return;
  if (writes || reads_.size() == most_reads_remembered) reads_.clear();
  if (!writes && std::ranges::count(reads_, std::pair(op, object)) > 0) return;
  if (!writes) reads_.emplace_back(op, object);
  if (const std::optional<std::uint32_t> step = std::exchange(step_, std::nullopt)) {
    log_options({last_, *step, 0, true, false}, nullptr);
    log(Event::Kind::Step, {});
  }
  log(writes ? Event::Kind::Write : Event::Kind::Read, {last_, 0, 0, false, false}, object);
}

void Guide::log(Event::Kind kind, const Deviation& deviation, std::uintptr_t object) {
  if (!log_) return;
  if (log_->event_count == log_->all_events.size()) log_->is_cut_short = true;
  else log_->all_events[log_->event_count++] = {kind, deviation, object};
}

// A thread that has yielded is no option, or a loop of yields would give schedules without end.
void Guide::log_options(Deviation option, const Thread* usual) {
  if (!log_ || !log_->wants_accesses) return;
  for (const Thread* ready : ready_) {
    option.target = id_of(*ready);
    if (ready != usual && option.target != last_) log(Event::Kind::Option, option);
  }
  if (is_timer_near()) log(Event::Kind::Option, {option.thread, option.step, Deviation::timer, option.preempts, false});
}

void Guide::tell(const Deviation& taken, const Thread& next) {
  if (!log_ || log_->story_size == log_->story.size()) return;
  constexpr std::array verbs{" yields", " is preempted", " waits", " ends"};
  const Thread* const last = find_ready(last_);
  const std::string place = last_end_ == Slice::End::Blocked ? last_place_ : last ? place_of(*last) : "";
  std::string line =
      "  thread " + std::to_string(last_) + verbs[static_cast<std::size_t>(last_end_)] + with_place(" at ", place);
  if (taken.target == Deviation::timer) line += "; a timer expires";
  if (&next != last) line += "; thread " + std::to_string(next.id) + " runs" + with_place(" from ", place_of(next));
  log_->story_size += (line + "\n").copy(log_->story.data() + log_->story_size, log_->story.size() - log_->story_size);
}

}  // namespace skein
