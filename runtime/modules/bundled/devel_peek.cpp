// The compiled half of Devel::Peek. It shows what Skein has, in perl's layout and with perl's names for the flags;
// fields that only perl's own structures have, such as LEN, MAX and the ops of a sub, are left out.
#include <cstdio>

#include "runtime/modules/registry.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/array.hpp"
#include "vm/object/io.hpp"

namespace skein {
namespace {

constexpr std::int64_t default_limit = 4;

std::string formatted(const char* format, std::uint64_t number) {
  char text[32];
  return {text, static_cast<std::size_t>(std::snprintf(text, sizeof text, format, number))};
}
std::string address(const void* pointer) { return formatted("0x%lx", reinterpret_cast<std::uintptr_t>(pointer)); }

// By bytes, or by characters.
std::string escaped(std::string_view bytes, Encoding units) {
  constexpr std::string_view special = "\"\\\n\r\t\f", letters = "\"\\nrtf";
  std::string text = "\"";
  for (std::size_t at = 0; at < bytes.size();) {
    const std::uint64_t code =
        units == Encoding::Utf8 ? utf8::decode(bytes, at) : static_cast<unsigned char>(bytes[at++]);
    const std::size_t letter = code < 0x80 ? special.find(static_cast<char>(code)) : special.npos;
    if (letter != special.npos) text += {'\\', letters[letter]};
    else if (code >= ' ' && code <= '~') text += static_cast<char>(code);
    else text += formatted(units == Encoding::Utf8 ? "\\x{%lx}" : "\\x%02lX", code);
  }
  return text + '"';
}

std::string quoted(const String& text, std::string_view terminator = "") {
  return escaped(text.view(), Encoding::Bytes) + std::string(terminator) +
         (text.is_utf8() ? " [UTF8 " + escaped(text.view(), Encoding::Utf8) + "]" : "");
}

// The forms that a scalar has at once.
struct Forms {
  explicit Forms(const Value& value) {
    if (value.is(Tag::Dual)) string = value.as<Dual>().string;
    else if (value.is_string() || value.is(Tag::Bool)) string = to_string(value);
    const Value number = value.is(Tag::Dual)         ? value.as<Dual>().number
                         : value.is(Tag::NumericStr) ? parse_number(string->view()).value
                                                     : value;
    if (number.is_num()) floating = number;
    else if (number.is_number()) integer = number;
    else if (number.is(Tag::Bool)) floating = integer = number.as_int();
  }

  std::string type() const {
    if (string) return floating.is_defined() ? "PVNV" : integer.is_defined() ? "PVIV" : "PV";
    return floating.is_defined() ? "NV" : integer.is_defined() ? "IV" : "NULL";
  }

  std::string flags() const {
    std::string names;
    for (const std::string prefix : {",", ",p"})
      names += (integer.is_defined() ? prefix + "IOK" : "") + (floating.is_defined() ? prefix + "NOK" : "") +
               (string ? prefix + "POK" : "");
    return names + (integer.is(Tag::UInt) ? ",IsUV" : "") + (string && string->is_utf8() ? ",UTF8" : "");
  }

  Value integer, floating;
  Ref<String> string;
};

// It runs no Perl, so nothing moves while it looks.
class Dump {
 public:
  explicit Dump(std::int64_t limit) : limit_(limit) {}

  std::string of(const Value& slot) && {
    write_slot(slot);
    return std::move(text_);
  }

 private:
  void line(const std::string& content) { text_.append(2 * depth_, ' ').append(content) += '\n'; }
  void field(const std::string& name, const std::string& value) { line("  " + name + " = " + value); }
  void package_field(const std::string& name, const Stash* package) {
    if (package) field(name, address(package) + "\t" + quoted(*package->name));
  }

  // `owner` is null for a value that has no box.
  void heading(const std::string& type, const void* where, const Referent* owner, const std::string& more_flags = "") {
    const auto flag = [&](Referent::Flag which, const char* name) { return owner && owner->has(which) ? name : ""; };
    const std::string flags = std::string(owner && owner->blessed_into ? ",OBJECT" : "") +
                              flag(Referent::Magical, ",GMG,SMG") + flag(Referent::ReadOnly, ",READONLY") + more_flags +
                              flag(Referent::Weak, ",WEAKREF");
    line("SV = " + type + "(" + address(where) + ") at " + address(where));
    // The call has a count of its own on its argument.
    field("REFCNT", std::to_string(owner ? std::max(owner->refs - (depth_ == 0), 1U) : 1));
    field("FLAGS", "(" + flags.substr(!flags.empty()) + ")");
    if (owner) package_field("STASH", owner->blessed_into);
  }

  template <class Write>
  void nested(const Write& write) {
    if (std::cmp_greater_equal(depth_, limit_)) return;
    check_stack_headroom();
    ++depth_;
    write();
    --depth_;
  }

  void string_fields(const String& string) {
    field("PV", address(string.data()) + " " + quoted(string, "\\0"));
    field("CUR", std::to_string(string.size()));
  }

  void write_slot(const Value& slot) {
    if (slot.is_box()) write_scalar(peek(slot), &slot.referent(), &slot.referent());
    else write_scalar(slot, &slot, nullptr);
  }

  void write_scalar(const Value& value, const void* where, const Referent* owner) {
    if (value.is(Tag::Glob)) return write_glob(value.as<Glob>());
    if (value.is(Tag::Magic)) return heading("PVMG", where, owner);
    if (value.is(Tag::Regex)) {
      heading("REGEXP", where, owner);
      return string_fields(*value.as<Regex>().to_string());
    }
    if (value.is_reference()) {
      heading("IV", where, owner, ",ROK");
      field("RV", address(&value.referent()));
      return nested([&] { write_referent(value); });
    }
    const Forms forms(value);
    heading(forms.type(), where, owner, forms.flags());
    if (forms.integer.is_defined()) field(forms.integer.is(Tag::UInt) ? "UV" : "IV", to_utf8(forms.integer));
    if (forms.floating.is_defined()) field("NV", to_utf8(forms.floating));
    if (forms.string) string_fields(*forms.string);
  }

  void write_referent(const Value& reference) {
    const Referent& target = reference.referent();
    switch (reference.tag()) {
      case Tag::ScalarRef: return write_scalar(reference.as<Scalar>().value, &target, &target);
      case Tag::ArrayRef: return write_array(reference.as<Array>());
      case Tag::HashRef: return write_hash(reference.as<Hash>());
      case Tag::CodeRef: return write_code(reference.as<Code>());
      case Tag::GlobRef: return write_glob(reference.as<Glob>());
      default: return heading(reference.is(Tag::ObjectRef) ? "PVOBJ" : "PVIO", &target, &target);
    }
  }

  void write_element(const std::string& label, const Value& slot) {
    nested([&] {
      line("Elt " + label);
      if (!slot.is(Tag::Absent)) write_slot(slot);
    });
  }

  void write_array(const Array& array) {
    heading("PVAV", &array, &array);
    field("FILL", std::to_string(static_cast<std::int64_t>(array.size()) - 1));
    for (std::size_t index = 0; index < array.size() && std::cmp_less(index, limit_); ++index)
      write_element("No. " + std::to_string(index), array[index]);
  }

  void write_hash(const Hash& hash) {
    heading("PVHV", &hash, &hash);
    field("KEYS", std::to_string(hash.size()));
    if (hash.has(Referent::IsStash)) field("NAME", quoted(*static_cast<const Stash&>(hash).name));
    std::int64_t shown = 0;
    for (const Hash::Entry& entry : hash.entries())
      if (entry.exists() && shown++ < limit_)
        write_element(quoted(*entry.key) + " HASH = " + formatted("0x%lx", entry.key->hash()), entry.slot);
  }

  void write_code(const Code& code) {
    heading(code.has(Referent::IsFormat) ? "PVFM" : "PVCV", &code, &code,
            std::string(code.name ? "" : ",ANON") + (code.is_lvalue ? ",LVALUE" : ""));
    if (code.prototype) field("PROTOTYPE", quoted(*code.prototype));
    field("GVGV::GV", (code.package ? quoted(*code.package->name) : "\"main\"") +
                          " :: " + (code.name ? quoted(*code.name) : "\"__ANON__\""));
  }

  void write_glob(const Glob& glob) {
    heading("PVGV", &glob, &glob);
    field("NAME", quoted(*glob.name));
    package_field("GvSTASH", glob.home);
    const GlobBody& body = *glob.body;
    field("GP", address(&body));
    const std::pair<const char*, const void*> parts[] = {{"  IO", body.io.get()},
                                                         {"  FORM", body.format.get()},
                                                         {"  AV", body.array.get()},
                                                         {"  HV", body.hash.get()},
                                                         {"  CV", body.code.get()}};
    for (const auto& [name, part] : parts) field(name, address(part));
  }

  const std::int64_t limit_;  // On the depth, and on the elements of each container.
  std::size_t depth_ = 0;
  std::string text_;
};

void report(const std::string& text) { machine().host.write_error(*String::make(text)); }

void refuse(Call& call) {
  fail(call.code.full_name() + " is not supported by Skein, which has none of perl's internals");
}

Value glob_of(const Value& reference) {
  if (!reference.is(Tag::CodeRef)) fail("Argument must be a code reference");
  const Code& code = reference.as<Code>();
  Stash* package = code.package ? code.package : machine().main_stash;
  const Ref<String> name = code.name ? code.name : String::make("__ANON__");
  const Glob* listed = package->find_glob(*name);
  return listed ? listed->copy() : Glob::make(package, name)->copy();
}

}  // namespace

void boot_devel_peek() {
  Package module("Devel::Peek");
  module.define("Dump", "+;$", [](Aliases arguments) {
    if (arguments.boxes.empty() || arguments.boxes.size() > 2) fail("Usage: Devel::Peek::Dump(sv, lim=4)");
    report(Dump(arguments.boxes.size() > 1 ? to_int(arguments.boxes[1]) : default_limit).of(arguments.boxes[0]));
  });
  module.define("DumpArray", [](Aliases arguments) {
    std::string text = "Dumping " + std::to_string(arguments.boxes.size()) + " elements\n";
    for (std::size_t index = 0; const Value& box : arguments.boxes)
      text += "Elt #" + std::to_string(index++) + " " + address(&box.referent()) + "\n" + Dump(default_limit).of(box);
    report(text);
  });
  module.define("SvREFCNT", "\\[$@%&*]", [](const Value& reference) {
    if (!reference.is_reference()) fail("argument is not a reference");
    return reference.referent().refs - 1;  // The argument does not count.
  });
  module.define("CvGV", [](const Value& code) { return glob_of(code); });
  module.define("mstat", [](std::optional<Value> label) {
    report((label ? to_utf8(*label) : "") + ": perl not compiled with MYMALLOC\n");
  });
  for (const char* name : {"fill_mstats", "mstats_fillhash", "mstats2hash"})
    module.define(name, [](Values /*ignored*/) { fail("Cannot report mstats without Perl malloc"); });
  for (const char* name : {"DeadCode", "DumpProg", "runops_debug"}) module.define_native(name, refuse);
}

}  // namespace skein
