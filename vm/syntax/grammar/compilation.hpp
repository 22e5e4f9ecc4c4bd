// What the parts of the grammar share while one file or eval is compiled: the source, the scopes, the errors so far,
// the makers of nodes, and each other.
#pragma once

#include <functional>

#include "vm/base/tally.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/loading/source_stage.hpp"
#include "vm/syntax/definitions.hpp"
#include "vm/syntax/grammar/retreat.hpp"
#include "vm/syntax/scopes.hpp"
#include "vm/syntax/source/scanner.hpp"

namespace skein {

class Adviser;
class AssignmentParser;
class BuiltinParser;
class CallParser;
class ClassParser;
class ExpressionParser;
class ExtensionParser;
class MatchParser;
class StatementParser;
class StringParser;
class SubParser;
class VariableParser;

class Compilation {
 public:
  // Turns a finished tree into something that can run. BEGIN and `use` need that in the middle of parsing.
  using Backend = Ref<Routine> (*)(SubTree&);

  Compilation(const Compilation&) = delete;
  Compilation& operator=(const Compilation&) = delete;

  // The innermost one of the running thread. Fails if there is none.
  static Compilation& current();
  void declare_lexical(std::string_view name, const Value& reference);
  void filter_source(Code& filter);
  // For `eval STRING`, a failure may be left pending in the thread rather than thrown. Then this gives null.
  virtual Ref<Code> parse_unit() = 0;

  using Nodes = NodeList;
  enum class Level : std::uint8_t {
    Assignment,
    Conditional,
    Range,
    Or,
    And,
    BitOr,
    BitAnd,
    Equality,
    Relation,
    NamedUnary,
    Shift,
    Sum,
    Product,
    Binding,
    Unary,
    Power,
  };
  enum class Quoting : std::uint8_t { Code, String, Pattern };  // Where a variable is being read.
  enum class Naming : std::uint8_t { Use, Declaration };
  struct OpenBlock {
    BlockScope* scope;
    Pragmas pragmas;
    Stash* package;
  };

 protected:
  Compilation(SourceUnit unit, Backend backend);
  virtual ~Compilation();

  // parse_errors.cpp
  std::string location();
  void error(const std::string& message);  // Reported when the unit ends; parsing goes on.
  void error_near(const std::string& message, Scanner::Blame blame = Scanner::Blame::Operands);
  void error_in(const std::string& message, const std::string& context);
  void caution(Warning category, const std::string& message);
  [[noreturn]] void reject(const std::string& message);
  [[noreturn]] void syntax_error();
  [[noreturn]] void abort_on_syntax(const std::string& context);
  [[noreturn]] void abort_compilation(std::string_view last_words = {});
  std::string error_report(std::string_view last_words = {});
  bool can_retreat() const;
  // These end the compilation with an error. They return if the parser can retreat, and otherwise throw.
  void give_up(Value error);
  void give_up_with(std::string_view message);
  void give_up_on_syntax();
  void explain_missing_operator();
  void expect(std::string_view token);

  // compilation.cpp
  void prepare_source();
  void check_encoding();                                                  // Of what has been read since the last time.
  void warn_of_experiment(Warning category, const std::string& subject);  // One that a later `use VERSION` ends.
  Journal& journal() const { return journal_of(unit_); }
  void read_from(SourceStage& stage);
  std::size_t offset_after_lines(std::string_view parsed) const;
  void open_data(Glob& data);
  Site& here();  // The current site, with its line brought up to date.
  bool has(Feature feature) const { return site_.pragmas.has(feature); }
  Node* make(NodeKind kind, Nodes children = {}) { return scopes_.sub().make(kind, std::move(children)); }
  Node* constant(Value value) { return scopes_.sub().constant(std::move(value)); }
  Node* nothing() { return make(NodeKind::Nothing); }
  Node* operation(NodeKind kind, Overload which, Nodes operands);
  Node* builtin(std::string_view name, Nodes arguments);
  Node* global(char sigil, Glob& glob);
  Node* global(char sigil, std::string_view name);
  Node* topic() { return global('$', "_"); }
  Node* lexical(Variable& variable);
  Node* dereference(char sigil, Node* reference);
  Node* statement(Node* body, const Site& site);
  Nodes items_of(Node* list);
  // Runs `parse` over other text, such as the inside of a string.
  Node* parse_text(const Quoted& quoted, const std::function<Node*()>& parse);

  StatementParser* statements_ = nullptr;
  SubParser* subs_ = nullptr;
  ClassParser* classes_ = nullptr;
  ExpressionParser* expressions_ = nullptr;
  AssignmentParser* assignments_ = nullptr;
  VariableParser* variables_ = nullptr;
  CallParser* calls_ = nullptr;
  BuiltinParser* builtins_ = nullptr;
  StringParser* strings_ = nullptr;
  MatchParser* matches_ = nullptr;
  ExtensionParser* extensions_ = nullptr;
  Adviser* adviser_ = nullptr;

  SourceUnit unit_;
  Tally source_tally_;
  Backend backend_;
  Site site_;  // The pragmas and package in force.
  Scopes scopes_;
  std::optional<Scanner> source_;
  Scanner* in_ = nullptr;  // The source, or a string inside it.

  Ref<SourceStage> stage_;  // Where the rest of the source comes from. Null if the scanner has it all.
  std::size_t checked_source_ = 0;
  bool has_syntax_error_ = false;
  std::string errors_;
  std::size_t error_count_ = 0;
  std::vector<std::pair<Node*, std::uint32_t>> barewords_;  // Of the open subs, with their lines.
  std::vector<std::pair<Ref<Glob>, Site>> early_calls_;  // Of the open subs: those to subs that were not yet declared.
  UnitChecks unit_checks_;

  std::unordered_map<const Variable*, Stash*> declared_classes_;  // From `my Class $object`.
  // Perl gives a statement that holds an anonymous sub the line on which it goes on after that sub. Zero if none.
  std::uint32_t line_after_sub_ = 0;

  // The compilation that this one interrupts.
  Site* outer_site_ = nullptr;
  const void* outer_origin_ = nullptr;
  Compilation* outer_ = nullptr;

  std::optional<Retreat> retreat_;
  bool is_on_further_stack_ = false;
};

}  // namespace skein
