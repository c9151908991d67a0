project(
  'tracelight',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

app_id = 'org.tracelight.Tracelight'
cc = meson.get_compiler('c')
gnome = import('gnome')
i18n = import('i18n')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-D_FILE_OFFSET_BITS=64',
  '-DG_LOG_DOMAIN="Tracelight"',
  '-DGETTEXT_PACKAGE="tracelight"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DTL_APP_ID="@0@"'.format(app_id),
  '-DTL_VERSION="@0@"'.format(meson.project_version()),
  cc.get_supported_arguments(
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
    '-fno-semantic-interposition',
    '-mprfchw', # For tl_prefetch_to_write(). Processors without it do nothing.
  ),
  language: 'c',
)

gio_dep = dependency('gio-unix-2.0', version: '>= 2.74', include_type: 'system')
gtk_dep = dependency('gtk+-3.0', version: '>= 3.24', include_type: 'system')
math_dep = cc.find_library('m')

subdir('data')
subdir('po')
subdir('src')
if get_option('tests')
  subdir('tests')
  subdir('bench')
endif
