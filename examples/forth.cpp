// A second language on Skein's machine: a small Forth whose words are continuations.
//
//   forth script.pl      runs Perl, in which Forth::run($source, @stack) gives the stack that the source leaves.
//
// It has integers, + - * < dup drop swap, `: name ... ;`, `if ... else ... then`, `begin ... until`, and `&name`,
// which replaces the top of the stack with what that Perl sub returns for it. Nothing here knows of threads, yet Forth
// is scheduled, preempted and cancelled like Perl, and a `die` passes through it.
#include <fstream>
#include <iostream>
#include <iterator>
#include <map>
#include <sstream>

#include "runtime/core/runtime.hpp"
#include "scheduler/core/scheduler.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

using Words = std::vector<std::string>;

struct Dictionary : Object {
  std::map<std::string, Words> definitions;
};

// One call of a word: what is left of its definition, and the stack that it shares with its caller.
class Word final : public Continuation {
 public:
  enum class Caller : std::uint8_t { Perl, Forth };
  Word(Words body, Array& stack, Caller caller) : body_(std::move(body)), stack_(stack), caller_(caller) {}

  bool eval(Interpreter& interpreter) override {
    if (next_ == body_.size())
      return return_to_back(interpreter, caller_ == Caller::Perl ? Values(stack_->begin(), stack_->end()) : Values());
    const std::string word = body_[next_++];
    if (const auto defined = definitions().find(word); defined != definitions().end())
      enter_chain(interpreter, make<Word>(defined->second, *stack_, Caller::Forth));
    else if (word.starts_with('&'))
      enter_chain(interpreter, pending_call(*to_code(word.substr(1)), Want::List, List{pop()}));
    else if (!control_flow(word) && !primitive(word)) fail("Unknown Forth word \"" + word + "\"");
    return true;
  }
  void setr(Values results) override { stack_->append(results); }
  Scope lexical() override { return {{"@*stack", Value::reference(*stack_)}}; }

 private:
  static std::map<std::string, Words>& definitions() { return machine().state<Dictionary>().definitions; }

  Value pop() {
    if (stack_->size() == 0) fail("Forth stack underflow");
    return load(stack_->pop());
  }

  // Goes to just after the `end` or `middle` that belongs to the construct which `start` has opened.
  void skip(std::string_view start, std::string_view middle, std::string_view end) {
    for (int depth = 0; next_ < body_.size();) {
      const std::string& word = body_[next_++];
      if (depth == 0 && (word == middle || word == end)) return;
      depth += (word == start) - (word == end);
    }
    fail("Forth's \"" + std::string(start) + "\" has no \"" + std::string(end) + "\"");
  }

  bool control_flow(const std::string& word) {
    if (word == ":") {
      const auto name = body_.begin() + static_cast<std::ptrdiff_t>(next_);
      skip(":", ";", ";");
      const auto end = body_.begin() + static_cast<std::ptrdiff_t>(next_ - 1);
      if (name == end) fail("A Forth definition needs a name");
      definitions()[*name] = Words(name + 1, end);
    } else if (word == "else" || (word == "if" && !truth(pop()))) {
      skip("if", "else", "then");
    } else if (word == "begin") {
      loops_.push_back(next_);
    } else if (word == "until" && !loops_.empty()) {
      if (truth(pop())) loops_.pop_back();
      else next_ = loops_.back();
    } else {
      return word == "if" || word == "then";
    }
    return true;
  }

  bool primitive(const std::string& word) {
    if (looks_like_number(word)) {
      stack_->push(to_int(word));
    } else if (word == "dup" || word == "drop") {
      const Value top = pop();
      if (word == "dup") stack_->append(List{top, top});
    } else if (word == "swap") {
      stack_->append(List{pop(), pop()});
    } else if (word == "+" || word == "-" || word == "*" || word == "<") {
      const double right = to_double(pop()), left = to_double(pop());
      stack_->push(word == "+" ? left + right : word == "-" ? left - right : word == "*" ? left * right : left < right);
    } else {
      return false;
    }
    return true;
  }

  const Words body_;
  const Ref<Array> stack_;
  const Caller caller_;
  std::size_t next_ = 0;
  std::vector<std::size_t> loops_;  // Where each `begin` that is open goes back to.
};

void define_forth() {
  Package("Forth").define("run", [](Call& call, const Value& source, Values arguments) {
    std::istringstream text(to_utf8(source));
    const Ref<Array> stack = Array::make();
    for (const Value& argument : arguments) stack->push(argument);
    delegate(call, make<Word>(Words(std::istream_iterator<std::string>(text), {}), *stack, Word::Caller::Perl));
  });
}

}  // namespace
}  // namespace skein

int main(int count, char** arguments) {
  std::ifstream file(count == 2 ? arguments[1] : "");
  if (!file) {
    std::cerr << "Usage: forth script.pl\n";
    return 2;
  }
  skein::Scheduler scheduler;
  skein::Runtime runtime(scheduler);
  runtime.start({.name = arguments[1], .source = {std::istreambuf_iterator<char>(file), {}}}, skein::define_forth);
  scheduler.run();
  return runtime.exit_status();
}
