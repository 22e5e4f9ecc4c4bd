// Which journal a machine's parser reports to.
#include "vm/semantics/journal.hpp"

#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct Journals : Object {
  const Ref<Journal> deaf = make<Journal>();
  Ref<Journal> program = deaf;
};

}  // namespace

Journal& program_journal() { return *machine().state<Journals>().program; }

Journal& journal_of(const SourceUnit& unit) {
  return unit.origin == SourceUnit::Origin::Program ? program_journal() : *machine().state<Journals>().deaf;
}

void set_program_journal(Ref<Journal> journal) {
  Journals& journals = machine().state<Journals>();
  if (!journal) journal = journals.deaf;
  journals.program = std::move(journal);
}

}  // namespace skein
