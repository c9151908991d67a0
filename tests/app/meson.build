foreach topic : ['keeping', 'navigation', 'opening']
  test_programs += {
    'name': 'app' / topic,
    'dependencies': [ui_dep],
    'depends': [app_program, compiled_schemas],
  }
endforeach
