test_programs += {'name': 'export/ctf', 'dependencies': [crop_dep, export_dep]}
test_programs += {'name': 'export/excerpts', 'dependencies': [models_dep, export_dep]}
