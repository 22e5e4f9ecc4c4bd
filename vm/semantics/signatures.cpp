#include "vm/semantics/signatures.hpp"

#include "vm/exec/frame.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

void refuse_if_any(std::string_view adjective, Values names) {
  if (names.empty()) return;
  std::string message = std::string(adjective) + (names.size() > 1 ? " named parameters" : " named parameter");
  for (const Value& name : names) message += (&name == names.data() ? " '" : ", '") + to_utf8(name) + "'";
  blame_caller(message + " to subroutine '" + current_frame()->code().full_name() + "'");
}

}  // namespace

void blame_caller(const std::string& message) {
  const Site* caller = caller_at(0).site;
  fail(caller ? message + " at " + caller->file->to_utf8() + " line " + std::to_string(caller->line) + ".\n" : message);
}

void check_argument_count(const Frame& frame, std::int64_t count, const Array& limits) {
  const std::int64_t least = limits[0].as_int(), most = limits[1].as_int(), slurpy = limits[2].as_int();
  const bool is_odd = slurpy == '%' && count > most && (count - most) % 2;
  if (count >= least && (slurpy || count <= most) && !is_odd) return;
  const std::string subject = " for subroutine '" + frame.code().full_name() + "'";
  if (is_odd) blame_caller("Odd name/value argument" + subject);
  const int invocant = frame.body.is_method && !is_in_force(Change::UncountedInvocant);
  const bool is_exact = least == most && !slurpy;
  const std::string expected = count < least ? (is_exact ? "" : "at least ") + std::to_string(least + invocant)
                                             : (is_exact ? "" : "at most ") + std::to_string(most + invocant);
  blame_caller(std::string(count < least ? "Too few" : "Too many") + " arguments" + subject + " (got " +
               std::to_string(count + invocant) + "; expected " + expected + ")");
}

void sort_named_arguments(Call& call) {
  Array& pairs = call[1].as<Array>();
  Hash& named = call[2].as<Hash>();
  const Values parameters = call.arguments.subspan(3);
  const auto is_parameter = [&](const String& name) {
    for (std::size_t index = 0; index < parameters.size(); index += 2)
      if (equal(parameters[index].as_string().text(), name.text())) return true;
    return false;
  };
  List others, missing;
  const bool has_slurpy = truth(call[0]);
  Pace pace;
  for (; pairs.size() > 0; pace.step()) {
    Value key = load(pairs.shift());
    const bool has_value = pairs.size() > 0;
    Value value = has_value ? load(pairs.shift()) : Value();
    if (const Ref<String> name = to_string(key); is_parameter(*name)) {
      named.slot(*name) = std::move(value);
      continue;
    }
    others.push(std::move(key));
    if (has_slurpy && has_value) others.push(std::move(value));
  }
  if (!has_slurpy) refuse_if_any("Unrecognized", others);
  for (std::size_t index = 0; index < parameters.size(); index += 2)
    if (truth(parameters[index + 1]) && !named.find(parameters[index].as_string())) missing.push(parameters[index]);
  refuse_if_any("Missing required", missing);
  pairs.append(others);
}

}  // namespace skein
