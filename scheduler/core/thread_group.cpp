#include "scheduler/core/thread_group.hpp"

#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr Awaited its_group{"thread", "the threads of its group"};

}  // namespace

void ThreadGroup::admit(Thread& member) {
  ThreadDetails& details = member.details();
  details.group = *this;
  details.membership.thread = &member;
  members_.push_back(details.membership);
  if (is_cancelling_) member.cancel();
}

void ThreadGroup::retire(Thread& member) {
  member.details().membership.unlink();
  if (member.state() == Thread::State::Failed && !is_cancelling_) {
    error_ = member.outcome()[0];
    cancel_members();
    interrupt();
  } else if (member.state() == Thread::State::Failed) {
    member.outcome();  // Only the first failure is told of.
  }
  if (members_.empty()) wake_all(owner_, Wake::Ready);
}

void ThreadGroup::cancel_members() {
  is_cancelling_ = true;
  for (const Membership& member : members_) member.thread->cancel();
}

bool ThreadGroup::eval(Interpreter& interpreter) {
  forgo_interruption();
  Thread& thread = Thread::current();
  thread.take_wake();
  if (is_cancelling_) thread.attend_to_interruptions();  // What has cancelled the members must not be outrun.
  if (!members_.empty()) {
    thread.wait_in(owner_);
    thread.park(its_group);
    return true;
  }
  if (!error_.is(Tag::Absent)) raise(error_);
  return Enclosure::eval(interpreter);
}

void ThreadGroup::abandon() {
  forgo_interruption();
  cancel_members();
  for (Thread& thread = Thread::current(); !members_.empty(); thread.wait(its_group)) thread.wait_in(owner_);
  close();
}

void ThreadGroup::attach() {
  Interruptible::attach();
  outer_ = std::exchange(thread_->details().group, *this);
}

void ThreadGroup::detach() {
  thread_->details().group = std::move(outer_);
  Interruptible::detach();
}

}  // namespace skein
