// One Perl instance. Runtimes share nothing, and any OS thread may use any of them: each has a lock of its own.
#pragma once

#include <map>

#include "event_loop.hpp"
#include "functions.hpp"
#include "scheduling.hpp"

namespace skein::api {

// Classes of operation that a script can be denied. Combine them with |.
enum class Deny : std::uint8_t { Nothing = 0, Files = 1, Network = 2, Process = 4, All = 7 };
constexpr Deny operator|(Deny left, Deny right) {
  return static_cast<Deny>(static_cast<unsigned>(left) | static_cast<unsigned>(right));
}

// Zero turns off preemption, or a limit.
struct Options {
  std::chrono::nanoseconds preempt{};  // How long a green thread runs before another that is ready may.
  std::size_t max_memory = 0;          // In bytes.
  std::uint64_t max_ops = 0;           // Over the runtime's whole life.
  std::uint64_t max_depth = 0;         // Calls in progress in one green thread.
  Deny denied = Deny::Nothing;
  std::vector<std::string> include{};                              // Folders for the front of @INC.
  std::chrono::nanoseconds turn = std::chrono::microseconds(500);  // How long Perl keeps the host's loop at a time.
  std::chrono::nanoseconds grace =
      std::chrono::milliseconds(500);  // How long Perl may clean up, once it has been told to stop.
  double weight = 1;                   // Busy runtimes on one executor get processor time in proportion.
  // All of %ENV. Without it that is the host's, or empty if anything is denied.
  std::optional<std::map<std::string, std::string>> environment{};
};

struct Stats {
  std::chrono::nanoseconds cpu_time{};
  std::size_t memory = 0, peak_memory = 0;  // In bytes, as `max_memory` counts them.
  std::size_t threads = 0;                  // Green threads that are alive, one for each call in progress among them.
  std::uint64_t calls = 0;                  // That the host has made so far.
  std::chrono::nanoseconds longest_turn{};  // A synchronous call on a loop is one.
};

enum class Stream : std::uint8_t { Output, Errors };

// Something for Perl to run.
struct Request {
  enum class Form : std::uint8_t {
    Source,  // `target` is its text, and `file` what messages call it.
    Sub,     // `target` is a name or a code reference.
    Method,  // `target` is a name, and the first argument the invocant.
  };

  Form form;
  Value target;
  List arguments{};
  Context context = Context::Scalar;
  std::string file{};
  // For the call and the threads that it starts; zero is no limit. Past either they are cancelled, their cleaning up is
  // cut off after Options::grace, and the call fails with Error::Kind::Budget.
  std::chrono::nanoseconds max_time{};  // Processor time.
  std::uint64_t max_ops = 0;
};

class Runtime {
 public:
  // On its own: green threads run, and may block, during a call from the host, which waits for its result.
  explicit Runtime(const Options& options = {});
  // On the host's loop, which it never blocks: a synchronous call dies if it would have to wait.
  explicit Runtime(std::shared_ptr<EventLoop> loop, const Options& options = {});
  template <class Executor>
    requires requires(Executor executor) { executor.execute(std::function<void()>()); }
  explicit Runtime(const Executor& executor, const Options& options = {});  // In <skein/asio.hpp>.
  // Cancels the threads, runs END blocks and destructors, and frees everything. Not from inside a host function.
  ~Runtime();
  Runtime(Runtime&& other) noexcept = default;
  Runtime& operator=(Runtime&& other) noexcept;

  // These give the result in scalar context, and throw Error if Perl dies.
  Value eval(std::string_view source, std::string file = {});
  Value load(const std::string& path);
  Value call(const Value& sub, const List& arguments = {});
  Value call_method(const Value& invocant, std::string_view name, const List& arguments = {});
  List call_list(const Value& sub, const List& arguments = {});
  List run(Request request);

  // Each runs in a new green thread. They are in <skein/asio.hpp>, and complete with void(std::exception_ptr, Value),
  // or for `async_run` with a List.
  template <class Token>
  auto async_eval(std::string_view source, Token&& token);
  template <class Token>
  auto async_call(Value sub, List arguments, Token&& token);
  template <class Token>
  auto async_call_method(Value invocant, std::string_view name, List arguments, Token&& token);
  template <class Token>
  auto async_run(Request request, Token&& token);
  // What those are made of. `completion` is called with the lock held, and must only pass the outcome on.
  Canceller start(Request request, Completion completion);

  // Ends it as the destructor does, but in turns, and completes with void(). It may be destroyed meanwhile.
  template <class Token>
  auto async_close(Token&& token);
  void start_closing(std::function<void()> completion);  // What that is made of.
  // Ends it with no more Perl run. Any OS thread may call this, even while another is in a synchronous call.
  void kill();

  // See <skein/scheduling.hpp>.
  void set_policy(std::unique_ptr<Policy> policy);
  void set_run_loop(std::unique_ptr<RunLoop> loop);
  void define_continuation(std::string_view name, std::function<std::unique_ptr<Continuation>(const List&)> start);

  // A sub whose arguments and result are converted by the function's C++ types. A method of a class takes the object
  // first. An exception that the function throws is a `die`.
  template <class Function>
  void define(std::string_view name, Function function) {
    detail::Definition<typename detail::SignatureOf<Function>::Result>::add(
        *this, name, std::make_shared<Function>(std::move(function)));
  }
  void define_untyped(std::string_view name, Arity arity, std::function<List(const List&)> function);
  // The calling green thread parks until the operation completes. The runtime must be on a loop.
  void define_async(std::string_view name, Arity arity, std::function<Canceller(const List&, Completion)> start);
  // The package that a std::shared_ptr<T> is blessed into.
  template <class T>
  void define_class(std::string_view name) {
    define_class(typeid(T), name);
  }

  // Package variables, by a name with no sigil. They are created if need be.
  Scalar scalar(std::string_view name);
  Array array(std::string_view name);
  Hash hash(std::string_view name);
  Value code(std::string_view name);  // Undef if there is no such sub.

  Scalar new_scalar(const Value& value = {});
  Array new_array(const List& elements = {});
  Hash new_hash(const List& keys_and_values = {});
  Value format(std::string_view format, const List& arguments);  // Perl's sprintf.

  // Has `sink` called with the bytes of each write to STDOUT or STDERR.
  void redirect(Stream stream, std::function<void(std::string_view)> sink);
  // Runs the program's handler in %SIG, if it has one. A runtime catches no signal of the process by itself.
  void send_signal(int signal);
  std::optional<int> exit_status() const;  // Nothing until the program has ended.
  std::size_t memory_in_use() const;
  Stats stats() const;                      // As they were at the end of the last turn or call. It never waits for one.
  std::shared_ptr<EventLoop> loop() const;  // Null for a runtime on its own.

 private:
  void define_class(std::type_index type, std::string_view name);

  std::shared_ptr<detail::Core> core_;
};

}  // namespace skein::api
