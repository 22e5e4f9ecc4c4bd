// Test::LeakTrace, whose own compiled half walks perl's arenas. Where a value was made is not known here.
#include <unordered_set>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

struct Trace : Object {
  std::optional<std::unordered_set<const Referent*>> before;
  bool wants_places = false;
  List leaked;
};

// An element counts as a value, as in perl, whether or not it has a box.
std::size_t count_values() {
  std::size_t count = 0;
  heap().for_each_referent(
      [](Referent& referent, void* context) {
        const auto is_inline = [](const Value& slot) { return !slot.is_box() && !slot.is(Tag::Absent); };
        std::size_t& total = ++*static_cast<std::size_t*>(context);
        if (referent.kind == Kind::Array) total += std::ranges::count_if(static_cast<Array&>(referent), is_inline);
        if (referent.kind == Kind::Hash)
          total += std::ranges::count_if(static_cast<Hash&>(referent).entries(), is_inline, &Hash::Entry::slot);
      },
      &count);
  return count;
}

void start(bool wants_places) {
  Trace& trace = machine().state<Trace>();
  if (trace.before) fail("Cannot start LeakTrace inside its scope");
  trace.wants_places = wants_places;
  trace.before.emplace();
  heap().for_each_referent(
      [](Referent& referent, void* context) { static_cast<Trace*>(context)->before->insert(&referent); }, &trace);
}

// A variable that has only been given a box was there before.
List stop() {
  Trace& trace = machine().state<Trace>();
  if (!trace.before) fail("LeakTrace not started");
  heap().for_each_referent(
      [](Referent& referent, void* context) {
        Trace& found = *static_cast<Trace*>(context);
        const bool is_new_box = referent.kind == Kind::Scalar && !referent.blessed_into &&
                                !referent.has(Referent::Pinned) && !static_cast<Scalar&>(referent).value.is_reference();
        if (!is_new_box && !found.before->contains(&referent)) found.leaked.push(Value::reference(referent));
      },
      &trace);
  trace.before.reset();
  return std::move(trace.leaked);
}

void finish(Call& call) {
  List leaked = stop();
  const Value& mode = call[0];
  if (!mode.is_defined() && !call.wants_list()) return call.give(leaked.size());
  if (!mode.is_defined() && !machine().state<Trace>().wants_places) return call.results.take_all(leaked);
  if (!mode.is_defined() || mode.is_reference()) fail("Skein does not record where a value was made: use leaked_refs");
  if (to_utf8(mode) == "-silent") return;
  for (const Value& value : leaked)
    machine().host.write_error(*String::make("leaked " + address_string(value)->to_utf8() + ".\n"));
}

}  // namespace

void boot_leak_trace() {
  Package tracer("Test::LeakTrace");
  tracer.define("count_sv", [] { return count_values(); });
  tracer.define("_runops_installed", [] { return true; });
  tracer.define("_start", [](bool wants_places) { start(wants_places); });
  tracer.define_native("_finish", finish);
}

}  // namespace skein
