daemon_deps = [lttng_support_dep, control_dep, readers_dep]
test_programs += [
  { 'name': 'control/lttng/model', 'dependencies': [control_dep] },
  { 'name': 'control/recording/keeping', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/recording/recorder', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/recording/buffer-use', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/transport/host-key', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/lttng/sessions', 'dependencies': daemon_deps, 'depends': [traced_program] },
  { 'name': 'control/lttng/triggers', 'dependencies': daemon_deps, 'depends': [traced_program, crashing_program] },
  { 'name': 'control/lttng/versions', 'dependencies': [control_dep] },
]
test_programs += { 'name': 'control/recording/privacy', 'dependencies': daemon_deps, 'depends': [cli_program, traced_program] }
test_programs += { 'name': 'control/recording/broken-link', 'dependencies': daemon_deps, 'depends': [cli_program, traced_program] }
test_programs += { 'name': 'control/recording/binaries', 'dependencies': daemon_deps, 'depends': [cli_program, traced_program, crashing_program] }
test_programs += { 'name': 'control/recording/watch', 'dependencies': daemon_deps, 'depends': [traced_program] }
