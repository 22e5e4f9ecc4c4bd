// The stack, and calls back into Perl. A callback runs on the thread's own C++ stack, so it can block.
#include <algorithm>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/recent_keys.hpp"
#include "runtime/xs/values.hpp"
#include "scheduler/core/waiting.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/convert.hpp"
#include "vm/semantics/methods.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

using Reason = PendingUnwind::Reason;

using Arguments = boost::container::small_vector<Value, 8>;

struct LastResults : Activation::Extra {
  std::vector<Ref<SV>> values;
};

Want want_for(I32 flags) {
  return (flags & G_WANT) == G_LIST ? Want::List : (flags & G_WANT) == G_VOID ? Want::Void : Want::Scalar;
}

// The stack is left as it was below the mark.
Arguments pop_arguments(Activation& activation, I32 flags) {
  SV** const start = activation.stack.base + activation.pop_mark();
  Arguments arguments;
  for (SV** item = start + 1; item <= activation.stack.sp && (!(flags & G_NOARGS) || flags & G_METHOD); ++item) {
    Scalar* scalar = *item ? as_scalar(*item) : nullptr;
    if (scalar) terminate(scalar->value);
    arguments.push_back(scalar ? alias(*scalar) : value_of(*item));
  }
  activation.stack.sp = start;
  return arguments;
}

Ref<Code> callee_for(SV* sv, I32 flags, Values arguments) {
  if (sv->kind == Kind::Code) return static_cast<Code*>(sv);
  const Value value = as_scalar(sv) ? as_scalar(sv)->get() : value_of(sv);
  if (!(flags & (G_METHOD | G_METHOD_NAMED)) || value.is(Tag::CodeRef)) return to_code(value);
  const Value invocant = arguments.empty() ? Value() : load(arguments[0]);
  const Io* io = invocant.is(Tag::GlobRef) ? invocant.as<Glob>().body->io.get() : nullptr;
  Stash* package = invocant.blessed() || !io ? invocant.blessed() : io->blessed_into;
  if (Code* found = package && value.is_string() ? package->find_method(value.as_string()) : nullptr;
      found && found->is_defined())
    return found;
  if (Glob* handle = invocant.is_reference() ? nullptr : handle_invocant(invocant))
    arguments[0] = Value::reference(*handle);
  return resolve_method(invocant, *to_string(value));
}

// A timeout, a cancellation or an `exit` looks to the module like a failure, and goes on once it has returned.
void absorb_unwind(Activation& activation, I32 flags, const Value& old_error) {
  ThreadVariables& variables = thread_variables();
  if (variables.unwind.reason != Reason::Failure) activation.defer_unwind();
  const PendingUnwind failure = std::exchange(variables.unwind, {});
  variables.error = flags & G_KEEPERR                   ? old_error
                    : failure.reason == Reason::Failure ? failure.payload
                                                        : Value("Interrupted\n");
  if (flags & G_KEEPERR && failure.reason == Reason::Failure)
    warn(Warning::Misc, "\t(in cleanup) " + to_utf8(failure.payload));
}

// Gives how many results it has pushed.
template <class Find>
I32 call_found(Activation& activation, I32 flags, Values arguments, const Find& find) {
  const Want want = want_for(flags);
  const Ref<Callback> callback = make<Callback>();
  callback->is_eval = flags & G_EVAL;
  in_perl([&] {
    const Value old_error = flags & G_KEEPERR ? thread_variables().error : Value();
    const bool clears_error = flags & G_EVAL && !(flags & G_KEEPERR);
    if (clears_error) thread_variables().error = "";
    Ref<Code> code;
    if (!activation.has_deferred_unwind() && completes([&] { code = find(); }) && code &&
        call_through(*callback, *code, arguments, want)) {
      if (clears_error) thread_variables().error = "";
    } else {
      callback->results.truncate(0);
      if (!(flags & G_EVAL) || flags & G_RETHROW) throw Unwinding{};
      absorb_unwind(activation, flags, old_error);
    }
    if (flags & G_DISCARD) callback->results.truncate(0);
    run_destructors();
  });
  List& results = callback->results;
  if (flags & G_DISCARD || want == Want::Void) return 0;
  if (want == Want::Scalar && results.empty()) results.push({});
  for (Value& result : want == Want::Scalar ? results.from(results.size() - 1) : Values(results))
    activation.push(activation.mortal(result.is_box() ? take_from(std::move(result)) : new_scalar(std::move(result))));
  return want == Want::Scalar ? 1 : static_cast<I32>(results.size());
}

}  // namespace

XS_API SV** stack_grow(SV** top, SV** from, ssize_t count) {
  if (count < 0) fail("Out of memory during stack extend");
  skein_stack& stack = Activation::current().stack;
  const std::ptrdiff_t used = top - stack.base;
  stack.sp = std::max(top, from);
  Activation::current().grow_stack(count);
  return stack.sp = stack.base + used;
}

XS_API void markstack_grow() { Activation::current().grow_marks(); }
XS_API void skein_push_stack() { Activation::current().push_stack(); }
XS_API void skein_pop_stack() { Activation::current().pop_stack(); }

XS_API I32 call_sv(SV* sv, I32 flags) {
  Activation& activation = Activation::current();
  Arguments popped = pop_arguments(activation, flags);
  const Values arguments(popped.data(), popped.size());
  return call_found(activation, flags, arguments, [&] { return callee_for(sv, flags, arguments); });
}

XS_API I32 skein_call_named(const char* name, I32 flags) {
  const auto sv = Ref<SV>::adopt(new_scalar(recent_key(name, static_cast<I32>(std::strlen(name)))));
  return call_sv(sv.get(), flags);
}

XS_API I32 call_argv(const char* name, I32 flags, char** texts) {
  List arguments;
  for (; texts && *texts; ++texts) arguments.push(*texts);
  return call_found(Activation::current(), flags, arguments, [&] { return to_code(name); });
}

XS_API I32 eval_sv(SV* sv, I32 flags) {
  const Ref<String> source = to_string(value_of(sv));
  return call_found(Activation::current(), flags | G_EVAL, {}, [&] {
    Site site;
    site.file = current_site().file;
    site.package = current_site().package;
    SourceUnit unit;
    unit.origin = SourceUnit::Origin::Eval;
    unit.name = String::make("(eval " + std::to_string(++machine().eval_count) + ")");
    unit.text = source->view();
    unit.is_characters = source->is_utf8();
    unit.site = &site;
    return machine().compiler.compile(std::move(unit));
  });
}

XS_API SV* eval_pv(const char* source, I32 croaks) {
  eval_sv(mortal(new_scalar(source)), G_SCALAR | (croaks ? G_RETHROW : 0));
  return *Activation::current().stack.sp--;
}

XS_API void require_pv(const char* path) {
  eval_sv(mortal(new_scalar(std::string("require q") + '\0' + path + '\0')), G_DISCARD);
}

// It takes over the counts of all its arguments.
XS_API void vload_module(U32 flags, SV* name, SV* version, va_list* imports) {
  const Value module = value_of(mortal(name)), wanted = value_of(mortal(version));
  List arguments{module};
  if (imports && !(flags & PERL_LOADMOD_NOIMPORT))
    while (SV* import = va_arg(*imports, SV*)) arguments.push(value_of(mortal(import)));
  in_perl([&] {
    call_scalar(*to_code(evaluate(*String::make("sub { require $_[0] }"))), {module_file(to_utf8(module))});
    if (version) call_method("VERSION", {module, wanted});
    if (!(flags & PERL_LOADMOD_NOIMPORT))
      call_method(flags & PERL_LOADMOD_DENY ? "unimport" : "import", arguments, Want::Void);
  });
}

// The stack is the call's own. Its results last until the next time round.
XS_API void skein_multicall(CV* code) {
  if (!code) fail("Not a subroutine reference");
  Activation& activation = Activation::current();
  activation.stack.sp = activation.stack.base;
  const I32 count =
      call_found(activation, activation.stack.multicall_gimme & G_WANT, {}, [&] { return Ref<Code>(code); });
  std::vector<Ref<SV>>& last = activation.extra<LastResults>().values;
  last.clear();
  while (std::cmp_less(last.size(), count)) last.push_back(Ref<SV>::adopt(activation.take_last_mortal()));
}

XS_API void skein_attend_to_signals() {
  Activation& activation = Activation::current();
  activation.release_signals();
  in_perl(deliver_signals);
}

XS_API void skein_check_stack() { check_stack_headroom(); }

}  // namespace skein::xs
