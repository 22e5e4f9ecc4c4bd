// The host's functions as Perl subs. One that is asynchronous parks its green thread, which holds no C++ stack.
#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "vm/exec/binding.hpp"

namespace skein::api {
namespace {

using detail::call_host;
using detail::Core;
using detail::define_sub;

constexpr Awaited a_host_function{"host", "a function of the host", Awaited::Source::World};

template <class Function>
struct HostFunction final : Object {
  HostFunction(Arity count, Function called) : arity(count), function(std::move(called)) {}

  // It is kept for the call, in which Perl may redefine the sub.
  static Ref<HostFunction> of(const Call& call) {
    auto& self = call.data().as<HostFunction>();
    if (call.size() < self.arity.least || call.size() > self.arity.most)
      binding::fail_usage(call, self.arity.least, self.arity.most);
    return self;
  }

  const Arity arity;
  const Function function;
};
using Plain = HostFunction<std::function<List(const List&)>>;
using Asynchronous = HostFunction<std::function<Canceller(const List&, Completion)>>;

void call_plain(Call& call) {
  const Ref<Plain> self = Plain::of(call);
  List results;
  call_host([&] { results = self->function(detail::to_host(call.arguments)); });
  call.results = detail::to_perl(results);
}

// Waits for one operation. The Completion that the host holds finds it through `self_`, under the lock.
class Operation final : public skein::Continuation {
 public:
  explicit Operation(Want want) : want_(want) {}

  void start(const Asynchronous& called, Values arguments) {
    const auto complete = [weak_core = Core::current().weak_from_this(), weak = std::weak_ptr(self_)](
                              std::exception_ptr error, List results) {
      if (const std::shared_ptr<Core> core = weak_core.lock())
        core->submit([weak, error = std::move(error), results = std::move(results)]() mutable {
          if (const std::shared_ptr<Operation*> self = weak.lock()) (*self)->finish(error, std::move(results));
        });
    };
    call_host([&] { cancel_ = called.function(detail::to_host(arguments), complete); });
  }

 private:
  void finish(std::exception_ptr error, List results) {
    self_ = nullptr;
    error_ = std::move(error);
    results_ = std::move(results);
    wake_all(waiting_, Wake::Ready);
  }

  bool eval(Interpreter& interpreter) override {
    Thread& thread = Thread::current();
    thread.take_wake();
    if (self_) {
      thread.wait_in(waiting_);
      thread.park(a_host_function);
      return true;
    }
    if (error_) detail::raise_exception(error_);
    skein::List results = detail::to_perl(results_);
    if (want_ == Want::Scalar) results = {results.empty() ? skein::Value() : results.pop()};
    return return_to_back(interpreter, results);
  }
  void setr(Values /*results*/) override {}
  void abandon() override {
    if (std::exchange(self_, nullptr) && cancel_) call_host(cancel_);
  }

  const Want want_;
  std::shared_ptr<Operation*> self_ = std::make_shared<Operation*>(this);  // Null once it is over.
  Canceller cancel_;
  WaitQueue waiting_;
  std::exception_ptr error_;
  List results_;
};

void call_asynchronous(Call& call) {
  const Ref<Asynchronous> self = Asynchronous::of(call);
  Thread::current().check_may_block();
  const Ref<Operation> operation = make<Operation>(call.want);
  operation->start(*self, call.arguments);
  delegate(call, operation);
}

}  // namespace

void Runtime::define_untyped(std::string_view name, Arity arity, std::function<List(const List&)> function) {
  core_->perform([&] { define_sub(name, call_plain, make<Plain>(arity, std::move(function))); });
}

void Runtime::define_async(std::string_view name, Arity arity,
                           std::function<Canceller(const List&, Completion)> start) {
  if (!core_->loop()) throw Error("An asynchronous function needs a runtime that is on a loop");
  core_->perform([&] { define_sub(name, call_asynchronous, make<Asynchronous>(arity, std::move(start))); });
}

void Runtime::define_class(std::type_index type, std::string_view name) {
  core_->perform([&] { core_->class_names[type] = name; });
}

}  // namespace skein::api
