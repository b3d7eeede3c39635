AM_FCFLAGS = $(OPENMP_FCFLAGS) -fopenacc -DSCALE=10
lib_LTLIBRARIES = libshapes.la
libshapes_la_SOURCES = src/shapes.f90 src/areas.F90
bin_PROGRAMS = main
main_SOURCES = app/main.f90
main_LDADD = libshapes.la
src/areas.lo app/main.o: src/shapes.lo
