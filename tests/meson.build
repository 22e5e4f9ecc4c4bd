# For `meson test` and `meson dist`: the suites that need no package beyond those of the build. scripts/test runs all.
test('unit', unit_tests, timeout: 300)
test('command', find_program('command/run'), args: [skein], timeout: 120)
foreach folder : ['acceptance', 'continuations', 'lang', 'scheduling', 'stored', 'system', 'threads', 'versions', 'workers']
  test(folder, find_program('acceptance/run'), args: [skein, meson.current_source_dir() / folder], timeout: 300)
endforeach
