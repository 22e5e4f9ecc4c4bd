// `bless`, `prototype` and their kind, and the variables through which pragmas talk to the compiler.
#include <unordered_map>

#include "vm/builtins/language_builtins.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/require_hooks.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/overload.hpp"
#include "vm/semantics/dereference.hpp"
#include "vm/semantics/signatures.hpp"

namespace skein {
namespace {

// Outside a compilation, the pragma variables still read and write something.
struct IdlePragmas : Object {
  Pragmas pragmas;
};

Pragmas& compiling_pragmas() {
  Site* site = thread_variables().compiling;
  return site ? site->pragmas : machine().state<IdlePragmas>().pragmas;
}

// %^H
class HintTable : public HashMagic {
 public:
  Value fetch(const Value& key) override { return table() ? skein::fetch(*table(), key) : Value(); }
  bool exists(const Value& key) override { return table() && skein::exists(*table(), key); }
  Value first_key() override {
    if (table()) table()->reset_iterator();
    return next_key({});
  }
  Value next_key(const Value& /*last*/) override { return table() ? skein::next_key(*table()) : Value(); }
  void store(const Value& key, const Value& value) override {
    compiling_pragmas().hints |= hint::has_table;
    skein::store(compiling_pragmas().writable_table(), key, value);
  }
  Value remove(const Value& key) override {
    return exists(key) ? skein::remove(compiling_pragmas().writable_table(), key) : Value();
  }
  void clear() override { compiling_pragmas().table = nullptr; }

 private:
  static Hash* table() { return compiling_pragmas().table.get(); }
};

Stash& class_to_bless_into(const Call& call) {
  if (call.size() < 2) return *current_site().package;
  if (call[1].is_reference() && !is_overloaded(call[1])) fail("Attempt to bless into a reference");
  const Ref<String> name = to_string(call[1]);
  if (name->size() == 0) warn(Warning::Misc, "Explicit blessing to '' (assuming package main)");
  Stash* known = machine().find_stash(*name);
  return known ? *known : machine().stash(name->to_utf8());
}

Value prototype_of(const Value& sub) {
  if (sub.is_string() && sub.as_string().view().starts_with("CORE::") &&
      !sub.as_string().view().starts_with("CORE::GLOBAL"))
    return machine().compiler.builtin_prototype(sub.as_string().view().substr(6));
  const Ref<Code> code = find_code(sub);
  return code && code->prototype ? Value(code->prototype) : Value();
}

struct Resets : Object {
  std::unordered_map<const Stash*, std::uint32_t> latest;  // The round that each package's last `reset` began.
};

// `reset "a-z"` clears the current package's variables that start with those letters.
void reset_variables(std::string_view letters) {
  const auto is_listed = [&](char first) {
    for (std::size_t at = 0; at < letters.size(); ++at)
      if (at + 2 < letters.size() && letters[at + 1] == '-' ? first >= letters[at] && first <= letters[at += 2]
                                                            : first == letters[at])
        return true;
    return false;
  };
  List globs;
  copy_elements(*current_site().package, HashPart::Values, globs);
  for (const Value& entry : globs) {
    if (!entry.is(Tag::Glob) || !is_listed(entry.as<Glob>().name->data()[0])) continue;
    GlobBody& body = *entry.as<Glob>().body;
    if (!box(body.scalar).has(Referent::ReadOnly)) assign(body.scalar, {});
    if (body.array) clear(*body.array);
    if (body.hash && !body.hash->has(Referent::IsStash)) clear(*body.hash);
  }
}

void install_pragma_variables() {
  define_special(
      "\x08", [] { return Value(compiling_pragmas().hints); },
      [](const Value& hints) {
        compiling_pragmas().hints = hints.is_defined() ? to_uint(hints) : 0;
        machine().state<CharacterLocale>().is_ever_used |=
            compiling_pragmas().has((hint::locale | hint::partial_locale) & ~hint::ascii_source());
      });
  set_magic(machine().glob("\x08").hash(), make<HintTable>());
  define_special(
      "\027ARNING_BITS", [] { return compiling_pragmas().warnings ? Value(compiling_pragmas().warnings) : Value(); },
      [](const Value& bits) { compiling_pragmas().warnings = bits.is_defined() ? to_bytes(bits) : nullptr; });
  define_special(
      "\x17", [] { return Value(static_cast<int>(machine().warn_switch)); },
      [](const Value& on) { machine().warn_switch = truth(on); }, OnLocal::Undefine);
  define_special(
      "\007LOBAL_PHASE",
      [] {
        constexpr const char* names[] = {"START", "CHECK", "INIT", "RUN", "END", "DESTRUCT"};
        return Value(names[static_cast<std::size_t>(machine().phase)]);
      },
      nullptr);
}

}  // namespace

bool has_been_reset_since(std::uint32_t round) {
  return machine().state<Resets>().latest[current_site().package] > round;
}

void install_language_builtins() {
  Package builtins = Package::builtins();
  builtins.define("bless", [](Call& call) {
    Stash& package = class_to_bless_into(call);
    if (package.definition) fail("Attempt to bless into a class");
    if (!call[0].is_reference()) fail("Can't bless non-reference value");
    if (call[0].is(Tag::ObjectRef)) fail("Can't bless an object reference");
    if (call[0].referent().has(Referent::ReadOnly)) fail_read_only();
    bless(call[0].referent(), package);
    call.give(call[0]);
  });
  builtins.define_native(":$", sort_named_arguments);
  builtins.define("prototype", [](const Value& sub) { return prototype_of(sub); });
  // As in a perl without ithreads.
  builtins.define("lock", [](const Value& variable) {
    return variable.is(Tag::ScalarRef) ? variable.as<Scalar>().get() : variable;
  });
  builtins.define("reset", [](std::optional<Ref<String>> letters) {
    if (letters) reset_variables((*letters)->view());
    else machine().state<Resets>().latest[current_site().package] = ++machine().match_once_round;
    return 1;
  });
  Package("Internals").define("constant_sub", [](const Value& value) {
    return Value::reference(*Code::make_constant(value));
  });

  machine().glob(";").scalar().set("\034");
  define_special(
      "[", [] { return Value(0); },
      [](const Value& base) {
        if (base.is_defined() && to_int(base) != 0) fail("Assigning non-zero to $[ is no longer possible");
      });
  define_special(
      "\"", [] { return thread_variables().list_separator; },
      [](const Value& text) { thread_variables().list_separator = text; }, OnLocal::Undefine);
  install_pragma_variables();
  machine().special_glob_hooks.push_back(attach_hook_table);
}

}  // namespace skein
