// This folder is recursive descent over Perl. Each part of the grammar is a class, with a header of its own, and
// a Parser is all of them over one Compilation. They pull characters from a Scanner (vm/syntax/source), resolve lexical
// names through scopes.hpp, and build the trees of tree.hpp.
#pragma once

#include "vm/syntax/grammar/adviser.hpp"
#include "vm/syntax/grammar/assignment_parser.hpp"
#include "vm/syntax/grammar/builtin_parser.hpp"
#include "vm/syntax/grammar/call_parser.hpp"
#include "vm/syntax/grammar/class_parser.hpp"
#include "vm/syntax/grammar/expression_parser.hpp"
#include "vm/syntax/grammar/extension_parser.hpp"
#include "vm/syntax/grammar/match_parser.hpp"
#include "vm/syntax/grammar/statement_parser.hpp"
#include "vm/syntax/grammar/string_parser.hpp"
#include "vm/syntax/grammar/sub_parser.hpp"
#include "vm/syntax/grammar/variable_parser.hpp"

namespace skein {

// It compiles one file or eval.
class Parser final : StatementParser,
                     SubParser,
                     ClassParser,
                     ExpressionParser,
                     AssignmentParser,
                     VariableParser,
                     CallParser,
                     BuiltinParser,
                     StringParser,
                     MatchParser,
                     ExtensionParser,
                     Adviser {
 public:
  Parser(SourceUnit unit, Ref<Routine> (*backend)(SubTree&));

  Ref<Code> parse_unit() override;

 private:
  NodeList parse_top_level();
};

}  // namespace skein
