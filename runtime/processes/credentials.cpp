// $<, $>, $( and $): the real and effective user and group.
//
// The kernel keeps a third id of each kind, the saved one, through which a process can take back what it has given up.
// Once a program has set its real id, and the effective id is the same, the saved id follows: the drop is final. Only
// `local`, which has to undo its change, keeps the way back open.
#include <grp.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "runtime/core/permissions.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/surroundings.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/saved.hpp"

namespace skein {
namespace {

using Id = unsigned;
constexpr Id unchanged = ~0U;

enum class Owner : std::uint8_t { User, Group };
enum class Role : std::uint8_t { Real, Effective };

// The number is the group; the string also lists the supplementary groups.
Value describe_groups(gid_t primary) {
  std::vector<gid_t> groups(std::max(::getgroups(0, nullptr), 0));
  groups.resize(std::max(::getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  std::string text = std::to_string(primary);
  for (const gid_t group : groups) text += ' ' + std::to_string(group);
  return dualvar(primary, String::make(text));
}

// "5 5 20" sets the supplementary groups to 5 and 20, and gives 5 to be the effective one.
Id set_supplementary_groups(const Value& list) {
  const Ref<String> text = to_string(list);
  std::vector<gid_t> groups;
  char* end = nullptr;
  for (const char* next = text->data();; next = end) {
    const auto group = static_cast<gid_t>(std::strtoll(next, &end, 10));
    if (end == next) break;
    groups.push_back(group);
  }
  if (groups.empty() || groups.front() == unchanged) failed_with(EINVAL);
  if (groups.size() > 1) succeeded(::setgroups(groups.size() - 1, groups.data() + 1));
  return groups.empty() ? unchanged : groups.front();
}

// The user ids, or the group ids.
class Ids final : public Object {
 public:
  explicit Ids(Owner whose) : owner(whose) {}

  Id get(Role role) const {
    if (owner == Owner::User) return role == Role::Real ? ::getuid() : ::geteuid();
    return role == Role::Real ? ::getgid() : ::getegid();
  }
  void request(Role role, Id id) { (role == Role::Real ? real_ : effective_) = id; }
  void apply_requests() {
    const Id real = std::exchange(real_, unchanged), effective = std::exchange(effective_, unchanged);
    const Id new_real = real == unchanged ? get(Role::Real) : real;
    const Id new_effective = effective == unchanged ? get(Role::Effective) : effective;
    const bool is_final = (has_set_real_ || real != unchanged) && new_real == new_effective && locals == 0;
    // The real id alone is set as setreuid(2) sets it.
    const Id saved = is_final || (real != unchanged && effective == unchanged) ? new_effective : unchanged;
    if (succeeded((owner == Owner::User ? ::setresuid : ::setresgid)(real, effective, saved)))
      has_set_real_ |= real != unchanged && locals == 0;
  }

  const Owner owner;
  int locals = 0;  // How many `local`s of the two variables are in force.

 private:
  Id real_ = unchanged, effective_ = unchanged;
  bool has_set_real_ = false;
};

class IdVariable final : public SelfSavingMagic {
 public:
  IdVariable(Ref<Ids> ids, Role role) : ids_(std::move(ids)), role_(role) {}

  Value get() override {
    const Id id = ids_->get(role_);
    return ids_->owner == Owner::User ? Value(id) : describe_groups(id);
  }
  void set(const Value& value) override {
    require_permission(Act::ChangeProcess, "Changing the user or group");
    if (to_utf8(value) != to_utf8(get())) require_whole_process("Changing the user or group");
    const bool is_list = ids_->owner == Owner::Group && role_ == Role::Effective;
    ids_->request(role_, is_list ? set_supplementary_groups(value) : static_cast<Id>(to_int(value)));
    if (!is_partner_assigned_next()) ids_->apply_requests();
  }
  Ref<Saved> save() override { return make<Local>(*this); }

 private:
  class Local final : public Saved {
   public:
    explicit Local(IdVariable& variable) : variable_(variable), value_(variable.get()) { ++variable_->ids_->locals; }
    void restore() override {
      if (is_permitted(Act::ChangeProcess)) variable_->set(value_);
      --variable_->ids_->locals;
    }

   private:
    Ref<IdVariable> variable_;
    Value value_;
  };

  // A list assignment changes the two ids in one step, or else ($<, $>) = ($>, $<) would drop one for good half way.
  bool is_partner_assigned_next() const {
    const auto* frame = dynamic_cast<const Frame*>(thread_state().interpreter->continuation());
    if (!frame || frame->pc->code != OpCode::assign_list) return false;
    const IdVariable* last = nullptr;
    bool is_target = false;
    for (const Value& target : frame->scratch) {
      const Ref<Magic> magic = target.is_box() ? target.as<Scalar>().magic() : nullptr;
      const auto* variable = dynamic_cast<const IdVariable*>(magic.get());
      if (variable && variable->ids_ == ids_) last = variable;
      is_target |= variable == this;
    }
    return is_target && last != this;
  }

  Ref<Ids> ids_;
  Role role_;
};

void define_ids(Owner owner, std::string_view real_name, std::string_view effective_name) {
  const Ref<Ids> ids = make<Ids>(owner);
  machine().glob(real_name).scalar().attach(make<IdVariable>(ids, Role::Real));
  machine().glob(effective_name).scalar().attach(make<IdVariable>(ids, Role::Effective));
}

}  // namespace

void install_credentials() {
  define_ids(Owner::User, "<", ">");
  define_ids(Owner::Group, "(", ")");
}

}  // namespace skein
