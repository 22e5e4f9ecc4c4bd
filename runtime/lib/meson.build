library_sources += files(
  'Config.pm',
  'Skein.pm',
)
