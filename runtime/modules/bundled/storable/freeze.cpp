// From a Perl structure to an image. A hook may change anything, so whatever is being written is held.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <unordered_map>
#include <vector>

#include "runtime/modules/bundled/storable/image.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/builtins/tied_variables.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"

namespace skein::storable {
namespace {

constexpr std::size_t largest_short = 255, largest_short_class = 127;
constexpr std::size_t largest_length = std::numeric_limits<std::int32_t>::max();

// Gives `flag` if a length does not fit a byte.
std::uint8_t if_long(std::size_t length, std::uint8_t flag) { return length > largest_short ? flag : 0; }

bool holds(const Referent& target, Tag tag) {
  return target.kind == Kind::Scalar && static_cast<const Scalar&>(target).value.is(tag);
}

Value tie_of(Referent& target) { return target.has(Referent::Magical) ? tied_object(target) : Value(); }

class Freezer {
 public:
  Freezer(Order order, Medium medium) : order_(order), medium_(medium) {}

  Ref<String> run(Referent& root) {
    write_header();
    write_referent(root);
    return out_.finish();
  }

 private:
  struct Class {
    Ref<Code> hook;                     // Null if there is none, or it has declined.
    std::optional<std::size_t> number;  // Once its name has been written.
  };

  void put(Item type) { put_byte(static_cast<std::size_t>(type)); }
  void put_byte(std::size_t byte) { *out_.extend(1) = static_cast<char>(byte); }
  void put_number(std::uint64_t number, std::size_t size, Order order) {
    const bool is_big_endian = order == Order::Network || std::endian::native == std::endian::big;
    char* digits = out_.extend(size);
    for (std::size_t index = 0; index < size; ++index, number >>= 8)
      digits[is_big_endian ? size - 1 - index : index] = static_cast<char>(number);
  }
  void put_length(std::size_t length) { put_number(length, 4, order_); }
  void put_length_or_byte(std::size_t length) { length > largest_short ? put_length(length) : put_byte(length); }
  void put_counted(std::string_view bytes) {
    put_length_or_byte(bytes.size());
    out_.append_raw(bytes);
  }
  void put_tag(std::size_t tag) { put_number(tag, 4, Order::Network); }

  void write_header() {
    if (medium_ == Medium::Clone) return;
    if (medium_ == Medium::File) out_.append_raw(file_magic);
    put_byte(major_version << 1 | (order_ == Order::Network));
    put_byte(written_minor_version);
    if (order_ == Order::Network) return;
    put_counted(native_byte_order());
    for (const std::uint8_t size : native_sizes) put_byte(size);
  }

  void write_slot(const Value& slot) {
    pace_.step(4);
    if (slot.is_box()) return write_referent(slot.as<Scalar>(), Place::Element);
    ++next_tag_;
    if (slot.is(Tag::Absent)) put(Item::TheUndef);
    else write_value(slot);
  }

  enum class Place : std::uint8_t { Target, Element };
  void write_referent(Referent& target, Place place = Place::Target) {
    check_stack_headroom();
    if (const auto [entry, is_new] = tags_.try_emplace(&target, next_tag_); !is_new) {
      put(Item::BackReference);
      return put_tag(entry->second);
    }
    ++next_tag_;
    written_.push(Value::reference(target));
    if (target.blessed_into) {
      if (write_through_hook(target)) return;
      write_class(*target.blessed_into);
    } else if (place == Place::Target && target.has(Referent::ReadOnly)) {
      if (holds(target, Tag::Undef)) return put(Item::TheUndef);
      if (holds(target, Tag::Bool))
        return put(truth(static_cast<Scalar&>(target).value) ? Item::TheTrue : Item::TheFalse);
    }
    write_contents(target);
  }

  void write_contents(Referent& target) {
    if (const Value object = tie_of(target); object.is_defined()) {
      put(target.kind == Kind::Array ? Item::TiedArray : target.kind == Kind::Hash ? Item::TiedHash : Item::TiedScalar);
      return write_slot(object);
    }
    switch (target.kind) {
      case Kind::Scalar: return write_scalar(static_cast<Scalar&>(target));
      case Kind::Array: return write_array(static_cast<Array&>(target));
      case Kind::Hash: return write_hash(static_cast<Hash&>(target));
      case Kind::Code: return write_code(static_cast<Code&>(target));
      default: return write_unstorable(target);
    }
  }

  void write_scalar(Scalar& scalar) {
    if (scalar.has(Referent::Weak))
      return write_reference(scalar.get(), Item::WeakReference, Item::WeakOverloadedReference);
    const auto* proxy = dynamic_cast<ElementProxy*>(scalar.magic());
    const Value object = proxy ? tie_of(*proxy->container) : Value();
    if (!object.is_defined()) return write_value(scalar.get());
    const Value key = proxy->key;
    const bool is_in_hash = proxy->container->kind == Kind::Hash;
    put(is_in_hash ? Item::TiedHashElement : Item::TiedArrayElement);
    write_slot(object);
    if (is_in_hash) write_slot(key);
    else put_length(key.as_uint());
  }

  void write_value(const Value& value) {
    if (value.is_reference()) return write_reference(value, Item::Reference, Item::OverloadedReference);
    switch (value.tag()) {
      case Tag::Undef: return put(Item::Undef);
      case Tag::Bool:
        if (is_in_force(Change::BooleansSerialized)) return put(value.as_int() ? Item::True : Item::False);
        break;
      case Tag::Int: return write_integer(value.as_int());
      case Tag::Num: return write_double(value.as_num());
      case Tag::Glob: return write_unstorable(value.referent());
      case Tag::Regex: return write_regex(value);
      case Tag::Object: fail("Can't store objects that belong to C++");
      default: break;
    }
    if (value.is(Tag::Dual) && value.as<Dual>().literal) {
      const std::string_view literal = value.as<Dual>().literal->view();
      put(literal.size() > largest_short ? Item::LongVString : Item::VString);
      put_counted(literal);
    }
    write_string(Text(value));
  }

  void write_reference(const Value& reference, Item plain_type, Item overloaded_type) {
    const Ref<Referent> target = reference.referent();
    put(is_overloaded(Value(reference)) ? overloaded_type : plain_type);
    ++depth_;
    const std::int64_t limit = target->kind == Kind::Hash ? hash_depth_limit_ : depth_limit_;
    if (limit >= 0 && depth_ > limit) fail("Max. recursion depth with nested structures exceeded");
    write_referent(*target);
    --depth_;
  }

  void write_integer(std::int64_t number) {
    if (number >= -byte_bias && number < byte_bias) {
      put(Item::Byte);
      put_byte(number + byte_bias);
    } else if (order_ == Order::Native) {
      put(Item::Integer);
      put_number(number, sizeof number, order_);
    } else if (number == static_cast<std::int32_t>(number)) {
      put(Item::NetworkInteger);
      put_length(number);
    } else {
      write_string(Text(number));
    }
  }

  void write_double(double number) {
    if (number == std::trunc(number) && std::abs(number) < 0x1p63)
      return write_integer(static_cast<std::int64_t>(number));
    if (order_ == Order::Network) return write_string(Text(number));
    put(Item::Double);
    put_number(std::bit_cast<std::uint64_t>(number), sizeof number, order_);
  }

  void write_string(TextView text) {
    const std::size_t size = text.bytes.size();
    if (size > largest_length) put(Item::Huge);
    if (size > largest_short) put(text.is_utf8() ? Item::LongUtf8String : Item::LongString);
    else put(text.is_utf8() ? Item::Utf8String : Item::String);
    if (size <= largest_length) return put_counted(text.bytes);
    put_number(size, sizeof(std::uint64_t), order_);
    out_.append_raw(text.bytes);
  }

  void write_regex(const Value& regex) {
    const Value reference = Value::reference(*Scalar::make(regex));
    const List parts = call(*to_code("re::regexp_pattern"), List{reference}, Want::List);
    if (parts.size() != 2) fail("re::regexp_pattern returned only " + std::to_string(parts.size()) + " results");
    const Text source(parts[0]);
    put(Item::Regex);
    put_byte(if_long(source.bytes().size(), regex_flag::long_source) |
             (source.is_utf8() && medium_ == Medium::Clone ? regex_flag::utf8 : 0));
    put_counted(source.bytes());
    put_counted(Text(parts[1]).bytes());
  }

  void write_array(Array& array) {
    List slots;
    if (array.has(Referent::Magical)) {
      copy_elements(array, slots);
    } else {
      slots.reserve_more(array.size());
      in_pieces(array.size(), [&](std::size_t start, std::size_t end) {
        for (std::size_t index = start; index < std::min(end, array.size()); ++index) slots.push(array[index]);
      });
    }
    put(Item::Array);
    put_length(slots.size());
    for (const Value& slot : slots) write_slot(slot);
  }

  std::vector<Hash::Entry> entries_of(Hash& hash) const {
    std::vector<Hash::Entry> entries;
    if (hash.has(Referent::Magical)) {
      List pairs;
      copy_elements(hash, HashPart::Pairs, pairs);
      for (std::size_t at = 0; at < pairs.size(); at += 2) entries.push_back({to_string(pairs[at]), pairs[at + 1], 0});
    } else {
      entries.reserve(hash.size());
      for (const Hash::Entry& entry : hash.entries())
        if (entry.exists() || (entry.key && hash.has(Referent::ReadOnly))) entries.push_back(entry);
    }
    if (is_canonical_)
      std::ranges::sort(entries,
                        [](const auto& x, const auto& y) { return compare(x.key->text(), y.key->text()) < 0; });
    return entries;
  }

  void write_hash(Hash& hash) {
    const std::vector<Hash::Entry> entries = entries_of(hash);
    const bool is_restricted = hash.has(Referent::ReadOnly);
    const bool has_flags =
        is_restricted || std::ranges::any_of(entries, [](const Hash::Entry& entry) { return entry.key->is_utf8(); });
    put(has_flags ? Item::FlaggedHash : Item::Hash);
    if (has_flags) put_byte(is_restricted ? restricted_hash : 0);
    put_length(entries.size());
    for (const Hash::Entry& entry : entries) {
      write_slot(entry.slot);
      const Ref<String> narrow = entry.key->is_utf8() ? downgraded(*entry.key) : entry.key;
      std::uint8_t flags = !narrow ? key_flag::utf8 : entry.key->is_utf8() ? key_flag::was_utf8 : 0;
      if (!entry.exists()) flags |= key_flag::placeholder | key_flag::locked;
      if (is_restricted && entry.slot.is_box() && entry.slot.as<Scalar>().has(Referent::ReadOnly))
        flags |= key_flag::locked;
      if (has_flags) put_byte(flags);
      const std::string_view key = (narrow ? narrow : entry.key)->view();
      put_length(key.size());
      out_.append_raw(key);
    }
  }

  void write_code(Code& code) {
    if (!truth(setting("Deparse"))) return write_unstorable(code);
    require_module("B::Deparse");
    const Value text = call_method("coderef2text", {call_method("new", {"B::Deparse"}), Value::reference(code)});
    put(Item::Code);
    write_slot(to_string(text));
  }

  void write_unstorable(Referent& target) {
    const std::string type(reference_type(target));
    if (!truth(setting("forgive_me"))) fail("Can't store " + type + " items");
    const std::string full_name = address_string(Value::reference(target))->to_utf8();
    const std::string name = full_name.substr(full_name.rfind(type + "("));
    warn("Can't store item " + name);
    write_string({"You lost " + name});
  }

  Class& class_of(Stash& package) {
    const auto [entry, is_new] = classes_.try_emplace(&package);
    if (is_new) entry->second.hook = package.find_method("STORABLE_freeze");
    return entry->second;
  }

  void write_class(Stash& package) {
    std::optional<std::size_t>& number = class_of(package).number;
    const std::size_t count = number.value_or(package.name->size());
    put(number ? Item::BlessedAgain : Item::Blessed);
    put_byte(count > largest_short_class ? long_class : count);
    if (count > largest_short_class) put_length(count);
    if (number) return;
    out_.append_raw(package.name->view());
    number = next_class_++;
  }

  // False, having written nothing, if the object is to be stored in the usual way.
  bool write_through_hook(Referent& object) {
    Stash& package = *object.blessed_into;
    Class& known = class_of(package);
    if (!known.hook) return false;
    const bool is_cloning = medium_ == Medium::Clone;
    const List results = call(*known.hook, List{Value::reference(object), int{is_cloning}}, Want::List);
    if (results.empty()) {
      if (known.number)
        fail(std::string("Too late to ignore hooks for ") + (is_cloning ? "cloning" : "storing") + " class \"" +
             package.name->to_utf8() + '"');
      known.hook = nullptr;
      return false;
    }
    check_hook_results(object, package, results);
    const Ref<String> text = results[0].is_defined() ? to_string(results[0]) : String::make("");
    write_hooked(object, package, *text, results.from(1));
    return true;
  }

  static void check_hook_results(const Referent& object, Stash& package, const List& results) {
    const std::string name = package.name->to_utf8();
    if (object.kind > Kind::Hash || holds(object, Tag::Regex)) fail("Unexpected object type in store_hook()");
    if (results.size() > 1 && package.find_method("STORABLE_attach"))
      fail("Freeze cannot return references if " + name + " class is using STORABLE_attach");
    for (std::size_t index = 1; index < results.size(); ++index)
      if (!results[index].is_reference())
        fail("Item #" + std::to_string(index) + " returned by STORABLE_freeze for " + name + " is not a reference");
  }

  // Each extra that is new comes first, after a byte of flags that announces it. The list then has only tags.
  void write_hooked(Referent& object, Stash& package, const String& text, Values extras) {
    const Value tie = tie_of(object);
    const int shape = static_cast<int>(object.kind) - static_cast<int>(Kind::Scalar);
    auto announce = [&, is_first = true](int flags) mutable {
      put_byte(flags | (tie.is_defined() ? hook_flag::tied : hook_flag::scalar + shape));
      if (std::exchange(is_first, false) && tie.is_defined()) put_byte(hook_flag::tied_scalar + shape);
    };
    put(Item::Hooked);
    for (const Value& extra : extras) {
      if (tags_.contains(&extra.referent())) continue;
      announce(hook_flag::item_follows);
      write_referent(extra.referent());
    }
    std::optional<std::size_t>& number = class_of(package).number;
    announce((number ? hook_flag::class_number : 0) | (extras.empty() ? 0 : hook_flag::has_list) |
             if_long(number.value_or(package.name->size()), hook_flag::long_class) |
             if_long(text.size(), hook_flag::long_text) | if_long(extras.size(), hook_flag::long_list));
    if (number) {
      put_length_or_byte(*number);
    } else {
      put_counted(package.name->view());
      number = next_class_++;
    }
    put_counted(text.view());
    if (!extras.empty()) put_length_or_byte(extras.size());
    for (const Value& extra : extras) put_tag(tags_[&extra.referent()]);
    if (tie.is_defined()) write_slot(tie);
  }

  const Order order_;
  const Medium medium_;
  const bool is_canonical_ = medium_ != Medium::Clone && truth(setting("canonical"));
  const std::int64_t depth_limit_ = to_int(setting("recursion_limit"));  // Negative for none.
  const std::int64_t hash_depth_limit_ = to_int(setting("recursion_limit_hash"));
  StringBuilder out_;
  std::unordered_map<const Referent*, std::size_t> tags_;
  List written_;  // Keeps the keys of `tags_` from being freed and their addresses reused.
  std::unordered_map<const Stash*, Class> classes_;
  std::size_t next_tag_ = 0, next_class_ = 0;
  std::int64_t depth_ = 0;
  Pace pace_;
};

}  // namespace

Ref<String> freeze(Referent& root, Order order, Medium medium) { return Freezer(order, medium).run(root); }

}  // namespace skein::storable
