package mpi

import (
	"slices"
	"testing"
)

func TestKept(t *testing.T) {
	for linkName, want := range map[string][]int{
		"mpi_isend_": {0}, "pmpi_irecv_": {0}, "ferry_mpi_file_iread_at_": {2}, "mpi_get_accumulate_": {0, 3},
		"mpi_igatherv_": {0, 3, 4, 5}, "mpi_allreduce_init_": {0, 1}, "mpi_win_create_": {0}, "mpi_comm_idup_": {1},
		"mpi_send_": nil, "mpi_gatherv_": nil, "mpi_waitall_": nil, "mpi_isend": nil, "__m_MOD_mpi_isend": nil,
	} {
		if got := Kept(linkName); !slices.Equal(got, want) {
			t.Errorf("Kept(%q) = %v, want %v", linkName, got, want)
		}
	}
}

func TestTableIsConsistent(t *testing.T) {
	known := slices.Concat(handleTypes, []string{buffer, anything, procedure, status, baseptr})
	seen := map[string]bool{}
	for _, r := range routines() {
		if seen[r.name] {
			t.Errorf("%s is listed twice", r.name)
		}
		seen[r.name] = true
		if r.mode == nonblocking && r.args[len(r.args)-1].name != "request" {
			t.Errorf("%s has no request to wait for", r.name)
		}
		for i, a := range r.args {
			if plainTypes[a.of] == "" && !slices.Contains(known, a.of) {
				t.Errorf("%s of %s has the unknown type %q", a.name, r.name, a.of)
			}
			if a.described && (a.of != buffer || r.args[i+1].of != "integer" || r.args[i+2].of != "Datatype") {
				t.Errorf("%s of %s is not a buffer followed by a count and a datatype", a.name, r.name)
			}
		}
	}
}

func TestHandleTypes(t *testing.T) {
	for name, want := range map[string]string{
		"mpi_integer8": "Datatype", "mpi_2real": "Datatype", "mpi_bxor": "Op", "mpi_errors_return": "Errhandler", "mpi_comm_self": "Comm",
		"mpi_integer_kind": "", "mpi_offset_kind": "", "mpi_max_info_key": "", "mpi_comm_type_shared": "", "mpi_error": "",
	} {
		if got := handleTypeOf(name); got != want {
			t.Errorf("%s has the type %q, want %q", name, got, want)
		}
	}
}
