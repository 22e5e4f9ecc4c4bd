// The application's part of one job, in the application's runtime: calling it, and passing on what it returns. Its
// frames return to this, so whatever it waits for, the thread holds no C++ stack.
#pragma once

#include "runtime/psgi/job.hpp"
#include "vm/object/code.hpp"
#include "vm/object/hash.hpp"

namespace skein::psgi {

class Instance;

// What a runtime serves.
struct Application final : Object {
  Application(Code& served, Hash& given) : code(served), constants(given) {}

  const Ref<Code> code;
  const Ref<Hash> constants;  // What the environment has for every request.
};

// Prints "GET /path: error" to psgi.errors, or with no environment to STDERR.
void log_error(const Request& request, const Value& error, Hash* environment = nullptr);

class Exchange final : public Continuation {
 public:
  Exchange(std::shared_ptr<Instance> instance, Application& application, std::shared_ptr<Job> job);

 private:
  enum class Stage : std::uint8_t {
    New,
    Called,  // The application has been, and `result_` is what it returned.
    Failed,  // `result_` is the error.
    Answered,
    Over,
  };

  bool eval(Interpreter& interpreter) override;
  void setr(Values results) override;
  Handler catcher() override { return {.exists = true}; }
  void land(const Handler& handler) override;
  void abandon() override;
  bool is_barrier() const override { return true; }
  void dispose() override;

  void call_application(Interpreter& interpreter);
  void use_result(Interpreter& interpreter);
  void recover();
  void finish(Interpreter& interpreter);
  void end(Job::Progress progress);

  const std::shared_ptr<Instance> instance_;
  const Ref<Application> application_;
  const std::shared_ptr<Job> job_;
  Stage stage_ = Stage::New;
  Ref<Hash> environment_;
  Value result_;
};

}  // namespace skein::psgi
