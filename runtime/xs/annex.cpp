#include "runtime/xs/annex.hpp"

#include <cstdlib>

#include "runtime/xs/values.hpp"
#include "vm/exec/machine.hpp"

namespace skein::xs {

// In perl an element stays where it is when its hash grows. Here the last few blocks stay, so C can still read it.
struct Annex::OldBlocks : AnnexPart {
  ~OldBlocks() override {
    for (std::size_t count = 0; count < blocks.size(); ++count) add(nullptr, 0);
  }
  void add(void* block, std::size_t size) {
    const auto [oldest, its_size] = std::exchange(blocks[added++ % blocks.size()], {block, size});
    if (oldest) heap().free(oldest, its_size);
  }

  std::array<std::pair<void*, std::size_t>, 4> blocks{};
  std::size_t added = 0;
};

Annex& new_annex(Referent& referent) {
  const Ref<Annex> annex = make<Annex>();
  machine().side_tables->extensions.emplace(&referent, annex);
  annex->owner = &referent;
  machine().side_tables->recent_extension(referent) = annex.get();
  referent.set(Referent::Extended);
  return *annex;
}

Annex::Annex() = default;

Annex::~Annex() {
  while (magic) discard(std::exchange(magic, magic->mg_moremagic));
}

void Annex::keep_block(Hash& hash, void* block, std::size_t size) { annex_of(hash).part<OldBlocks>().add(block, size); }

void Annex::settle() {
  if (owner->kind != Kind::Scalar) return part_ ? part_->settle(*owner) : void();
  const Ref<Scalar> scalar = static_cast<Scalar&>(*owner);
  if (awaits_target && target) set_value(scalar.get(), reference_adopting(std::exchange(target, nullptr)));
  awaits_target = false;
  store_staged(*scalar);
}

void Annex::end_string() const {
  Scalar* scalar = as_scalar(owner);
  const Value& value = scalar->magic() ? scalar->magic()->own_value() : scalar->value;
  if (value.is_string() && !value.as_string().data()[value.as_string().size()]) return;
  if (value.is_string()) value.as_string().set_size(value.as_string().size());
  else terminate(value);
}

void discard(MAGIC* magic) {
  if (!heap().is_tearing_down()) {
    if (magic->mg_len == HEf_SVKEY && magic->mg_ptr) release(reinterpret_cast<SV*>(magic->mg_ptr));
    if (magic->mg_flags & MGf_REFCOUNTED && magic->mg_obj) release(magic->mg_obj);
  }
  if (magic->mg_len > 0) std::free(magic->mg_ptr);
  delete magic;
}

}  // namespace skein::xs
