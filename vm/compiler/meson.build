vm_sources += files(
  'compiler.cpp',
  'constant_closures.cpp',
  'context.cpp',
  'dump.cpp',
  'effects.cpp',
  'emit_assignment.cpp',
  'emit_call.cpp',
  'emit_control.cpp',
  'emit_list.cpp',
  'emit_loop.cpp',
  'emit_scalar.cpp',
  'emit_variable.cpp',
  'emitter.cpp',
  'fold.cpp',
  'literals.cpp',
  'peephole.cpp',
  'store/catalogue.cpp',
  'store/recorder.cpp',
  'store/replay.cpp',
  'store/stored_file.cpp',
  'store/verify.cpp',
  'store/verify_body.cpp',
)

vm_sources += custom_target(
  'compiler_fingerprint',
  output: 'compiler_fingerprint.cpp',
  depfile: 'compiler_fingerprint.d',
  command: [
    find_program(meson.project_source_root() / 'scripts/fingerprint.py'),
    '@OUTPUT@', '@DEPFILE@', meson.project_source_root(), meson.project_version(),
  ],
)
