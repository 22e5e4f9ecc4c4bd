#include "runtime/os/resolver.hpp"

#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct ChosenResolver : Object {
  std::shared_ptr<Resolver> source = std::make_shared<Resolver>();
};

}  // namespace

std::shared_ptr<Resolver> resolver() { return machine().state<ChosenResolver>().source; }

void set_resolver(std::shared_ptr<Resolver> replacement) {
  machine().state<ChosenResolver>().source = std::move(replacement);
}

}  // namespace skein
