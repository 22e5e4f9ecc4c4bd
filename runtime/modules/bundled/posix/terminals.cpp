// POSIX::Termios, and the functions that control a terminal.
#include <termios.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>

#include "runtime/io/terminal.hpp"
#include "runtime/modules/bundled/posix/posix.hpp"
#include "runtime/os/system_call.hpp"

namespace skein::posix {
namespace {

constexpr std::string_view settings_class = "POSIX::Termios";

struct Settings : Unpacked<termios> {
  explicit Settings(const Value& object) : Unpacked(object, settings_class, "termios_ref") {}
};

template <class Change>
Value change_settings(const Value& object, Change change) {
  Settings settings(object);
  Value result = system_result(change(settings.fields));
  settings.write_back();
  return result;
}

template <tcflag_t termios::* Flags>
void define_flags(Package& methods, const std::string& name) {
  methods.define("get" + name, [](const Value& object) { return Settings(object).fields.*Flags; });
  methods.define("set" + name, [](const Value& object, tcflag_t flags) {
    Settings settings(object);
    settings.fields.*Flags = flags;
    settings.write_back();
  });
}

void define_speeds(Package& methods) {
  methods.define("getispeed", [](const Value& object) {
    const Settings settings(object);
    return ::cfgetispeed(&settings.fields);
  });
  methods.define("getospeed", [](const Value& object) {
    const Settings settings(object);
    return ::cfgetospeed(&settings.fields);
  });
  methods.define("setispeed", [](const Value& object, speed_t speed) {
    return change_settings(object, [&](termios& fields) { return ::cfsetispeed(&fields, speed); });
  });
  methods.define("setospeed", [](const Value& object, speed_t speed) {
    return change_settings(object, [&](termios& fields) { return ::cfsetospeed(&fields, speed); });
  });
}

void define_control_characters(Package& methods) {
  methods.define("getcc", [](const Value& object, std::uint64_t index) {
    if (index >= NCCS) fail("Bad getcc subscript");
    return Settings(object).fields.c_cc[index];
  });
  methods.define("setcc", [](const Value& object, std::uint64_t index, cc_t character) {
    if (index >= NCCS) fail("Bad setcc subscript");
    Settings settings(object);
    settings.fields.c_cc[index] = character;
    settings.write_back();
  });
}

void define_settings() {
  Package methods(settings_class);
  methods.define("new", [](Call& call) {
    const termios blank{};
    return make_structure(call.size() ? to_utf8(call[0]) : std::string(settings_class), &blank, sizeof blank);
  });
  methods.define("getattr", [](const Value& object, std::optional<int> descriptor) {
    return change_settings(object, [&](termios& fields) { return ::tcgetattr(descriptor.value_or(0), &fields); });
  });
  methods.define("setattr", [](const Value& object, std::optional<int> descriptor, std::optional<int> when) {
    const Settings settings(object);
    if ((when == TCSADRAIN || when == TCSAFLUSH) && !await_sent_output(descriptor.value_or(0))) return Value();
    return system_result(::tcsetattr(descriptor.value_or(0), when.value_or(TCSANOW), &settings.fields));
  });
  define_flags<&termios::c_iflag>(methods, "iflag");
  define_flags<&termios::c_oflag>(methods, "oflag");
  define_flags<&termios::c_cflag>(methods, "cflag");
  define_flags<&termios::c_lflag>(methods, "lflag");
  define_speeds(methods);
  define_control_characters(methods);
}

Value terminal_name(int descriptor) {
  std::array<char, PATH_MAX> name;
  const int error = ::ttyname_r(descriptor, name.data(), name.size());
  return error == 0 || failed_with(error) ? Value(name.data()) : Value();
}

}  // namespace

void define_terminals(Package& module) {
  define_settings();
  module.define("tcdrain", [](int descriptor) {
    return await_sent_output(descriptor) ? system_result(::tcdrain(descriptor)) : Value();
  });
  module.define("tcflow", [](int descriptor, int action) { return system_result(::tcflow(descriptor, action)); });
  module.define("tcflush", [](int descriptor, int queue) { return system_result(::tcflush(descriptor, queue)); });
  module.define("tcsendbreak", [](int descriptor, int duration) {
    return await_sent_output(descriptor) ? system_result(::tcsendbreak(descriptor, duration)) : Value();
  });
  module.define("tcsetpgrp", [](int descriptor, pid_t group) { return system_result(::tcsetpgrp(descriptor, group)); });
  module.define("tcgetpgrp", [](int descriptor) {
    const pid_t group = ::tcgetpgrp(descriptor);
    succeeded(group);
    return group;
  });
  module.define("ttyname", [](int descriptor) { return terminal_name(descriptor); });
  module.define("ctermid", [](Values /*buffer*/) {
    std::array<char, L_ctermid> name;
    return Value(::ctermid(name.data()));
  });
}

}  // namespace skein::posix
