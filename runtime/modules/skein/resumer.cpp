#include "runtime/modules/skein/resumer.hpp"

#include "runtime/modules/skein/objects.hpp"

namespace skein {
namespace {

// Freeing runs no Perl, so what has to be unwound is left to the DESTROY of one of these.
struct Dropped final : Object {
  Suspension suspension;
};

struct DroppedClass : Object {
  DroppedClass() {
    transferring(package.define("DESTROY", [](Call& call) { close_suspension(call, self<Dropped>(call).suspension); }));
  }

  Package package{"Skein::Effect::Dropped"};
};

}  // namespace

void Resumer::prepare() { machine().state<DroppedClass>(); }

void Resumer::dispose() {
  if (!has_resumed && suspension && suspension.needs_unwinding()) {
    const Ref<Dropped> dropped = make<Dropped>();
    dropped->suspension = std::move(suspension);
    wrap(dropped, machine().state<DroppedClass>().package.stash());
  } else {
    suspension.discard();
  }
  delete this;
}

void close_suspension(Call& call, Suspension& suspension) {
  if (!suspension || !suspension.needs_unwinding()) return suspension.discard();
  transfer(call, nullptr, [&] { suspension.unwind(); });
}

}  // namespace skein
