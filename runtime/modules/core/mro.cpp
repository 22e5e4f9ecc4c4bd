// The compiled half of `mro`: choosing a class's method order, asking about it, and the search behind next::method.
#include <algorithm>
#include <map>

#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/object/array.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

MethodOrder order_named(const Value& name) {
  const std::string text = to_utf8(name);
  if (text == "dfs") return MethodOrder::DepthFirst;
  if (text == "c3") return MethodOrder::C3;
  fail("Invalid mro name: '" + text + "'");
}

Stash* existing_class(const Value& name) { return machine().find_stash(*to_string(name)); }

Value linear_isa(const Call& call) {
  expect_arguments(call, 1, 2, "classname [, type ]");
  const Ref<Array> names = Array::make();
  Stash* package = existing_class(call[0]);
  if (!package) {
    names->push(call[0]);
    return Value::reference(*names);
  }
  for (const Ancestor& ancestor : package->lineage(call.size() == 2 ? order_named(call[1]) : package->order))
    names->push(alias(*Scalar::make_read_only(ancestor.name)));
  names->set(Referent::ReadOnly);
  return Value::reference(*names);
}

Value descendants(String& ancestor) {
  const Ref<Array> names = Array::make();
  const Stash* ancestor_stash = machine().find_stash(ancestor);
  const std::vector<Stash*> packages = machine().side_tables->stashes;
  for (Stash* package : packages) {
    const Ref<String> name = package == ancestor_stash ? nullptr : package->effective_name();
    if (!name) continue;
    bool inherits = false;
    attempt([&] { inherits = package->isa(ancestor); });  // A class with a broken hierarchy has no ancestors.
    if (inherits) names->push(name);
  }
  return Value::reference(*names);
}

// The named sub that called next::method, looking through evals and anonymous subs.
Code& enclosing_method() {
  for (std::size_t level = 1;; ++level) {
    const CallerLevel caller = caller_at(level);
    if (!caller.site) fail("next::method/next::can/maybe::next::method must be used in method context");
    if (caller.code && caller.code->name && caller.code->name->view() != "__ANON__") return *caller.code;
  }
}

Code* search_after(Stash& object_class, const Code& method) {
  bool has_passed = false;
  const Ref<String> wanted = method.name;
  realm().dependencies.depend_on_sub(*wanted);
  for (const auto& [name, package] : Lineage(object_class.lineage(MethodOrder::C3))) {
    if (!has_passed) {
      has_passed = package && package == method.package;
    } else if (!package) {
      warn(Warning::Syntax,
           "Can't locate package " + name->to_utf8() + " for @" + object_class.name->to_utf8() + "::ISA");
    } else if (const Glob* glob = package->find_glob(*wanted); glob && glob->code()) {
      return glob->code();
    }
  }
  return nullptr;
}

class NextMethodCache : public Object {
 public:
  Code* find(Stash& object_class, const Code& method) {
    if (machine().dependencies.renew(stamp_)) answers_.clear();
    const Question question{&object_class, method.package, method.name.get()};
    if (const auto known = answers_.find(question); known != answers_.end()) return known->second.next.get();
    Code* next = search_after(object_class, method);
    answers_[question] = {method.name, next};
    return next;
  }

 private:
  using Question = std::tuple<const Stash*, const Stash*, const String*>;
  struct Answer {
    Ref<String> method_name;  // Held so that its address, in the question, is not used again.
    Ref<Code> next;
  };

  Dependencies::Stamp stamp_;
  std::map<Question, Answer> answers_;
};

Value next_method(const Value& invocant, bool is_required) {
  Stash& object_class = invocant.blessed() ? *invocant.blessed() : machine().stash(to_utf8(invocant));
  const Code& method = enclosing_method();
  if (Code* next = machine().state<NextMethodCache>().find(object_class, method)) return Value::reference(*next);
  if (is_required) fail("No next::method '" + method.name->to_utf8() + "' found for " + object_class.name->to_utf8());
  return {};
}

}  // namespace

void boot_mro() {
  Package mro("mro");
  mro.define("get_linear_isa", "$;$", [](Call& call) { return linear_isa(call); });
  mro.define("set_mro", "$$", [](Call& call) {
    expect_arguments(call, 2, "classname, type");
    const MethodOrder order = order_named(call[1]);
    machine().stash(to_utf8(call[0])).order = order;
    realm().dependencies.classes_changed();
  });
  mro.define("get_mro", "$", [](Call& call) {
    expect_arguments(call, 1, "classname");
    const Stash* package = existing_class(call[0]);
    return package && package->order == MethodOrder::C3 ? "c3" : "dfs";
  });
  mro.define("get_isarev", "$", [](const Ref<String>& name) { return descendants(*name); });
  mro.define("is_universal", "$", [](const Ref<String>& name) { return machine().stash("UNIVERSAL").isa(*name); });
  mro.define("get_pkg_gen", "$", [](const Value& name) {
    const Stash* package = existing_class(name);
    return package ? package->revision : 0;
  });
  mro.define("invalidate_all_method_caches", "", [] { realm().dependencies.classes_changed(); });
  mro.define("_nextcan", [](const Value& invocant, bool is_required) { return next_method(invocant, is_required); });
}

}  // namespace skein
