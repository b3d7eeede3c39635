! flags: -fopenacc
! ranks: 2
! env: FAKECUDA_EXPOSED=0
! A collective stages a section with gaps on the host, even one that is in a GPU's memory.
program gapped
  use mpi_f08
  integer :: a(2, 3), b(2, 3), me
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  a = -1; b = -1
  !$acc data copy(a, b)
  !$acc kernels
  a(1, :) = me + [1, 2, 3]
  !$acc end kernels
  !$acc host_data use_device(a, b)
  call MPI_Allreduce(a(1, :), b(2, :), 3, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD)
  !$acc end host_data
  !$acc end data
  if (any(b(2, :) /= [3, 5, 7]) .or. any(b(1, :) /= -1)) error stop 1
  call MPI_Finalize()
  if (me == 0) print *, 'ok'
end program
