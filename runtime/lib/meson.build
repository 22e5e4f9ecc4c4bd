library_sources += files(
  'B.pm',
  'B/Deparse.pm',
  'Config.pm',
  'Skein.pm',
)
