// The interpreter's variables.
#include "runtime/io/state.hpp"
#include "runtime/os/signal_names.hpp"
#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "scheduler/core/thread.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// C points one of these at another scalar, or at none, where Perl would use `local`.
template <Value ThreadVariables::* variable>
class VariableCell final : public Activation::Extra {
 public:
  static SV** cell() { return &Activation::current().extra<VariableCell>().current_; }

 private:
  void before_perl() override {
    if (depth_++ > 0 || (!current_ && !(thread_variables().*variable).is_defined())) return;
    const Scalar* scalar = current_ ? as_scalar(current_) : nullptr;
    outer_ = std::exchange(thread_variables().*variable, scalar     ? scalar->value
                                                         : current_ ? Value::reference(*current_)
                                                                    : Value());
  }
  void after_perl() override {
    if (depth_ > 0 && --depth_ == 0 && outer_) thread_variables().*variable = *std::exchange(outer_, std::nullopt);
  }

  static Ref<Scalar> copy_of(const Value& value) {
    return value.is_defined() || variable == &ThreadVariables::input_separator ? Scalar::make(value) : nullptr;
  }

  const Ref<Scalar> given_ = copy_of(thread_variables().*variable);
  SV* current_ = given_.get();
  std::optional<Value> outer_;  // While Perl runs.
  unsigned depth_ = 0;
};

struct ModuleGlobals : Object {
  Ref<Hash> table = Hash::make();
};

}  // namespace

XS_API SV** skein_input_separator() { return VariableCell<&ThreadVariables::input_separator>::cell(); }
XS_API SV** skein_output_separator() { return VariableCell<&ThreadVariables::output_separator>::cell(); }
XS_API SV** skein_die_hook() { return VariableCell<&ThreadVariables::die_hook>::cell(); }
XS_API SV** skein_warn_hook() { return VariableCell<&ThreadVariables::warn_hook>::cell(); }
XS_API GV* skein_topic_glob() noexcept { return machine().topic.get(); }
XS_API HV* skein_module_globals() { return machine().state<ModuleGlobals>().table.get(); }
XS_API U8* skein_warn_switch() noexcept { return reinterpret_cast<U8*>(&machine().warn_switch); }
XS_API int skein_phase() noexcept { return static_cast<int>(machine().phase) + 1; }

XS_API GV* skein_selected_output() {
  const Ref<Glob>& selected = thread_variables().selected_output;
  return (selected ? selected : io_state().standard_output).get();
}

XS_API void my_setenv(const char* name, const char* value) {
  Hash& environment = machine().glob("ENV").hash();
  in_perl([&] { value ? store(environment, name, value) : void(remove(environment, name)); });
}

XS_API const char* const* skein_signal_names() {
  static const auto names = [] {
    std::array<const char*, signal_limit + 1> all{};
    for (int signal = 0; signal < signal_limit; ++signal) all[signal] = savepv(signal_name(signal).c_str());
    return all;
  }();
  return names.data();
}

XS_API I32 whichsig_pv(const char* name) { return signal_number(name).value_or(-1); }
XS_API int skein_has_signals() noexcept {
  return Activation::current().held_signals || Thread::current().is_interrupted();
}

}  // namespace skein::xs
