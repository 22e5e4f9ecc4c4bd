#include "vm/bytecode/file_state.hpp"

#include <algorithm>
#include <unordered_map>

#include "vm/bytecode/access.hpp"
#include "vm/object/realm.hpp"

namespace skein {
namespace {

// Null unless the operand names a glob of an ordinary package variable or handle.
const Glob* package_variable(const Body& body, Operand operand) {
  if (space_of(operand) != Space::Constant) return nullptr;
  const Value& constant = body.constants[index_of(operand)];
  if (!constant.is(Tag::Glob) && !constant.is(Tag::GlobRef)) return nullptr;
  const std::string_view name = constant.as<Glob>().name->view();
  return is_always_in_main(name) || name == "a" || name == "b" ? nullptr : &constant.as<Glob>();
}

// A scalar that is copied may be a reference, through which anything can then be written.
bool may_write(const Op& op, Role role) {
  using enum OpCode;
  return !only_reads(op, role) || op.code == move || op.code == push || op.code == return_value;
}

}  // namespace

void FileState::add(const Body& body) {
  if (body.role != Body::Role::File) return note_writes(body);
  is_kept_ |= std::ranges::any_of(body.slots,
                                  [&](const Ref<Variable>& own) { return written_lexicals_.contains(own.get()); }) ||
              std::ranges::any_of(written_globs_, [&](const void* glob) { return !localized_globs_.contains(glob); });
  written_lexicals_ = written_globs_ = localized_globs_ = {};
}

void FileState::note_write(const Variable& capture) {
  const Variable& declaration = capture.declaration ? *capture.declaration : capture;
  if (declaration.sigil() == '&') return;
  is_kept_ |= declaration.storage == Variable::Storage::Capture;  // A `state` variable.
  written_lexicals_.insert(&declaration);
}

void FileState::note_writes(const Body& sub) {
  std::unordered_map<Operand, const Glob*> fetched;  // The temporaries that stand for package variables.
  for (const Op& op : sub.ops) {
    const OpInfo& info = info_of(op.code);
    for (std::size_t index = 0; index < info.roles.size(); ++index) {
      const Role role = info.roles[index];
      const Operand operand = op.operands()[index];
      if (!is_value(role)) continue;
      if (space_of(operand) == Space::Capture && may_write(op, role)) note_write(*sub.captures[index_of(operand)]);
      if (const auto use = fetched.extract(operand); use && may_write(op, role)) written_globs_.insert(use.mapped());
      if (const Glob* handle = package_variable(sub, operand); handle && role == Role::In && !info.has(Effect::Calls))
        written_globs_.insert(handle);
    }
    const Glob* const glob = info.roles[1] == Role::Glob ? package_variable(sub, op.b) : nullptr;
    if (!glob || op.code == OpCode::global || op.code == OpCode::bind_global || op.sigil == '&') continue;
    if (op.code == OpCode::global_variable) fetched[op.a] = glob;
    else if (op.code == OpCode::local_variable || op.code == OpCode::local_for_loop || op.has(Op::Localizes))
      localized_globs_.insert(glob);
    else written_globs_.insert(glob);
  }
}

}  // namespace skein
