#include "vm/compiler/compiler.hpp"

#include "vm/compiler/dump.hpp"
#include "vm/exec/machine.hpp"
#include "vm/syntax/keywords.hpp"
#include "vm/syntax/parser.hpp"

namespace skein {
namespace {

Ref<Routine> run_passes(SubTree& tree) {
  if (machine().optimize) fold_constants(tree);
  propagate_context(tree);
  const Ref<Body> body = emit(tree, classify_argument_use(tree));
  if (machine().optimize) peephole(*body);
  machine().state<Listing>().add(tree, *body);
  return body;
}

class StandardCompiler : public Compiler {
 public:
  Ref<Code> compile(SourceUnit unit) override { return Parser(std::move(unit), run_passes).parse_unit(); }
  void declare_lexical_sub(std::string_view name, Code& code) override {
    Parser::current().declare_lexical_sub(name, code);
  }
  void filter_source(Code& filter) override { Parser::current().filter_source(filter); }
  Value builtin_prototype(std::string_view name) override { return prototype_of_builtin(name); }
};

}  // namespace

Compiler& standard_compiler() {
  static StandardCompiler compiler;
  return compiler;
}

}  // namespace skein
