// A buffer argument of the Compress::Raw modules: a scalar or a reference to one. It is read once.
#pragma once

#include <string>

#include "vm/base/failure.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/builtins/string_edit.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {

// A safepoint in the middle of a library stream's input, which another thread could replace meanwhile.
template <class State>
void pause_stream(State& state) {
  const auto input = std::pair(state.next_in, state.avail_in);
  state.avail_in = 0;
  safepoint(undivided_work);
  std::tie(state.next_in, state.avail_in) = input;
}

class CompressionBuffer {
 public:
  // `method` and `role` are for messages: "Zlib::Deflate::deflate" and "input".
  CompressionBuffer(Scalar& argument, std::string_view method, std::string_view role)
      : variable_(argument), method_(method), role_(role) {
    value_ = variable_->get();
    if (!value_.is_reference()) return;
    if (!value_.is(Tag::ScalarRef)) refuse("is not a SCALAR reference");
    variable_ = value_.as<Scalar>();
    value_ = variable_->get();
    if (value_.is_reference()) refuse("is a reference to a reference");
  }

  Scalar& variable() const { return *variable_; }

  Ref<String> take_bytes() {
    const Value value = std::move(value_);
    Ref<String> bytes = value.is_defined() ? to_string(value) : String::make("");
    if (bytes->is_utf8() && !(bytes = downgraded(*bytes)))
      fail("Wide character in Compress::Raw::" + std::string(method_) + " " + std::string(role_) + " parameter");
    return bytes;
  }

  // What output is to be added to. The caller must set the variable to the result.
  StringBuilder start_output(bool appends) {
    if (variable_->has(Referent::ReadOnly)) refuse("is read-only");
    if (!appends) return StringBuilder();
    Ref<String> bytes = take_bytes();
    release_for_editing(*variable_, *bytes);
    return StringBuilder(std::move(bytes));
  }

  // Has `produce` add to the output. The variable gets what there is, even if a safepoint in that unwinds.
  template <class Producer>
  void fill(StringBuilder& out, const Producer& produce) {
    if (completes(produce)) return;
    if (!variable_->magic()) variable_->set(out.finish());
    throw Unwinding{};
  }

 private:
  [[noreturn]] void refuse(std::string_view problem) const {
    fail(std::string(method_.substr(method_.rfind(':') + 1)) + ": buffer parameter " + std::string(problem));
  }

  Ref<Scalar> variable_;
  Value value_;
  std::string_view method_, role_;
};

}  // namespace skein
