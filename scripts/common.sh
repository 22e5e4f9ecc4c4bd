# shellcheck shell=bash
# What the scripts in this folder share: where things are, installing packages, and building. Nothing here reads
# standard input or writes to standard output, which belong to the program that scripts/run starts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build_dir=${SKEIN_BUILD_DIR:-$root/build}
[[ $build_dir == /* ]] || build_dir=$PWD/$build_dir

# Lets ccache, where it is installed, cache files that use the precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros

# Each is written as in a Depends line, since the names differ between releases of Debian.
build_packages=(
  g++ meson ninja-build pkg-config python3 perl
  'libboost-dev (>= 1.81) | libboost1.81-dev' 'libboost-context-dev (>= 1.81) | libboost-context1.81-dev'
  libasmjit-dev doctest-dev libedit-dev libpcre2-dev libicu-dev libssl-dev zlib1g-dev libbz2-dev
)
# shellcheck disable=SC2034  # scripts/test and scripts/sanitize install them.
test_packages=(
  cmake cpanminus libmodule-build-perl libtest-leaktrace-perl make
  ack cloc libanyevent-perl libcatalyst-perl libcgi-emulate-psgi-perl libcgi-pm-perl libclass-xsaccessor-perl
  libclone-perl libdancer2-perl libdb5.3 libgdbm-compat4 libhtml-parser-perl libimage-exiftool-perl liblog-log4perl-perl
  libmojolicious-perl libmoo-perl libmoose-perl libnet-ldap-perl libparams-util-perl libperlio-utf8-strict-perl
  libfuture-asyncawait-perl libio-async-perl libsyntax-keyword-dynamically-perl libsyntax-keyword-match-perl
  libsyntax-keyword-try-perl
  libplack-perl libredis-perl libtest2-suite-perl libtext-template-perl locales netbase openssl perl-doc redis-server tzdata
)

# is_installed 'NAME [(>= VERSION)] [| ...]' LIST: the list has a line "NAME VERSION" for each package or virtual one.
is_installed() {
  local choices choice name least version
  IFS='|' read -r -a choices <<<"$1"
  for choice in "${choices[@]}"; do
    read -r name _ least <<<"${choice//[()]/}"
    [[ $'\n'$2 =~ $'\n'"$name "([^$'\n']*) ]] || continue
    version=${BASH_REMATCH[1]% }
    if [[ -z $least ]] || dpkg --compare-versions "$version" ge "$least"; then return 0; fi
  done
  return 1
}

# For a system without apt: names the tools and libraries that the build cannot find, and fails if there are any.
check_build_needs() {
  local need missing=() compiler=${CXX:-c++}
  [[ -f $build_dir/build.ninja ]] && return
  for need in "$compiler" meson ninja pkg-config python3 perl; do
    command -v "$need" >/dev/null || missing+=("the command $need")
  done
  for need in 'Boost 1.81 or later:boost/unordered/unordered_flat_map.hpp' Boost.Context:boost/context/fiber.hpp \
    asmjit:asmjit/core.h PCRE2:pcre2posix.h ICU:unicode/uchar.h OpenSSL:openssl/ssl.h zlib:zlib.h bzip2:bzlib.h; do
    [[ $need == asmjit:* && $(uname -m) != x86_64 ]] && continue
    # shellcheck disable=SC2086  # The flags are several words.
    $compiler ${CPPFLAGS:-} ${CXXFLAGS:-} -std=c++20 -x c++ -E -include "${need#*:}" /dev/null &>/dev/null ||
      missing+=("${need%:*}, with its headers (${need#*:})")
  done
  ((${#missing[@]})) || return 0
  echo "Install these with your system's package manager, then try again:" >&2
  printf '  %s\n' "${missing[@]}" >&2
  return 1
}

# install_packages PACKAGE...: installs those that are missing, where there is apt.
install_packages() {
  command -v apt-get >/dev/null || return 0
  local installed package missing=() apt_get=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  installed=$(dpkg-query --show --showformat='${db:Status-Status} ${Package} ${Version},${Provides}\n' |
    sed -n 's/^installed //p' | tr , '\n' | sed 's/^ //; s/$/ /; s/ (=.*/ /')
  for package in "$@"; do
    is_installed "$package" "$installed" || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Install these packages as root, then try again: ${missing[*]}" >&2
      return 1
    fi
    apt_get=(sudo "${apt_get[@]}")
  fi
  echo "Installing ${missing[*]}" >&2
  "${apt_get[@]}" update </dev/null >&2
  "${apt_get[@]}" satisfy --yes --no-install-recommends "${missing[@]}" </dev/null >&2
}

# build_step COMMAND...: runs it once no other script is using the build folder, and shows its output only if it fails.
build_step() {
  local output
  mkdir -p "$build_dir"
  output=$(flock "$build_dir" "$@" </dev/null 2>&1) && return
  printf '%s\n' "$output" >&2
  return 1
}

# configure [MESON_OPTION...]
# shellcheck disable=SC2120  # scripts/lint passes one.
configure() {
  if command -v apt-get >/dev/null; then install_packages "${build_packages[@]}"; else check_build_needs; fi
  [[ -f $build_dir/build.ninja ]] || build_step meson setup "$@" "$build_dir" "$root"
}

# build TARGET...
build() {
  configure
  [[ -e $build_dir/$1 ]] || echo "Building $* (the first build takes some minutes)" >&2
  build_step ninja -C "$build_dir" -j "$(nproc)" "$@"
}

# select_files [PATH...]: sets `files` to the given files and those in the given folders (by default the whole project),
# as absolute paths. Folders are listed by git where there is a repository, so that ignored files stay out.
select_files() {
  local path file
  files=()
  for path in "${@:-$root}"; do
    path=$(realpath --canonicalize-existing -- "$path")
    if [[ -f $path ]]; then
      files+=("$path")
      continue
    fi
    while IFS= read -r -d '' file; do
      if [[ -f $path/$file ]]; then files+=("$path/$file"); fi
    done < <(git -C "$path" ls-files -z --cached --others --exclude-standard 2>/dev/null ||
      find "$path" -type d -path "$root/build*" -prune -o -type f -printf '%P\0')
  done
}
