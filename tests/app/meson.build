foreach topic : ['endurance', 'keeping', 'opening']
  test_programs += {
    'name': 'app' / topic,
    'dependencies': [ui_dep],
    'depends': [app_program, compiled_schemas],
  }
endforeach
