! flags: -fopenacc
! devices: sim cuda
! env: FERRY_SIM_DEVICES=2 FAKECUDA_DEVICES=2
! ranks: 2
! Each rank picks a device of its own, and MPI reads and writes that device's copy.
program rank_per_device
  use mpi_f08
  use openacc
  implicit none
  integer :: a(2, 8), me
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call acc_set_device_num(me, acc_get_device_type())
  a = me
  !$acc enter data copyin(a)
  if (.not. acc_is_present(a) .or. acc_get_device_num(acc_get_device_type()) /= me) error stop 1
  a = -1
  !$acc host_data use_device(a)
  call MPI_Sendrecv(a(1, :), 8, MPI_INTEGER, 1 - me, 0, a(2, :), 8, MPI_INTEGER, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
  !$acc end host_data
  if (any(a /= -1)) error stop 2
  call acc_set_device_num(1 - me, acc_get_device_type())
  if (acc_is_present(a)) error stop 3
  call acc_set_device_num(me, acc_get_device_type())
  !$acc exit data copyout(a)
  if (any(a(1, :) /= me) .or. any(a(2, :) /= 1 - me)) error stop 4
  call MPI_Finalize()
  if (me == 0) print '(a)', 'ok'
end program
