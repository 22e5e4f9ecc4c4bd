// `caller` and $^S: the chain of continuations as Perl code sees it. Each sub, eval and file is one level.
#include "vm/builtins/language_builtins.hpp"
#include "vm/exec/arguments.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/callback.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/prompt.hpp"
#include "vm/loading/debugger.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

struct Level {
  const Site* site = nullptr;
  Frame* frame = nullptr;  // Null for an eval block.
  Want want = Want::Void;
  const Frame* loader = nullptr;  // For a file or a string that is still being compiled: the frame that asked for it.
};

// The frame whose `require` or `eval` is being compiled, if it is the parser that made this call. Else null.
const Frame* loader_behind(Continuation& current) {
  const auto* callback = dynamic_cast<Callback*>(&current);
  const Frame* frame = callback && callback->compiling ? as_frame(current.back()) : nullptr;
  return frame && frame->pc->code == OpCode::run_unit ? frame : nullptr;
}

const Site* site_of(Continuation* current) {
  for (; current; current = current->back()) {
    if (const Frame* frame = as_frame(current)) return &frame->site();
    if (const auto* callback = dynamic_cast<Callback*>(current); callback && callback->compiling)
      return callback->compiling;
  }
  return nullptr;
}

Continuation* seen_caller(const Frame& frame) {
  const Frame* caller = as_frame(frame.caller());
  return caller && debugger::is_router(*caller) ? caller->caller() : frame.caller();
}

// Perl runs these inside an eval of their own, which shows as a level.
bool is_run_in_eval(const Frame& frame) {
  const std::string_view name = frame.code().name ? frame.code().name->view() : "";
  if (const auto* callback = dynamic_cast<Callback*>(frame.caller()); callback && callback->is_eval) return true;
  return !as_frame(frame.caller()) && (name == "DESTROY" || is_special_block(name));
}

// Stops at the first level for which `visit` is true.
template <class Visit>
Level find_level(const Visit& visit) {
  for (Continuation* current = thread_state().interpreter->continuation(); current; current = current->back()) {
    if (!as_frame(current)) {
      const Frame* loader = loader_behind(*current);
      if (!loader) continue;
      if (const Level level{&loader->site(), nullptr, Want::Scalar, loader}; visit(level)) return level;
      continue;
    }
    auto& frame = static_cast<Frame&>(*current);
    for (std::uint32_t index = frame.site().region; index != Region::none; index = frame.body.regions[index].parent) {
      const Region& region = frame.body.regions[index];
      if (region.role != Region::Role::Eval) continue;
      const auto want = static_cast<Want>(frame.body.ops[region.last].flags & Op::WantMask);
      if (const Level level{&frame.body.sites[region.site], nullptr, want}; visit(level)) return level;
    }
    if (frame.body.role == Body::Role::Program || !frame.caller()) continue;
    if (Callback::kind_of(frame) == Callee::InlineBlock) continue;
    if (debugger::is_router(frame)) continue;
    const Site* site = site_of(seen_caller(frame));
    const Level level{site ? site : &frame.body.sites[0], &frame, frame.want};
    if (visit(level)) return level;
    if (is_run_in_eval(frame) && visit(Level{level.site})) return {level.site};
  }
  return {};
}

Level level_at(std::size_t depth) {
  return find_level([&](const Level&) { return depth-- == 0; });
}

CallerLevel summary_of(const Level& level) {
  return {level.site, level.frame && level.frame->body.role == Body::Role::Sub ? &level.frame->code() : nullptr};
}

void set_debugger_arguments(Frame& frame) {
  List values;
  for (const Value& argument : frame.arguments)
    values.push(argument.is(Tag::Place)
                    ? peek(*argument.as_place()).is(Tag::Magic) ? *argument.as_place() : read_argument(argument)
                : argument.is(Tag::ElementPlace) ? read_argument(argument)
                                                 : argument);
  if (const Value& array = frame.slots()[frame.body.arguments_slot()]; values.empty() && array.is(Tag::ArrayRef))
    alias_elements(array.as<Array>(), values);
  Array& arguments = machine().glob("DB::args").array();
  if (arguments.has(Referent::Magical)) fail("Cannot set tied @DB::args");
  replace_contents(arguments, values);
}

Value warning_bits(const Site& site) {
  if (site.pragmas.warnings) return site.pragmas.warnings;
  return machine().warn_switch ? Value(std::string(warning_bytes, '\x55')) : Value();
}

// What was put in %^H can be seen at run time only as strings.
Value hint_hash(const Site& site) {
  if (!site.pragmas.table || site.pragmas.table->size() == 0) return {};
  const Ref<Hash> copy = Hash::make();
  for (const Hash::Entry& entry : site.pragmas.table->entries())
    if (entry.exists())
      copy->slot(*entry.key) =
          peek(entry.slot).is_reference() ? Value(address_string(peek(entry.slot))) : load(entry.slot);
  return Value::reference(*copy);
}

void caller(Call& call) {
  const std::int64_t depth = call.size() && call[0].is_defined() ? to_int(call[0]) : 0;
  const auto [site, frame, want, loader] = depth < 0 ? Level{} : level_at(depth);
  if (!site) return;
  if (!call.wants_list()) return call.give(site->package->name);
  call.results = {site->package->name, site->file, site->line};
  if (call.size() == 0) return;
  const bool is_sub = frame && frame->body.role == Body::Role::Sub, is_unit = frame && !is_sub;
  if (is_sub && current_site().package->name->view() == "DB") set_debugger_arguments(*frame);
  const bool is_sharing =
      is_sub && as_frame(seen_caller(*frame)) && as_frame(seen_caller(*frame))->pc->code == OpCode::call_sharing;
  Value text = is_unit && frame->body.source ? Value(frame->body.source) : Value();
  Value is_require = is_unit ? Value(frame->body.role == Body::Role::File) : Value();
  if (loader) {
    const auto& pending = const_cast<Frame&>(*loader)[loader->pc->b].as<PendingUnit>();
    text = pending.request;
    is_require = pending.unit.origin == SourceUnit::Origin::File;
  }
  List rest{is_sub ? Value(String::from_utf8(frame->code().full_name())) : Value("(eval)"),
            is_sub ? Value(!is_sharing) : Value(0),
            want == Want::Void ? Value() : Value(want == Want::List),
            text,
            is_require,
            site->pragmas.hints,
            warning_bits(*site),
            hint_hash(*site)};
  call.results.take(rest);
}

// Undef while compiling, true inside an eval, else false.
Value exception_state() {
  const ThreadVariables& variables = thread_variables();
  for (Continuation* current = thread_state().interpreter->continuation(); current; current = current->back()) {
    if (variables.compiling && variables.compiling_from == current) return {};
    if (const auto* callback = dynamic_cast<Callback*>(current); callback && callback->is_eval) return 1;
    if (dynamic_cast<Prompt*>(current) && current->catcher()) return 1;
    if (!as_frame(current)) continue;
    const Frame& frame = *as_frame(current);
    for (std::uint32_t index = frame.site().region; index != Region::none; index = frame.body.regions[index].parent)
      if (const Region::Role role = frame.body.regions[index].role;
          role >= Region::Role::Eval && role <= Region::Role::Try)
        return 1;
    if (frame.code().name && frame.code().name->view() == "DESTROY") return 1;
  }
  return 0;
}

}  // namespace

std::string backtrace(Continuation* top, std::size_t most_frames) {
  std::string text;
  for (const Frame& frame : frames_from(top, Links::Known)) {
    if (most_frames-- == 0) break;
    const Site& site = frame.site();
    text += "at " + site.file->to_utf8() + " line " + std::to_string(site.line) + "\n";
  }
  return text;
}

CallerLevel caller_at(std::size_t level) { return summary_of(level_at(level)); }

std::vector<CallerLevel> all_callers() {
  std::vector<CallerLevel> levels;
  find_level([&](const Level& level) {
    levels.push_back(summary_of(level));
    return false;
  });
  return levels;
}

void install_caller() {
  Package::builtins().define_native("caller", caller);
  define_special("\x13", exception_state, nullptr);
}

}  // namespace skein
