// A Perl object with the six methods, as a link in a chain of C++ continuations. Results, failures, jumps, `caller`
// and dynamic look-up reach the object through this. Its `eval` is called by the interpreter object instead, so a run
// loop stops here.
#pragma once

#include "vm/exec/continuation.hpp"

namespace skein {

class Scripted final : public Continuation {
 public:
  explicit Scripted(Value user_object) : object(std::move(user_object)) {}

  bool eval(Interpreter& /*interpreter*/) override { return false; }
  Continuation* back() override;
  void setr(Values results) override;
  Scope lexical() override;
  Handler catcher() override { return handler_from("catch"); }
  Handler control(const PendingUnwind& jump) override;
  void land(const Handler& handler) override;
  void abandon() override;

  const Value object;

 private:
  Value ask(std::string_view method);
  Handler handler_from(std::string_view method);

  Value back_object_;  // The last answer.
  Value handler_;
  bool is_mute_ = false;  // One of its methods is running or has died, or it has been abandoned: ask it nothing.
  bool has_handled_ = false;
};

// Fails, naming the method, unless the value is an object that has them all.
void check_methods(const Value& object, std::string_view role, std::initializer_list<std::string_view> methods);
void check_continuation_methods(const Value& object);

// The C++ continuation that stands for a continuation object; null for undef.
Ref<Continuation> link_to(const Value& continuation);
// An unwind is about to go on into that continuation.
void enter_linked(const Value& continuation);

}  // namespace skein
