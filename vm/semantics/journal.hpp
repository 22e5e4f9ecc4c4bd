// What the parser reports as it compiles a program that is to be stored: all that it does besides making ops.
// This class ignores it all; vm/compiler/store derives the one that takes notes.
#pragma once

#include "vm/exec/compiler_interface.hpp"
#include "vm/object/glob.hpp"
#include "vm/object/regex.hpp"

namespace skein {

enum class FormatPlace : std::uint8_t { TopLevel, InSub };

class Journal : public Object {
 public:
  using Ranges = std::span<const Transliteration::Range>;

  // The parser is about to read the first line, and has applied the switches that are on it.
  virtual void began(std::string_view /*switches*/) {}
  virtual void compiled(Code& /*sub*/) {}
  virtual void compiled(Transliteration& /*table*/, Ranges /*search*/, Ranges /*replacement*/, Transliteration::Mode) {}

  // Each of these comes before any Perl can have seen the change.
  virtual void bound(Code& /*anonymous*/) {}
  virtual void defined(Glob&, Code& /*definition_or_declaration*/) {}
  virtual void defined_format(Glob&, Code&, FormatPlace) {}
  virtual void set_version(Stash&, const Value& /*version*/) {}
  virtual void opened_data(Glob&, std::size_t /*offset*/, Encoding) {}
  virtual void met_block(std::string_view /*name*/, Code&) {}
  virtual void finished(Code& /*program*/) {}

  virtual void ran_begin_block() {}
  virtual void warned(const Value& /*warning*/) {}  // It is told of every warning, whatever its cause.
  // The program does something that cannot be replayed. `reason` completes "it has".
  virtual void refuse(std::string_view /*reason*/) {}

  // A constant that BEGIN has made may have another value next time. If so, gives a glob whose scalar stands for it.
  virtual Glob* late_constant(Glob& /*sub*/) { return nullptr; }
};

Journal& program_journal();
// Modules and evals are compiled afresh on each run, so their journal is one that ignores everything.
Journal& journal_of(const SourceUnit& unit);
void set_program_journal(Ref<Journal> journal);  // Null for none.

}  // namespace skein
