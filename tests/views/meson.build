test_programs += { 'name': 'views/events-view', 'dependencies': [ui_dep], 'depends': [cli_program] }
test_programs += { 'name': 'views/totals', 'dependencies': [ui_dep] }
