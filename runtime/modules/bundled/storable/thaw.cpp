// From an image to a Perl structure. Any scalar may be referred to later, so each is made with a box, and the boxes
// that turn out not to be needed are taken away at the end.
#include <algorithm>
#include <bit>
#include <cctype>
#include <vector>

#include "runtime/modules/bundled/storable/input.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/base/utf8.hpp"
#include "vm/builtins/tied_variables.hpp"
#include "vm/bytecode/variable.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"

namespace skein::storable {
namespace {

// The name comes from the image, so it must not be able to spell a path.
void load_class(const Stash& package) {
  const std::string name = package.name->to_utf8();
  const auto is_allowed = [](unsigned char byte) {
    return std::isalnum(byte) || byte == '_' || byte == ':' || byte > 127;
  };
  if (name.empty() || name[0] == ':' || !std::ranges::all_of(name, is_allowed))
    fail("Can't load class \"" + name + "\", which is not the name of a module");
  require_module(name);
}

std::string even_after_loading(const Stash& package) {
  return " (even after a \"require " + package.name->to_utf8() + ";\")";
}

class Thawer {
 public:
  Thawer(Input& input, std::int64_t permissions) : in_(input), permissions_(permissions) {}

  Value run() {
    Value root = Value::reference(*read_item());
    for (Ref<Referent>& item : paced(std::span(items_)))
      if (item->kind == Kind::Scalar) item = nullptr;
    for (Ref<Referent>& item : paced(std::span(items_))) {
      // A hook may have given a container to another thread, so its size is read again at each step.
      if (auto* array = item && item->kind == Kind::Array ? static_cast<Array*>(item.get()) : nullptr)
        for (std::size_t index = 0; index < array->size(); ++index, pace_.step()) unbox_if_unique((*array)[index]);
      if (auto* hash = item && item->kind == Kind::Hash ? static_cast<Hash*>(item.get()) : nullptr)
        for (std::size_t index = 0; index < hash->entries().size(); ++index, pace_.step())
          unbox_if_unique(hash->entries()[index].slot);
      item = nullptr;
    }
    return root;
  }

 private:
  // Gives the next tag to an item, before anything inside it is read.
  template <class T>
  Ref<T> enter(Ref<T> item) {
    items_.push_back(item);
    if (Stash* package = std::exchange(pending_class_, nullptr)) bless(*item, *package);
    return item;
  }
  Ref<Scalar> enter_scalar(Value value = {}) { return enter(Scalar::make(std::move(value))); }
  Ref<Scalar> enter_constant(Value value) {
    pending_class_ = nullptr;
    return enter(Scalar::make_read_only(std::move(value)));
  }

  Item read_type() { return static_cast<Item>(in_.byte()); }
  Ref<Referent> read_item() { return read_item(read_type()); }
  Ref<Referent> read_item(Item type) {
    check_stack_headroom();
    Ref<Referent> item = read_body(type);
    if (in_.major < major_version && type != Item::BackReference) read_old_trailer(*item);
    return item;
  }
  Ref<Scalar> read_scalar(Item type) {
    const Ref<Referent> item = read_item(type);
    if (item->kind != Kind::Scalar) in_.fail_corrupted();
    return static_cast<Scalar&>(*item);
  }
  Value read_value() { return read_scalar(read_type())->get(); }

  Ref<Referent> read_body(Item type) {
    switch (type) {
      case Item::BackReference: return tagged(in_.tag());
      case Item::Undef: return enter_scalar();
      case Item::TheUndef:
      case Item::TheUndefElement: return enter_constant({});
      case Item::TheTrue: return enter_constant(true);
      case Item::TheFalse: return enter_constant(false);
      case Item::True:
      case Item::False: return enter_scalar(type == Item::True);
      case Item::Byte: return enter_scalar(in_.byte() - byte_bias);
      case Item::Integer: return enter_scalar(static_cast<std::int64_t>(in_.number(8, Order::Native)));
      case Item::NetworkInteger: return enter_scalar(static_cast<std::int32_t>(in_.number(4, Order::Network)));
      case Item::Double: return enter_scalar(std::bit_cast<double>(in_.number(8, Order::Native)));
      case Item::String:
      case Item::Utf8String: return read_sized(type, in_.byte());
      case Item::LongString:
      case Item::LongUtf8String:
      case Item::Array:
      case Item::Hash: return read_sized(type, in_.length());
      case Item::Huge: type = read_type(); return read_sized(type, in_.number(8, in_.order));
      case Item::FlaggedHash: {
        const std::uint8_t flags = in_.byte();
        return read_hash(in_.length(), flags);
      }
      case Item::VString:
      case Item::LongVString: return read_vstring(in_.length_or_byte(type == Item::LongVString));
      case Item::Reference:
      case Item::OverloadedReference:
      case Item::WeakReference:
      case Item::WeakOverloadedReference: return read_reference(type);
      case Item::TiedScalar: return read_tie(enter_scalar());
      case Item::TiedArray: return read_tie(enter(Array::make()));
      case Item::TiedHash: return read_tie(enter(Hash::make()));
      case Item::TiedArrayElement:
      case Item::TiedHashElement: return read_tied_element(type);
      case Item::Blessed:
      case Item::BlessedAgain: return read_blessed(type);
      case Item::Hooked: return read_hooked();
      case Item::Code: return read_code();
      case Item::Regex: return read_regex();
    }
    in_.fail_unknown(type);
  }

  Ref<Referent> read_sized(Item type, std::size_t size) {
    switch (type) {
      case Item::BackReference: return tagged(size);
      case Item::String:
      case Item::LongString: return enter_scalar(read_string(size));
      case Item::Utf8String:
      case Item::LongUtf8String: return enter_scalar(read_string(size, Encoding::Utf8));
      case Item::Array: return read_array(size);
      case Item::Hash: return read_hash(size, std::nullopt);
      default: in_.fail_corrupted();
    }
  }

  // Format 1 ends each item with X, and names an object's class just before that.
  void read_old_trailer(Referent& item) {
    for (std::uint8_t mark = in_.byte(); mark != 'X'; mark = in_.byte()) {
      if (mark != 'b' && mark != 'B') in_.fail_corrupted();
      Stash& package = read_class_name(in_.length_or_byte(mark == 'B'));
      if (permissions_ & may_bless) bless(item, package);
    }
  }

  Ref<Referent> tagged(std::size_t tag) {
    if (tag >= items_.size()) fail("Object #" + std::to_string(tag) + " should have been retrieved already");
    pending_class_ = nullptr;
    return items_[tag];
  }

  Ref<String> read_string(std::size_t size, Encoding encoding = Encoding::Bytes) {
    const std::string_view bytes = in_.bytes(size);
    if (encoding == Encoding::Utf8 && in_.medium != Medium::Clone && !utf8::is_valid(bytes)) in_.fail_corrupted();
    return String::make(bytes, encoding);
  }

  Ref<Scalar> read_vstring(std::size_t size) {
    const Ref<String> literal = read_string(size);
    Ref<Scalar> scalar = read_scalar(read_type());
    if (!scalar->value.is_string()) in_.fail_corrupted();
    scalar->set(vstring(scalar->value.as_string(), literal->view()));
    return scalar;
  }

  Ref<Scalar> read_reference(Item type) {
    Ref<Scalar> scalar = enter_scalar();
    const Value reference = Value::reference(*read_item());
    scalar->set(reference);
    if (type == Item::OverloadedReference || type == Item::WeakOverloadedReference) restore_overloading(reference);
    if (type == Item::WeakReference || type == Item::WeakOverloadedReference) scalar->weaken();
    return scalar;
  }

  // An object with a hook is not yet blessed while its extras, which may point back to it, are read.
  static void restore_overloading(const Value& reference) {
    Stash* package = reference.blessed();
    if (!package || is_overloaded(reference)) return;
    load_class(*package);
    if (!is_overloaded(reference))
      fail("Cannot restore overloading on " + address_string(reference)->to_utf8() + " (package " +
           package->name->to_utf8() + ")" + even_after_loading(*package));
    bless(reference.referent(), *package);
  }

  // Room is made ahead only for as many elements as a hostile image cannot multiply by nesting.
  std::size_t safe_reservation(std::size_t count) {
    if (reserved_ + count > in_.known_size() + items_.size()) return 0;
    reserved_ += count;
    return count;
  }

  Value read_slot() {
    pace_.step(4);
    const Item type = read_type();
    const Ref<Scalar> scalar = read_scalar(type);
    if (type == Item::TheUndef) return Value::absent();
    const bool is_constant = type == Item::TheUndefElement || type == Item::TheTrue || type == Item::TheFalse;
    return is_constant ? scalar->value : alias(*scalar);
  }

  Ref<Array> read_array(std::size_t size) {
    if (size >= max_elements) in_.fail_corrupted();
    Ref<Array> array = enter(Array::make());
    array->reserve(safe_reservation(size));
    for (std::size_t index = 0; index < size; ++index) array->push(read_slot());
    return array;
  }

  // Keys have flags if the hash has.
  Ref<Hash> read_hash(std::size_t size, std::optional<std::uint8_t> hash_flags) {
    if (size >= max_elements) in_.fail_corrupted();
    const bool is_restricted = hash_flags.value_or(0) & restricted_hash;
    Ref<Hash> hash = enter(Hash::make());
    hash->reserve(safe_reservation(size));
    for (std::size_t index = 0; index < size; ++index) {
      Value slot = read_slot();
      if (slot.is(Tag::Absent)) slot.clear();
      const std::uint8_t flags = hash_flags ? in_.byte() : 0;
      const Ref<String> key = read_key(flags);
      if (is_restricted && (flags & key_flag::locked)) box(slot).set(Referent::ReadOnly);
      if (flags & key_flag::placeholder) hash->hide(*key);
      else hash->slot(*key) = std::move(slot);
    }
    if (is_restricted) hash->set(Referent::ReadOnly);
    return hash;
  }

  Ref<String> read_key(std::uint8_t flags) {
    if (flags & key_flag::is_item) return to_string(read_value());
    const Ref<String> key = read_string(in_.length(), flags & key_flag::utf8 ? Encoding::Utf8 : Encoding::Bytes);
    return flags & key_flag::was_utf8 ? upgraded(*key) : key;
  }

  Ref<Referent> read_tie(Ref<Referent> variable) {
    if (!(permissions_ & may_tie)) fail("Tying is disabled.");
    const Value object = read_value();
    untie_variable(*variable);
    if (object.blessed()) tie_variable(*variable, object);
    return variable;
  }

  Ref<Scalar> read_tied_element(Item type) {
    Ref<Scalar> scalar = enter_scalar();
    const bool is_in_hash = type == Item::TiedHashElement;
    const Ref<Referent> container = read_tie(new_cell(is_in_hash ? '%' : '@').referent());
    const Value key = is_in_hash ? read_value() : Value(static_cast<std::int32_t>(in_.length()));
    scalar->attach(make<ElementProxy>(*container, key));
    return scalar;
  }

  Stash& read_class_name(std::size_t size) {
    if (size >= max_elements) fail("Corrupted classname length " + std::to_string(size));
    classes_.push_back(&machine().stash(String::from_utf8(in_.bytes(size))->to_utf8()));
    return *classes_.back();
  }
  Stash& numbered_class(std::size_t number) const {
    if (number >= classes_.size()) fail("Class name #" + std::to_string(number) + " should have been seen already");
    return *classes_[number];
  }

  Ref<Referent> read_blessed(Item type) {
    std::size_t count = in_.byte();
    if (count & long_class) count = in_.length();
    Stash& package = type == Item::Blessed ? read_class_name(count) : numbered_class(count);
    if (permissions_ & may_bless) pending_class_ = &package;
    return read_item();
  }

  Ref<Referent> read_hooked() {
    std::uint8_t flags = in_.byte();
    const bool is_tied = (flags & hook_flag::type_mask) == hook_flag::tied;
    const int shape = is_tied ? in_.byte() - hook_flag::tied_scalar : flags & hook_flag::type_mask;
    if (shape < hook_flag::scalar || shape > hook_flag::hash) in_.fail_corrupted();
    const std::size_t tag = items_.size();
    const Ref<Referent> object = enter(Ref<Referent>(new_cell("$@%"[shape]).referent()));
    for (; flags & hook_flag::item_follows; flags = in_.byte()) read_item();
    const std::size_t count = in_.length_or_byte(flags & hook_flag::long_class);
    Stash& package = flags & hook_flag::class_number ? numbered_class(count) : read_class_name(count);
    List arguments{Value::reference(*object), int{in_.medium == Medium::Clone},
                   read_string(in_.length_or_byte(flags & hook_flag::long_text))};
    if (flags & hook_flag::has_list)
      for (std::size_t left = in_.length_or_byte(flags & hook_flag::long_list); left > 0; --left)
        arguments.push(Value::reference(*tagged(in_.tag())));
    if (permissions_ & may_bless) {
      Ref<Referent> revived = revive(*object, package, arguments);
      items_[tag] = std::move(revived);
    }
    if (is_tied) read_tie(object);
    return items_[tag];
  }

  // Gives the object that STORABLE_thaw has filled in, or the one that STORABLE_attach puts in its place.
  static Ref<Referent> revive(Referent& object, Stash& package, List& arguments) {
    const auto has_hook = [&] {
      return package.find_method("STORABLE_attach") || package.find_method("STORABLE_thaw");
    };
    if (!has_hook()) load_class(package);
    if (!has_hook())
      fail("No STORABLE_thaw defined for objects of class " + package.name->to_utf8() + even_after_loading(package));
    const Ref<Code> attach = package.find_method("STORABLE_attach");
    if (!attach) {
      bless(object, package);
      call(*package.find_method("STORABLE_thaw"), arguments, Want::Scalar);
      return object;
    }
    if (arguments.size() > 3) fail("STORABLE_attach called with unexpected references");
    arguments[0] = package.name;
    const Value attached = call_scalar(*attach, arguments);
    if (!attached.blessed() || !attached.blessed()->isa(*package.name))
      fail("STORABLE_attach did not return a " + package.name->to_utf8() + " object");
    return attached.referent();
  }

  // For an item that Perl code makes, which is known only after its tag has been taken.
  template <class Make>
  Ref<Referent> enter_made(const Make& make_item) {
    Stash* package = std::exchange(pending_class_, nullptr);
    const std::size_t tag = items_.size();
    enter_scalar();
    Ref<Referent> item = make_item();
    if (package) bless(*item, *package);
    return items_[tag] = item;
  }

  Ref<Referent> read_code() {
    return enter_made([&]() -> Ref<Referent> {
      const Value text = read_value();
      if (!text.is_string()) in_.fail_corrupted();
      StringBuilder builder(String::make("sub "));
      builder.append(text.as_string().text());
      const Ref<String> source = builder.finish();
      const Value evaluator = setting("Eval");
      if (!truth(evaluator)) {
        if (!truth(setting("forgive_me"))) fail("Can't eval, please set $Storable::Eval to a true value");
        return Scalar::make(source);
      }
      const Value code = evaluator.is(Tag::CodeRef) ? call_scalar(*to_code(evaluator), {source}) : evaluate(*source);
      if (!code.is(Tag::CodeRef)) fail("code " + source->to_utf8() + " did not evaluate to a subroutine reference");
      return code.referent();
    });
  }

  Ref<Referent> read_regex() {
    return enter_made([&]() -> Ref<Referent> {
      const std::uint8_t flags = in_.byte();
      if (flags & ~(regex_flag::long_source | regex_flag::utf8)) in_.fail_corrupted();
      const Value source = read_string(in_.length_or_byte(flags & regex_flag::long_source),
                                       flags & regex_flag::utf8 ? Encoding::Utf8 : Encoding::Bytes);
      const Value regex = call_scalar(*to_code("Storable::_make_re"), {source, read_string(in_.byte())});
      if (!regex.is_reference()) fail("_make_re didn't return a reference");
      return regex.referent();
    });
  }

  Input& in_;
  const std::int64_t permissions_;
  std::vector<Ref<Referent>> items_;  // By tag.
  std::vector<Stash*> classes_;       // By number.
  Stash* pending_class_ = nullptr;    // What the next item is to be blessed into.
  std::size_t reserved_ = 0;
  Pace pace_;
};

}  // namespace

Value thaw(Input& input, std::int64_t permissions) {
  try {
    return Thawer(input, permissions).run();
  } catch (const Truncated&) {
    return {};
  }
}

}  // namespace skein::storable
