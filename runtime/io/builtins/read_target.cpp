// Storing input at an offset in a scalar.
#include "runtime/io/builtins/read_target.hpp"

#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/text/position_keeper.hpp"

namespace skein {

ReadTarget::ReadTarget(const Value& reference, std::int64_t offset) {
  if (!reference.is(Tag::ScalarRef) || reference.referent().has(Referent::ReadOnly)) fail_read_only();
  scalar_ = reference.as<Scalar>();
  if (!scalar_->value.is_defined()) scalar_->set("");
  if (offset == 0) return;
  if (scalar_->has(Scalar::guarded) || !scalar_->value.is_string()) {
    const Value value = scalar_->get();
    fetched_ = value.is_defined() ? to_string(value) : String::make("");
  }
  if (offset < 0) offset += static_cast<std::int64_t>((fetched_ ? *fetched_ : scalar_->value.as_string()).length());
  if (offset < 0) fail("Offset outside string");
  offset_ = static_cast<std::size_t>(offset);
  if (offset_ > String::max_size) fail("Out of memory during string extend");
}

Ref<String> ReadTarget::joined_with(TextView input) {
  if (offset_ == 0) return String::make(input);
  // Another thread may have changed the scalar while this one waited.
  if (!fetched_) fetched_ = scalar_->value.is_string() ? scalar_->value.take_string() : String::make("");
  const std::size_t length = fetched_->length();
  const std::size_t kept = fetched_->byte_offset(offset_);
  const PositionKeeper positions(*fetched_, kept, fetched_->size() - kept);
  StringBuilder text(std::move(fetched_));
  text.string().set_size(kept);
  if (offset_ > length) text.append(offset_ - length, '\0');
  text.append(input);
  positions.restore(text.string(), text.string().view().substr(kept));
  return text.finish();
}

List tied_read_arguments(Values arguments) {
  List passed{arguments[1].is(Tag::ScalarRef) ? alias(arguments[1].as<Scalar>()) : arguments[1]};
  for (const Value& argument : arguments.subspan(2)) passed.push(argument);
  return passed;
}

std::size_t to_length(const Value& length) {
  const std::int64_t count = to_int(length);
  if (count < 0) fail("Negative length");
  return static_cast<std::size_t>(count);
}

}  // namespace skein
