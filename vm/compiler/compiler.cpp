#include "vm/compiler/compiler.hpp"

#include <cassert>

#include "vm/bytecode/verifier.hpp"
#include "vm/compiler/listing.hpp"
#include "vm/compiler/operation_mask.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/ops/specialize.hpp"
#include "vm/syntax/deep_trees.hpp"
#include "vm/syntax/grammar/parser.hpp"
#include "vm/syntax/keywords.hpp"

namespace skein {
namespace {

Ref<Routine> run_passes(SubTree& tree) {
  enforce_operation_mask(tree);
  if (machine().optimize) fold_constants(tree);
  propagate_context(tree);
  keep_changing_closures(tree);
  const Ref<Body> body = emit(tree, classify_argument_use(tree));
  if (machine().optimize) peephole(*body);
  specialize(*body);
  body->count_memory();
  machine().host.note_body(*body);
  assert(find_fault(outline_of(*body)).empty());
  machine().state<Listing>().add(tree, *body);
  return body;
}

// The passes recurse.
Ref<Routine> compile_tree(SubTree& tree) {
  Ref<Routine> routine;
  with_stack_for(tree, *tree.root, [&] { routine = run_passes(tree); });
  return routine;
}

class StandardCompiler : public Compiler {
 public:
  Ref<Code> compile(SourceUnit unit) override {
    if (unit.origin == SourceUnit::Origin::Program)
      if (const auto detour = std::exchange(machine().state<ProgramDetour>().compile, nullptr))
        return detour(std::move(unit));
    return Parser(std::move(unit), compile_tree).parse_unit();
  }
  void declare_lexical(std::string_view name, const Value& reference) override {
    // A stored program runs its BEGIN blocks with no parser, and has its lexical subs already.
    if (thread_variables().compiling && !thread_variables().compilation) return;
    Compilation::current().declare_lexical(name, reference);
  }
  void filter_source(Code& filter) override { Compilation::current().filter_source(filter); }
  Value builtin_prototype(std::string_view name) override { return prototype_of_builtin(name); }
};

}  // namespace

Compiler& standard_compiler() {
  static StandardCompiler compiler;
  return compiler;
}

}  // namespace skein
