resources = gnome.compile_resources('resources', 'tracelight.gresource.xml', c_name: 'tl')

# These two let the program run from the build folder.
compiled_schemas = gnome.compile_schemas(
  build_by_default: true,
  depend_files: app_id + '.gschema.xml',
)
configure_file(
  input: 'source-folder.in',
  output: 'source-folder',
  configuration: {'SOURCE_FOLDER': meson.current_source_dir()},
)

datadir = get_option('datadir')
install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
install_data('icons' / app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(
  'icons' / app_id + '-symbolic.svg',
  install_dir: datadir / 'icons/hicolor/symbolic/apps',
)
install_subdir('sample', install_dir: datadir / 'tracelight')
gnome.post_install(glib_compile_schemas: true)
