// The functions of List::Util that take a list as keys and values.
#include "runtime/modules/bundled/list_util/list_util.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/exec/callback.hpp"
#include "vm/object/containers.hpp"

namespace skein::list_util {
namespace {

// Calls `visit(key, value)` for each pair from argument `start` on, until it gives false.
template <class Visitor>
void for_each_pair(const Call& call, std::size_t start, Visitor visit) {
  if ((call.size() - start) % 2 != 0) warn(Warning::Misc, "Odd number of elements in " + call.code.name->to_utf8());
  Pace pace;
  for (std::size_t at = start; at < call.size(); at += 2, pace.step(2))
    if (!visit(call[at], call[at + 1])) return;
}

enum class Matches : std::uint8_t { First, All };

List matching_pairs(const Call& call, Matches wanted) {
  const Ref<Code> code = block_argument(call);
  List found;
  LocalPair pair;
  RepeatedCall block(*code);
  for_each_pair(call, 1, [&](const Value& key, const Value& value) {
    pair.a.bind(key);
    pair.b.bind(value);
    if (!truth(block())) return true;
    found.push(load(key));
    found.push(load(value));
    return wanted == Matches::All;
  });
  return found;
}

List mapped_pairs(const Call& invocation) {
  const Ref<Code> code = block_argument(invocation);
  List mapped, arguments;
  if (const Ref<Array> outer = arguments_for_block(*code)) alias_elements(*outer, arguments);
  LocalPair pair;
  for_each_pair(invocation, 1, [&](const Value& key, const Value& value) {
    pair.a.bind(key);
    pair.b.bind(value);
    for (const Value& result : call(*code, arguments, Want::List)) mapped.push(load(result));
    return true;
  });
  return mapped;
}

void make_pairs(Call& call) {
  Stash& pair_class = machine().stash("List::Util::_Pair");
  for_each_pair(call, 0, [&](const Value& key, const Value& value) {
    const Ref<Array> pair = Array::make(List{key, value});
    bless(*pair, pair_class);
    call.results.push(Value::reference(*pair));
    return true;
  });
}

List flatten_pairs(Values pairs) {
  List flat;
  for (const Value& pair : paced(pairs)) {
    if (!pair.is(Tag::ArrayRef))
      fail(std::string(pair.is_reference() ? "Not an ARRAY" : "Not a") +
           " reference at List::Util::unpairs() argument " + std::to_string(&pair - pairs.data()));
    flat.push(fetch(pair.as<Array>(), 0));
    flat.push(fetch(pair.as<Array>(), 1));
  }
  return flat;
}

}  // namespace

void define_pairs(Package& package) {
  package.define("pairs", "@", [](Call& call) { make_pairs(call); });
  package.define("unpairs", "@", [](Values pairs) { return flatten_pairs(pairs); });
  package.define("pairkeys", "@", [](Call& call) {
    for_each_pair(call, 0, [&](const Value& key, const Value& /*value*/) {
      call.results.push(key);
      return true;
    });
  });
  package.define("pairvalues", "@", [](Call& call) {
    for_each_pair(call, 0, [&](const Value& /*key*/, const Value& value) {
      call.results.push(value);
      return true;
    });
  });
  package.define("pairfirst", "&@", [](Call& call, Aliases /*pairs*/) {
    call.results = matching_pairs(call, Matches::First);
    if (!call.wants_list()) call.results = {!call.results.empty()};
  });
  package.define("pairgrep", "&@", [](Call& call, Aliases /*pairs*/) {
    call.results = matching_pairs(call, Matches::All);
    count_unless_list(call, 2);
  });
  package.define("pairmap", "&@", [](Call& call, Aliases /*pairs*/) {
    call.results = mapped_pairs(call);
    count_unless_list(call);
  });
}

}  // namespace skein::list_util
