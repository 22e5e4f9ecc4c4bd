// The settings behind %Config. They describe Skein and the machine it was built for; lib/Config.pm is the interface.
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <csignal>
#include <cstring>
#include <vector>

#include "build_config.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/installation.hpp"
#include "runtime/os/signal_names.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.find(separator), text.size());
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return pieces;
}

std::string parent_of(const std::string& path) { return path.substr(0, path.rfind('/')); }

class Settings {
 public:
  // Gives one value to each of several names, which are separated by spaces.
  void set(std::string_view names, const Value& value) {
    for (const std::string_view name : split(names, ' ')) table->slot(name) = value;
  }
  void set_size(std::string_view names, std::size_t size) { set(names, std::to_string(size)); }

  const Ref<Hash> table = Hash::make();
};

void describe_language(Settings& settings) {
  settings.set("version api_versionstring", library_version.text().substr(1));
  settings.set("revision api_revision PERL_REVISION PERL_API_REVISION", "5");
  settings.set_size("patchlevel api_version PERL_VERSION PERL_API_VERSION", library_version.minor);
  settings.set_size("subversion PERL_SUBVERSION", library_version.patch);
  settings.set("api_subversion PERL_API_SUBVERSION", "0");
  settings.set("package", "perl5");
  settings.set("skein_version", skein_version);
  settings.set("usedl use64bitint use64bitall useperlio uselargefiles default_inc_excludes_dot", "define");
  settings.set(
      "useithreads usethreads use5005threads usemultiplicity uselongdouble usequadmath usecrosscompile "
      "usedevel usesocks userelocatableinc usesitecustomize d_pseudofork dont_use_nlink ebcdic",
      Value());
  settings.set("taint_support perl_patchlevel inc_version_list config_args", "");
  settings.set("usemymalloc", "n");
  settings.set("useshrplib", "false");
  settings.set("dlsrc", "dl_dlopen.xs");
}

void describe_numbers(Settings& settings) {
  settings.set_size("charsize", sizeof(char));
  settings.set_size("shortsize i16size u16size", sizeof(short));
  settings.set_size("intsize i32size u32size", sizeof(int));
  settings.set_size("longsize", sizeof(long));
  settings.set_size("longlongsize ivsize uvsize i64size u64size", sizeof(std::int64_t));
  settings.set_size("doublesize nvsize alignbytes", sizeof(double));
  settings.set_size("longdblsize", sizeof(long double));
  settings.set_size("ptrsize sizesize", sizeof(void*));
  settings.set_size("lseeksize", sizeof(off_t));
  settings.set_size("uidsize gidsize", sizeof(uid_t));
  constexpr bool is_little_endian = std::endian::native == std::endian::little;
  settings.set("byteorder", is_little_endian ? "12345678" : "87654321");
  settings.set("doublekind", is_little_endian ? "3" : "4");
  settings.set("charbits", "8");
  settings.set("ivtype quadtype", "long");
  settings.set("uvtype uquadtype", "unsigned long");
  settings.set("nvtype", "double");
  settings.set("ivdformat", "\"ld\"");
  settings.set("uvuformat", "\"lu\"");
  settings.set("nvgformat", "\"g\"");
  settings.set("nvmantbits doublemantbits", "52");
  settings.set("nv_preserves_uv_bits", "53");
  settings.set("nv_overflows_integers_at", "256.0*256.0*256.0*256.0*256.0*256.0*2.0*2.0*2.0*2.0*2.0");
  settings.set("randbits", "48");
  settings.set("d_nv_preserves_uv", Value());
  settings.set(
      "d_quad d_longlong d_double_has_inf d_double_has_nan d_double_has_negative_zero d_double_has_subnormals "
      "d_double_style_ieee",
      "define");
}

void describe_system(Settings& settings) {
  utsname system{};
  uname(&system);
  settings.set("osname", "linux");
  settings.set("osvers", library_osvers);  // Errno.pm checks it, and archname.
  settings.set("myuname", "linux " + std::string(system.release) + " " + system.machine);
  settings.set("archname myarchname", library_archname);
  settings.set("path_sep", ":");
  settings.set("sh targetsh", "/bin/sh");
  settings.set("sharpbang", "#!");
  settings.set("pager", "more");
  settings.set("perladmin", "root@localhost");
  settings.set("myhostname", "localhost");
  settings.set("mydomain", "");
  settings.set("cf_email", "root@localhost");
  settings.set("afs", "false");
  settings.set("afsroot", "/afs");
  settings.set(
      "d_access d_alarm d_chown d_chroot d_crypt d_dirfd d_dup2 d_fchdir d_fchmod d_fchown d_fcntl d_flock d_fork "
      "d_fsync d_ftruncate d_futimes d_getaddrinfo d_getgrent d_getgrps d_gethbyaddr d_gethbyname d_gethname "
      "d_getlogin d_getnameinfo d_getpbyname d_getpbynumber d_getpgid d_getpgrp d_getppid d_getprior d_getpwent "
      "d_getsbyname d_getsbyport d_gettimeod d_inetntop d_inetpton d_killpg d_link d_lstat d_mkdir d_mkfifo "
      "d_mktime d_nanosleep d_pause d_pipe d_poll d_readdir d_readlink d_rename d_rewinddir d_rmdir d_seekdir "
      "d_select d_setpgid d_setpgrp d_setprior d_setsid d_sigaction d_sigprocmask d_socket d_sockpair d_statblks "
      "d_strerror d_strftime d_strtod d_strtol d_strtoul d_symlink d_telldir d_times d_truncate d_tzname d_ualarm "
      "d_umask d_uname d_usleep d_wait4 d_waitpid i_grp i_netdb i_pwd i_sysun fflushNULL",
      "define");
  settings.set(
      "d_acosh d_cuserid d_difftime d_fegetround d_fpclassify d_lc_monetary_2008 d_lchown d_locconv d_mblen d_mbrtowc "
      "d_mbtowc d_nice d_pathconf d_setlocale d_siginfo_si_addr d_siginfo_si_band d_siginfo_si_errno d_siginfo_si_pid "
      "d_siginfo_si_status d_siginfo_si_uid d_strcoll d_strtold d_strxfrm d_sysconf d_tcgetpgrp d_tcsetpgrp d_wctomb "
      "i_termios d_fchmodat d_linkat d_renameat d_unlinkat",
      "define");
  settings.set(
      "d_msg d_msgctl d_msgget d_msgrcv d_msgsnd d_sem d_semctl d_semget d_semop d_semctl_semid_ds d_semctl_semun "
      "d_shm d_shmat d_shmctl d_shmdt d_shmget d_mkstemp d_fcntl_can_lock d_flexfnam d_pwgecos d_pwpasswd d_grpasswd",
      "define");
  settings.set("d_pwage d_pwchange d_pwclass d_pwcomment d_pwexpire d_pwquota", Value());
}

void describe_toolchain(Settings& settings) {
  const std::string multiarch = "/" + std::string(processor_name) + "-linux-gnu";
  for (const char* tool :
       {"make", "ar", "nm", "cat", "chmod", "cp", "grep", "ln", "ls", "mkdir", "rm", "sed", "touch", "tr"})
    settings.set(tool, tool);
  settings.set("cc", "cc");
  settings.set("ld", architecture_library() + "/CORE/ld");
  settings.set("ccname", "gcc");
  settings.set("gccversion", compiler_version);
  settings.set("cpp", "cpp");
  settings.set("cpprun cppstdin", "cc -E");
  settings.set("cppminus cpplast", "-");
  settings.set("full_ar", "ar");
  settings.set("ranlib eunicefix", ":");
  settings.set("ccflags cppflags", "-D_GNU_SOURCE -fwrapv -fno-strict-aliasing -pipe -D_FILE_OFFSET_BITS=64");
  settings.set("optimize", "-O2");
  settings.set("cccdlflags", "-fPIC");
  settings.set("lddlflags", "-shared -Wl,--push-state,--no-as-needed,-lm,--pop-state");
  settings.set("libs perllibs", "-lm -lc");
  settings.set("libpth libspath",
               "/usr/local/lib /usr/lib" + multiarch + " /usr/lib /lib" + multiarch + " /lib /usr/lib64");
  settings.set("loclibpth", "/usr/local/lib");
  settings.set("incpth", "/usr/local/include /usr/include" + multiarch + " /usr/include");
  settings.set("locincpth", "/usr/local/include");
  settings.set("usrinc", "/usr/include");
  settings.set("so", "so");
  settings.set("dlext", object_extension);
  settings.set("_a lib_ext", ".a");
  settings.set("_o obj_ext", ".o");
  settings.set("ldlibpthname", "LD_LIBRARY_PATH");
  settings.set("_exe exe_ext ldflags ccdlflags libperl libc incpath ccsymbols cppsymbols cppccsymbols", "");
  settings.set("d_dlopen i_dlfcn i_stdint i_inttypes i_unistd i_pthread", "define");
}

void describe_signals(Settings& settings) {
  std::string names, numbers;
  for (int number = 0; number < NSIG; ++number) {
    names += signal_name(number) + " ";
    numbers += std::to_string(number) + " ";
  }
  names += "IOT CLD POLL ";
  for (const int synonym : {SIGIOT, SIGCHLD, SIGPOLL}) numbers += std::to_string(synonym) + " ";
  settings.set("sig_name", names);
  settings.set("sig_num", numbers);
  settings.set_size("sig_count", NSIG);
  settings.set_size("sig_size", split(names, ' ').size());
}

void describe_extensions(Settings& settings) {
  std::string names = "Errno";
  for (const NativeModule& module : compiled_halves()) names += " " + std::string(module.name);
  for (const NativeModule& module : builtin_modules())
    if (module.name.ends_with(".pm")) names += " " + std::string(module.name.substr(0, module.name.size() - 3));
  for (std::size_t at = names.find("::"); at != std::string::npos; at = names.find("::", at)) names.replace(at, 2, "/");
  settings.set("extensions known_extensions static_ext", names);
  settings.set("dynamic_ext nonxs_ext", "");
}

// Each folder of the library is told by its name, in the layouts of Debian and of perl's own installer.
void describe_library(Settings& settings) {
  settings.set("privlib privlibexp vendorlib vendorlibexp vendorarch vendorarchexp", "");
  std::vector<std::string_view> folders = split(installed_library_path, ':');
  std::reverse(folders.begin(), folders.end());
  for (const std::string_view folder : folders) {
    const auto has = [&](std::string_view part) { return folder.find(part) != std::string_view::npos; };
    const auto holds = [&](const char* file) { return access((std::string(folder) + file).c_str(), F_OK) == 0; };
    const bool is_for_machine = has("-linux");
    std::string role;
    if (holds("/Test/More.pm") && holds("/strict.pm")) role = "privlib";
    else if (holds("/Config_heavy.pl") || has("site_perl") || has("/local/")) continue;
    else if (has("vendor_perl") || has("/perl5")) role = is_for_machine ? "vendorarch" : "vendorlib";
    else continue;
    settings.set(role + " " + role + "exp", folder);
  }
  // Nothing is installed into perl's folders, whichever kind a distribution asks for.
  settings.set("archlib archlibexp", architecture_library());
  settings.set("sitearch sitearchexp installsitearch installarchlib installvendorarch", site_archlib);
  settings.set("sitelib sitelibexp installsitelib installprivlib installvendorlib", site_library);
}

void describe_command(Settings& settings) {
  const Value command = load(machine().glob("\030").body->scalar);  // $^X
  const std::string path = command.is_defined() ? to_utf8(command) : "skein";
  settings.set("perlpath", path);
  settings.set("startperl", "#!" + path);
  settings.set("bin binexp", parent_of(path));
  settings.set("installbin installscript sitebin sitebinexp sitescript sitescriptexp installsitebin installsitescript",
               std::string(site_prefix) + "/bin");
  settings.set("prefix prefixexp installprefix installprefixexp", install_prefix);
  settings.set("siteprefix siteprefixexp", site_prefix);
  // Modules look there for perldoc and the other scripts that come with the library.
  const Value* library = settings.table->find("privlib");
  std::string prefix = to_utf8(*library);
  while (prefix.starts_with('/') && access((prefix + "/bin/perldoc").c_str(), X_OK) != 0) prefix = parent_of(prefix);
  settings.set("scriptdir scriptdirexp", prefix.starts_with('/') ? prefix + "/bin" : parent_of(path));
  settings.set("installstyle", "lib/perl5");
  settings.set("man1dir man1direxp man3dir man3direxp installman1dir installman3dir", "");
  settings.set("man1ext", "1");
  settings.set("man3ext", "3");
  settings.set("usevendorprefix versiononly", Value());
}

}  // namespace

void boot_config() {
  Package("Config").define("_settings", [] {
    Settings settings;
    for (const auto describe : {describe_language, describe_numbers, describe_system, describe_toolchain,
                                describe_signals, describe_extensions, describe_library, describe_command})
      describe(settings);
    return Value::reference(*settings.table);
  });
}

}  // namespace skein
