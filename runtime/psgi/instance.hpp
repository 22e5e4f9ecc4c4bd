// An instance is a runtime that has loaded the application, and a Dispatcher hands jobs to instances.
//
// Either may outlast the runtime that made it, so both are plain C++. An instance comes in three kinds:
//  - by default it has a runtime of its own, whose main thread runs one job at a time, as a Starman worker would;
//  - with --shared it has a runtime of its own, and spawns a thread there for each of any number of jobs;
//  - for Skein::Server's `run` it is the server's own runtime, and spawns a thread for each job.
#pragma once

#include "runtime/psgi/exchange.hpp"
#include "scheduler/core/tenant.hpp"

namespace skein::psgi {

enum class Sharing : std::uint8_t { Exclusive, Shared };  // Whether a job has its instance to itself.

class Dispatcher;

// It is linked while it can take a job.
class Instance : public Link<Instance>, public std::enable_shared_from_this<Instance> {
 public:
  enum class State : std::uint8_t {
    Loading,
    Loaded,
    Serving,
    Draining,  // It takes no more jobs, but may have some, or responses that are still open.
    Ending,
  };

  Instance(std::shared_ptr<Dispatcher> dispatcher, Tenant& runtime);

  State state() const { return state_; }
  bool is_busy() const { return running_jobs_ > 0; }
  double last_change() const { return last_change_; }  // When a job last began or ended.
  bool has_served() const { return has_served_; }
  bool stops_server_by_ending() const;

  // One of these two is called in its runtime, once the application has loaded. The second gives what the main thread
  // is to run from then on, which returns at `dismiss`.
  void serve_here(Application& application);
  Ref<Continuation> attend(Application& application);

  void open();  // It starts to take jobs.
  void drain();
  void dismiss();

  void start_job(Job& job);
  void finish_job(bool has_returned);

  Tenant& tenant;

 private:
  class Attendant;

  bool has_room() const;

  const std::shared_ptr<Dispatcher> dispatcher_;
  State state_ = State::Loading;
  Application* application_ = nullptr;  // Whoever gave it keeps it until the state is Ending.
  Attendant* attendant_ = nullptr;      // Null in the server's own runtime.
  std::size_t running_jobs_ = 0;
  double last_change_ = 0;
  bool has_served_ = false;
};

class Dispatcher {
 public:
  Dispatcher(Sharing how, std::uint64_t allowance) : sharing(how), allowance_(allowance) {}

  void submit(Job& job);           // Jobs start in the order that they are submitted.
  void offer(Instance& instance);  // It has room for one.
  bool has_room() const { return !available_.empty(); }

  const Sharing sharing;
  Chain<Job> waiting;
  WaitQueue on_backlog;    // Woken when a job has to wait.
  WaitQueue on_change;     // Woken when an instance has loaded, or is on its way out.
  bool is_forked = false;  // This is a child of the application's, in which no job will come.

 private:
  void start(Job& job, Instance& instance) const;

  const std::uint64_t allowance_;
  Chain<Instance> available_;  // The last to be used is the first to be used again, so that spare ones stay idle.
};

}  // namespace skein::psgi
