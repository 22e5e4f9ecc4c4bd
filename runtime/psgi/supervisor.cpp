#include "runtime/psgi/supervisor.hpp"

#include <malloc.h>

#include <algorithm>

#include "runtime/io/io.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/psgi/launcher.hpp"
#include "runtime/psgi/responder.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/object/errors.hpp"

namespace skein::psgi {
namespace {

using State = Instance::State;

constexpr Awaited its_instances{"thread", "the application's instances", Awaited::Source::World};

// In seconds.
constexpr double look_interval_with_backlog = 0.002;
constexpr double look_interval_while_draining = 0.1;
constexpr double long_computation = 0.02;  // Until then, waiting for the instance is quicker than sharing the core.
constexpr double pause_after_failure = 1;
constexpr double least_time_to_end = 1;

void say(std::string_view line) { write_standard_error(*String::make(line)); }

}  // namespace

Supervisor::Supervisor(std::shared_ptr<Dispatcher> dispatcher, const Limits& limits, std::string source,
                       std::vector<std::string> arguments)
    : dispatcher_(std::move(dispatcher)),
      limits_(limits),
      source_(std::move(source)),
      arguments_(std::move(arguments)) {
  Tenant::current().scheduler.share_time_among_tenants();
}

void Supervisor::reload() {
  wants_reload_ = true;
  wake_all(dispatcher_->on_change, Wake::Ready);
}

void Supervisor::close() {
  is_closing_ = true;
  wake_all(dispatcher_->on_change, Wake::Ready);
  wake_all(on_start, Wake::Ready);
}

// Each look starts from how things are, and not from what has woken it.
bool Supervisor::eval(Interpreter& interpreter) {
  Thread& thread = Thread::current();
  thread.take_wake();
  now_ = scheduler_time();
  next_look_ = never;
  const auto has_ended = [](const Member& member) { return !member.runtime->main_thread().is_live(); };
  for (auto member = members_.begin(); (member = std::find_if(member, members_.end(), has_ended)) != members_.end();) {
    note_end(*member);
    member = members_.erase(member);
    ::malloc_trim(0);
  }
  if (is_closing_ && members_.empty()) return return_to_back(interpreter, {});

  if (std::exchange(wants_reload_, false) && !is_closing_) launch(candidate_ = std::make_shared<Runtime::Sources>());
  for (Member& member : members_)
    if (member.instance->state() == State::Loaded) welcome(member);
  if (current_ && !is_closing_) {
    retire_idle();
    meet_demand();
  }
  for (Member& member : members_) see_out(member);

  // Printing may have let other threads run.
  const auto has_news = [&](const Member& any) { return has_ended(any) || any.instance->state() == State::Loaded; };
  if (wants_reload_ || std::ranges::any_of(members_, has_news)) return true;
  for (Member& member : members_) thread.wait_in(member.runtime->main_thread().joiners);
  thread.wait_in(dispatcher_->on_change);
  if (dispatcher_->waiting.empty()) thread.wait_in(dispatcher_->on_backlog);
  if (next_look_ != never) thread.wake_at(next_look_);
  thread.park(its_instances);
  return true;
}

void Supervisor::abandon() {
  for (Member& member : members_) member.runtime->kill(0);
}

void Supervisor::launch(const Generation& generation) {
  Member member{machine().state<Launcher>().launch(source_, arguments_), nullptr, generation};
  Runtime& runtime = *member.runtime;
  member.instance = std::make_shared<Instance>(dispatcher_, runtime);
  runtime.role = Tenant::Role::Instance;
  runtime.pinned_sources = generation;
  const Machine::Activation active(runtime.machine());
  machine().state<Posting>().instance = member.instance;
  if (dispatcher_->sharing == Sharing::Shared) surroundings().answer_for_process();
  members_.push_back(std::move(member));
}

void Supervisor::welcome(Member& member) {
  for (const Thread& thread : member.runtime->live_threads())
    member.last_own_thread = std::max(member.last_own_thread, thread.id);
  const bool is_first = member.generation == candidate_ && !is_closing_;
  const bool is_reload = is_first && current_;
  if (is_first) {
    current_ = std::move(candidate_);
    for (Member& other : members_)
      if (other.instance->state() == State::Serving) other.instance->drain();
    next_launch_ = 0;
    wake_all(on_start, Wake::Ready);
  }
  member.generation == current_ ? member.instance->open() : member.instance->drain();
  if (is_reload) say("Skein: Loaded the application anew\n");
}

void Supervisor::note_end(const Member& member) {
  const bool has_loaded = member.last_own_thread > 0;
  const bool was_expected = member.was_dismissed || is_closing_;
  member.instance->dismiss();
  if (was_expected) return;
  if (has_loaded && member.instance->stops_server_by_ending() && member.generation == current_)
    return on_exit(member.runtime->exit_status());
  if (member.generation == candidate_) {
    candidate_ = nullptr;
    if (current_) return say("Skein: The application did not load anew, so the one that is running goes on\n");
    return close();
  }
  if (member.generation != current_ || member.instance->has_served()) return;
  next_launch_ = now_ + pause_after_failure;
  const auto could_serve = [](const Member& any) { return any.instance->state() <= State::Serving; };
  if (std::ranges::any_of(members_, could_serve)) return;
  while (!dispatcher_->waiting.empty()) {
    Job& job = dispatcher_->waiting.front();
    job.unlink();
    job.advance(Job::Progress::Failed);
  }
}

bool Supervisor::has_open_responses(const Member& member) const {
  const Machine::Activation active(member.runtime->machine());
  return member.instance->is_busy() || holds_open_responses();
}

bool Supervisor::has_threads_from_requests(const Member& member) const {
  return std::ranges::any_of(member.runtime->live_threads(), [&](const Thread& thread) {
    return thread.id > member.last_own_thread && !thread.is_daemon();
  });
}

// One is always kept.
void Supervisor::retire_idle() {
  auto serving = std::ranges::count(members_, State::Serving, [](const Member& any) { return any.instance->state(); });
  for (Member& member : members_) {
    if (serving < 2 || member.instance->state() != State::Serving) continue;
    const double due = member.instance->last_change() + limits_.instance_idle_time;
    if (due > now_) {
      look_again_at(due);
    } else if (has_open_responses(member) || has_threads_from_requests(member)) {
      look_again_at(now_ + limits_.instance_idle_time);
    } else {
      dismiss(member);
      --serving;
    }
  }
}

// Only one is loaded at a time, unless it waits as it loads: two would share the core, and both be late.
void Supervisor::meet_demand() {
  std::size_t count = 0, loading = 0;
  bool is_any_moving = false;
  for (const Member& member : members_) {
    const Instance& instance = *member.instance;
    if (member.generation != current_ || instance.state() > State::Serving) continue;
    const bool is_loading = instance.state() == State::Loading;
    const bool is_blocked = member.runtime->main_thread().state() == Thread::State::Blocked;
    ++count;
    loading += is_loading;
    is_any_moving |= !is_blocked && (is_loading || now_ - instance.last_change() < long_computation);
  }
  const Chain<Job>& waiting = dispatcher_->waiting;
  const bool is_outnumbered = std::ranges::next(waiting.begin(), loading, waiting.end()) != waiting.end();
  const std::size_t most = dispatcher_->sharing == Sharing::Shared ? 1 : limits_.instances;
  const bool is_wanted = count == 0 || (count < most && is_outnumbered && !is_any_moving);
  if (is_wanted && now_ >= next_launch_) launch(current_);
  if (is_wanted && now_ < next_launch_) look_again_at(next_launch_);
  else if (!waiting.empty())
    look_again_at(now_ + (count < most ? look_interval_with_backlog : look_interval_while_draining));
}

// An old instance finishes its requests, however long they take, unless the server is stopping. Threads that they
// have started get the shutdown time, and then so do its END blocks.
void Supervisor::see_out(Member& member) {
  const State state = member.instance->state();
  const bool is_stale = member.generation != current_ && member.generation != candidate_;
  if (state == State::Ending) {
    if (member.deadline == never) member.deadline = now_ + std::max(limits_.shutdown_time, least_time_to_end);
    if (now_ >= member.deadline) member.runtime->kill(0);
    else look_again_at(member.deadline);
  } else if (is_closing_ || (is_stale && state == State::Loading)) {
    dismiss(member);
    if (state == State::Loading || member.instance->is_busy()) member.runtime->exit(0);
  } else if (state == State::Draining) {
    look_again_at(now_ + look_interval_while_draining);
    if (has_open_responses(member)) return;
    if (member.deadline == never) member.deadline = now_ + limits_.shutdown_time;
    if (now_ >= member.deadline || !has_threads_from_requests(member)) dismiss(member);
  }
}

void Supervisor::dismiss(Member& member) {
  member.was_dismissed = true;
  member.deadline = now_ + std::max(limits_.shutdown_time, least_time_to_end);
  look_again_at(member.deadline);
  member.instance->dismiss();
}

}  // namespace skein::psgi
