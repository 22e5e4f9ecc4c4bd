#include "vm/syntax/grammar/parser.hpp"

#include "vm/exec/machine.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/single_uses.hpp"
#include "vm/syntax/lint.hpp"

namespace skein {

Parser::Parser(SourceUnit unit, Backend backend) : Compilation(std::move(unit), backend) {
  statements_ = this;
  subs_ = this;
  classes_ = this;
  expressions_ = this;
  assignments_ = this;
  variables_ = this;
  calls_ = this;
  builtins_ = this;
  strings_ = this;
  matches_ = this;
  extensions_ = this;
  adviser_ = this;
}

NodeList Parser::parse_top_level() {
  scopes_.sub().is_eval = unit_.origin == SourceUnit::Origin::Eval;
  scopes_.sub().is_program = unit_.origin == SourceUnit::Origin::Program;
  if (unit_.code_block_size) {
    Node* block = parse_code_block();
    *unit_.code_block_size = in_->position();
    return {statement(block, here())};
  }
  Nodes statements = parse_statements();
  scopes_.sub().is_always_true |= has(Feature::ModuleTrue);
  if (in_->peek() == '}') {
    error_near("Unmatched right curly bracket", Scanner::Blame::Literal);
    give_up_on_syntax();
  }
  if (scopes_.sub().is_program && !statements.empty() && !error_count_) discard_value(*statements.back());
  return statements;
}

Ref<Code> Parser::parse_unit() {
  const bool is_program = unit_.origin == SourceUnit::Origin::Program;
  try {
    prepare_source();
    Ref<Code> code = compile_sub(SubTree::Role::TopLevel, [this] { return parse_top_level(); });
    if (error_count_ && !retreat_) give_up_with(error_report());
    if (retreat_) return nullptr;
    bind_captures_now(*code);
    if (scopes_.has_ended_watched_hints()) journal().refuse("a module that acts at the end of a block");
    journal().finished(*code);
    unit_checks_.run(unit_.origin);
    if (is_program) warn_of_single_uses();
    return code;
  } catch (const Unwinding&) {
    if (can_retreat()) return nullptr;
    // A fatal error comes after those that were waiting to be reported.
    PendingUnwind& unwind = thread_variables().unwind;
    if (is_program && !errors_.empty() && unwind.reason == PendingUnwind::Reason::Failure && unwind.payload.is_string())
      unwind.payload = String::from_utf8(errors_ + unwind.payload.as_string().to_utf8());
    if (is_program) unit_checks_.leave_to_check_phase();
    throw;
  }
}

}  // namespace skein
