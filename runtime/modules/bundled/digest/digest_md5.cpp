// The compiled half of Digest::MD5.
#include "runtime/io/handle.hpp"
#include "runtime/modules/bundled/digest/digest.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

using namespace digest;

constexpr std::string_view class_name = "Digest::MD5";

Digest& md5_of(const Value& object) {
  Digest* digest = digest_of(object);
  if (!digest || digest->algorithm != Algorithm::Md5) fail("Not a reference to a Digest::MD5 object");
  return *digest;
}

void warn_if_called_as_method(const Call& call) {
  const Value& first = call[0];
  std::string mistake;
  if (digest_of(first)) mistake = call.size() == 1 ? "called like a method" : "probably called as method";
  else if (call.size() == 1 && first.is_reference()) mistake = "called with reference argument";
  else if (call.size() > 1 && first.is_string() && first.as_string().view() == class_name)
    mistake = "probably called as class method";
  if (!mistake.empty()) warn(Warning::Syntax, "&" + call.code.full_name() + " function " + mistake);
}

void digest_arguments(Call& call) {
  warn_if_called_as_method(call);
  Digest digest(Algorithm::Md5);
  for (const Value& part : call.arguments) digest.add(to_bytes(part)->view());
  call.give(written(digest.finish(), static_cast<Notation>(call.data().as_int())));
}

void finish_object(Call& call) {
  call.give(written(md5_of(call[0]).finish(), static_cast<Notation>(call.data().as_int())));
}

Value add_file(const Value& self, const Value& file) {
  Digest& digest = md5_of(self);
  const HandleArgument handle = to_handle(file);
  if (!handle.io) fail("Bad filehandle: " + (handle.glob ? handle.name() : to_utf8(file)));
  if (!handle.open_file() && !handle.is_tied()) fail("No filehandle passed");
  if (!read_chunks(file, [&](std::string_view chunk) { digest.add(chunk); })) fail("Reading from filehandle failed");
  return self;
}

// The state is a count of blocks, the chaining words, and any bytes that do not fill a block.
List context(const Call& call, const Value& self, Values state) {
  Digest& digest = md5_of(self);
  if (state.size() >= 2) {
    digest.total_bits = __uint128_t{to_uint(state[0])} * 8 * digest.block_size();
    digest.set_state_bytes(to_bytes(state[1])->view());
    if (state.size() > 2) digest.add(to_bytes(state[2])->view());
    return {self};
  }
  if (!call.wants_list()) return {};
  List parts{static_cast<std::uint64_t>(digest.total_bits / 8 / digest.block_size()),
             digest.state_bytes().substr(0, digest.size())};
  if (digest.pending_bits()) parts.push(std::string_view(digest.block.data(), digest.pending_bits() / 8));
  return parts;
}

}  // namespace

void boot_digest_md5() {
  Package package(class_name);
  const auto define_notation = [&](Notation notation, std::string_view function, std::string_view method) {
    package.define_native(function, digest_arguments, Native::Arguments::Copied, static_cast<int>(notation));
    package.define_native(method, finish_object, Native::Arguments::Copied, static_cast<int>(notation));
  };
  define_notation(Notation::Binary, "md5", "digest");
  define_notation(Notation::Hexadecimal, "md5_hex", "hexdigest");
  define_notation(Notation::Base64, "md5_base64", "b64digest");

  package.define("new", [](const Value& invocant) {
    if (!invocant.is_reference()) return make_object(Digest(Algorithm::Md5), machine().stash(to_utf8(invocant)));
    md5_of(invocant) = Digest(Algorithm::Md5);
    return invocant;
  });
  package.define("clone", [](const Value& self) {
    const Digest& digest = md5_of(self);
    return make_object(digest, *self.blessed());
  });
  package.define("add", [](const Value& self, Values parts) {
    Digest& digest = md5_of(self);
    for (const Value& part : parts) digest.add(to_bytes(part)->view());
    return self;
  });
  package.define("addfile", [](const Value& self, const Value& file) { return add_file(self, file); });
  package.define("context", [](Call& call, const Value& self, Values state) { return context(call, self, state); });
}

}  // namespace skein
