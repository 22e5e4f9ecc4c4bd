vm_sources += files(
  'dump.cpp',
  'op.cpp',
  'operation_names.cpp',
  'verifier.cpp',
)
