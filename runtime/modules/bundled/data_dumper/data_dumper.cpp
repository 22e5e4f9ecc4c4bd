// Data::Dumper's Dumpxs. It differs from the module's own Dumpperl as perl's compiled one does, chiefly in quoting.
//
// Every value is dumped under a *name*: the Perl expression that reaches it, which is printed if it is met again.
// The names are kept in the dumper object's `seen` hash, so that they last from one call to the next.
#include <algorithm>
#include <vector>

#include "runtime/modules/bundled/data_dumper/literals.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/merge_sort.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace dumper {
namespace {

Value narrow_string(std::string_view utf8_text) {
  const Ref<String> wide = String::make(utf8_text, Encoding::Utf8), narrow = downgraded(*wide);
  return narrow ? narrow : wide;
}

// The fields of a Data::Dumper object.
struct Options {
  explicit Options(Hash& dumper) : fields(dumper) {}

  Value field(const char* name) const { return fetch(*fields, name); }
  std::string text(const char* name) const { return field(name).is_defined() ? to_utf8(field(name)) : ""; }
  std::int64_t number(const char* name) const { return truth(field(name)) ? to_int(field(name)) : 0; }
  template <class T>
  Ref<T> container(const char* name, Tag tag) const {
    const Value reference = field(name);
    return reference.is(tag) ? Ref<T>(reference.as<T>()) : T::make();
  }

  const Ref<Hash> fields;
  const std::int64_t indent = number("indent"), max_depth = number("maxdepth"), max_recursion = number("maxrecurse");
  const std::string pad = text("pad"), level_pad = text("xpad"), separator = text("sep"), pair = text("pair");
  const std::string bless = text("bless"), freezer = text("freezer"), toaster = text("toaster");
  const bool is_pure = truth(field("purity")), is_terse = truth(field("terse")), copies = truth(field("deepcopy"));
  const bool quotes_keys = truth(field("quotekeys")), deparses = truth(field("deparse"));
  const bool has_trailing_comma = indent > 0 && truth(field("trailingcomma"));
  const Quotes quotes = truth(field("useqq")) ? Quotes::Double : Quotes::Single;
  const Value key_order = field("sortkeys");
  const Ref<Hash> seen = container<Hash>("seen", Tag::HashRef);
};

// What a subscript is added to, to name an element of the container that has this name.
std::string subscript_prefix(const std::string& name, char sigil) {
  if (name.starts_with(sigil)) return "$" + name.substr(1);
  const std::size_t start = name.starts_with('\\');
  const bool is_subscripted =
      name.size() > start + 2 && name[start + 1] != '{' && (name.back() == ']' || name.back() == '}');
  const bool is_glob_slot = name.starts_with('*') && (name.ends_with("{ARRAY}") || name.ends_with("{HASH}"));
  return is_subscripted && !is_glob_slot ? name : name + "->";
}

class Dumper {
 public:
  // Elements that nothing else refers to need to be remembered only for a caller who can ask the object for them.
  enum class Memory : std::uint8_t { SharedElements, AllElements };
  Dumper(Hash& object, Memory memory) : options_(object), memory_(memory) {}

  List run() {
    const Ref<Array> values = options_.container<Array>("todump", Tag::ArrayRef);
    const Ref<Array> names = options_.container<Array>("names", Tag::ArrayRef);
    List statements;
    for (std::int64_t index = 0; index < static_cast<std::int64_t>(size_of(*values)); ++index) {
      const Value slot = slot_of(*values, index);
      statements.push(statement(slot, variable_name(fetch(*names, index), peek(slot), index)));
    }
    return statements;
  }

 private:
  // Where a value is being written: the extra padding of its lines, and how deep it is.
  struct Position {
    std::size_t alignment;
    std::int64_t level;
  };
  enum SeenField : std::uint8_t { Name, Reference, IsComplete };

  std::string variable_name(const Value& given, const Value& value, std::int64_t index) const {
    const std::string name = given.is_defined() ? to_utf8(given) : "";
    if (name.empty()) return "$" + options_.text("varname") + std::to_string(index + 1);
    if (name[0] != '*') return name[0] == '$' ? name : "$" + name;
    const char sigil = value.is(Tag::ArrayRef)  ? '@'
                       : value.is(Tag::HashRef) ? '%'
                       : value.is(Tag::CodeRef) ? '*'
                                                : '$';
    return sigil + name.substr(1);
  }

  Value statement(const Value& slot, const std::string& name) {
    const std::string start = name + " = ";
    const bool has_start = !options_.is_terse;
    out_ = options_.pad + (has_start ? start : "");
    write(slot, name, aligned({0, 0}, has_start ? utf8::length(start) : 0));
    if (!has_start && !fixups_.empty()) out_.insert(options_.pad.size(), start);
    out_ += (has_start || !fixups_.empty() ? ";" : "") + options_.separator;
    for (const std::string& fixup : std::exchange(fixups_, {})) out_ += options_.pad + fixup + ";" + options_.separator;
    flush();
    Ref<String> text = std::exchange(written_, StringBuilder()).finish();
    return std::exchange(is_ascii_, true) ? Value(std::move(text)) : Value(narrow_string(std::string(text->view())));
  }

  // A long text grows in a String, which is not copied to make room.
  void flush() {
    is_ascii_ &= utf8::is_ascii(out_);
    written_.append_raw(out_);
    out_.clear();
  }

  Position aligned(Position position, std::size_t width) const {
    return {position.alignment + (options_.indent >= 2 ? width : 0), position.level};
  }
  std::string new_line(Position position) const {
    std::string text = options_.separator + options_.pad;
    text.append(position.alignment, ' ');
    for (std::int64_t level = 0; level < position.level; ++level) text += options_.level_pad;
    return text;
  }

  Value remembered(Value& slot) const {
    const bool is_boxed = memory_ == Memory::AllElements && !slot.is(Tag::Absent) && !slot.is(Tag::Glob);
    return is_boxed ? alias(box(slot)) : slot;
  }
  Value slot_of(Array& array, std::int64_t index) const {
    if (array.has(Referent::Magical) || static_cast<std::size_t>(index) >= array.size()) return fetch(array, index);
    return remembered(array[index]);
  }
  Value slot_of(Hash& hash, String& key) const {
    if (hash.has(Referent::Magical)) return fetch(hash, Ref<String>(key));
    Value* slot = hash.find(key);
    return slot ? remembered(*slot) : Value();
  }

  static Value identity(const Referent& target) {
    const auto address = reinterpret_cast<std::uintptr_t>(&target);
    return std::string_view(reinterpret_cast<const char*>(&address), sizeof address);
  }
  Ref<Array> seen(const Referent& target) const {
    const Value entry = fetch(*options_.seen, identity(target));
    return entry.is(Tag::ArrayRef) ? Ref<Array>(entry.as<Array>()) : nullptr;
  }
  void begin(Referent& target, const std::string& name) const {
    List entry{narrow_string(name), Value::reference(target)};
    store(*options_.seen, identity(target), Value::reference(*Array::make(entry)));
  }
  void finish(const Referent& target) const {
    if (options_.copies) remove(*options_.seen, identity(target));
    else if (const Ref<Array> entry = seen(target)) store(*entry, IsComplete, 1);
  }

  void write(const Value& slot, const std::string& name, Position position) {
    check_stack_headroom();
    const Value value = load(slot);
    if (value.is_reference()) return write_reference(value, name, position);
    if (slot.is_box()) {
      const Ref<Array> entry = seen(slot.referent());
      if (entry && truth(fetch(*entry, IsComplete))) {
        out_ += "${" + to_utf8(fetch(*entry, Name)) + "}";
        return;
      }
      if (!entry) begin(slot.referent(), "\\" + name);
    }
    if (value.is(Tag::Glob)) write_glob(value);
    else out_ += scalar_literal(value, options_.quotes);
    if (slot.is_box()) finish(slot.referent());
  }

  void write_glob(const Value& value) {
    const std::string name = "*" + glob_literal(value, options_.quotes);
    out_ += name;
    if (!options_.is_pure) return;
    const Ref<GlobBody> body = value.as<Glob>().body;
    if (peek(body->scalar).is_defined()) write_glob_slot(name, box(body->scalar), "{SCALAR}");
    if (body->array) write_glob_slot(name, *body->array, "{ARRAY}");
    if (body->hash) write_glob_slot(name, *body->hash, "{HASH}");
  }

  // The assignment comes before any fixups that its own value needs.
  void write_glob_slot(const std::string& glob, Referent& variable, const char* slot_name) {
    const std::size_t place = fixups_.size();
    fixups_.emplace_back();
    std::string outer = std::exchange(out_, glob + " = ");
    write(Value::reference(variable), glob + slot_name, aligned({0, 0}, utf8::length(out_)));
    fixups_[place] = std::exchange(out_, std::move(outer));
  }

  void write_reference(const Value& value, const std::string& name, Position position) {
    Referent& target = value.referent();
    call_freezer(value);
    if (const Ref<Array> entry = seen(target)) return write_again(target, to_utf8(fetch(*entry, Name)), name, position);
    const bool is_named_sub = value.is(Tag::CodeRef) && name[0] == '*';
    begin(target, name[0] == '@' || name[0] == '%' ? "\\" + name : is_named_sub ? "\\&" + name.substr(1) : name);
    if (!options_.is_pure && options_.max_depth > 0 && position.level >= options_.max_depth) {
      out_ += "'" + to_utf8(value) + "'";
      return;
    }
    if (options_.max_recursion > 0 && position.level >= options_.max_recursion)
      fail("Recursion limit of " + std::to_string(options_.max_recursion) + " exceeded");
    const Stash* package = value.blessed();
    if (!package || (is_regex(value) && package->name->view() == "Regexp")) {
      write_target(value, name, position);
    } else {
      out_ += options_.bless + "( ";
      write_target(value, name, aligned(position, options_.bless.size() + 2));
      out_ += ", " + quoted(package->name->text(), Quotes::Single) + " )";
      if (!options_.toaster.empty()) out_ += "->" + options_.toaster + "()";
    }
    finish(target);
  }

  static bool is_regex(const Value& value) {
    return value.is(Tag::ScalarRef) && value.as<Scalar>().value.is(Tag::Regex);
  }

  void call_freezer(const Value& value) const {
    if (options_.freezer.empty() || !value.blessed() || !value.blessed()->find_method(options_.freezer)) return;
    const Attempt outcome = attempt([&] { call_method(options_.freezer, List{value}, Want::Void); });
    if (outcome.failed) warn("WARNING(Freezer method call failed): " + to_utf8(outcome.error));
  }

  void write_again(const Referent& target, const std::string& earlier, const std::string& name, Position position) {
    if (options_.is_pure && position.level > 0) {
      out_ += target.kind == Kind::Hash ? "{}" : target.kind == Kind::Array ? "[]" : "do{my $o}";
      fixups_.push_back(name + " = " + earlier);
    } else if (name[0] != '@' && name[0] != '%') {
      out_ += earlier;
    } else {
      out_ += earlier.starts_with(std::string{'\\', name[0]}) ? earlier.substr(1) : name[0] + ("{" + earlier + "}");
    }
  }

  void write_target(const Value& value, const std::string& name, Position position) {
    const Position inside{position.alignment, position.level + 1};
    if (is_regex(value)) {
      out_ += regex_literal(value);
    } else if (value.is(Tag::GlobRef) || (value.is(Tag::ScalarRef) && value.as<Scalar>().value.is(Tag::Glob))) {
      out_ += '\\';
      write_glob(value.is(Tag::GlobRef) ? value.as<Glob>().copy() : value.as<Scalar>().get());
    } else if (value.is(Tag::ScalarRef) && !value.referent().has(Referent::IsLvalue)) {
      const bool needs_variable = value.blessed();
      out_ += needs_variable ? "do{\\(my $o = " : "\\";
      write(alias(value.as<Scalar>()), "${" + name + "}", inside);
      if (needs_variable) out_ += ")}";
    } else if (value.is(Tag::ArrayRef)) {
      write_array(value.as<Array>(), name, position);
    } else if (value.is(Tag::HashRef)) {
      write_hash(value.as<Hash>(), name, position);
    } else if (value.is(Tag::CodeRef) && !value.referent().has(Referent::IsFormat)) {
      write_code(value, position);
    } else {
      constexpr int lvalue_type = 10, format_type = 14, io_type = 15, object_type = 16;  // Perl's numbers for them.
      warn("cannot handle ref type " + std::to_string(value.is(Tag::IoRef)       ? io_type
                                                      : value.is(Tag::ObjectRef) ? object_type
                                                      : value.is(Tag::CodeRef)   ? format_type
                                                                                 : lvalue_type));
    }
  }

  // Calls `write_member` with each index and the text that has started its line.
  template <class WriteMember>
  void write_members(std::string_view brackets, std::size_t count, Position position, const WriteMember& write_member) {
    const Position inside{position.alignment, position.level + 1};
    const std::string line_start = new_line(inside);
    out_ += brackets[0];
    for (std::size_t index = 0; index < count; ++index) {
      constexpr std::size_t work_of_a_member = 16, longest_kept = 65536;
      pace_.step(work_of_a_member);
      if (out_.size() > longest_kept && !options_.is_pure) flush();
      out_ += line_start;
      write_member(index, line_start, inside);
      if (index + 1 < count || options_.has_trailing_comma) out_ += ',';
    }
    if (count > 0) out_ += new_line(position);
    out_ += brackets[1];
  }

  void write_array(Array& array, const std::string& name, Position position) {
    const std::string prefix = subscript_prefix(name, '@');
    write_members(name[0] == '@' ? "()" : "[]", size_of(array), position,
                  [&](std::size_t index, const std::string& line_start, Position inside) {
                    const std::string number = std::to_string(index);
                    if (options_.indent >= 3) out_ += "#" + number + line_start;
                    write(slot_of(array, static_cast<std::int64_t>(index)), prefix + "[" + number + "]", inside);
                  });
  }

  List keys_of(Hash& hash) const {
    List keys;
    if (options_.key_order.is(Tag::CodeRef)) {
      hash.reset_iterator();
      const Value chosen = call_scalar(*to_code(options_.key_order), {Value::reference(hash)});
      if (chosen.is(Tag::ArrayRef)) copy_elements(chosen.as<Array>(), keys);
      else warn("Sortkeys subroutine did not return ARRAYREF");
      return keys;
    }
    copy_elements(hash, HashPart::Keys, keys);
    if (!truth(options_.key_order)) return keys;
    std::vector<Value*> order;
    for (Value& key : paced(keys)) order.push_back(&(key = to_string(key)));
    merge_sort(order, [](const Value* x, const Value* y) {
      return compare(x->as_string().text(), y->as_string().text()) > 0;
    });
    List sorted;
    for (Value* key : paced(order)) sorted.push(std::move(*key));
    return sorted;
  }

  void write_hash(Hash& hash, const std::string& name, Position position) {
    const std::string prefix = subscript_prefix(name, '%');
    const List keys = keys_of(hash);
    write_members(name[0] == '%' ? "()" : "{}", keys.size(), position,
                  [&](std::size_t index, const std::string& /*line_start*/, Position inside) {
                    const Ref<String> key = to_string(keys[index]);
                    const bool is_bare = !options_.quotes_keys && can_be_bare(key->view());
                    const std::string text = is_bare ? std::string(key->view()) : quoted(key->text(), options_.quotes);
                    out_ += text + options_.pair;
                    write(slot_of(hash, *key), prefix + "{" + text + "}", aligned(inside, utf8::length(text) + 4));
                  });
  }

  void write_code(const Value& code, Position position) {
    if (!options_.deparses) {
      out_ += "sub { \"DUMMY\" }";
      if (options_.is_pure) warn("Encountered CODE ref, using dummy placeholder");
      return;
    }
    require_module("B::Deparse");
    out_ += "sub ";
    for (const char byte : to_utf8(call_method("coderef2text", {call_method("new", {"B::Deparse"}), code})))
      out_ += byte == '\n' ? new_line(position) : std::string(1, byte);
  }

  const Options options_;
  const Memory memory_;
  StringBuilder written_;  // Of this statement, in UTF-8.
  std::string out_;        // What follows that.
  bool is_ascii_ = true;
  Pace pace_;
  std::vector<std::string> fixups_;  // With Purity: the statements that follow the one being written.
};

List dump(Call& call) {
  if (call.size() == 0) fail("Usage: Data::Dumper::Dumpxs(href, ...)");
  const bool is_class = !call[0].is_reference();
  if (is_class && call.size() < 2) fail("Usage: Data::Dumper::Dumpxs(PACKAGE, VAL_ARY_REF, [NAME_ARY_REF])");
  const Value object = is_class ? call_method("new", {call[0], call[1], call[2]}) : call[0];
  if (!object.is(Tag::HashRef)) fail("Call to new() returned error before dumping");
  const bool is_sparse = is_class || truth(fetch(object.as<Hash>(), "noseen"));
  List statements =
      Dumper(object.as<Hash>(), is_sparse ? Dumper::Memory::SharedElements : Dumper::Memory::AllElements).run();
  if (call.wants_list() || statements.size() == 1) return statements;
  StringBuilder joined;
  for (const Value& statement : statements) joined.append(statement.as_string().text());
  return {joined.finish()};
}

}  // namespace
}  // namespace dumper

void boot_data_dumper() {
  Package module("Data::Dumper");
  module.define("Dumpxs", "$;$$", [](Call& call) { return dumper::dump(call); });
  module.define("_vstring", "$", [](const Value& value) {
    return value.is(Tag::Dual) && value.as<Dual>().literal ? Value(value.as<Dual>().literal) : Value();
  });
}

}  // namespace skein
