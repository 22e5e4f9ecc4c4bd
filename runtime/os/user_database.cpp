// getpwnam, getgrnam, getlogin and their kind.
#include "runtime/os/user_database.hpp"

#include <grp.h>
#include <pwd.h>
#include <shadow.h>
#include <unistd.h>

#include <array>
#include <climits>

#include "runtime/os/database_position.hpp"
#include "runtime/os/os.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

Value text_or_empty(const char* text) { return text ? text : ""; }

// As in perl, a process that may read the shadow file gets the hash from there in place of the "x".
Value password_of(const passwd& user) {
  const DatabaseRecord<spwd> shadow([&](auto... out) { return ::getspnam_r(user.pw_name, out...); });
  return text_or_empty(shadow.get() ? shadow.get()->sp_pwdp : user.pw_passwd);
}

void give_user(Call& call, SearchedBy key, const passwd* user) {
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

void give_group(Call& call, SearchedBy key, const group* found) {
  if (!found) return;
  if (!call.wants_list()) return call.give(key == SearchedBy::Name ? Value(found->gr_gid) : Value(found->gr_name));
  call.results = {found->gr_name, text_or_empty(found->gr_passwd), found->gr_gid, space_separated(found->gr_mem)};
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
    give_user(call, SearchedBy::Name,
              DatabaseRecord<passwd>([&](auto... out) { return ::getpwnam_r(name->data(), out...); }).get());
  });
  builtins.define("getpwuid", [](Call& call, uid_t id) {
    give_user(call, SearchedBy::Other,
              DatabaseRecord<passwd>([&](auto... out) { return ::getpwuid_r(id, out...); }).get());
  });
  builtins.define("getpwent", [](Call& call) {
    give_user(call, SearchedBy::Other, DatabasePosition<passwd>::next(::endpwent, ::getpwent_r));
  });
  builtins.define_native("setpwent", DatabasePosition<passwd>::rewind);
  builtins.define_native("endpwent", DatabasePosition<passwd>::rewind);

  builtins.define("getgrnam", [](Call& call, const Ref<String>& name) {
    give_group(call, SearchedBy::Name,
               DatabaseRecord<group>([&](auto... out) { return ::getgrnam_r(name->data(), out...); }).get());
  });
  builtins.define("getgrgid", [](Call& call, gid_t id) {
    give_group(call, SearchedBy::Other,
               DatabaseRecord<group>([&](auto... out) { return ::getgrgid_r(id, out...); }).get());
  });
  builtins.define("getgrent", [](Call& call) {
    give_group(call, SearchedBy::Other, DatabasePosition<group>::next(::endgrent, ::getgrent_r));
  });
  builtins.define_native("setgrent", DatabasePosition<group>::rewind);
  builtins.define_native("endgrent", DatabasePosition<group>::rewind);

  builtins.define("getlogin", [] {
    std::array<char, LOGIN_NAME_MAX> name;
    return ::getlogin_r(name.data(), name.size()) == 0 ? Value(name.data()) : Value();
  });
}

}  // namespace skein
