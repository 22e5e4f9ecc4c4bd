#include "vm/loading/debugger.hpp"

#include "vm/exec/binding.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/saved.hpp"
#include "vm/loading/loading.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/stash.hpp"

namespace skein::debugger {
namespace {

struct Switch : Object {
  const Ref<Glob> flags = machine().glob("\020");
};

struct Hooks : Object {
  const Ref<Glob> stop = machine().glob("DB::DB"), sub = machine().glob("DB::sub"),
                  postponed = machine().glob("DB::postponed");
  const std::array<Ref<Glob>, 3> reasons{machine().glob("DB::single"), machine().glob("DB::trace"),
                                         machine().glob("DB::signal")};
  const Value subject = Value::reference(*Scalar::make());  // For Host::begin_once.
  const ThreadState* stopped = nullptr;                     // The thread that is in DB::DB.
};

struct OwnStepping : Object {
  std::int64_t single = 0;
};

Hooks& hooks() { return machine().state<Hooks>(); }
Glob& glob_of(const String& file) { return machine().main_stash->glob("_<" + file.to_utf8()); }

// It stands under DB::DB, and keeps other threads at their next statements until that returns.
class Stopped final : public Continuation {
 public:
  Stopped() { hooks().stopped = &thread_state(); }

 private:
  bool eval(Interpreter& interpreter) override {
    abandon();
    const Ref<Continuation> self = interpreter.go_to(std::move(back_));
    ++as_frame(interpreter.continuation())->pc;
    return true;
  }
  void setr(Values /*results*/) override {}
  void abandon() override {
    if (std::exchange(claim_, nullptr)) hooks().stopped = nullptr;
  }

  Ref<Object> claim_ = machine().host.begin_once(hooks().subject);
};

bool has_breakpoint(const Site& site) {
  Hash* breakpoints = glob_of(*site.file).body->hash.get();
  return breakpoints && size_of(*breakpoints) > 0 && truth(fetch(*breakpoints, site.line));
}

}  // namespace

unsigned flags() {
  const Value& setting = peek(machine().state<Switch>().flags->body->scalar);
  return setting.is_number() ? static_cast<unsigned>(to_int(setting)) : 0;
}

unsigned flags_at(const Site& site) {
  const unsigned all = flags();
  return !all || site.package->name->view() == "DB" || site.file->view().starts_with(built_in_folder) ? 0 : all;
}

void start() {
  machine().state<Switch>().flags->scalar().set(all_for_switch);
  define_special(
      "DB::single", [] { return Value(thread_state().own<OwnStepping>().single); },
      [](const Value& value) { thread_state().own<OwnStepping>().single = value.is_defined() ? to_int(value) : 0; });
  for (const Ref<Glob>& reason : hooks().reasons) reason->scalar().set(0);
}

void begin_run() {
  if (flags() & single_step) hooks().reasons[0]->scalar().set(1);
}

void keep_source(const String& file, std::string_view text) {
  if (!(flags() & (statements | source))) return;
  Glob& glob = glob_of(file);
  glob.scalar().set(file.text());
  Array& lines = glob.array();
  resize(lines, 1);
  for (std::size_t size = 0; !text.empty(); text.remove_prefix(size)) {
    const std::string line = std::string(text.substr(0, text.find('\n'))) + '\n';
    size = std::min(line.size(), text.size());
    lines.push(dualvar(0, String::make(line)));
  }
}

void note_statement(const Site& site) {
  Array& lines = glob_of(*site.file).array();
  if (const Value line = fetch(lines, site.line); line.is_defined())
    store(lines, site.line, dualvar(1, to_string(line)));
}

void note_sub(const std::string& name, const Site& last, std::uint32_t first_line) {
  if (!(flags() & sub_lines) || last.package->name->view() == "DB") return;
  const Value key = String::from_utf8(name);
  store(hooks().sub->hash(), key,
        String::from_utf8(last.file->to_utf8() + ":" + std::to_string(first_line) + "-" + std::to_string(last.line)));
  if (Code* postponed = hooks().postponed->code(); postponed && exists(hooks().postponed->hash(), key))
    call_scalar(*postponed, {key});
}

void note_file(const String& file) {
  if (Code* postponed = flags() ? hooks().postponed->code() : nullptr; postponed && postponed->is_defined())
    call_scalar(*postponed, {glob_of(file).copy()});
}

Ref<Continuation> stop_before(Frame& frame) {
  Hooks& known = hooks();
  if (known.stopped == &thread_state()) return nullptr;
  while (known.stopped)
    if (!machine().host.await_once(known.subject)) return nullptr;
  const auto holds = [](const Ref<Glob>& reason) { return truth(load(reason->body->scalar)); };
  if (std::ranges::none_of(known.reasons, holds) && !has_breakpoint(frame.site())) return nullptr;
  Code* stop = known.stop->code();
  if (!stop || !stop->is_defined() || stop->routine->form != Routine::Form::Compiled) fail("No DB::DB routine defined");
  const Value& arguments = frame.slots()[frame.body.arguments_slot()];
  Ref<Frame> call =
      Frame::make(*stop, Want::Void, arguments.is(Tag::ArrayRef) ? arguments.as<Array>() : *Array::make());
  call->set_back(make<Stopped>());
  return call;
}

// A native may depend on its caller's frame, and an lvalue sub's result could not pass through.
Code& route(Code& callee) {
  Code* router = hooks().sub->code();
  const auto is_compiled = [](const Code& code) { return code.routine->form == Routine::Form::Compiled; };
  return router && router->is_defined() && is_compiled(*router) && is_compiled(callee) && !callee.is_lvalue ? *router
                                                                                                            : callee;
}

void name_callee(Frame& router, Code& callee) {
  const Glob* named = callee.name && callee.package ? callee.package->find_glob(callee.name->to_utf8()) : nullptr;
  local_scalar(router, *hooks().sub, Localizing::ToAssign);
  hooks().sub->scalar().set(named && named->code() == &callee ? Value(String::from_utf8(callee.full_name()))
                                                              : Value::reference(callee));
}

bool is_router(const Frame& frame) {
  const Code& code = frame.code();
  return code.name && code.name->view() == "sub" && code.package && code.package->name->view() == "DB";
}

}  // namespace skein::debugger
