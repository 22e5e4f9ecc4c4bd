// `use warnings`: the categories, and the masks that ${^WARNING_BITS} is made from.
//
// Categories live in %warnings::Offsets, %warnings::Bits and %warnings::DeadBits, where modules read and extend them.
#include "runtime/modules/core/warnings.hpp"

#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/single_uses.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

void set_bit(std::string& mask, std::size_t bit) { mask[bit / 8] = static_cast<char>(mask[bit / 8] | 1 << bit % 8); }

std::string default_mask() {
  std::string mask(warning_bytes, '\0');
  for (std::size_t index = 0; index < warning_categories().size(); ++index)
    if (warning_categories()[index].is_default) set_bit(mask, 2 * index);
  return mask;
}

struct Tables : Object {
  Ref<Hash> offsets = machine().glob("warnings::Offsets").hash();
  Ref<Hash> enabled = machine().glob("warnings::Bits").hash();
  Ref<Hash> fatal = machine().glob("warnings::DeadBits").hash();
  Ref<Scalar> bit_count = machine().glob("warnings::LAST_BIT").scalar();
  Ref<String> defaults = String::make(default_mask());
};
Tables& tables() { return machine().state<Tables>(); }

Ref<String> mask_of(Hash& table, const Value& category) {
  const Value mask = fetch(table, category);
  if (mask.is_defined()) return to_bytes(mask);
  if (!is_warning_name(to_utf8(category))) fail("Unknown warnings category '" + to_utf8(category) + "'");
  return String::make("");  // It is another release's.
}

// A value of ${^WARNING_BITS} that is being worked out.
class Mask {
 public:
  // Categories that were registered after `start` was made follow its setting for "all".
  explicit Mask(std::string_view start) : bytes_(start) {
    const char filling = static_cast<char>(start.empty() ? 0 : (start[0] & 3) * 0x55);
    bytes_.resize((to_uint(tables().bit_count->get()) + 7) / 8, filling);
  }
  void add(const String& bits) {
    for (std::size_t index = 0; index < std::min(bits.size(), bytes_.size()); ++index)
      bytes_[index] = static_cast<char>(bytes_[index] | bits.data()[index]);
  }
  void remove(const String& bits) {
    for (std::size_t index = 0; index < std::min(bits.size(), bytes_.size()); ++index)
      bytes_[index] = static_cast<char>(bytes_[index] & ~bits.data()[index]);
  }

  void disable(const Value& category) {
    remove(*mask_of(*tables().enabled, category));
    remove(*mask_of(*tables().fatal, category));
  }
  // Takes one word of `use warnings LIST`.
  void enable(const Value& word) {
    const Text text(word);
    if (text.bytes() == "FATAL") {
      severity_ = Severity::Fatal;
    } else if (text.bytes() == "NONFATAL") {
      severity_ = Severity::NotFatal;
    } else if (text.bytes().starts_with('-')) {
      disable(TextView{text.bytes().substr(1), text.encoding()});
    } else {
      add(*mask_of(*tables().enabled, word));
      if (severity_ == Severity::Fatal) add(*mask_of(*tables().fatal, word));
      if (severity_ == Severity::NotFatal) remove(*mask_of(*tables().fatal, word));
    }
  }

  Ref<String> finish() const { return String::make(bytes_); }

 private:
  enum class Severity : std::uint8_t { Unchanged, Fatal, NotFatal };

  std::string bytes_;
  Severity severity_ = Severity::Unchanged;
};

bool names_no_category(Values words) {
  if (words.size() != 1) return words.empty();
  const Text word(words[0]);
  return word.bytes() == "FATAL" || word.bytes() == "NONFATAL";
}

void put_in_force(const Mask& mask) {
  pragmas_being_compiled().warnings = mask.finish();
  const Site* site = thread_variables().compiling;
  if (site && warning_enabled(Warning::Once, *site)) ask_for_single_uses();
}

void use_warnings(Values words) {
  Mask mask(effective_warning_mask(pragmas_being_compiled())->view());
  for (const Value& word : words) mask.enable(word);
  if (names_no_category(words)) mask.enable("all");
  put_in_force(mask);
}

void no_warnings(Values words) {
  Mask mask(effective_warning_mask(pragmas_being_compiled())->view());
  for (const Value& word : words)
    if (Text(word).bytes() != "FATAL") mask.disable(word);
  if (names_no_category(words)) mask.disable("all");
  put_in_force(mask);
}

void add_category_bit(Hash& table, const Value& name, std::size_t bit) {
  std::string mask(bit / 8 + 1, '\0');
  set_bit(mask, bit);
  store(table, name, mask);
  std::string all(mask_of(table, "all")->view());
  all.resize(std::max(all.size(), mask.size()), bit % 2 ? '\xAA' : '\x55');
  store(table, "all", all);
}

void register_category(const Value& name) {
  Tables& known = tables();
  if (exists(*known.enabled, name)) return;
  const std::size_t offset = to_uint(known.bit_count->get());
  known.bit_count->set(offset + 2);
  store(*known.offsets, name, offset);
  add_category_bit(*known.enabled, name, offset);
  add_category_bit(*known.fatal, name, offset + 1);
}

void fill_tables() {
  Tables& known = tables();
  const std::span<const WarningCategory> categories = warning_categories();
  std::string masks(categories.size() * warning_bytes, '\0');  // Each has its own bit, and those of its children.
  for (std::size_t index = 0; index < categories.size(); ++index)
    for (const std::size_t holder : {index, std::size_t{categories[index].parent}, std::size_t{0}})
      set_bit(masks, holder * warning_bytes * 8 + 2 * index);
  masks.replace(0, warning_bytes, warning_bytes, '\x55');  // The spare bits are for categories yet to be registered.
  std::string fatal_masks = masks;
  for (char& bits : fatal_masks) bits = static_cast<char>(bits << 1);
  for (Hash* table : {known.offsets.get(), known.enabled.get(), known.fatal.get()}) table->reserve(categories.size());
  for (std::size_t index = 0; index < categories.size(); ++index) {
    const Ref<String> name = String::make(categories[index].name);
    known.offsets->slot(*name) = 2 * index;
    known.enabled->slot(*name) = std::string_view(masks).substr(index * warning_bytes, warning_bytes);
    known.fatal->slot(*name) = std::string_view(fatal_masks).substr(index * warning_bytes, warning_bytes);
  }
  // A Safe compartment loads the pragma again, when other categories may have been registered.
  if (!known.bit_count->value.is_defined()) known.bit_count->set(2 * categories.size());
  machine().glob("warnings::NONE").scalar().set(std::string(warning_bytes, '\0'));
  machine().glob("warnings::DEFAULT").scalar().set(known.defaults);
  machine().glob("warnings::BYTES").scalar().set(warning_bytes);
}

}  // namespace

Ref<String> effective_warning_mask(const Pragmas& pragmas) {
  const Machine::WarnOverride forced = machine().warn_override;
  if (forced == Machine::WarnOverride::Never) return String::make(std::string(warning_bytes, '\0'));
  if (forced == Machine::WarnOverride::All) return mask_of(*tables().enabled, "all");
  if (pragmas.warnings) return pragmas.warnings;
  return machine().warn_switch ? mask_of(*tables().enabled, "all") : tables().defaults;
}

std::optional<std::size_t> warning_offset(const Value& category) {
  const Value offset = fetch(*tables().offsets, category);
  if (!offset.is_defined()) return std::nullopt;
  return to_uint(offset);
}

void boot_warnings() {
  machine().glob("warnings::VERSION").scalar().set(library_release().warnings);
  fill_tables();
  Package warnings("warnings");
  warnings.define("import", [](Values arguments) { use_warnings(after_invocant(arguments)); });
  warnings.define("unimport", [](Values arguments) { no_warnings(after_invocant(arguments)); });
  warnings.define("bits", [](Values words) {
    Mask mask("");
    for (const Value& word : words) mask.enable(word);
    if (words.empty()) mask.enable("all");
    return mask.finish();
  });
  warnings.define("register_categories", [](Values names) {
    for (const Value& name : names) register_category(name);
  });
  define_warning_checks();
}

}  // namespace skein
