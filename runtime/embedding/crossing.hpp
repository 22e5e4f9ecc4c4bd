// Values, errors and calls as they cross between the host and the VM. But for Held and Access, all of this needs a
// green thread of the runtime to be running.
#pragma once

#include "runtime/embedding/task.hpp"
#include "vm/object/errors.hpp"

namespace skein::api::detail {

// One count of something in a runtime's heap.
class Held {
 public:
  explicit Held(const skein::Value& held);
  ~Held();
  Held(const Held&) = delete;
  Held& operator=(const Held&) = delete;

  const std::shared_ptr<Core> core;
  const Value::Type type;
  const bool is_reference;
  union {
    mutable skein::Value value;  // In a union so that it is not released once the heap has gone.
  };
};

// The contents of an array or a hash that Perl has not seen yet.
struct Literal {
  Value::Type type;
  List items;
};

class Access {
 public:
  static const auto& data(const Value& value) { return value.data_; }
  template <class T>
  static const T* get(const Value& value) {
    return std::get_if<T>(&value.data_);
  }
  static const Held* held(const Value& value) {
    const auto* held = get<std::shared_ptr<const Held>>(value);
    return held ? held->get() : nullptr;
  }
  template <class T>
  static Value make(T data) {
    Value value;
    value.data_ = std::move(data);
    return value;
  }
};

Value to_host(const skein::Value& slot);
List to_host(Values slots);
skein::Value to_perl(const Value& value);
skein::List to_perl(const List& values);
Ref<String> formatted(std::string_view format, const List& arguments);
const Foreign* foreign_in(const skein::Value& reference);  // Null unless it is an object of the host's.

// `site` is where it was thrown, if that is known. A place that the message names comes first.
Error to_error(const skein::Value& error, const Site* site);
Error error_with_location(const std::string& message, Value value, Error::Kind kind, const Site* site = nullptr);
std::vector<Error::Frame> frames_in_progress();
std::string message_of(const std::exception_ptr& error);
[[noreturn]] void raise_exception(const std::exception_ptr& error);

// What `action` throws, if anything. Perl's own unwinding passes through, as does the destruction of a stack.
std::exception_ptr exception_from(const std::function<void()>& action);
// Runs the host's code for Perl. An exception becomes a `die`; an `exit` or a cancellation that it swallowed goes on.
void call_host(const std::function<void()>& function);

Ref<skein::Continuation> call_for(const Request& request);
void define_sub(std::string_view name, Native::Function function, Ref<Object> data);
skein::List run_to_end(Ref<skein::Continuation> top);  // In a nested run loop.

}  // namespace skein::api::detail
