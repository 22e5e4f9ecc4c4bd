// The compiled half of Filter::Util::Call. A filter is a stage of the source: see vm/loading/source_stage.hpp.
#include <string>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/machine.hpp"
#include "vm/loading/source_stage.hpp"

namespace skein {
namespace {

class Filter;

struct RunningFilter : Object {
  Filter* filter = nullptr;
};
Filter*& running_filter() { return thread_state().own<RunningFilter>().filter; }

std::string topic_text() {
  const Value text = load(topic_slot());
  return text.is_defined() ? std::string(Text(text).bytes()) : "";
}

class Filter final : public SourceStage {
 public:
  Filter(Value sub_or_object, bool is_sub) : handler_(std::move(sub_or_object)), is_sub_(is_sub) {}

  // filter_read: appends a line, or a block if `size` is positive, to $_. Gives the size of $_, or zero at the end.
  std::size_t read(std::int64_t size) {
    std::string piece;
    if (!(size > 0 ? upstream->read_block(size, piece) : upstream->read_line(piece))) return 0;
    const std::string text = topic_text() + piece;
    assign(topic_slot(), text);
    return text.size();
  }

  bool is_removed = false;  // Then lines pass through unchanged, after any that it has made already.

 private:
  bool produce(std::string& out) override {
    if (is_removed) return upstream->read_line(out);
    struct Running {
      Filter* outer;
      ~Running() { running_filter() = outer; }
    } const running{std::exchange(running_filter(), this)};
    LocalScalar topic(*machine().topic);
    topic.bind("");
    const Value result = is_sub_ ? call_scalar(*to_code(handler_)) : call_method("filter", {handler_});
    if (!result.is_defined() || to_int(result) <= 0) return false;  // Whatever is in $_ then is lost, as in perl.
    out = topic_text();
    return true;
  }

  const Value handler_;
  const bool is_sub_;
};

// `function` is given the newest stage of the source that is being compiled, and gives the one to read from.
void change_stages(Native::Function function, Value data = {}) {
  if (!thread_variables().compilation) return;
  const Ref<Native> native = make<Native>(function, Native::Arguments::Copied);
  native->data = std::move(data);
  machine().compiler.filter_source(*Code::make(native));
}

void add_filter(Call& call) {
  call.data().object_if<Filter>()->upstream = call[0].object_if<SourceStage>();
  call.give(call.data());
}

void remove_newest_filter(Call& call) {
  for (SourceStage* stage = call[0].object_if<SourceStage>(); stage; stage = stage->upstream.get())
    if (auto* filter = dynamic_cast<Filter*>(stage); filter && !std::exchange(filter->is_removed, true)) break;
  call.give(call[0]);
}

void remove_filter() {
  if (running_filter()) running_filter()->is_removed = true;
  else change_stages(remove_newest_filter);
}

}  // namespace

void boot_filter_util_call() {
  Package module("Filter::Util::Call");
  module.define("real_import", "$$$", [](const Value& handler, const Value& /*package*/, bool is_sub) {
    change_stages(add_filter, Value::object(make<Filter>(handler, is_sub)));
  });
  module.define("filter_read", ";$", [](std::optional<std::int64_t> size) -> Value {
    return running_filter() ? Value(running_filter()->read(size.value_or(0))) : Value(-1);
  });
  module.define("filter_del", "", [] { remove_filter(); });
  module.define("unimport", [](Values /*package*/) { remove_filter(); });
}

}  // namespace skein
