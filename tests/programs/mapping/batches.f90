! flags: -fopenmp
! devices: sim
! Many small components take few transfers and allocations, depth takes no stack, and nothing is left behind.
program batches
  implicit none
  interface
    subroutine ferry_device_stats(device, counters) bind(c)
      integer(4), value :: device
      integer(8), intent(out) :: counters(7)
    end subroutine
  end interface
  type :: cell
    real(8), allocatable :: amount(:)
    integer, allocatable :: source(:)
  end type
  type :: node
    integer :: value = 1
    type(node), allocatable :: next
  end type
  integer, parameter :: transfers = 1, allocations = 4, in_use = 6
  type(cell), allocatable :: c(:)
  type(node), target, save :: list
  type(node), pointer :: p
  integer(8) :: before(7), after(7)
  integer :: i, total

  allocate (c(20000))
  do i = 1, size(c)
    allocate (c(i)%amount(4 + mod(i, 13)), source=0d0)
    allocate (c(i)%source(4 + mod(i, 13)), source=i)
  end do
  call ferry_device_stats(0, before)
  !$omp target teams distribute parallel do
  do i = 1, size(c)
    c(i)%amount = c(i)%source
  end do
  call ferry_device_stats(0, after)
  if (c(777)%amount(2) /= 777) error stop 1
  if (after(transfers) - before(transfers) > 32 .or. after(allocations) - before(allocations) > 32) error stop 2

  p => list
  do i = 2, 1000000
    allocate (p%next)
    p => p%next
  end do
  !$omp target map(to: list) map(from: total) private(p)
  p => list
  total = p%value
  do while (allocated(p%next))
    p => p%next
    total = total + p%value
  end do
  !$omp end target
  if (total /= 1000000) error stop 3
  call ferry_device_stats(0, after)
  if (after(in_use) /= before(in_use)) error stop 4
  print '(a)', 'ok'
end program
