// The compiled half of Filter::Util::Call.
//
// Perl calls a filter as it needs each line, but Skein's parser wants the whole text. So a filter is run at once, up
// to the end of the file or a data section, and keeps a record of what it made of each piece. When it is removed
// further down the file, the text from there on is put back as it was.
#include <algorithm>
#include <cctype>
#include <string>
#include <vector>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

bool has_data_marker(std::string_view text) {
  for (const std::string_view marker : {"\n__DATA__", "\n__END__"}) {
    const std::size_t at = text.find(marker), end = at + marker.size();
    if (at != std::string_view::npos && (end == text.size() || std::isspace(static_cast<unsigned char>(text[end]))))
      return true;
  }
  return false;
}

class Filter : public Object {
 public:
  Filter(Value sub_or_object, bool is_sub) : handler_(std::move(sub_or_object)), is_sub_(is_sub) {}

  const std::string& run(std::string_view source) {
    input_ = source;
    while (!is_removed && step()) {}
    return output_;
  }

  // filter_read: appends a line, or a block if `size` is positive, to $_. Gives the size of $_, or zero at the end.
  std::size_t read(std::int64_t size) {
    const std::string_view rest = std::string_view(input_).substr(read_);
    const std::string_view piece = rest.substr(0, size > 0 ? size : std::min(rest.find('\n'), rest.size()) + 1);
    read_ += piece.size();
    if (piece.empty()) return 0;
    const std::string text = topic_text().append(piece);
    assign(topic_slot(), text);
    return text.size();
  }

  bool has_produced(std::string_view rest) const { return output_.ends_with(rest); }
  // `rest` is the end of the output. A piece that has been begun stays filtered.
  std::string undo(std::string_view rest) const {
    const std::size_t start = output_.size() - rest.size();
    const auto next = std::ranges::find_if(pieces_, [&](const Offsets& piece) { return piece.output >= start; });
    if (next == pieces_.end()) return std::string(rest);
    return output_.substr(start, next->output - start) + input_.substr(next->input);
  }

  const void* const parser = thread_variables().parser;  // Only compared.
  bool is_removed = false;

 private:
  struct Offsets {
    std::size_t input, output;
  };

  static std::string topic_text() {
    const Value text = load(topic_slot());
    return text.is_defined() ? std::string(Text(text).bytes()) : "";
  }

  // False once there is nothing more to filter.
  bool step() {
    pieces_.push_back({read_, output_.size()});
    LocalScalar topic(*machine().topic);
    topic.bind("");
    const Value result = is_sub_ ? call_scalar(*to_code(handler_)) : call_method("filter", {handler_});
    const std::int64_t status = result.is_defined() ? to_int(result) : 0;
    if (status < 0) return false;
    const std::string piece = topic_text();
    const bool starts_line = output_.empty() || output_.back() == '\n';
    output_ += piece;
    if (has_data_marker(starts_line ? "\n" + piece : piece)) is_removed = true;
    if (is_removed) output_.append(input_, read_);
    return status > 0 || (!piece.empty() && read_ < input_.size());
  }

  const Value handler_;
  const bool is_sub_;
  std::string input_, output_;
  std::size_t read_ = 0;
  std::vector<Offsets> pieces_;  // Where each call of the handler started.
};

struct Filters : Object {
  Ref<Filter> running;
  std::vector<Ref<Filter>> applied;  // Oldest first.
};
Filters& filters() { return thread_state().own<Filters>(); }

// Gives the rest of the source that is being compiled to `function`, as its one argument, and puts the result there.
void rewrite_source(Native::Function function, Value data = {}) {
  const Ref<Native> native = make<Native>(function, Native::Arguments::Copied);
  native->data = std::move(data);
  machine().compiler.filter_source(*Code::make(native));
}

void apply_filter(Call& call) {
  const Ref<Filter> filter = call.data().object_if<Filter>();
  const Text source(call[0]);
  std::erase_if(filters().applied, [&](const Ref<Filter>& earlier) {
    return earlier->parser == filter->parser && !earlier->has_produced(source.bytes());
  });
  struct Running {
    ~Running() { filters().running = outer; }
    Ref<Filter> outer;
  } const running{std::exchange(filters().running, filter)};
  call.give(filter->run(source.bytes()));
  filters().applied.push_back(filter);
}

void undo_newest_filter(Call& call) {
  const Text rest(call[0]);
  std::vector<Ref<Filter>>& applied = filters().applied;
  const auto newest = std::find_if(applied.rbegin(), applied.rend(), [&](const Ref<Filter>& filter) {
    return filter->parser == thread_variables().parser && filter->has_produced(rest.bytes());
  });
  if (newest == applied.rend()) return call.give(call[0]);
  call.give((*newest)->undo(rest.bytes()));
  applied.erase(std::next(newest).base());
}

void remove_filter() {
  if (filters().running) filters().running->is_removed = true;
  else if (thread_variables().parser) rewrite_source(undo_newest_filter);
}

}  // namespace

void boot_filter_util_call() {
  Package module("Filter::Util::Call");
  module.define("real_import", "$$$", [](const Value& handler, const Value& /*package*/, bool is_sub) {
    if (thread_variables().parser) rewrite_source(apply_filter, Value::object(make<Filter>(handler, is_sub)));
  });
  module.define("filter_read", ";$", [](std::optional<std::int64_t> size) -> Value {
    const Ref<Filter> filter = filters().running;
    return filter ? Value(filter->read(size.value_or(0))) : Value(-1);
  });
  module.define("filter_del", "", [] { remove_filter(); });
  module.define("unimport", [](Values /*package*/) { remove_filter(); });
}

}  // namespace skein
