project(
  'skein',
  'cpp',
  version: '0.1.0',
  meson_version: '>=1.0',
  default_options: [
    'cpp_std=c++20',
    'warning_level=2',
    'werror=true',
    'optimization=2',
    'debug=false',
    'b_ndebug=true',
  ],
)

cpp = meson.get_compiler('cpp')

add_project_arguments('-fno-plt', language: 'cpp')
if cpp.get_id() == 'gcc'
  # When optimising, g++ reports an overlap that cannot happen in `"text" + std::string(...)`, and accesses out of
  # bounds on branches that a Value's tag or a string's size rules out.
  add_project_arguments(
    '-Wno-restrict', '-Wno-array-bounds', '-Wno-stringop-overflow', '-Wno-stringop-overread',
    language: 'cpp',
  )
endif

# Dependencies

# vm/jit has code for this processor alone.
asmjit = host_machine.cpu_family() == 'x86_64' ? cpp.find_library('asmjit') : dependency('', required: false)
boost = dependency('boost', version: '>=1.81', modules: ['context'], static: true, include_type: 'system', required: false)
if not boost.found()
  boost = dependency('boost', version: '>=1.81', modules: ['context'], include_type: 'system')
endif
dl = dependency('dl')
doctest = cpp.has_header('doctest/doctest.h') ? declare_dependency() : disabler()  # Only the unit tests need it.
pcre2 = dependency('libpcre2-8')
threads = dependency('threads')
mimalloc = cpp.find_library('mimalloc', required: get_option('mimalloc'))

# These libraries are opened with dlopen on first use, so that a script that needs none of them starts fast.
dlopened_headers = []
foreach name : ['icu-uc', 'libedit', 'openssl', 'zlib']
  dlopened_headers += dependency(name).partial_dependency(compile_args: true, includes: true)
endforeach

# The Perl library

library_path = get_option('perl_library_path')
perl = find_program('perl', required: false)
if library_path == 'auto'
  library_path = not perl.found() ? '' : run_command(
    perl, '-e', 'print join ":", grep { m{^/} } @INC',
    env: {'PERL5LIB': '', 'PERLLIB': '', 'PERL5OPT': ''},
    check: true,
  ).stdout()
endif
described = run_command('scripts/perl_library.py', library_path, check: false)
assert(described.returncode() == 0, described.stderr())
library_facts = described.stdout().split('\n')
library_version = library_facts[0].split('.')
configure_file(
  output: 'library_version.hpp',
  configuration: {'LIBRARY_MINOR': library_version[1].to_int(), 'LIBRARY_PATCH': library_version[2].to_int()},
)

# Sources: each folder's meson.build adds its files to one of these lists.

vm_sources = []
scheduler_sources = []
runtime_sources = []
embedding_sources = []
library_sources = []
cli_sources = []
unit_sources = []

subdir('vm')
subdir('scheduler')
subdir('runtime')
subdir('tests/unit')

# Generated sources

config = configuration_data()
config.set_quoted('VERSION', meson.project_version())
config.set_quoted('LIBRARY_PATH', library_path)
config.set_quoted('LIBRARY_ARCHNAME', library_facts[1])
config.set_quoted('LIBRARY_OSVERS', library_facts[2])
# MakeMaker wants an archlib to be named like the folder that has perl's Config.pm.
build_archlib = 'archlib' / library_facts[3]
installed_archlib = get_option('libdir') / 'skein' / library_facts[3]
config.set_quoted('PREFIX', get_option('prefix'))
config.set_quoted('BUILD_FOLDER', meson.project_build_root())
config.set_quoted('BUILD_ARCHLIB', build_archlib)
config.set_quoted('INSTALLED_ARCHLIB', installed_archlib)
# What is under /usr belongs to the package manager.
site_prefix = get_option('prefix') == '/usr' ? '/usr/local' : get_option('prefix')
config.set_quoted('SITE_PREFIX', site_prefix)
config.set_quoted('SITE_ARCHLIB', site_prefix / get_option('libdir') / 'skein/site/5.' + library_version[1])
config.set_quoted('SITE_LIBRARY', site_prefix / get_option('datadir') / 'skein/site')
config.set_quoted('PROCESSOR', host_machine.cpu_family())
config.set_quoted('COMPILER_VERSION', cpp.version())
configure_file(input: 'runtime/build_config.hpp.in', output: 'build_config.hpp', configuration: config)

embedded_library = custom_target(
  'embedded_library',
  output: 'embedded_library.cpp',
  command: [
    find_program('scripts/embed_library.py'), '@OUTPUT@', meson.project_source_root() / 'runtime/lib', library_sources,
  ],
)

xs_functions = custom_target(
  'xs_functions',
  input: [xs_api_sources, xs_headers],
  output: ['xs_functions.hpp', 'xs_functions.h'],
  command: [find_program('scripts/xs_headers.py'), '@OUTPUT@', '@INPUT@'],
)

make_archlib = find_program('scripts/xs_archlib.py')
archlib_arguments = [meson.project_source_root(), xs_functions[1].full_path(), library_path]
archlib = custom_target(
  'archlib',
  input: [xs_headers, xs_functions[1], 'runtime/lib/Config.pm', 'runtime/xs/ld'],
  output: 'archlib.stamp',
  command: [make_archlib, build_archlib, archlib_arguments, '--stamp', '@OUTPUT@'],
)

# Targets. Includes point one way: runtime -> scheduler -> vm. Every target is defined here, which makes the project
# root the include directory.

pch = 'scripts/pch/standard_headers.hpp'
runtime_pch = 'scripts/pch/runtime_headers.hpp'

# Each is compiled once, for the command and for both forms of the library.
internal = {'pic': true, 'gnu_symbol_visibility': 'hidden'}

vm_needs = [asmjit, boost, dl, pcre2, dlopened_headers]
vm_library = static_library('vm', vm_sources, dependencies: vm_needs, cpp_pch: pch, kwargs: internal)
vm = declare_dependency(link_with: vm_library, dependencies: vm_needs)

scheduler_needs = [vm, threads]
scheduler_library = static_library(
  'scheduler',
  scheduler_sources,
  dependencies: scheduler_needs,
  cpp_pch: pch,
  kwargs: internal,
)
scheduler = declare_dependency(link_with: scheduler_library, dependencies: scheduler_needs)

runtime_library = static_library(
  'runtime',
  [runtime_sources, embedded_library, xs_functions[0], archlib],
  dependencies: scheduler,
  cpp_pch: runtime_pch,
  kwargs: internal,
)
runtime = declare_dependency(link_with: runtime_library, dependencies: scheduler)

cli_library = static_library('cli', cli_sources, dependencies: runtime, cpp_pch: pch, kwargs: internal)

# What a host links with: the public API and all that is under it. A superproject finds it as dependency('skein').
host_needs = [asmjit, boost, dl, pcre2, threads]
api_library = static_library('api', embedding_sources, dependencies: host_needs, cpp_pch: pch, pic: true)
all_objects = []
foreach part : [api_library, cli_library, runtime_library, scheduler_library, vm_library]
  all_objects += part.extract_all_objects(recursive: false)
endforeach
libskein = static_library('skein', objects: all_objects, pic: true, install: true)
shared_libskein = shared_library(
  'skein',
  'packaging/stderr_for_asmjit.cpp',
  objects: all_objects,
  dependencies: host_needs,
  link_args: ['-Wl,--wrap=stderr', '-Wl,--version-script=' + meson.project_source_root() / 'packaging/exports.map'],
  link_depends: 'packaging/exports.map',
  soversion: meson.project_version(),  # A host keeps building with a later release, but must be built again.
  install: true,
)
skein_dep = declare_dependency(link_with: libskein, include_directories: 'runtime/include', dependencies: host_needs)
meson.override_dependency('skein', skein_dep)

packed_relocations = cpp.get_supported_link_arguments('-Wl,-z,pack-relative-relocs')
skein = executable(
  'skein',
  'runtime/cli/main.cpp',
  link_with: cli_library,
  dependencies: [mimalloc, runtime],
  # Loading and relocating the shared libstdc++ would take longer than the rest of start-up. A sanitizer intercepts it.
  link_args: get_option('b_sanitize') == 'none' ? ['-static-libstdc++', '-static-libgcc', packed_relocations] : [],
  install: true,
)

unit_tests = executable(
  'unit-tests',
  unit_sources,
  dependencies: [doctest, skein_dep],
  override_options: ['optimization=0'],
  build_by_default: false,
)

# It links only in the configuration of scripts/sanitize.
executable(
  'fuzz',
  'tests/fuzz/targets.cpp',
  dependencies: runtime,
  cpp_args: '-DFUZZ_FOLDER="@0@"'.format(meson.project_source_root() / 'tests/fuzz'),
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)

# Hosts that use the runtime from C++. The tests build and run them.
executable('forth', 'examples/forth.cpp', dependencies: runtime, build_by_default: false)
foreach source : [
  'examples/beast_server',
  'examples/scheduling/continuation',
  'examples/scheduling/policy',
  'examples/scheduling/run_loop',
  'examples/tenants/tenants',
  'tests/hosts/descriptors_run_out',
  'tests/hosts/hooks_between_calls',
]
  executable(source.split('/')[-1], source + '.cpp', dependencies: skein_dep, build_by_default: false)
endforeach

subdir('tests')

# Installation, beside the command and the library. The Perl modules are compiled into both: their copies are for reading.

install_subdir('runtime/include/skein', install_dir: get_option('includedir'))
install_subdir(
  'runtime/lib',
  strip_directory: true,
  exclude_files: 'meson.build',
  install_dir: get_option('datadir') / 'skein/lib',
)
foreach folder : ['docs', 'examples']
  install_subdir(folder, exclude_files: 'skein.1', install_dir: get_option('datadir') / 'doc/skein')
endforeach
install_man('docs/skein.1')
meson.add_install_script(make_archlib, installed_archlib, archlib_arguments)

# Where perl's own perldoc looks, if this prefix has such a place. Otherwise `skein -S perldoc` finds them.
pod_folder = site_prefix / get_option('datadir') / 'skein/site'
foreach folder : ['share/perl5', 'lib/site_perl']
  if get_option('prefix') / folder in library_path.split(':')
    pod_folder = folder
  endif
endforeach
pod2man = find_program('pod2man', required: false, disabler: true)
foreach module : ['Plack::Handler::Skein', 'Skein', 'Skein::Effect', 'Skein::Pool', 'Skein::Server', 'Skein::Worker']
  pod = module.replace('::', '/') + '.pod'
  install_data('runtime/lib' / pod, rename: pod, install_dir: pod_folder)
  custom_target(
    module.underscorify() + '_manual',
    input: 'runtime/lib' / pod,
    output: module + '.3pm',
    command: [pod2man, '--section=3pm', '--name', module, '--center=Skein', '--release=Skein', '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man3',
  )
endforeach

# Given the target itself, meson would also pass on Boost's -isystem/usr/include, which breaks the C++ library's headers.
import('pkgconfig').generate(
  name: 'skein',
  libraries: ['-L${libdir}', get_option('prefix') == '/usr' ? [] : '-Wl,-rpath,${libdir}', '-lskein', '-pthread'],
  libraries_private: [asmjit, boost.partial_dependency(link_args: true), dl],
  requires_private: pcre2,
  description: 'Perl with green threads, for embedding in C++',
  extra_cflags: '-std=c++20',
)

cmake_folder = get_option('libdir') / 'cmake/Skein'
up_to_prefix = []
foreach _ : cmake_folder.split('/')
  up_to_prefix += '..'
endforeach
foreach name : ['SkeinConfig.cmake', 'SkeinConfigVersion.cmake']
  configure_file(
    input: 'packaging' / name + '.in',
    output: name,
    format: 'cmake@',
    configuration: {
      'VERSION': meson.project_version(),
      'UP_TO_PREFIX': '/'.join(up_to_prefix),
      'LIBDIR': get_option('libdir'),
      'INCLUDEDIR': get_option('includedir'),
    },
    install_dir: cmake_folder,
  )
endforeach

summary({'Perl library': library_path == '' ? 'none' : library_facts[0] + ' in ' + library_path, 'mimalloc': mimalloc.found()})
