// `use source::encoding`. The parser does the checking.
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"

namespace skein {
namespace {

void set_encoding(std::uint32_t hint) {
  std::uint32_t& hints = pragmas_being_compiled().hints;
  hints = (hints & ~(hint::ascii_source() | hint::utf8)) | hint;
}

}  // namespace

void boot_source_encoding() {
  machine().glob("source::encoding::VERSION").scalar().set("0.01");
  Package pragma("source::encoding");
  pragma.define("import", [](Call& call) {
    const std::string name = call[1].is_defined() ? to_utf8(call[1]) : "";
    if (name != "ascii" && name != "utf8") fail("Bad argument for source::encoding: '" + name + "'");
    set_encoding(name == "ascii" ? hint::ascii_source() : hint::utf8);
  });
  pragma.define("unimport", [](Values /*arguments*/) { set_encoding(0); });
}

}  // namespace skein
