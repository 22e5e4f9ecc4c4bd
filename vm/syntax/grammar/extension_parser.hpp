// The keywords that CPAN modules add to perl's parser from C: those of Future::AsyncAwait, and of Syntax::Keyword::Try,
// Defer, Dynamically and Match. Each module's own Perl half turns its keywords on, with a key in %^H.
#pragma once

#include "vm/syntax/grammar/sub_parser.hpp"

namespace skein {

class ExtensionParser : protected virtual Compilation {
 public:
  // The word has been read. These give null, having read no more, if it is no such keyword here.
  Node* parse_extended_statement(std::string_view word);
  Node* parse_extended_term(std::string_view word);

  bool starts_extended_term(std::string_view word) const;
  Node* beginning_of_async_sub();

 private:
  bool is_on(std::string_view key) const { return site_.pragmas.entry(key).is_defined(); }
  void warn_unless_on(std::string_view key, const std::string& subject);
  Node* native_call(std::string_view name, Nodes arguments);
  Node* declared(const std::string& name, Node* value);
  Node* again(const Node& variable);

  std::optional<SubKind> parse_async_introducer();
  Node* parse_await();
  Node* parse_dynamically();
  Node* parse_try_statement();
  Node* parse_catches(Node* error);
  Node* parse_catch_condition(Node* error, std::string& name);
  Node* parse_finally();
  Node* parse_match_statement();
  Node* parse_cases(const Node& topic, const std::string& comparison);
  Node* parse_case(const Node& topic, const std::string& comparison);
};

}  // namespace skein
