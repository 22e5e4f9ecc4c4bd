// Clone. A copy starts as an empty shell and is filled in from a work list, so depth costs no C++ stack.
#include <unordered_map>
#include <vector>

#include "runtime/modules/registry.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/builtins/tied_variables.hpp"
#include "vm/bytecode/variable.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

// A depth is how many more levels of arrays and hashes to copy; a negative one never runs out.
class Cloner {
 public:
  Value run(const Value& value, std::int64_t depth) {
    Value result = copy_of_slot(value, depth);
    Pace pace;
    for (std::size_t next = 0; next < jobs_.size(); ++next, pace.step(16)) fill(Job(jobs_[next]));
    for (const Job& job : jobs_)
      if (job.original->has(Referent::Weak)) static_cast<Scalar&>(*job.copy).weaken();
    return result;
  }

 private:
  struct Job {
    Ref<Referent> original, copy;
    std::int64_t depth;
  };

  // Code, globs, handles, patterns and native objects, such as threads, are shared with the original.
  static bool is_copied(const Referent& target) {
    if (target.kind != Kind::Scalar) return target.kind == Kind::Array || target.kind == Kind::Hash;
    const Value& value = static_cast<const Scalar&>(target).value;
    return !value.is(Tag::Regex) && !value.is(Tag::Object);
  }

  Referent& copy_of(Referent& original, std::int64_t depth) {
    if (depth == 0 || !is_copied(original)) return original;
    Referent*& copy = copies_[&original];
    if (copy) return *copy;
    const char sigil = original.kind == Kind::Scalar ? '$' : original.kind == Kind::Array ? '@' : '%';
    jobs_.push_back({original, new_cell(sigil).referent(), depth});
    copy = jobs_.back().copy.get();
    if (original.blessed_into) bless(*copy, *original.blessed_into);
    return *copy;
  }

  // It runs no Perl, so a container stays as it is while its slots are gone through.
  Value copy_of_slot(const Value& slot, std::int64_t depth) {
    if (slot.is_box()) return alias(static_cast<Scalar&>(copy_of(slot.referent(), depth)));
    return slot.is_reference() ? Value::reference(copy_of(slot.referent(), depth)) : slot;
  }

  void fill(const Job& job) {
    Referent& original = *job.original;
    if (const Value object = original.has(Referent::Magical) ? tied_object(original) : Value(); object.blessed())
      return tie_variable(*job.copy, copy_of_slot(object, -1));
    const std::int64_t inner_depth = job.depth > 0 ? job.depth - 1 : job.depth;
    if (original.kind == Kind::Scalar)
      static_cast<Scalar&>(*job.copy).set(copy_of_slot(static_cast<Scalar&>(original).get(), job.depth));
    else if (original.kind == Kind::Array)
      fill(static_cast<Array&>(*job.copy), static_cast<Array&>(original), inner_depth);
    else fill(static_cast<Hash&>(*job.copy), static_cast<Hash&>(original), inner_depth);
  }

  void fill(Array& copy, Array& original, std::int64_t depth) {
    List computed;
    if (original.has(Referent::Magical)) copy_elements(original, computed);
    const Values slots = original.has(Referent::Magical) ? Values(computed) : Values(original.begin(), original.size());
    copy.reserve(slots.size());
    for (const Value& slot : slots) copy.push(copy_of_slot(slot, depth));
  }

  void fill(Hash& copy, Hash& original, std::int64_t depth) {
    if (original.has(Referent::Magical)) {
      List pairs;
      copy_elements(original, HashPart::Pairs, pairs);
      for (std::size_t at = 0; at < pairs.size(); at += 2) store(copy, pairs[at], copy_of_slot(pairs[at + 1], depth));
      return;
    }
    copy.reserve(original.size());
    for (const Hash::Entry& entry : original.entries())
      if (entry.exists()) copy.slot(*entry.key) = copy_of_slot(entry.slot, depth);
  }

  std::vector<Job> jobs_;
  std::unordered_map<const Referent*, Referent*> copies_;
};

}  // namespace

void boot_clone() {
  Package("Clone").define("clone", "$;$", [](const Value& value, std::optional<std::int64_t> depth) {
    return Cloner().run(value, depth.value_or(-1));
  });
}

}  // namespace skein
