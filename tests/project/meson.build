project('shapes', 'fortran', default_options: ['buildtype=release', 'warning_level=2', 'fortran_std=f2018'])
shapes = shared_library('shapes', 'src/shapes.f90', 'src/areas.F90',
  fortran_args: ['-DSCALE=10', '-fopenacc'], dependencies: dependency('openmp', language: 'fortran'))
executable('main', 'app/main.f90', link_with: shapes)
