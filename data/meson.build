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
install_data(
  app_id + '.mime.xml',
  rename: app_id + '.xml',
  install_dir: datadir / 'mime/packages',
)
install_man('tracelight.1', 'tracelight-cli.1')
install_data(
  'completion.bash',
  'completion.bash',
  rename: ['tracelight', 'tracelight-cli'],
  install_dir: datadir / 'bash-completion/completions',
)

# The entry names the program in full, since a prefix need not be on the PATH.
desktop_entry = configure_file(
  input: app_id + '.desktop.in',
  output: '@PLAINNAME@',
  configuration: {'BINDIR': get_option('prefix') / get_option('bindir')},
)
i18n.merge_file(
  input: desktop_entry,
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: find_program('update-desktop-database', required: false).found(),
  update_mime_database: find_program('update-mime-database', required: false).found(),
)
