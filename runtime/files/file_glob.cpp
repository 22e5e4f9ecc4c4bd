// glob and <*.c>.
#include "runtime/files/file_glob.hpp"

#include "runtime/files/wildcards.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/operator_state.hpp"
#include "vm/object/array.hpp"
#include "vm/object/overload.hpp"

namespace skein {
namespace {

void glob(Call& call) {
  if (Code* iterate = overload_method(Overload::Iterate, call[0])) {
    List arguments{call[0], Value(), false};
    call.results = skein::call(*iterate, arguments, call.want);
    return;
  }
  const Ref<Scalar> iterator = call.size() > 1 ? Ref<Scalar>(operator_state(call[1].as<Scalar>())) : Scalar::make();
  give_names(call, call[0], expand_pattern_list, *iterator);
}

}  // namespace

int default_glob_flags() {
  const Glob* setting = machine().find_glob("File::Glob::DEFAULT_FLAGS");
  const Value flags = setting ? load(setting->body->scalar) : Value();
  return flags.is_defined() ? static_cast<int>(to_int(flags)) : wildcard::like_c_shell;
}

std::optional<std::string> to_glob_pattern(const Value& pattern) {
  const Ref<String> text = to_string(pattern);
  const std::string start = text->data();
  if (start.size() + 1 >= text->size()) return start;
  warn(Warning::Syscalls,
       "Invalid \\0 character in pattern for glob: " + start + "\\0" + (text->data() + start.size() + 1));
  failed_with(ENOENT);
  return std::nullopt;
}

std::vector<std::string> expand_pattern_list(const Value& patterns) {
  std::vector<std::string> names;
  const int flags = default_glob_flags();
  failed_with(0);
  for (const std::string& pattern : split_patterns(to_glob_pattern(patterns).value_or("")))
    expand_wildcards(pattern, flags, names);
  return names;
}

void give_names(Call& call, const Value& pattern, PatternExpander expand, Scalar& iterator) {
  if (!iterator.value.is(Tag::ArrayRef)) {
    const Ref<Array> found = Array::make();
    for (const std::string& name : expand(pattern)) found->push(name);
    iterator.set(Value::reference(*found));
  }
  const Ref<Array> names = iterator.value.as<Array>();
  if (!call.wants_list() && names->size()) return call.give(names->shift());
  call.results.take({names->begin(), names->end()});
  iterator.set(Value());
}

void install_file_glob() { Package::builtins().define_native("glob", glob); }

}  // namespace skein
