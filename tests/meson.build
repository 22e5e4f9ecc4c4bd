# For `meson test`. scripts/test runs these too, and the acceptance cases that are known to pass.
test('unit', unit_tests, timeout: 300)
test('command', find_program('command/run'), args: [skein], timeout: 120)
test('lang', find_program('acceptance/run'), args: [skein, meson.current_source_dir() / 'lang'], timeout: 300)
test(
  'lang through --compile',
  find_program('acceptance/run'),
  args: [skein, '--through-compile', meson.current_source_dir() / 'lang'],
  timeout: 300,
)
test('stored', find_program('acceptance/run'), args: [skein, meson.current_source_dir() / 'stored'], timeout: 120)
test('programs', find_program('acceptance/run'), args: [skein, meson.current_source_dir() / 'programs'], timeout: 300)
test('serving', find_program('acceptance/run'), args: [skein, meson.current_source_dir() / 'serving'], timeout: 300)
test('differential', find_program('differential/run'), args: [skein], timeout: 120)
