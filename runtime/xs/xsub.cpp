#include "runtime/xs/xsub.hpp"

#include "runtime/xs/activation.hpp"
#include "runtime/xs/turns.hpp"
#include "runtime/xs/values.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host.hpp"

namespace skein::xs {
namespace {

// C checks nothing as it recurses.
constexpr std::size_t least_headroom = 1 << 20;

// Modules know a literal undef, and the result of a comparison, by their addresses.
SV* argument_for_c(Value& argument, const Instance& instance) {
  Scalar& scalar = argument.as<Scalar>();
  if (scalar.value.tag() <= Tag::Bool && ((scalar.refs == 1 && !scalar.flags) || scalar.has(Referent::ReadOnly))) {
    const bool is_true = scalar.value.is(Tag::Bool) && scalar.value.as_int();
    return instance.immortals[!scalar.value.is_defined() ? Instance::Undef
                              : is_true                  ? Instance::Yes
                                                         : Instance::No]
        .get();
  }
  scalar.set(Referent::Pinned);
  return &scalar;
}

bool gives_variables(const Call& call) {
  const Frame* frame = call.code.is_lvalue ? as_frame(current_continuation()) : nullptr;
  return frame && frame->pc->has(Op::Aliases);
}

void deliver_results(Activation& activation, Call& call) {
  activation.before_api_call();
  activation.settle();
  for (const Value& argument : call.arguments) terminate(argument.as<Scalar>().value);
  const skein_stack& stack = activation.stack;
  if (call.want == Want::Void) return;
  const auto result_of = [gives_boxes = gives_variables(call)](SV* sv) {
    if (gives_boxes && sv && as_scalar(sv)) return alias(*as_scalar(sv));
    Value value = value_of(sv);
    terminate(value);
    return value.is(Tag::Str) && *value.as_string().data() && value.as_string().size() == 0 ? Value("") : value;
  };
  if (!call.wants_list()) return call.give(stack.sp > stack.base ? result_of(*stack.sp) : Value());
  for (SV** result = stack.base + 1; result <= stack.sp; ++result) call.results.push(result_of(*result));
}

void run_c(const Xsub& xsub, Activation& activation, Call& call) {
  if (call.size() >= static_cast<std::size_t>(activation.stack.max - activation.stack.base))
    activation.grow_stack(call.size() + 1);
  *++activation.mark = 0;
  for (Value& argument : call.arguments) *++activation.stack.sp = argument_for_c(argument, activation.instance);

  Module* const watched =
      activation.invocant && xsub.module && !xsub.module->context.empty() ? xsub.module.get() : nullptr;
  const Module::Words before = watched ? watched->words_naming(*activation.invocant) : Module::Words();
  const std::uint32_t count = watched ? activation.invocant->refs : 0;
  xsub.body(&call.code);
  if (watched && activation.invocant->refs == count)
    watched->cursors |= watched->words_naming(*activation.invocant) & ~before;
  deliver_results(activation, call);
}

}  // namespace

void Xsub::run(Call& call) {
  const Ref<Xsub> xsub = of(call.code);
  Activation activation(call.want, &call.code);
  activation.module = xsub->module.get();
  activation.arguments = call.arguments;
  if (call.size() > 0) activation.invocant = object_behind(call[0]);
  if (activation.instance.claimed_turns > 0) Turn::await(activation);
  const auto run_and_finish = [&] {
    activation.return_to_c();
    if (activation.finish(activation.survives([&] { run_c(*xsub, activation, call); }))) return;
    call.results.truncate(0);
    call.pass_on_unwind();
  };
  if (machine().stack_headroom() >= least_headroom) run_and_finish();
  else machine().host.run_on_further_stack(2 * least_headroom, run_and_finish);
}

}  // namespace skein::xs
