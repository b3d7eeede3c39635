! The Fortran interface of OpenMP 5.2, for programs that do not use omp_lib.
      include 'omp_lib_kinds.h'
      integer, parameter :: openmp_version = 201811
      include 'omp_lib_routines.h'
