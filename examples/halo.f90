! Heat spreads round a ring of ranks, each with a strip of the plate on its device.
! The edges travel while the device works on the interior.
!
!   MPICH_FC=ferry mpif90 -fopenacc halo.f90 -o halo && mpirun -n 2 ./halo
!
! flags: -fopenacc
! ranks: 2
program halo
  use, intrinsic :: iso_fortran_env, only: dp => real64
  use mpi_f08
  use openacc
  implicit none
  integer, parameter :: m = 48, n = 64, steps = 100
  real(dp), parameter :: pi = acos(-1.0_dp)
  real(dp), allocatable, asynchronous :: t(:, :)
  real(dp), allocatable :: next(:, :), start(:, :)
  real(dp) :: across, along, error
  type(MPI_Request) :: requests(4)
  integer :: me, ranks, above, below, step, i, j

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, me)
  call MPI_Comm_size(MPI_COMM_WORLD, ranks)
  above = modulo(me - 1, ranks)
  below = modulo(me + 1, ranks)
  call choose_device()

  ! Rows 0 and m+1 are copies of the neighbours' edges. Columns 0 and n+1 stay cold.
  across = 2*pi/(m*ranks)
  along = pi/(n + 1)
  start = reshape([((cos(across*(m*me + i))*sin(along*j), i = 1, m), j = 1, n)], [m, n])
  allocate (t(0:m+1, 0:n+1), next(m, n), source=0.0_dp)
  t(1:m, 1:n) = start

  !$acc data copy(t) create(next)
  do step = 1, steps
    ! A row has gaps, but needs no packing: MPI gets the device's own elements.
    !$acc host_data use_device(t)
    call MPI_Irecv(t(0, 1:n), n, MPI_DOUBLE_PRECISION, above, 1, MPI_COMM_WORLD, requests(1))
    call MPI_Irecv(t(m+1, 1:n), n, MPI_DOUBLE_PRECISION, below, 2, MPI_COMM_WORLD, requests(2))
    call MPI_Isend(t(m, 1:n), n, MPI_DOUBLE_PRECISION, below, 1, MPI_COMM_WORLD, requests(3))
    call MPI_Isend(t(1, 1:n), n, MPI_DOUBLE_PRECISION, above, 2, MPI_COMM_WORLD, requests(4))
    !$acc end host_data

    ! The interior needs no halo, so it is queued, and the host is free to wait for the messages.
    call relax(2, m - 1)
    call MPI_Waitall(4, requests, MPI_STATUSES_IGNORE)
    call relax(1, 1)
    call relax(m, m)

    !$acc kernels async(1)
    t(1:m, 1:n) = next
    !$acc end kernels
    !$acc wait(1)
  end do
  !$acc end data

  ! This wave keeps its shape, and fades by a known factor in each step.
  error = maxval(abs(t(1:m, 1:n) - start*((cos(across) + cos(along))/2)**steps))
  call MPI_Allreduce(MPI_IN_PLACE, error, 1, MPI_DOUBLE_PRECISION, MPI_MAX, MPI_COMM_WORLD)
  call MPI_Finalize()
  if (error > 1e-12_dp) error stop 'the strips do not join up'
  if (me == 0) print '(a)', 'ok'

contains

  ! The ranks of one machine take its devices in turn.
  subroutine choose_device()
    type(MPI_Comm) :: machine
    integer :: local
    call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, machine)
    call MPI_Comm_rank(machine, local)
    call MPI_Comm_free(machine)
    call acc_set_device_num(mod(local, acc_get_num_devices(acc_get_device_type())), acc_get_device_type())
  end subroutine choose_device

  subroutine relax(first, last)
    integer, value :: first, last
    integer :: i, j
    !$acc parallel loop collapse(2) present(t, next) async(1)
    do j = 1, n
      do i = first, last
        next(i, j) = (t(i-1, j) + t(i+1, j) + t(i, j-1) + t(i, j+1))/4
      end do
    end do
  end subroutine relax
end program halo
