! flags: -fopenacc
! devices: host
! Arrays in a record that a subscript or a pointer selects, which need not exist unless the loop runs.
program selected_records
  implicit none
  type tile
    real, allocatable :: u(:, :)
    real, pointer :: p(:, :)
  end type
  type(tile), allocatable, target :: tiles(:)
  type(tile), pointer :: one => null()
  integer :: n, i, j, t

  n = 0
  call add(1, 2)
  do i = 5, n
    one%u(i, 1) = 1
  end do
  if (i /= 5) error stop 1
  n = 40
  do i = 1, n
    if (.not. associated(one)) cycle
    one%u(i, 1) = 1
  end do

  allocate (tiles(2))
  do t = 1, 2
    allocate (tiles(t)%u(0:n, n), source=real(t))
    tiles(t)%p => tiles(t)%u(n:0:-1, :)
  end do
  call add(1, 2)
  if (any(tiles(1)%u(1:, :) /= 3)) error stop 2
  call add(2, 2)
  if (any(tiles(2)%u(n, :) /= 2*(n + 1))) error stop 3

  one => tiles(1)
  one%u = 1
  do i = 1, ubound(one%u, 1)
    one%u(i, 1) = one%p(n + 2 - i, 1) + 1
  end do
  if (one%u(n, 1) /= n + 1) error stop 4

  t = 1
  do i = 1, n
    tiles(t)%u(i, 2) = -t
    t = 3 - t
  end do
  if (any(tiles(1)%u(1::2, 2) /= -1) .or. any(tiles(2)%u(2::2, 2) /= -2)) error stop 5
  print '(a)', 'ok'
contains
  subroutine add(to, from)
    integer, intent(in) :: to, from
    !$acc parallel loop
    do j = 1, 40
      do i = 1, n
        tiles(to)%u(i, j) = tiles(to)%u(i, j) + tiles(from)%u(i - 1, j)
      end do
    end do
  end subroutine
end program
