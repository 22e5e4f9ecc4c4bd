// `use Skein`: the scheduler as Perl sees it. Each of its objects is a blessed scalar that holds a C++ object.
#pragma once

#include <typeinfo>

#include "vm/exec/binding.hpp"
#include "vm/object/stash.hpp"

namespace skein {

class Thread;

Ref<Scalar> wrap(Ref<Object> object, Stash& package);
// For a constructor, which a subclass may inherit: the class that it was called on.
Stash& class_of(const Value& invocant);

inline Value new_object(Ref<Object> object, const Value& invocant) {
  return Value::reference(*wrap(std::move(object), class_of(invocant)));
}

// Null if the value is not such an object.
template <class T>
[[gnu::always_inline]] inline T* unwrap(const Value& value) {
  const Value* held = value.is(Tag::ScalarRef) ? &value.as<Scalar>().value : nullptr;
  Object* object = held && held->is(Tag::Object) ? &held->as<Object>() : nullptr;
  return object && typeid(*object) == typeid(T) ? static_cast<T*>(object) : nullptr;
}

[[noreturn]] void fail_invocant(const Call& call);

// The object that a method was called on, having checked how many more arguments came with it.
template <class T>
[[gnu::always_inline]] inline T& self(const Call& call, std::size_t least = 0, std::size_t most = 0) {
  T* object = unwrap<T>(call[0]);
  if (!object) fail_invocant(call);
  if (call.size() - 1 - least > most - least) binding::fail_usage(call, least + 1, most + 1);
  return *object;
}

// A code reference to an anonymous native, which finds `data` in its Call.
Value native_closure(Native::Function function, Value data);
// Fails, naming `user`, unless it is a number.
double seconds_argument(const Value& seconds, std::string_view user);

// Fails, naming `user`, unless it can be called.
Ref<Code> code_argument(const Value& code, std::string_view user);
// The same object each time, for as long as the thread lives.
Value thread_object(Thread& thread);
// An object of Skein::Cancelled or Skein::Timeout, which reads as its message.
Value error_object(std::string_view class_name, std::string_view message);

void define_threads();
void define_channels();
void define_choose();
void define_events();
void define_locks();
void define_blocks();
void define_generators();
void define_continuations();
void define_interpreters();

}  // namespace skein
