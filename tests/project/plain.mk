FFLAGS = -O2 -Wall -Werror -fPIC -fopenacc -fopenmp -DSCALE=10 -MD
VPATH = src app

main: main.o libshapes.so
	$(FC) $< -L. -lshapes -Wl,-rpath,'$$ORIGIN' -o $@
libshapes.so: shapes.o areas.o
	$(FC) -shared $^ -o $@
%.o: %.f90
	$(FC) $(FFLAGS) -c $<
%.o: %.F90
	$(FC) $(FFLAGS) -c $<
areas.o main.o: shapes.o
-include *.d
