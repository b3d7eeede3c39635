# make         builds bin/ferry and lib/ferry; OUT=DIR puts them in DIR
# make setup   installs the system packages that are missing
# make demo    sets up, builds, and runs an example on host and sim
# make test    sets up, builds, and runs every test
# make install copies the build to PREFIX, by default /usr/local
# make package makes a .deb and a tarball in build
# make gpu-kit builds the GPU tests and benchmarks into build/gpu-kit, to run on another machine
# make lint    runs the linters
# make bench   times running and compiling the benchmarks; CHART=FILE also draws the speed-ups, and
#              PEERS='gfortran "flang-22 -fopenmp-version=52"' adds other compilers, with any options

OUT ?= .
PREFIX ?= /usr/local
BENCH ?= $(addprefix bench/,acc omp scan serial io loops)
BIN := $(OUT)/bin
LIB := $(OUT)/lib/ferry
OBJ := $(OUT)/build
FERRY := $(BIN)/ferry

GO ?= $(shell scripts/setup --print-go)
GO := $(GO)
ifeq ($(origin CC),default)
CC := gcc
endif
SONAME := -Wl,-soname,libferry.so
STDLIB_FLAGS := --stdlib -O2 -fPIC -fwrapv -fopenmp -ffunction-sections

STDLIB_SOURCES := $(wildcard stdlib/*.[fF]90 stdlib/support/*.[fF]90 stdlib/mpi/*.f90)
MPI_GLUE := $(OBJ)/mpi/glue3.f90 $(OBJ)/mpi/glue4.f90
STDLIB_OBJECTS := $(patsubst stdlib/%,$(OBJ)/%.o,$(STDLIB_SOURCES)) $(MPI_GLUE:=.o) $(patsubst stdlib/%,$(OBJ)/%.o,$(wildcard stdlib/support/*.c))
# Of two definitions for a GPU the first holds.
GPU_SOURCES := $(wildcard stdlib/gpu/*.f90 stdlib/i*.f90 stdlib/omp_lib.f90 stdlib/support/*string.f90) $(addprefix stdlib/support/,erfc_scaled.f90 specific.f90 token.f90)
GPU_PARTS := $(patsubst stdlib/%,$(OBJ)/%.gpu,$(GPU_SOURCES))
HEADERS := $(patsubst stdlib/%,$(LIB)/%,$(wildcard stdlib/include/*))

# Go knows best whether its output is stale, so it is always asked. The target is replaced only if
# it differs, and by renaming, since a running program may have the old one open.
define go_build
	@CGO_ENABLED=$(1) $(GO) build -buildvcs=false -o $(OBJ)/go/$(@F) $(2)
	@cmp -s $(OBJ)/go/$(@F) $@ || { cp $(OBJ)/go/$(@F) $@.$$$$ && mv $@.$$$$ $@ && echo "built $@"; }
endef

.PHONY: all setup demo test install package gpu-kit lint bench clean llvm FORCE
.DELETE_ON_ERROR:
.SUFFIXES:
MAKEFLAGS += --no-print-directory

all: llvm $(FERRY) $(LIB)/ferry-llvm $(LIB)/libferry.so $(LIB)/libferry.a $(LIB)/libferry_support.a $(LIB)/libferry.gpu $(HEADERS)

llvm:
	@scripts/setup --check

$(FERRY): FORCE | $(BIN)/ $(OBJ)/go/
	$(call go_build,0,./cmd/ferry)

ifneq ($(OUT),.)
.PHONY: bin/ferry
bin/ferry: $(FERRY)
endif

$(LIB)/ferry-llvm: internal/toolchain/server/server.c | llvm $(LIB)/modules/
	@$(CC) -O2 -Wall -Wextra $< -ldl -o $@.new
	@mv $@.new $@ && echo "built $@"

# Without its debug information, the runtime stays out of the way in gdb.
$(LIB)/libferry.so: FORCE | llvm $(LIB)/modules/ $(OBJ)/go/
	$(call go_build,1,-buildmode=c-shared -ldflags='-w -extldflags=$(SONAME)' ./runtime/libferry)

# The two forms of the runtime share their compiled packages and a header, so one waits for the other.
$(LIB)/libferry.a: FORCE | $(LIB)/libferry.so
	$(call go_build,1,-buildmode=c-archive -ldflags=-w ./runtime/libferry)

# The folders are listed so that removing a source counts as a change.
$(LIB)/libferry_support.a: $(STDLIB_OBJECTS) stdlib stdlib/support stdlib/mpi | $(LIB)/modules/
	@rm -f $@.new
	@$(AR) rcsD $@.new $(STDLIB_OBJECTS)
	@mv $@.new $@ && echo "built $@"

$(OBJ)/%.o: stdlib/% $(FERRY) $(HEADERS) $(wildcard stdlib/*.inc stdlib/support/*.inc) | llvm $(LIB)/modules/ $(OBJ)/support/ $(OBJ)/mpi/
	@$(FERRY) $(STDLIB_FLAGS) -c $< -o $@

$(OBJ)/support/%.c.o: stdlib/support/%.c | $(OBJ)/support/
	@$(CC) -O2 -Wall -Wextra -fPIC -fno-semantic-interposition -c $< -o $@

$(MPI_GLUE): $(OBJ)/mpi/glue%.f90: $(wildcard internal/mpi/* cmd/mpiglue/*) | $(OBJ)/mpi/
	@$(GO) run -buildvcs=false ./cmd/mpiglue $* >$@

# The wrappers only pass arguments on, and gain nothing from optimization.
$(MPI_GLUE:=.o): %.o: % $(OBJ)/mpi/buffers.f90.o
	@$(FERRY) $(STDLIB_FLAGS) -O0 -c $< -o $@

$(LIB)/libferry.gpu: $(GPU_PARTS) stdlib/gpu
	@cat $(GPU_PARTS) >$@.new
	@mv $@.new $@ && echo "built $@"

$(OBJ)/%.gpu: stdlib/% $(LIB)/libferry_support.a $(wildcard stdlib/gpu/*.inc) | $(OBJ)/gpu/
	@$(FERRY) $(STDLIB_FLAGS) --emit=gpu-library $< -o $@

$(HEADERS): $(LIB)/include/%: stdlib/include/% | $(LIB)/include/
	@cp $< $@

$(BIN)/ $(LIB)/modules/ $(LIB)/include/ $(OBJ)/go/ $(OBJ)/gpu/ $(OBJ)/support/ $(OBJ)/mpi/:
	@mkdir -p $@

# A file that uses a module is compiled after the file that defines it.
$(foreach pair,$(shell awk -f scripts/module-order.awk $(STDLIB_SOURCES) </dev/null),\
  $(eval $(subst stdlib/,$(OBJ)/,$(subst :,.o: ,$(pair))).o))

setup:
	@scripts/setup

# The build is a make of its own, which sees the Go that setup may have installed.
demo: setup
	@$(MAKE) all
	$(FERRY) -O2 -march=native -fopenacc examples/jacobi.f90 -J $(OBJ) -o $(OBJ)/jacobi
	FERRY_DEVICE=host $(OBJ)/jacobi
	FERRY_DEVICE=sim $(OBJ)/jacobi

test:
	@scripts/setup mpich:mpirun.mpich libmpich-dev:/usr/include/x86_64-linux-gnu/mpich/mpif.h \
	  cmake:cmake ninja-build:ninja meson:meson autoconf:autoconf automake:automake libtool:libtoolize gdb:gdb
	@scripts/setup-cuda >/dev/null || echo "Going on without the tests that run GPU code." >&2
	@$(MAKE) all
	FERRY=$(abspath $(FERRY)) "$$(scripts/setup --print-go)" test -timeout 30m ./...

install: all
	@scripts/install $(OUT) "$(DESTDIR)$(PREFIX)"

package: all
	@GO=$(GO) scripts/package $(OUT)

gpu-kit: all
	GO=$(GO) scripts/gpu-kit $(FERRY) $(OBJ)/gpu-kit

lint:
	@GO=$(GO) scripts/lint

bench: all
	@for peer in $(PEERS); do set -- "$$@" -peer "$$peer"; done; \
	  $(GO) run ./bench -fc $(FERRY) -chart "$(CHART)" "$$@" $(BENCH)

clean:
	rm -rf $(FERRY) $(LIB) $(OBJ)
