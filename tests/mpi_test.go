package tests

import (
	"os/exec"
	"testing"
)

// oneMachine keeps ranks on shared memory and the loopback interface, and lets Open MPI run in a small container.
var oneMachine = []string{
	"UCX_TLS=self,sm", "HYDRA_IFACE=lo",
	"OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader", "OMPI_MCA_osc=^ucx", "OMPI_MCA_oob_tcp_if_include=lo",
	"OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
}

// eachMPI calls build with each MPI's compiler wrapper or, for a program with no ranks, with Ferry itself.
func eachMPI(t *testing.T, p *program, ferry string, build func(t *testing.T, p *program, compiler string)) {
	ranks := p.words("ranks")
	if len(ranks) == 0 {
		build(t, p, ferry)
		return
	}
	libraries := []string{"mpich"}
	if _, err := exec.LookPath("mpif90.openmpi"); err == nil {
		libraries = append(libraries, "openmpi")
	}
	for _, library := range libraries {
		launched := *p
		launched.launcher = []string{"mpirun." + library, "-n", ranks[0]}
		t.Run(library, func(t *testing.T) { build(t, &launched, "mpif90."+library) })
	}
}
