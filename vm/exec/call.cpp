#include "vm/object/call.hpp"

#include <boost/container/small_vector.hpp>
#include "vm/exec/arguments.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/exec/native.hpp"
#include "vm/object/array.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

// Puts a Callback on the chain for a C++ scope.
class Nesting {
 public:
  explicit Nesting(Callback& callback)
      : interpreter_(*thread_state().interpreter),
        callback_(callback),
        was_nested_(std::exchange(thread_state().is_nested, true)) {
    const ThreadVariables* variables = thread_state().variables_if_any();
    const bool is_compiler = variables && variables->compiling_from == interpreter_.continuation();
    callback.compiling = is_compiler ? variables->compiling : nullptr;
    callback.set_back(interpreter_.go_to(callback));
  }
  ~Nesting() {
    interpreter_.go_to(callback_.back());
    callback_.set_back(nullptr);
    thread_state().is_nested = was_nested_;
  }
  Nesting(const Nesting&) = delete;
  Nesting& operator=(const Nesting&) = delete;

 private:
  Interpreter& interpreter_;
  Callback& callback_;
  const bool was_nested_;
};

// The results are left in the callback. False if an unwind is pending instead.
bool chain_returns(Callback& callback, Ref<Continuation> top) {
  check_stack_headroom();
  const Nesting nesting(callback);
  Interpreter& interpreter = *thread_state().interpreter;
  enter_chain(interpreter, std::move(top));
  while (interpreter.run() != Stop::Finished) machine().host.suspend();
  return !callback.was_unwound;
}

void run_chain(Callback& callback, Ref<Continuation> top) {
  if (!chain_returns(callback, std::move(top))) throw Unwinding{};
}

// Absent for an unwind.
[[gnu::flatten]] Value run_for_one(Callback& callback, Ref<Frame> frame) {
  callback.wants_one = true;
  return chain_returns(callback, std::move(frame)) ? std::move(callback.result) : Value::absent();
}

[[gnu::always_inline]] inline Value unless_unwound(Value result, const Callback& callback) {
  if (callback.was_unwound) throw Unwinding{};
  return result;
}

Ref<Frame> frame_for_block(Code& code, Array* arguments) {
  Ref<Frame> frame = arguments ? Frame::make(code, Want::Scalar, *arguments) : Frame::make(code, Want::Scalar);
  if (!arguments) frame->pass({});
  return frame;
}

List call_native(Code& code, Values arguments, Want want) {
  check_stack_headroom();
  const Ref<Native> native = static_cast<Native&>(*code.routine);
  boost::container::small_vector<Value, 6> copies(arguments.begin(), arguments.end());
  const Values own(copies.data(), copies.size());
  resolve_arguments(own, native->arguments == Native::Arguments::Aliased ? Passing::Aliases : Passing::Copies);
  if (native->transfers_control) {
    const Ref<Callback> callback = make<Callback>();
    run_chain(*callback, pending_action([&] { call_in_place(code, own, want); }));
    return std::move(callback->results);
  }
  for (;;) {
    Call call(code, own, want);
    native->function(call);
    if (call.outcome() == Call::Outcome::Unwind) throw Unwinding{};
    if (call.has_result) call.results.push(std::move(call.result));
    if (call.outcome() == Call::Outcome::Delegate) {
      const Ref<Callback> callback = make<Callback>();
      run_chain(*callback, call.result.as<Continuation>());
      return std::move(callback->results);
    }
    if (call.outcome() != Call::Outcome::Finished) machine().host.suspend();
    if (call.outcome() != Call::Outcome::Retry) return std::move(call.results);
  }
}

Value last_of(List values) { return values.empty() ? Value() : values.pop(); }

Value run_source(std::string text, const Site* site, Encoding encoding) {
  SourceUnit unit;
  unit.origin = SourceUnit::Origin::Eval;
  unit.name = String::make("(eval " + std::to_string(++machine().eval_count) + ")");
  unit.text = std::move(text);
  unit.is_characters = encoding == Encoding::Utf8;
  unit.site = site;
  return call_scalar(*machine().compiler.compile(std::move(unit)));
}

}  // namespace

List call(Code& code, Values arguments, Want want) {
  const Ref<Code> held = code.is_defined() ? Ref<Code>(code) : to_code(Value::reference(code));
  List results;
  if (held->routine->form == Routine::Form::Compiled) {
    const Ref<Callback> callback = make<Callback>();
    Ref<Frame> frame = Frame::make(*held, want);
    frame->pass(arguments);
    run_chain(*callback, std::move(frame));
    return std::move(callback->results);
  }
  if (held->routine->form == Routine::Form::Native) {
    results = call_native(*held, arguments, want);
  } else {
    const auto& routine = static_cast<const ConstantRoutine&>(*held->routine);
    if (routine.is_list && want != Want::List) return {routine.values.size()};
    for (const Value& value : routine.values) results.push(load(value));
  }
  return want == Want::Scalar ? List{last_of(std::move(results))} : std::move(results);
}

Value call_scalar(Code& code, Values arguments) {
  if (!code.is_defined() || code.routine->form != Routine::Form::Compiled)
    return last_of(call(code, arguments, Want::Scalar));
  const Ref<Callback> callback = make<Callback>();
  Ref<Frame> frame = Frame::make(code, Want::Scalar);
  frame->pass(arguments);
  return unless_unwound(run_for_one(*callback, std::move(frame)), *callback);
}

bool call_through(Callback& callback, Code& code, Values arguments, Want want) {
  if (!code.is_defined() || code.routine->form != Routine::Form::Compiled)
    return completes([&] { callback.results = call(code, arguments, want); });
  Ref<Frame> frame = Frame::make(code, want);
  frame->pass(arguments);
  return chain_returns(callback, std::move(frame));
}

List continue_on_fresh_stack(const std::function<void()>& action) {
  const Ref<Callback> callback = make<Callback>();
  {
    const Nesting nesting(*callback);
    machine().host.leave_stack(pending_action(action));
  }
  if (callback->was_unwound) throw Unwinding{};
  return std::move(callback->results);
}

bool call_returns(Code& code, Values arguments) { return call_through(*make<Callback>(), code, arguments, Want::Void); }

void call_cleanup(Code& code, Values arguments) {
  const Ref<Callback> callback = make<Callback>();
  callback->is_cleanup = true;
  if (!call_through(*callback, code, arguments, Want::Void)) throw Unwinding{};
}

Value call_scalar(Code& code, std::initializer_list<Value> arguments) { return call_scalar(code, List(arguments)); }

List call_method(std::string_view name, Values arguments, Want want) {
  const Value invocant = load(arguments[0]);
  const Ref<String> method = String::from_utf8(name);
  Code* found = invocant.blessed() ? invocant.blessed()->find_method(*method) : nullptr;
  return call(found && found->is_defined() ? *found : *resolve_method(invocant, *method), arguments, want);
}

Value call_method(std::string_view name, std::initializer_list<Value> arguments) {
  return last_of(call_method(name, List(arguments), Want::Scalar));
}

List call_builtin(std::string_view name, Values arguments, Want want) {
  return call(builtin_code(name), arguments, want);
}

bool reads_arguments(const Code& code) {
  return code.routine && code.routine->form == Routine::Form::Compiled &&
         static_cast<const Body&>(*code.routine).arguments != Body::Arguments::Unused;
}

bool only_reads_arguments(const Code& code) {
  if (!code.routine) return false;
  if (code.routine->form == Routine::Form::Native)
    return static_cast<const Native&>(*code.routine).arguments == Native::Arguments::Copied;
  return code.routine->form != Routine::Form::Compiled ||
         static_cast<const Body&>(*code.routine).arguments <= Body::Arguments::Viewed;
}

Ref<Array> arguments_for_block(const Code& block) {
  Frame* frame = reads_arguments(block) ? current_frame() : nullptr;
  if (!frame) return nullptr;
  if (const Value& built = frame->slots()[frame->body.arguments_slot()]; built.is(Tag::ArrayRef))
    return built.as<Array>();
  List aliases;
  for (Value& argument : frame->arguments.subspan(frame->shifted)) aliases.push(alias_argument(argument));
  return Array::make(aliases);
}

RepeatedCall::RepeatedCall(Code& code) : code_(code), callback_(make<Callback>()) {
  callback_->block_arguments = arguments_for_block(code);
}
RepeatedCall::~RepeatedCall() = default;

Callback& RepeatedCall::callback() const { return *callback_; }

Value RepeatedCall::operator()() { return unless_unwound(result_or_absent(), *callback_); }

Value RepeatedCall::result_or_absent() {
  if (!code_->is_defined() || code_->routine->form != Routine::Form::Compiled) return call_scalar(*code_);
  return run_for_one(*callback_, frame_for_block(*code_, callback_->block_arguments.get()));
}

Value call_scalar(Callback& callback, Code& code, Array* arguments) {
  return unless_unwound(run_for_one(callback, frame_for_block(code, arguments)), callback);
}

void require_module(std::string_view name) {
  const int os_error = thread_state().os_error;
  std::string file;
  for (const char byte : name) file += byte == '\\' || byte == '\'' ? std::string{'\\', byte} : std::string{byte};
  for (std::size_t at = 0; (at = file.find("::")) != std::string::npos;) file.replace(at, 2, "/");
  run_source("CORE::require '" + file + ".pm'", nullptr, Encoding::Utf8);
  thread_state().os_error = os_error;
}

Value evaluate(String& source) { return run_source(std::string(source.view()), &current_site(), source.encoding()); }

}  // namespace skein
