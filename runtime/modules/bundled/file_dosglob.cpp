// The compiled half of File::DosGlob, whose `glob` keeps an iterator for each place that it is called from.
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"

namespace skein {
namespace {

// The address of the op that called the running sub.
std::uintptr_t call_site() {
  const Frame* running = current_frame();
  const Frame* caller = running ? frames_from(running->known_back(), Links::Known).first() : nullptr;
  return caller ? reinterpret_cast<std::uintptr_t>(caller->pc) : 0;
}

}  // namespace

void boot_file_dosglob() {
  Package("File::DosGlob").define("_callsite", [](Values /*ignored*/) { return call_site(); });
}

}  // namespace skein
