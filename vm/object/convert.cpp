#include "vm/object/convert.hpp"

#include "vm/base/ascii.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"
#include "vm/object/realm.hpp"

namespace skein {

std::string to_utf8(const Value& slot) { return to_string(slot)->to_utf8(); }

Ref<String> to_bytes(const Value& slot) {
  Ref<String> bytes = downgraded(*to_string(slot));
  if (!bytes) fail("Wide character in " + current_operation());
  return bytes;
}

bool looks_like_number(const Value& value) {
  if (value.is_string()) return parse_number(value.as_string().view()).is_clean;
  if (value.is(Tag::Dual))
    return parse_number(value.as<Dual>().string->view()).is_clean || value.as<Dual>().number.is_defined();
  return value.is_number() || value.is(Tag::Bool);
}

std::string_view reference_type(const Referent& target) {
  switch (target.kind) {
    case Kind::Array: return "ARRAY";
    case Kind::Hash: return "HASH";
    case Kind::Code: return target.has(Referent::IsFormat) ? "FORMAT" : "CODE";
    case Kind::Glob: return "GLOB";
    case Kind::Io: return "IO";
    case Kind::ClassObject: return "OBJECT";
    default: break;
  }
  const Value& value = static_cast<const Scalar&>(target).value;
  if (target.has(Referent::IsLvalue)) return "LVALUE";
  if (const auto* element = value.is(Tag::Magic) ? dynamic_cast<ElementProxy*>(&value.as<Magic>()) : nullptr)
    return element->has_fetched_reference() ? "REF" : "SCALAR";
  if (value.is_reference()) return "REF";
  if (value.is(Tag::Glob)) return "GLOB";
  if (value.is(Tag::Regex)) return "REGEXP";
  return value.is(Tag::Dual) && value.as<Dual>().literal ? "VSTRING" : "SCALAR";
}

Ref<String> address_string(const Value& reference) {
  StringBuilder text(32);
  if (const Stash* package = reference.blessed()) {
    text.append(package->name->text());
    text.append("=");
  }
  text.append(reference_type(reference.referent()));
  text.append("(0x");
  text.append(hex_digits(visible_address(reference.referent())));
  text.append(")");
  return text.finish();
}

Value ref_of(const Value& value) {
  if (!value.is_reference()) return false;
  if (const Stash* package = value.blessed()) return package->name;
  return reference_type(value.referent());
}

void bless(Referent& target, Stash& package) {
  const OverloadTable* overloads = package.overloads();
  ++package.refs;
  if (Stash* old = std::exchange(target.blessed_into, &package)) release(old);
  target.unset(Referent::OverloadsDeref);
  if (overloads && overloads->overloads_dereference()) target.set(Referent::OverloadsDeref);
  else package.has_plain_objects = true;
}

}  // namespace skein
