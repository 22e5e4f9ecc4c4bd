// `use Skein`: the scheduler as Perl sees it. Each of its objects is a blessed scalar that holds a C++ object.
#pragma once

#include <typeinfo>

#include "vm/exec/binding.hpp"
#include "vm/value/stash.hpp"

namespace skein {

class Thread;

Ref<Scalar> wrap(Ref<Object> object, Stash& package);
// For a constructor, which a subclass may inherit: the class that it was called on.
Stash& class_of(const Value& invocant);

[[noreturn]] void fail_invocant(const Call& call);

// The object that a method was called on, having checked that `arguments` more came with it.
template <class T>
T& self(const Call& call, std::size_t least = 0, std::size_t most = 0) {
  const Value* held = call[0].is(Tag::ScalarRef) ? &call[0].as<Scalar>().value : nullptr;
  if (!held || !held->is(Tag::Object)) fail_invocant(call);
  Object& object = held->as<Object>();
  if (typeid(object) != typeid(T)) fail_invocant(call);
  if (call.size() - 1 - least > most - least) binding::fail_usage(call, least + 1, most + 1);
  return static_cast<T&>(object);
}

// The same object each time, for as long as the thread lives.
Value thread_object(Thread& thread);
// An object of Skein::Cancelled or Skein::Timeout, which reads as its message.
Value error_object(std::string_view class_name, std::string_view message);

void define_threads();
void define_channels();
void define_events();

}  // namespace skein
