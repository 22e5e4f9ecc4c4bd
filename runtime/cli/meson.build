cli_sources += files(
  'launch.cpp',
  'main.cpp',
  'script.cpp',
  'switches.cpp',
)
