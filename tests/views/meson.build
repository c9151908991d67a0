test_programs += { 'name': 'views/events-view', 'dependencies': [ui_dep], 'depends': [cli_program] }
