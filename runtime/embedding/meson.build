embedding_sources += files(
  'closing.cpp',
  'containers.cpp',
  'core.cpp',
  'crossing.cpp',
  'host_functions.cpp',
  'redirect.cpp',
  'rota.cpp',
  'runtime.cpp',
  'scheduling.cpp',
  'task.cpp',
  'turns.cpp',
  'value.cpp',
)
