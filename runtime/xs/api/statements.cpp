// The running statement and its callers, which are described to C when it asks.
#include <deque>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

struct Statement : Activation::Extra {
  COP own = statement_at(current_site());
};

struct Callers : Activation::Extra {
  Callers() {
    for (const CallerLevel& level : all_callers())
      contexts.push_back(
          {level.code ? U8{CXt_SUB} : U8{CXt_EVAL}, &statements.emplace_back(statement_at(*level.site)), {level.code}});
    std::ranges::reverse(contexts);
    stack = {contexts.data(), static_cast<I32>(contexts.size()) - 1, PERLSI_MAIN, nullptr};
  }

  std::deque<COP> statements;
  std::vector<PERL_CONTEXT> contexts;  // Outermost first.
  PERL_SI stack{};
};

}  // namespace

XS_API COP** skein_statement_cell() {
  Activation& activation = Activation::current();
  if (!activation.statement) activation.statement = &activation.extra<Statement>().own;
  return &activation.statement;
}
XS_API PERL_SI* skein_callers() { return &Activation::current().extra<Callers>().stack; }

XS_API const PERL_CONTEXT* caller_cx(I32 level, const PERL_CONTEXT** for_debugger) {
  const PERL_SI& stack = *skein_callers();
  const PERL_CONTEXT* context =
      level >= 0 && level <= stack.si_cxix ? &stack.si_cxstack[stack.si_cxix - level] : nullptr;
  if (for_debugger) *for_debugger = context;
  return context;
}

XS_API SV* cop_hints_fetch_pvn(const COP* statement, const char* key, STRLEN size, U32 /*hash_code*/, U32 /*flags*/) {
  const Value* hint = statement->skein_hints ? statement->skein_hints->find(std::string_view(key, size)) : nullptr;
  return hint ? mortal(new_scalar(load(*hint))) : &immortal(Instance::Undef);
}

XS_API HV* cop_hints_2hv(const COP* statement, U32 /*flags*/) { return newHVhv(statement->skein_hints); }

XS_API const char* skein_operation_name() { return skein_buffer(mortal(new_scalar(current_operation()))); }

// The bits are EVAL_INEVAL and EVAL_INREQUIRE.
XS_API U8 skein_eval_state() {
  const auto is_file = [](const Frame& frame) { return frame.body.role == Body::Role::File; };
  bool is_loading = thread_variables().compiling && thread_variables().compiling->file->view().ends_with(".pm");
  for (const Frame& frame : frames_from(current_continuation(), Links::Known))
    is_loading = is_loading || is_file(frame);
  return is_loading ? 8 : truth(machine().glob("\023").body->scalar);
}

XS_API HV* skein_compiling_package() {
  return (thread_variables().compiling ? *thread_variables().compiling : current_site()).package;
}

}  // namespace skein::xs
