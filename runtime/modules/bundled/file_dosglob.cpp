// The compiled half of File::DosGlob, whose `glob` keeps an iterator for each place that it is called from.
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/frame.hpp"

namespace skein {
namespace {

// The address of the op that called the running sub.
std::uintptr_t call_site() {
  const Frame* running = current_frame();
  Continuation* caller = running ? running->known_back() : nullptr;
  while (caller && !caller->is_frame()) caller = caller->known_back();
  return caller ? reinterpret_cast<std::uintptr_t>(static_cast<Frame*>(caller)->pc) : 0;
}

}  // namespace

void boot_file_dosglob() {
  Package("File::DosGlob").define("_callsite", [](Values /*ignored*/) { return call_site(); });
}

}  // namespace skein
