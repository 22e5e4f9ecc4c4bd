// The interpreter's variables.
#include "runtime/io/state.hpp"
#include "runtime/os/signal_names.hpp"
#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "scheduler/core/thread.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

// In the order of variables.h.
constexpr std::array variables{&ThreadVariables::input_separator, &ThreadVariables::output_separator,
                               &ThreadVariables::die_hook, &ThreadVariables::warn_hook};

// C points one of these at another scalar, or at none, where Perl would use `local`.
class VariableCells final : public Activation::Extra {
 public:
  SV** cell(std::size_t index) {
    Cell& cell = cells_[index];
    if (cell.is_open) return &cell.current;
    const Value& value = thread_variables().*variables[index];
    cell.is_open = true;
    cell.given = value.is_defined() || index == 0 ? Scalar::make(value) : nullptr;
    return &(cell.current = cell.given.get());
  }

  void before_perl() override {
    if (depth_++ > 0) return;
    for (std::size_t index = 0; index < cells_.size(); ++index) {
      Cell& cell = cells_[index];
      const Scalar* scalar = cell.current ? as_scalar(cell.current) : nullptr;
      Value wanted = scalar ? scalar->value : cell.current ? Value::reference(*cell.current) : Value();
      if (cell.is_open) cell.outer = std::exchange(thread_variables().*variables[index], std::move(wanted));
    }
  }
  void after_perl() override {
    if (depth_ == 0 || --depth_ > 0) return;
    for (std::size_t index = 0; index < cells_.size(); ++index)
      if (std::optional<Value>& outer = cells_[index].outer)
        thread_variables().*variables[index] = *std::exchange(outer, std::nullopt);
  }

 private:
  struct Cell {
    bool is_open = false;
    Ref<Scalar> given;
    SV* current = nullptr;
    std::optional<Value> outer;  // While Perl runs.
  };
  std::array<Cell, variables.size()> cells_;
  unsigned depth_ = 0;
};

struct ModuleGlobals : Object {
  Ref<Hash> table = Hash::make();
};

}  // namespace

XS_API SV** skein_variable_cell(int index) { return Activation::current().extra<VariableCells>().cell(index); }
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
