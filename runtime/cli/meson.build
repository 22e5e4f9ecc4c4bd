cli_sources += files(
  'explore.cpp',
  'launch.cpp',
  'long_switches.cpp',
  'output.cpp',
  'perlembed.cpp',
  'scheduling.cpp',
  'script.cpp',
  'serve.cpp',
  'stored_script.cpp',
  'switches.cpp',
  'trial.cpp',
  'usage.cpp',
)
