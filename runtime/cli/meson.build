cli_sources += files(
  'explore.cpp',
  'launch.cpp',
  'long_switches.cpp',
  'main.cpp',
  'output.cpp',
  'scheduling.cpp',
  'script.cpp',
  'serve.cpp',
  'stored_script.cpp',
  'switches.cpp',
  'trial.cpp',
)
