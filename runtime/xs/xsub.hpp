// A sub that is a C function.
#pragma once

#include "runtime/xs/module.hpp"
#include "vm/exec/native.hpp"

namespace skein::xs {

class Xsub final : public Native {
 public:
  Xsub(XSUBADDR_t c_function, Module* its_module)
      : Native(run, Arguments::Aliased), body(c_function), module(its_module) {}
  static Xsub* of(const Code& code) {  // Null if it is another kind of sub.
    auto* native =
        code.routine && code.routine->form == Form::Native ? static_cast<Native*>(code.routine.get()) : nullptr;
    return native && native->function == run ? static_cast<Xsub*>(native) : nullptr;
  }

  const XSUBADDR_t body;
  const Ref<Module> module;  // May be null.
  ANY any{};

 private:
  static void run(Call& call);
};

}  // namespace skein::xs
