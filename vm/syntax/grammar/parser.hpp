// Recursive descent over Perl 5.36. One Parser compiles one file or eval; all the state of a compilation is in it.
// Its methods are spread over the parse_*.cpp files by subject, in the order of the sections below.
//
// This folder turns text into trees (tree.hpp; nodes.def lists their kinds). The parser pulls characters from a Scanner
// (scanner.hpp), resolves lexical names through scopes.hpp, and finds the named operators in builtins.def.
#pragma once

#include <functional>

#include "vm/exec/compiler_interface.hpp"
#include "vm/loading/source_stage.hpp"
#include "vm/matching/matching.hpp"
#include "vm/syntax/definitions.hpp"
#include "vm/syntax/grammar/retreat.hpp"
#include "vm/syntax/source/scanner.hpp"
#include "vm/syntax/scopes.hpp"

namespace skein {

class Parser {
 public:
  // Turns a finished tree into something that can run. BEGIN and `use` need that in the middle of parsing.
  using Backend = Ref<Routine> (*)(SubTree&);

  Parser(SourceUnit unit, Backend backend);
  ~Parser();
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  // For `eval STRING`, a failure may be left pending in the thread rather than thrown. Then this gives null.
  Ref<Code> parse_unit();

  // The innermost compilation of the running thread. Fails if there is none.
  static Parser& current();
  void declare_lexical_sub(std::string_view name, Code& code);
  void filter_source(Code& filter);

 private:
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

  // parse_errors.cpp
  std::string location();
  void error(const std::string& message);  // Reported when the unit ends; parsing goes on.
  void error_near(const std::string& message, Scanner::Blame blame = Scanner::Blame::Operands);
  void error_in(const std::string& message, const std::string& context);
  void caution(Warning category, const std::string& message);
  [[noreturn]] void reject(const std::string& message);
  [[noreturn]] void syntax_error();
  [[noreturn]] void abort_compilation(std::string_view last_words = {});
  std::string error_report(std::string_view last_words = {});
  bool can_retreat() const;
  // These end the compilation with an error. They return if the parser can retreat, and otherwise throw.
  void give_up(Value error);
  void give_up_with(std::string_view message);
  void give_up_on_syntax();
  void explain_missing_operator();
  void expect(std::string_view token);

  // parser.cpp: the unit as a whole, and making nodes.
  void prepare_source();
  Nodes parse_top_level();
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

  // parse_statement.cpp
  struct OpenBlock {
    BlockScope* scope;
    Pragmas pragmas;
    Stash* package;
  };
  OpenBlock open_block(Scopes::Matches matches = Scopes::Matches::Own);
  Node* close_block(OpenBlock& block, Nodes statements);
  Node* parse_block(Scopes::Matches matches = Scopes::Matches::Own);
  Nodes parse_statements();
  Node* parse_statement();
  Node* parse_compound(std::string_view word, const Value& label);
  Node* parse_simple_statement();
  Node* parse_modifier(Node* body);
  Node* parse_condition();
  Node* parse_branch(NodeKind kind);
  Node* parse_if(NodeKind kind);
  Node* parse_while(bool is_until, const Value& label);
  Node* parse_for(const Value& label);
  Node* parse_foreach_variables();
  Node* parse_try();
  Node* parse_continue();
  Node* loop_condition(Node* condition);
  Node* when_condition(Node* condition);
  bool brace_starts_hash();
  void finish_at_data_marker(std::string_view marker);

  // parse_sub.cpp
  struct SubHeader;
  Ref<Code> compile_sub(SubTree::Role role, const std::function<Nodes()>& parse_body);
  Node* closure(const std::function<Nodes()>& parse_body);
  Node* closure(Code& code);
  Node* parse_anonymous_sub();
  Node* parse_named_sub(std::string_view declarator);
  SubHeader parse_sub_header(const std::string& name);
  Ref<Code> parse_sub_body(SubTree::Role role, const SubHeader& header);
  void parse_lexical_sub(std::string_view declarator, const std::string& name, Variable* variable,
                         const SubHeader& header);
  void note_end_of_anonymous_sub();
  std::vector<std::string> parse_attributes();
  Node* attribute_call(Node* reference, const std::vector<std::string>& attributes, Stash& owner);
  void apply_attributes(Code& code, const SubHeader& header);
  void define_sub(Glob& glob, Code& code);
  void run_special_block(std::string_view name, Code& code);

  // parse_signature.cpp
  Nodes parse_signature();
  std::string parse_parameter_name();

  // parse_format.cpp
  void parse_format();
  Nodes parse_format_line(std::string_view picture);

  // parse_package.cpp
  Node* parse_package();
  void parse_use(bool is_no);
  Value parse_version();
  Value parse_package_version();
  Node* parse_require();

  // parse_expression.cpp
  Node* parse_expression();
  Node* parse_low_and();
  Node* parse_list();
  Node* parse_operators(Level lowest);
  Node* parse_item() { return parse_operators(Level::Assignment); }
  Node* parse_conditional(Node* condition);
  Node* parse_prefix();
  Node* parse_negation();
  Node* parse_term();
  Node* parse_parenthesized();
  Node* parse_number();
  Node* parse_angle_brackets();
  Node* parse_file_test();
  Node* logical(NodeKind kind, Node* left, Node* right);
  Node* modification(Overload which, NodeKind test, Node* target, Node* value);
  Node* combine(std::string_view token, Overload which, Node* left, Node* right);
  Node* overloaded_constant(std::string_view kind, Value source, Node* literal, std::string_view use = {});
  bool starts_term();

  // parse_assignment.cpp
  Node* assignment(Node* target, Node* value);

  Node* reference_to(Node* operand);
  void check_modifiable(Node& target, std::string_view by);
  Stash* parse_declared_class();
  Node* parse_declaration(std::string_view declarator);
  Node* parse_declared_variable(std::string_view declarator);
  Node* declare(std::string_view declarator, const std::string& name);
  Node* parse_local();
  Node* parse_declared_list(std::string_view declarator);
  void allow_declared_reference();
  void check_parenthesized(std::string_view declarator, const Node& declared);

  // parse_alias.cpp
  Node* alias_assignment(Node* targets, Node* value);
  Node* alias_one(Node* target, Node* value, std::string_view by);
  void alias_from_queue(Node* target, Variable& queue, Nodes& steps);

  // parse_variable.cpp
  Node* parse_variable(Quoting quoting);
  std::optional<std::string> parse_variable_name(Quoting quoting);
  Node* parse_reference_operand(Quoting quoting);
  Node* named_variable(char sigil, const std::string& name);
  Node* parse_postfix(Node* term, Quoting quoting);
  Node* parse_arrow(Node* term);
  Node* parse_postfix_dereference(Node* term);
  Node* parse_subscript(char sigil, Node* container);
  char subscript_ahead(Quoting quoting);
  std::string read_control_name();
  Node* parse_braced_element(char sigil);

  // parse_additions.cpp
  enum class Naming : std::uint8_t { Use, Declaration };
  std::optional<std::string> parse_dynamic_name(Naming naming);
  Node* dynamic_variable(char sigil, const std::string& name);
  Node* declare_dynamic_variable(std::string_view declarator, const std::string& name);
  Node* parse_lexical_glob(std::string_view declarator);
  Node* lexical_glob(const std::string& name);  // Null if none of that name is in scope.
  Node* call_of_builtin_native(std::string_view native, const std::string& argument);

  // parse_call.cpp
  Node* parse_word();
  Node* parse_named_call(const std::string& name, Node* callee, Code* known);
  Node* parse_indirect_call(const std::string& method, const Code* known);
  Nodes parse_arguments();  // In parentheses if there are any, else to the end of the list.
  Nodes parse_unary_argument();
  void apply_prototype(const std::string& name, std::string_view prototype, Nodes& arguments);
  Node* bareword(const std::string& name);
  Node* method_call(Node* invocant, Node* method, Nodes arguments);
  Code* override_of(std::string_view name);

  // advice.cpp
  Glob& mentioned_glob(const std::string& name);
  void check_fields(const Node& container, Node& keys);
  void warn_if_not_imported(char sigil, const std::string& name);
  void check_barewords(SubTree& tree, std::size_t first);
  void check_early_calls(std::size_t first);
  void warn_if_reserved(const std::string& word);
  void warn_if_after_sigil(const std::string& word, std::size_t start);
  void warn_if_ambiguous(char sigil, const std::string& name, char bracket);

  // parse_builtin.cpp
  bool is_keyword(std::string_view word) const;
  bool lacks_feature_for(std::string_view word) const;
  void check_unary_operand(std::string_view name);
  void check_after_parentheses(std::string_view name);
  Node* parse_keyword(std::string_view word);
  Node* parse_builtin(const Builtin& entry);
  std::optional<std::string> parse_scalar_name();
  Node* parse_indirect_object(std::string_view name);
  Node* checked_builtin(const Builtin& entry, Nodes arguments);
  Node* builtin_argument(const Builtin& entry, char code, Node* argument);
  Node* handle_argument(Node* argument);
  Node* parse_map(NodeKind kind);
  Node* parse_sort();
  Node* parse_split();
  Node* parse_inspection(std::string_view word);
  Node* parse_jump(std::string_view word);
  Node* parse_do();
  Node* parse_eval(std::string_view word);

  // parse_string.cpp
  Node* parse_quote(std::string_view word);
  Quoted read_quote_body(std::string_view unterminated_message = {});
  Node* parse_here_document();
  Node* single_quoted(const Quoted& quoted);
  Node* double_quoted(Quoted quoted);
  Nodes parse_pieces(Quoting quoting);
  Node* parse_case_change(Quoting quoting);
  bool starts_interpolation(Quoting quoting);
  void read_escape(StringBuilder& out);
  void read_named_character(StringBuilder& out);
  Node* command(Node* line);

  // parse_pattern.cpp
  struct Modifiers;
  Modifiers parse_modifiers(std::string_view also_allowed, std::size_t& evaluations);
  Node* pattern(const Quoted& quoted, const Modifiers& modifiers);
  PatternFlags default_pattern_flags() const;
  Node* parse_match(NodeKind kind);
  Node* parse_substitution();

  Quoted read_second_part(const Quoted& first, std::string_view unterminated_message);
  Nodes parse_pattern_pieces(char delimiter, const PatternFlags& flags);
  Node* read_pattern_text(char delimiter, const PatternFlags& flags, bool& is_in_class);
  Node* parse_code_block();  // Gives its closure.
  Node* pattern_of_pieces(Nodes pieces, const PatternFlags& flags);
  Node* bind(Node* subject, Node* operation);
  Node* runtime_pattern(Node* expression);

  // parse_transliteration.cpp
  Node* parse_transliteration();
  std::vector<Transliteration::Range> read_ranges(const Quoted& quoted);

  SourceUnit unit_;
  Backend backend_;
  Site site_;  // The pragmas and package in force.
  Scopes scopes_;
  std::optional<Scanner> source_;
  Scanner* in_ = nullptr;  // The source, or a string inside it.

  Ref<SourceStage> stage_;  // Where the rest of the source comes from. Null if the scanner has it all.
  std::string errors_;
  std::size_t error_count_ = 0;
  std::vector<std::pair<Node*, std::uint32_t>> barewords_;  // Of the open subs, with their lines.
  std::vector<std::pair<Ref<Glob>, Site>> early_calls_;  // Of the open subs: those to subs that were not yet declared.
  UnitChecks unit_checks_;
  Stash* global_overrides_;  // CORE::GLOBAL

  std::unordered_map<const Variable*, Stash*> declared_classes_;  // From `my Class $object`.
  // Perl gives a statement that holds an anonymous sub the line on which it goes on after that sub. Zero if none.
  std::uint32_t line_after_sub_ = 0;

  // The compilation that this one interrupts.
  Site* outer_site_;
  const void* outer_origin_;
  Parser* outer_parser_;

  std::optional<Retreat> retreat_;
  bool is_on_further_stack_ = false;
};

}  // namespace skein
