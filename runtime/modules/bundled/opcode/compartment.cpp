#include "runtime/modules/bundled/opcode/compartment.hpp"

#include "vm/compiler/operation_mask.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/saved.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

struct Compartments : Object {
  bool is_inside = false;
};

// What differs inside. It is kept like a `local`, so that other threads run outside the compartment.
class Surroundings final : public Saved {
 public:
  explicit Surroundings(Stash& root) : main_(&root), mask_(operation_mask()) {}

  void restore() override { swap(); }
  void swap() override {
    Machine& vm = machine();
    std::swap(vm.main_stash, main_);
    std::swap(vm.end_blocks, end_blocks_);
    std::swap(vm.init_blocks, init_blocks_);
    std::swap(vm.check_blocks, check_blocks_);
    std::swap(operation_mask(), mask_);
    std::swap(vm.state<Compartments>().is_inside, is_inside_);
    packages_changed();
  }

 private:
  Stash* main_;
  std::string mask_;
  bool is_inside_ = true;
  // These are dropped on the way out, or their code would run outside.
  Ref<Array> end_blocks_ = Array::make(), init_blocks_ = Array::make(), check_blocks_ = Array::make();
};

class Visit {
 public:
  explicit Visit(Stash& root)
      : surroundings_(make<Surroundings>(root)), shared_locals_(std::exchange(thread_state().shares_locals, false)) {
    surroundings_->older = std::exchange(thread_state().saves, surroundings_.get());
    surroundings_->swap();
  }
  ~Visit() {
    surroundings_->restore();
    thread_state().saves = surroundings_->older;
    thread_state().shares_locals = shared_locals_;
  }
  Visit(const Visit&) = delete;
  Visit& operator=(const Visit&) = delete;

 private:
  const Ref<Surroundings> surroundings_;
  const bool shared_locals_;
};

// The special variables that the language needs, or that only concern the handles which the code has been given.
constexpr const char* shared_scalars[] = {"@", "!", "?", "|", ".", "\010", "\023", "\027", "\027ARNING_BITS"};
// Through these, code could otherwise change the process or the program round it.
constexpr const char* copied_scalars[] = {"\"", ";", "/", "]", "$", "<", ">", "(", ")", "\017", "\024", "\026"};

// It is done on each entry, as Safe's `erase` empties the root. What the root has already is left alone.
void furnish(Stash& root, Stash& outer) {
  const auto is_missing = [&](const char* name) { return !root.find_glob(name); };
  root.glob("main::").body->hash = root;
  for (const char* name : shared_scalars)
    if (is_missing(name)) root.glob(name).body->scalar = alias(outer.glob(name).scalar());
  for (const char* name : copied_scalars)
    if (is_missing(name)) root.glob(name).body->scalar = outer.glob(name).scalar().get();
  root.glob("\010").body->hash = outer.glob("\010").hash();
  if (Array& folders = root.glob("INC").array(); folders.size() == 0) {
    List outer_folders;
    copy_elements(outer.glob("INC").array(), outer_folders);
    folders.append(outer_folders);
  }
}

}  // namespace

void prepare_root(Stash& root) { root.take_name(String::make("main")); }

List call_in_compartment(Stash& root, std::string_view mask, Code& code, Want want) {
  Stash& outer = *machine().main_stash;
  const Visit visit(root);
  add_to_operation_mask(mask);
  furnish(root, outer);
  List results;
  const Attempt outcome = attempt([&] { results = call(code, {}, want); });
  if (outcome.failed) warn(Warning::Misc, "\t(in cleanup) " + to_utf8(outcome.error));
  run_destructors();
  return results;
}

bool is_in_compartment() { return machine().state<Compartments>().is_inside; }

void add_to_operation_mask(std::string_view mask) {
  std::string& bits = operation_mask();
  bits.resize(mask.size());
  for (std::size_t index = 0; index < mask.size(); ++index) bits[index] = static_cast<char>(bits[index] | mask[index]);
}

}  // namespace skein
