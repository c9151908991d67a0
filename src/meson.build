# Each folder is a library that names the folders it may use. Its tests link all of it and nothing
# else, so a dependency in the wrong direction fails to build.
src_include = include_directories('.')

# A static library would otherwise copy in the folders that it uses, and a program get them twice.
headers_only = { 'compile_args': true, 'includes': true }

subdir('core')
subdir('readers')
subdir('state')
subdir('views')
subdir('control')
subdir('cli')
subdir('app')
