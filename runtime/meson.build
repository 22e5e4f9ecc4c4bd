runtime_sources += files(
  'library_code.cpp',
  'module_registry.cpp',
  'permissions.cpp',
  'runtime.cpp',
  'system_builtins.cpp',
)

subdir('cli')
subdir('embedding')
subdir('files')
subdir('inspect')
subdir('io')
subdir('lib')
subdir('loops')
subdir('modules')
subdir('os')
subdir('processes')
subdir('psgi')
subdir('xs')
