// generator, emit and callcc.
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/generator.hpp"
#include "vm/exec/enclosure.hpp"
#include "vm/exec/host_call.hpp"

namespace skein {
namespace {

// The place that `callcc` returns to. Calling its continuation is a cancellation that ends here.
class Escape final : public Enclosure {
 public:
  [[noreturn]] void take(Values results) {
    if (!thread_ || is_used_) fail("Can't call a callcc continuation whose block has already been left");
    if (thread_ != &Thread::current()) fail("Can't call a callcc continuation from another thread");
    is_used_ = true;
    for (const Value& value : results) results_.push(value);
    begin_unwind(cancellation());
  }

 private:
  void attach() override { thread_ = &Thread::current(); }
  void detach() override { thread_ = nullptr; }

  const Thread* thread_ = nullptr;
  bool is_used_ = false;
};

void call_with_continuation(Call& call, Code& block) {
  const Ref<Escape> escape = make<Escape>();
  Value continuation =
      native_closure([](Call& use) { use.data().as<Escape>().take(use.arguments); }, Value::object(escape));
  escape->enclose(call, block, {&continuation, 1});
}

}  // namespace

void define_generators() {
  Package skein("Skein");
  skein.define("callcc", "&", [](Call& call, Code& block) { call_with_continuation(call, block); });
  skein.define_native("emit", Generator::emit);
  skein.define("generator", "&@", [](Code& body, Values arguments) {
    return new_object(make<Generator>(pending_call(body, Want::Void, arguments)), "Skein::Generator");
  });

  Package generators("Skein::Generator");
  generators.define("next", [](Call& call) { return self<Generator>(call).next(); });
  generators.define("is_done", [](Call& call) { return self<Generator>(call).is_done(); });
  for (const char* name : {"close", "DESTROY"})
    generators.define(name, [](Call& call) { self<Generator>(call).close(); });
}

}  // namespace skein
