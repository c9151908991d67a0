foreach topic : ['calls', 'events', 'export', 'groups', 'manual', 'plugins', 'program', 'query', 'ranges', 'safety', 'stats', 'summaries', 'uftrace', 'user-spans', 'who']
  test_programs += { 'name': 'cli' / topic, 'dependencies': [core_dep], 'depends': [cli_program] }
endforeach

test_programs += { 'name': 'cli/uftrace-files', 'dependencies': [core_dep], 'depends': [cli_program] }
test_programs += { 'name': 'cli/outliers-command', 'dependencies': [core_dep], 'depends': [cli_program] }
test_programs += { 'name': 'cli/namesakes', 'dependencies': [core_dep], 'depends': [cli_program] }
test_programs += { 'name': 'cli/record', 'dependencies': daemon_deps, 'depends': [cli_program, traced_program] }
test_programs += { 'name': 'cli/ftrace-analyses', 'dependencies': [core_dep], 'depends': [cli_program] }
test_programs += { 'name': 'cli/share', 'dependencies': [readers_dep], 'depends': [cli_program] }
