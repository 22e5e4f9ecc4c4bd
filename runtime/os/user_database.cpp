// getpwnam, getgrnam, getlogin and their kind.
#include "runtime/os/user_database.hpp"

#include <grp.h>
#include <pwd.h>
#include <shadow.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "runtime/os/database_record.hpp"
#include "runtime/os/os.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

Value text_or_empty(const char* text) { return text ? text : ""; }

// As in perl, a process that may read the shadow file gets the hash from there in place of the "x".
Value password_of(const passwd& user) {
  const DatabaseRecord<spwd> shadow([&](auto... out) { return ::getspnam_r(user.pw_name, out...); });
  return text_or_empty(shadow.get() ? shadow.get()->sp_pwdp : user.pw_passwd);
}

template <class LookUp>
void give_user(Call& call, SearchedBy key, LookUp look_up) {
  const DatabaseRecord<passwd> record(look_up);
  failed_with(0);
  const passwd* user = record.get();
  if (!user) return;
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(user->pw_uid) : Value(user->pw_name));
  call.results = {user->pw_name,
                  password_of(*user),
                  user->pw_uid,
                  user->pw_gid,
                  "",
                  "",
                  text_or_empty(user->pw_gecos),
                  text_or_empty(user->pw_dir),
                  text_or_empty(user->pw_shell)};
}

template <class LookUp>
void give_group(Call& call, SearchedBy key, LookUp look_up) {
  const DatabaseRecord<group> record(look_up);
  failed_with(0);
  const group* found = record.get();
  if (!found) return;
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(found->gr_gid) : Value(found->gr_name));
  call.results = {found->gr_name, text_or_empty(found->gr_passwd), found->gr_gid, space_separated(found->gr_mem)};
}

template <void (*Action)()>
void perform(Call& call) {
  Action();
  call.give(true);
}

}  // namespace

std::optional<std::string> home_directory(const std::string& user) {
  const DatabaseRecord<passwd> record([&](auto... out) {
    return user.empty() ? ::getpwuid_r(::getuid(), out...) : ::getpwnam_r(user.c_str(), out...);
  });
  return record.get() ? std::optional<std::string>(record.get()->pw_dir) : std::nullopt;
}

void install_user_database() {
  Package builtins = Package::builtins();
  builtins.define("getpwnam", [](Call& call, const Ref<String>& name) {
    give_user(call, SearchedBy::Name, [&](auto... out) { return ::getpwnam_r(name->data(), out...); });
  });
  builtins.define("getpwuid", [](Call& call, uid_t id) {
    give_user(call, SearchedBy::Other, [&](auto... out) { return ::getpwuid_r(id, out...); });
  });
  builtins.define("getpwent", [](Call& call) { give_user(call, SearchedBy::Other, ::getpwent_r); });
  builtins.define_native("setpwent", perform<::setpwent>);
  builtins.define_native("endpwent", perform<::endpwent>);

  builtins.define("getgrnam", [](Call& call, const Ref<String>& name) {
    give_group(call, SearchedBy::Name, [&](auto... out) { return ::getgrnam_r(name->data(), out...); });
  });
  builtins.define("getgrgid", [](Call& call, gid_t id) {
    give_group(call, SearchedBy::Other, [&](auto... out) { return ::getgrgid_r(id, out...); });
  });
  builtins.define("getgrent", [](Call& call) { give_group(call, SearchedBy::Other, ::getgrent_r); });
  builtins.define_native("setgrent", perform<::setgrent>);
  builtins.define_native("endgrent", perform<::endgrent>);

  builtins.define("getlogin", [] {
    std::array<char, LOGIN_NAME_MAX> name;
    return ::getlogin_r(name.data(), name.size()) == 0 ? Value(name.data()) : Value();
  });
}

}  // namespace skein
