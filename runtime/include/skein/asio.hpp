// Perl on a Boost.Asio executor: the runtime's turns, its asynchronous calls, and host functions that are coroutines.
// It is all inline, on top of EventLoop, Runtime::start and Runtime::define_async.
#pragma once

#include <utility>  // Asio 1.81 uses std::exchange without it.

#include <boost/asio/any_io_executor.hpp>
#include <boost/asio/associated_cancellation_slot.hpp>
#include <boost/asio/awaitable.hpp>
#include <boost/asio/bind_cancellation_slot.hpp>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/posix/stream_descriptor.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/strand.hpp>
#include <boost/asio/use_awaitable.hpp>

#include "skein.hpp"

namespace skein::api {
namespace detail {

namespace asio = boost::asio;

class AsioLoop final : public EventLoop {
 public:
  explicit AsioLoop(asio::any_io_executor executor) : executor_(std::move(executor)), timer_(executor_) {}
  ~AsioLoop() override {
    if (descriptor_) descriptor_->release();
  }
  AsioLoop(const AsioLoop&) = delete;
  AsioLoop& operator=(const AsioLoop&) = delete;

  static asio::any_io_executor executor_of(const Runtime& runtime) {
    const auto loop = std::dynamic_pointer_cast<AsioLoop>(runtime.loop());
    if (!loop) throw Error("This needs a runtime that was given an Asio executor");
    return loop->executor_;
  }

  void post(Turn turn) override { asio::post(executor_, std::move(turn)); }
  bool shares_executor(const EventLoop& other) const override {
    const auto* same_kind = dynamic_cast<const AsioLoop*>(&other);
    return same_kind && same_kind->executor_ == executor_;
  }

  void wait_until(std::optional<Clock::time_point> time, Turn turn) override {
    timer_.expires_at(time.value_or(Clock::time_point::max()));
    if (time) timer_.async_wait(UnlessCancelled{std::move(turn)});
  }

  void wait_until_readable(std::optional<int> descriptor, Turn turn) override {
    if (descriptor_) descriptor_->cancel();
    if (!descriptor) return;
    if (!descriptor_) descriptor_.emplace(executor_, *descriptor);
    descriptor_->async_wait(asio::posix::descriptor_base::wait_read, UnlessCancelled{std::move(turn)});
  }

 private:
  struct UnlessCancelled {
    void operator()(const boost::system::error_code& error) const {
      if (error != asio::error::operation_aborted) turn();
    }
    Turn turn;
  };

  const asio::any_io_executor executor_;
  asio::steady_timer timer_;  // To make it opens the reactor, while a failure can still be the constructor's.
  std::optional<asio::posix::stream_descriptor> descriptor_;
};

template <class Result>
Result take_result(List results) {
  if constexpr (std::same_as<Result, List>) return results;
  else return results.empty() ? Value() : std::move(results.back());
}

// The initiation of a call. Until the handler has run, it counts as work on the runtime's executor and on its own.
template <class Result>
struct StartCall {
  template <class Handler>
  void operator()(Handler handler, Request request) const {
    using Executor = asio::associated_executor_t<Handler, asio::any_io_executor>;
    struct Pending {
      asio::executor_work_guard<asio::any_io_executor> runtime_work;
      asio::executor_work_guard<Executor> work;
      Handler handler;
    };
    const asio::any_io_executor own = AsioLoop::executor_of(*runtime);
    auto slot = asio::get_associated_cancellation_slot(handler);
    const Executor executor = asio::get_associated_executor(handler, own);
    std::shared_ptr<Pending> pending(
        new Pending{asio::make_work_guard(own), asio::make_work_guard(executor), std::move(handler)});

    // The slot is filled first: on another OS thread, the handler may run before `start` has returned.
    const auto cancel = std::make_shared<Canceller>();
    if (slot.is_connected())
      slot.assign([cancel](asio::cancellation_type type) {
        if (!!(type & asio::cancellation_type::terminal)) (*cancel)();
      });
    *cancel = runtime->start(std::move(request), [pending, executor](std::exception_ptr error, List results) mutable {
      asio::post(executor, [pending = std::move(pending), error, results = std::move(results)]() mutable {
        asio::get_associated_cancellation_slot(pending->handler).clear();
        std::move(pending->handler)(error, take_result<Result>(std::move(results)));
      });
    });
  }

  Runtime* runtime;
};

struct StartClosing {
  template <class Handler>
  void operator()(Handler handler) const {
    const asio::any_io_executor own = AsioLoop::executor_of(*runtime);
    const auto executor = asio::get_associated_executor(handler, own);
    runtime->start_closing([handler = std::make_shared<Handler>(std::move(handler)),
                            work = asio::make_work_guard(executor), runtime_work = asio::make_work_guard(own)] {
      asio::post(work.get_executor(), [handler] { std::move (*handler)(); });
    });
  }

  Runtime* runtime;
};

template <class Result, class Token>
auto async_request(Runtime& runtime, Request request, Token&& token) {
  return asio::async_initiate<Token, void(std::exception_ptr, Result)>(StartCall<Result>{&runtime}, token,
                                                                       std::move(request));
}

// The coroutine runs on a strand of its own, outside the runtime's lock and off its stacks.
template <class Result>
struct Definition<asio::awaitable<Result>> {
  template <class Function, class Kept>
  static asio::awaitable<List> await(std::shared_ptr<Function> function, Kept kept) {
    if constexpr (std::is_void_v<Result>) {
      co_await SignatureOf<Function>::call(*function, kept);
      co_return List();
    } else {
      Result result = co_await SignatureOf<Function>::call(*function, kept);
      co_return List(std::move(result));
    }
  }

  template <class Function>
  static void add(Runtime& runtime, std::string_view name, std::shared_ptr<Function> function) {
    const auto start = [function, executor = AsioLoop::executor_of(runtime)](const List& arguments, Completion done) {
      // Copies of the strand as an any_io_executor stay on the strand, the one in the signal's slot too: Asio counts
      // them with a fence, which ThreadSanitizer takes for a race.
      const auto strand = asio::make_strand(executor);
      const auto signal = std::make_shared<asio::cancellation_signal>();
      const auto finish = [signal, done](std::exception_ptr error, List results) {
        signal->slot().clear();
        done(error, std::move(results));
      };
      asio::post(strand, [function, strand, signal, finish, kept = SignatureOf<Function>::read(arguments)]() mutable {
        asio::co_spawn(strand, await(function, std::move(kept)), asio::bind_cancellation_slot(signal->slot(), finish));
      });
      return Canceller(
          [strand, signal] { asio::post(strand, [signal] { signal->emit(asio::cancellation_type::terminal); }); });
    };
    runtime.define_async(name, SignatureOf<Function>::arity, start);
  }
};

}  // namespace detail

template <class Executor>
  requires requires(Executor executor) { executor.execute(std::function<void()>()); }
Runtime::Runtime(const Executor& executor, const Options& options)
    : Runtime(std::make_shared<detail::AsioLoop>(executor), options) {}

template <class Token>
auto Runtime::async_eval(std::string_view source, Token&& token) {
  return detail::async_request<Value>(*this, {Request::Form::Source, source}, std::forward<Token>(token));
}

template <class Token>
auto Runtime::async_call(Value sub, List arguments, Token&& token) {
  return detail::async_request<Value>(*this, {Request::Form::Sub, std::move(sub), std::move(arguments)},
                                      std::forward<Token>(token));
}

template <class Token>
auto Runtime::async_call_method(Value invocant, std::string_view name, List arguments, Token&& token) {
  arguments.insert(arguments.begin(), std::move(invocant));
  return detail::async_request<Value>(*this, {Request::Form::Method, name, std::move(arguments)},
                                      std::forward<Token>(token));
}

template <class Token>
auto Runtime::async_close(Token&& token) {
  return boost::asio::async_initiate<Token, void()>(detail::StartClosing{this}, token);
}

template <class Token>
auto Runtime::async_run(Request request, Token&& token) {
  return detail::async_request<List>(*this, std::move(request), std::forward<Token>(token));
}

}  // namespace skein::api
