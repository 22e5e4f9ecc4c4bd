// A C library takes one OS thread for one caller. So while a thread is parked inside a call on some object, others that
// call on that object wait their Turn.
//
// Objects that stand for one connection share a turn, as a statement does with its database handle: an object gets a
// new one when a call on it opens a socket, and otherwise that of an argument of the call which blesses it.
#pragma once

#include "runtime/xs/activation.hpp"
#include "scheduler/core/thread.hpp"

namespace skein::xs {

class Turn final : public Object {
 public:
  // Before the C code of a call runs. It may wait, or be unwound.
  static void await(Activation& activation);
  static void claim(Activation& parking);
  static void note_connection(Activation& activation);
  static void note_new_object(Activation& activation, Referent& object);
  void release();  // To the thread that has waited longest.

 private:
  const Thread* holder_ = nullptr;
  WaitQueue waiters_;
};

// The object that a value refers to, or that is tied to. Null if it is none.
Referent* object_behind(const Value& slot);

}  // namespace skein::xs
