library_sources += files(
  'Config.pm',
)
