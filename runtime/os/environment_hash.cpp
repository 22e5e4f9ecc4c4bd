#include "runtime/os/environment_hash.hpp"

#include "vm/exec/saved.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

class Setting final : public Magic {
 public:
  Value get() override { return text.value_or(Value()); }
  void set(const Value& value) override { text = value.is_defined() ? bytes_of(to_string(value)) : Value(); }

  std::optional<Value> text;

 private:
  static Value bytes_of(const Ref<String>& string) {
    if (!string->is_utf8()) return string;
    if (Ref<String> narrow = downgraded(*string)) return narrow;
    warn_by_default(Warning::Utf8, "Wide character in setenv");
    return string->view();
  }
};

Value new_element(std::optional<Value> text = std::nullopt) {
  const Ref<Setting> setting = make<Setting>();
  setting->text = std::move(text);
  return Value::owning(Tag::Box, Scalar::make_magical(setting));
}

Setting* setting_in(const Value& element) {
  return element.is_box() ? dynamic_cast<Setting*>(element.as<Scalar>().magic()) : nullptr;
}

// A hidden entry keeps the name's place in the order for as long as the `local` lasts.
class SavedSetting final : public Saved {
 public:
  // As in perl, a name that was there stays there for children, with no value.
  SavedSetting(Hash& storage, String& name)
      : storage_(storage), name_(name), other_(storage.find(name) ? new_element(Value()) : Value::absent()) {
    swap();
  }
  void swap() override {
    Value current = storage_->hide(*name_);
    if (!other_.is(Tag::Absent)) storage_->slot(*name_) = std::move(other_);
    other_ = std::move(current);
  }
  void restore() override {
    swap();
    if (!storage_->find(*name_) && !storage_->has(Referent::ReadOnly)) storage_->remove(*name_);
  }
  // Copies of a chain share the element, so each keeps the text that it had.
  void swap_with_chain() override {
    is_set_aside_ = !is_set_aside_;
    if (Setting* own = is_set_aside_ ? nullptr : setting_in(other_)) own->text = text_;
    swap();
    if (const Setting* own = is_set_aside_ ? setting_in(other_) : nullptr) text_ = own->text;
  }
  Ref<Saved> copy(ChainCopy& /*chain*/) const override { return make<SavedSetting>(*this); }

 private:
  Ref<Hash> storage_;
  Ref<String> name_;
  Value other_;
  std::optional<Value> text_;
  bool is_set_aside_ = false;
};

}  // namespace

std::optional<Value> EnvironmentHash::exported(const Value& element) {
  const Setting* setting = setting_in(element);
  return setting ? setting->text : load(element);  // The element may have been tied.
}

Value EnvironmentHash::fetch(const Value& key) {
  if (!key.is_string() || storage->has(Referent::ReadOnly)) return TranslatedHash::fetch(key);
  const Value* element = storage->find(key.as_string());
  return element ? load(*element) : Value();
}

Value EnvironmentHash::translate(const Value& key, Use use) {
  if (use == Use::Find || tie) return key;
  const Ref<String> name = to_string(key);
  if (storage->find(*name) || (storage->has(Referent::ReadOnly) && !storage->has_entry(*name))) return name;
  if (name->is_utf8() && !downgraded(*name))
    warn_by_default(Warning::Utf8, "Wide character in setenv key (encoding to utf8)");
  storage->slot(*name) = new_element();
  return name;
}

Ref<Saved> EnvironmentHash::localize(const Value& key) { return make<SavedSetting>(*storage, *to_string(key)); }

}  // namespace skein
