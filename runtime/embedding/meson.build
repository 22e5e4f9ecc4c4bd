embedding_sources += files(
  'containers.cpp',
  'core.cpp',
  'crossing.cpp',
  'host_functions.cpp',
  'redirect.cpp',
  'runtime.cpp',
  'task.cpp',
  'turns.cpp',
  'value.cpp',
)
