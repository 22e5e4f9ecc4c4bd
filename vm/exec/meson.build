vm_sources += files(
  'pragmas.cpp',
)
