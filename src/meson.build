# Each folder is a library that names the folders it may use. Its tests link all of it and nothing
# else, so a dependency in the wrong direction fails to build.
src_include = include_directories('.')

subdir('core')
subdir('readers')
subdir('state')
subdir('views')
subdir('control')
subdir('cli')
subdir('app')
