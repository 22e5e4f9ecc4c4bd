// Installs the families of this folder.
#include "runtime/os/os.hpp"

#include "runtime/os/locale.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/exec/machine.hpp"

namespace skein {

void install_os() {
  machine().state<CharacterLocale>().current = current_locale;
  install_environment();
  install_error_variables();
  install_process_variables();
  install_credentials();
  install_signals();
  install_file_status();
  install_file_tests();
  install_file_system();
  install_directories();
  install_file_glob();
  install_children();
  install_process_control();
  install_raw_system_call();
  install_system_v();
  install_time();
  install_user_database();
  install_network_database();
}

}  // namespace skein
