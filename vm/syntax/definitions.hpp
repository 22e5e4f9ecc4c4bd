// What a compiled sub, format or special block does to the machine. Both the parser and a stored program come here.
#pragma once

#include <optional>

#include "vm/semantics/journal.hpp"

namespace skein {

// Defines or declares a named sub, with no warning. A declaration leaves a definition as it is.
void install_sub(Glob& glob, Code& code);
void install_format(Glob& glob, Code& format, FormatPlace place);
void set_package_version(Stash& package, const Value& text);

void run_begin_block(Code& block);
std::optional<Value> error_of_begin_block(Code& block);  // Runs it, and gives what run_begin_block would die with.
void queue_block(std::string_view name, Code& block);    // CHECK, INIT or END.

// The UNITCHECK blocks of one compilation.
class UnitChecks {
 public:
  void add(Code& block) { blocks_.push(Value::reference(block)); }
  void run(SourceUnit::Origin origin);
  // However a program ends, its blocks still run, these first.
  void leave_to_check_phase() const;

 private:
  List blocks_;
};

}  // namespace skein
