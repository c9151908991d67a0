test_programs += { 'name': 'state/history', 'dependencies': [state_dep] }
test_programs += { 'name': 'state/kernel', 'dependencies': [state_dep] }
test_programs += { 'name': 'state/replay', 'dependencies': [state_dep, readers_dep] }
