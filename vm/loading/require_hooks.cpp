#include "vm/loading/require_hooks.hpp"

#include "vm/exec/machine.hpp"
#include "vm/exec/renewable_magic.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

constexpr std::string_view before = "require__before", after = "require__after";

constexpr std::string_view table_name = "\010OOK";

class HookTable : public HashMagic, public RenewableMagic {
 public:
  HookTable() {
    for (const std::string_view name : {before, after}) hooks_->slot(name) = Value();
  }

  Ref<HashMagic> renewed() const override { return make<HookTable>(); }
  Value fetch(const Value& key) override { return skein::fetch(table(), key); }
  bool exists(const Value& key) override { return skein::exists(table(), key); }
  Value first_key() override {
    table().reset_iterator();
    return next_key({});
  }
  Value next_key(const Value& /*last*/) override { return skein::next_key(table()); }
  void store(const Value& key, const Value& value) override {
    const std::string name = to_utf8(key);
    if (name != before && name != after) fail("Attempt to set unknown hook '" + name + "' in %{^HOOK}");
    if (value.is_defined() && !value.is(Tag::CodeRef))
      fail("${^HOOK}{" + name + "} may only be a CODE reference or undef");
    skein::store(table(), key, value);
  }
  Value remove(const Value& key) override { return skein::remove(table(), key); }
  void clear() override { skein::clear(table()); }

 private:
  Hash& table() const { return *hooks_; }

  const Ref<Hash> hooks_ = Hash::make();
};

}  // namespace

void attach_hook_table(Glob& glob) {
  if (glob.name->view() == table_name) set_magic(glob.hash(), make<HookTable>());
}

bool RequireHooks::begin(Value& name) {
  Glob* table = machine().main_stash->find_glob(table_name);
  if (!table) return false;
  const Value first = fetch(table->hash(), before);
  if (first.is(Tag::CodeRef)) {
    const Ref<Scalar> argument = Scalar::make(name);
    if (Value action = call_scalar(first.as<Code>(), {alias(*argument)}); action.is(Tag::CodeRef))
      pending_.push(std::move(action));
    name = argument->get();
    if (!name.is_defined() || to_string(name)->size() == 0)
      fail("Missing or undefined argument to require via %{^HOOK}{require__before}");
  }
  if (Value hook = fetch(table->hash(), after); hook.is(Tag::CodeRef)) pending_.push(std::move(hook));
  name_ = name;
  return first.is_defined();
}

void RequireHooks::finish() {
  while (!pending_.empty()) call(pending_.pop().as<Code>(), List{name_}, Want::Void);
}

}  // namespace skein
