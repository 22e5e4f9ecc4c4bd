cli_sources += files(
  'launch.cpp',
  'long_switches.cpp',
  'main.cpp',
  'script.cpp',
  'switches.cpp',
)
