library_sources += files(
  'B.pm',
  'Config.pm',
  'Skein.pm',
)
