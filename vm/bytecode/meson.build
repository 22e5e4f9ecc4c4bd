vm_sources += files(
  'dump.cpp',
  'file_state.cpp',
  'op.cpp',
  'operation_names.cpp',
  'verifier.cpp',
)
