// The compiled half of Storable: the subs that Storable.pm calls.
#include <bit>

#include "runtime/io/handle.hpp"
#include "runtime/modules/bundled/storable/input.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace storable {
namespace {

struct State : Object {
  int storing = 0, retrieving = 0;  // How many are under way: a hook can start another.
  Order last_order = Order::Native;
};
State& state() { return machine().state<State>(); }

class Operation {
 public:
  Operation(int& count, Order order) : count_(++count), order_(order) { state().last_order = order; }
  ~Operation() {
    --count_;
    state().last_order = order_;
  }
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

 private:
  int& count_;
  Order order_;
};

Ref<String> image_of(const Value& root, Order order, Medium medium) {
  if (!root.is_reference()) fail("Not a reference");
  const Operation operation(state().storing, order);
  return freeze(root.referent(), order, medium);
}

Value store(const Value& handle, const Value& root, Order order) {
  const HandleArgument target = to_handle(handle);
  const Ref<String> image = image_of(root, order, Medium::File);
  const FileHandle* file = target.open_file();
  const Ref<Layer> layer = file && file->can_write() ? file->top : nullptr;
  return layer && layer->write(image->view()) ? Value(true) : Value();
}

Value retrieve(Input input, std::optional<std::int64_t> permissions) {
  if (input.medium != Medium::Clone) input.read_header();
  const Operation operation(state().retrieving, input.order);
  return thaw(input, permissions.value_or(may_bless | may_tie));
}

Value depth_limit(std::string_view name, const std::optional<Value>& limit) {
  if (limit && limit->is_defined()) machine().stash("Storable").glob(name).scalar().set(to_int(*limit));
  return setting(name);
}

}  // namespace

Value setting(std::string_view name) {
  const Glob* glob = machine().stash("Storable").find_glob(name);
  return glob ? load(glob->body->scalar) : Value();
}

std::string_view native_byte_order() {
  const bool is_short = truth(setting("interwork_56_64bit"));
  if (std::endian::native == std::endian::big) return is_short ? "4321" : "87654321";
  return is_short ? "1234" : "12345678";
}

}  // namespace storable

void boot_storable() {
  using namespace storable;
  Package module("Storable");
  module.constant("BIN_MAJOR", major_version);
  module.constant("BIN_MINOR", minor_version());
  module.constant("BIN_WRITE_MINOR", written_minor_version);
  module.constant("CAN_FLOCK", true);
  module.define("init_perinterp", [] {});
  module.define("pstore", [](const Value& handle, const Value& root) { return store(handle, root, Order::Native); });
  module.define("net_pstore",
                [](const Value& handle, const Value& root) { return store(handle, root, Order::Network); });
  module.define("mstore", [](const Value& root) { return image_of(root, Order::Native, Medium::String); });
  module.define("net_mstore", [](const Value& root) { return image_of(root, Order::Network, Medium::String); });
  module.define("pretrieve", [](const Value& handle, std::optional<std::int64_t> permissions) {
    const HandleArgument source = to_handle(handle);
    const FileHandle* file = source.open_file();
    return retrieve(Input(file && file->can_read() ? file->top : nullptr), permissions);
  });
  module.define("mretrieve", [](const Ref<String>& image, std::optional<std::int64_t> permissions) {
    const Ref<String> bytes = downgraded(*image);
    if (!bytes) fail("Frozen string corrupt - contains characters outside 0-255");
    return retrieve(Input(bytes, Medium::String), permissions);
  });
  module.define("dclone", "$", [](const Value& root) {
    return retrieve(Input(image_of(root, Order::Native, Medium::Clone), Medium::Clone), std::nullopt);
  });
  module.define("last_op_in_netorder", [](Values /*ignored*/) { return state().last_order == Order::Network; });
  module.define("is_storing", [](Values /*ignored*/) { return state().storing > 0; });
  module.define("is_retrieving", [](Values /*ignored*/) { return state().retrieving > 0; });
  module.define("stack_depth", [](std::optional<Value> limit) { return depth_limit("recursion_limit", limit); });
  module.define("stack_depth_hash",
                [](std::optional<Value> limit) { return depth_limit("recursion_limit_hash", limit); });
}

}  // namespace skein
