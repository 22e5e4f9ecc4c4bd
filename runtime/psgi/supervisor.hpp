// The thread that keeps a worker's instances: it adds them while requests wait, retires idle ones, replaces those that
// end, and loads the application anew.
//
// Instances that were loaded from the same text are a *generation*. The first pins the files that it reads, so that the
// later ones run the same code, whatever has happened on the disk. A new generation takes over once one of it has
// loaded.
#pragma once

#include <list>

#include "runtime/core/runtime.hpp"
#include "runtime/psgi/instance.hpp"
#include "runtime/psgi/limits.hpp"

namespace skein::psgi {

// The state of a runtime that a supervisor has started.
struct Posting : Object {
  std::shared_ptr<Instance> instance;
};

class Supervisor final : public Continuation {
 public:
  // Each instance runs `source`, which is to load the application and call Instance::attend.
  Supervisor(std::shared_ptr<Dispatcher> dispatcher, const Limits& limits, std::string source,
             std::vector<std::string> arguments);

  bool is_starting() const { return !current_ && !is_closing_; }
  bool has_started() const { return static_cast<bool>(current_); }
  WaitQueue on_start;                // Woken when `is_starting` is no longer so.
  std::function<void(int)> on_exit;  // A shared application has called `exit`.

  void reload();
  void close();  // Ends every instance, and then its own thread.

 private:
  using Generation = std::shared_ptr<Runtime::Sources>;
  struct Member {
    std::shared_ptr<Runtime> runtime;
    std::shared_ptr<Instance> instance;
    Generation generation;
    std::uint64_t last_own_thread = 0;  // Any later thread was started by a request. Zero until it has loaded.
    double deadline = never;            // Of the step that it has reached on its way out.
    bool was_dismissed = false;
  };

  bool eval(Interpreter& interpreter) override;
  void setr(Values /*results*/) override {}
  void abandon() override;

  void launch(const Generation& generation);
  void welcome(Member& member);
  void note_end(const Member& member);
  void see_out(Member& member);
  void dismiss(Member& member);
  void retire_idle();
  void meet_demand();
  bool has_open_responses(const Member& member) const;
  bool has_threads_from_requests(const Member& member) const;
  void look_again_at(double time) { next_look_ = std::min(next_look_, time); }

  const std::shared_ptr<Dispatcher> dispatcher_;
  const Limits limits_;
  const std::string source_;
  const std::vector<std::string> arguments_;
  std::list<Member> members_;
  Generation current_, candidate_;  // Either may be null.
  double now_ = 0, next_look_ = never;
  double next_launch_ = 0;  // Later than now if one has just failed.
  bool wants_reload_ = true;
  bool is_closing_ = false;
};

}  // namespace skein::psgi
