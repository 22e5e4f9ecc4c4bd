// The functions of List::Util that call a block for each element.
#include "runtime/modules/bundled/list_util/list_util.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::list_util {
namespace {

enum class Verdict : std::uint8_t { False, True };

// The first element for which the block gives that verdict, or null.
const Value* search(Call& call, Verdict sought) {
  const Ref<Code> code = block_argument(call);
  if (call.size() == 1) return nullptr;
  RepeatedCall block(*code);  // First, since one of the arguments that it shares may be $_.
  LocalScalar topic(*machine().topic);
  for (const Value& element : call.arguments.subspan(1)) {
    topic.bind(element);
    const Value verdict = block.result_or_absent();
    if (verdict.is(Tag::Absent)) {
      call.pass_on_unwind();
      break;
    }
    if (truth(verdict) == (sought == Verdict::True)) return &element;
  }
  return nullptr;
}

// Gives the last total, and pushes the earlier ones to `steps` unless that is null.
Value reduce(const Call& call, List* steps) {
  const Ref<Code> code = block_argument(call);
  Value total = call[1];
  if (call.size() <= 2) return total;
  LocalPair pair;
  RepeatedCall block(*code);
  for (const Value& element : call.arguments.subspan(2)) {
    if (steps) steps->push(total);
    pair.a.bind(std::move(total));
    pair.b.bind(element);
    total = block();
  }
  return total;
}

}  // namespace

Ref<Code> block_argument(const Call& call) {
  if (call.size() == 0) fail("Usage: " + call.code.full_name() + "(block, ...)");
  const Value block = load(call[0]);
  const bool can_be_code = !block.is_reference() || block.is(Tag::CodeRef) || block.is(Tag::GlobRef) || block.blessed();
  const Ref<Code> code = can_be_code ? find_code(block) : nullptr;
  if (!code) fail("Not a subroutine reference");
  if (!code->is_defined()) fail("Undefined subroutine in " + call.code.name->to_utf8());
  return code;
}

void define_blocks(Package& package) {
  package.define("first", "&@", [](Call& call, Aliases /*elements*/) {
    const Value* found = search(call, Verdict::True);
    return found ? load(*found) : Value();
  });
  package.define("any", "&@", [](Call& call, Aliases /*elements*/) { return search(call, Verdict::True) != nullptr; });
  package.define("none", "&@", [](Call& call, Aliases /*elements*/) { return !search(call, Verdict::True); });
  package.define("all", "&@", [](Call& call, Aliases /*elements*/) { return !search(call, Verdict::False); });
  package.define("notall", "&@",
                 [](Call& call, Aliases /*elements*/) { return search(call, Verdict::False) != nullptr; });
  package.define("reduce", "&@", [](Call& call) { return reduce(call, nullptr); });
  package.define("reductions", "&@", [](Call& call) {
    List steps;
    Value total = reduce(call, &steps);
    if (call.size() > 1) steps.push(std::move(total));
    return steps;
  });
}

}  // namespace skein::list_util
