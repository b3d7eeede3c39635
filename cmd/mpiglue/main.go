// Command mpiglue prints the Fortran wrappers of MPI 3.1 or, given the argument 4, those that MPI 4 adds.
package main

import (
	"log"
	"os"
	"slices"

	"ferry/internal/mpi"
)

func main() {
	if _, err := os.Stdout.Write(mpi.Glue(slices.Contains(os.Args[1:], "4"))); err != nil {
		log.Fatal(err)
	}
}
