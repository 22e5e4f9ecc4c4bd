// Tie::Hash::NamedCapture, which makes any hash read as %+ or %- does. Its methods exist without its being loaded.
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/matching/match_variables.hpp"

namespace skein::regex {

namespace {

// An object is a reference to one of these numbers, which `flags` also gives.
constexpr std::int64_t first_capture = 0x100, all_captures = 0x200;

void check_usage(const Call& call, std::size_t count, std::string_view parameters) {
  if (call.size() != count) fail("Usage: " + call.code.full_name() + "(" + std::string(parameters) + ")");
}

template <class Reader>
void answer(Call& call, Reader read) {
  if (!call[0].is(Tag::ScalarRef)) return call.give({});
  const bool wants_all = to_int(call[0].as<Scalar>().get()) & all_captures;
  call.give(read(*make<NamedCaptures>(wants_all ? NamedCaptures::Which::All : NamedCaptures::Which::First)));
}

Value make_object(std::int64_t which, std::string_view package) {
  const Ref<Scalar> object = Scalar::make(which);
  bless(*object, machine().stash(package));
  return Value::reference(*object);
}

void tie_hash(Call& call) {
  if (call.size() == 0) check_usage(call, 1, "package, ...");
  std::int64_t which = first_capture;
  for (std::size_t index = 1; index < call.size(); index += 2)
    if (to_utf8(call[index]) == "all") which = truth(call[index + 1]) ? all_captures : first_capture;
  call.give(make_object(which, to_utf8(call[0])));
}

}  // namespace

Value named_capture_tie_of(Referent& variable) {
  if (variable.kind != Kind::Hash) return {};
  const auto* captures = dynamic_cast<NamedCaptures*>(magic_of(static_cast<Hash&>(variable)));
  if (!captures) return {};
  return make_object(captures->which() == NamedCaptures::Which::All ? all_captures : first_capture,
                     "Tie::Hash::NamedCapture");
}

void define_named_capture_tie() {
  Package tie("Tie::Hash::NamedCapture");
  tie.define_native("TIEHASH", tie_hash);
  tie.define("flags", [](Call& /*call*/) { return List{first_capture, all_captures}; });
  tie.define("FETCH", [](Call& call) {
    check_usage(call, 2, "$key");
    answer(call, [&](NamedCaptures& captures) { return captures.fetch(call[1]); });
  });
  tie.define("EXISTS", [](Call& call) {
    check_usage(call, 2, "$key");
    answer(call, [&](NamedCaptures& captures) { return captures.exists(call[1]); });
  });
  tie.define("FIRSTKEY", [](Call& call) {
    check_usage(call, 1, "");
    answer(call, [](NamedCaptures& captures) { return captures.first_key(); });
  });
  tie.define("NEXTKEY", [](Call& call) {
    check_usage(call, 2, "$lastkey");
    answer(call, [&](NamedCaptures& captures) { return captures.next_key(call[1]); });
  });
  tie.define("SCALAR", [](Call& call) {
    check_usage(call, 1, "");
    answer(call, [](NamedCaptures& captures) { return captures.scalar(); });
  });
  tie.define("STORE", [](Call& call) {
    check_usage(call, 3, "$key, $value");
    fail_read_only();
  });
  tie.define("DELETE", [](Call& call) {
    check_usage(call, 2, "$key");
    fail_read_only();
  });
  tie.define("CLEAR", [](Call& call) {
    check_usage(call, 1, "");
    fail_read_only();
  });
}

}  // namespace skein::regex
