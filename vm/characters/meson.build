vm_sources += files(
  'character_locale.cpp',
  'utf8_diagnosis.cpp',
)
