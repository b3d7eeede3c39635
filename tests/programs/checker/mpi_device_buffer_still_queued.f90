! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! ranks: 2
program main
  use mpi
  integer :: out(4), in(4), me, code
  call MPI_Init(code)
  call MPI_Comm_rank(MPI_COMM_WORLD, me, code)
  !$acc data create(out, in)
  !$acc kernels async
  out = me
  !$acc end kernels
  !$acc host_data use_device(out, in)
  call MPI_Allreduce(out, in, 4, MPI_INTEGER, MPI_SUM, MPI_COMM_WORLD, code) ! report: pending-access
  !$acc end host_data
  !$acc end data
  call MPI_Finalize(code)
end program
