fuzz_targets = files(
  'cache.c',
  'ctf.c',
  'filter.c',
  'text-formats.c',
  'trace-dat.c',
  'uftrace.c',
)

# The targets register themselves, so nothing refers to them: link them whole.
fuzz_deps = [readers_dep, state_dep]
fuzz_lib = static_library(
  'tl-fuzz',
  'fuzz.c',
  ctf_cases,
  fuzz_targets,
  c_args: '-DTL_SOURCE_ROOT="@0@"'.format(meson.project_source_root()),
  include_directories: '..',
  dependencies: [readers_headers, state_headers],
)
fuzz_dep = declare_dependency(link_whole: fuzz_lib, dependencies: fuzz_deps)

test_programs += {'name': 'fuzz/mutations', 'dependencies': [fuzz_dep]}

if get_option('fuzzer')
  executable('fuzzer', 'libfuzzer.c', link_args: '-fsanitize=fuzzer', dependencies: [support_dep, fuzz_dep])
endif
