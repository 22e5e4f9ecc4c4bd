// Stored programs: the .skc files of `--compile`.
//
// Ops alone are not a program, since BEGIN blocks leave imports, closures and open handles behind. So the file holds a
// journal of what compiling the main file did, and loading replays it. entries.hpp is its vocabulary; recorder.cpp and
// catalogue.cpp write it, stored_file.cpp turns it into bytes and back, verify.cpp checks it, and replay.cpp runs it.
// The file holds the source too, for a Skein whose ops are not those of the one that wrote it.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "vm/exec/compiler_interface.hpp"

namespace skein {

namespace skc {
struct Entries;

// A digest of the source of the VM, which decides what ops there are. scripts/fingerprint.py defines it.
std::uint64_t compiler_fingerprint();

}  // namespace skc

// It belongs to no machine.
struct StoredProgram {
  std::string name;                   // Of the script, for messages and __FILE__.
  std::vector<std::string> switches;  // The words that the command was given before that name.
  std::string source;
  std::shared_ptr<const skc::Entries> journal;  // Null if it has to be compiled from its source...
  std::string why_source_alone;                 // ...and why: "it has a source filter".
};

// Thrown with words that follow a file's name: "is truncated".
struct BadStoredFile {
  std::string complaint;
};

bool starts_like_stored_program(std::string_view bytes);
StoredProgram read_stored_program(std::string_view bytes);  // Checks all of it. Throws BadStoredFile.
std::string write_stored_program(const StoredProgram& program);

// Compiler::compile for a program, which also fills in `journal` or `why_source_alone`.
Ref<Code> compile_and_record(SourceUnit unit, StoredProgram& program);
// Does all that compiling the program did, without its parser. It must have a journal.
Ref<Code> replay(const StoredProgram& program);

}  // namespace skein
