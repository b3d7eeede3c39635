! flags: -fopenacc -march=native -ffpe-trap=invalid
! devices: host sim
! A loop that leaves early may be tested ahead, but not past the end of its array, and never so that a later NaN traps.
module searches
  implicit none
contains
  integer function first_above(table, n, x) result(j)
    real(8), intent(in) :: table(:), x
    integer, intent(in) :: n
    do j = 1, n
      if (table(j) > x) return
    end do
  end function

  integer(8) function last_zero(list, n) result(j)
    integer, intent(in) :: n, list(n)
    do j = n, -huge(j), -1
      if (list(j) == 0) exit
    end do
  end function

  integer function first_zero(list, n) result(j)
    !$acc routine seq
    integer, intent(in) :: n, list(n)
    j = 1
    do while (j <= n)
      if (list(j) == 0) exit
      j = j + 1
    end do
  end function

  integer function first_beyond(list, top, capped) result(j)
    integer, intent(in) :: list(:)
    integer :: top
    logical, intent(in) :: capped
    do j = 1, size(list)
      if (list(j) == 0) exit
      if (capped .and. list(j) > top) exit
    end do
  end function
end module

integer function first_of_many(list) result(j)
  integer :: list(10000)
  do j = 1, 10000
    if (list(j) == 0) exit
  end do
end function

program early_exits
  use iso_c_binding
  use searches
  implicit none
  interface
    type(c_ptr) function valloc(bytes) bind(c)
      import
      integer(c_size_t), value :: bytes
    end function
    integer(c_int) function mprotect(address, bytes, access) bind(c)
      import
      type(c_ptr), value :: address
      integer(c_size_t), value :: bytes
      integer(c_int), value :: access
    end function
  end interface
  integer(c_size_t), parameter :: page = 4096
  real(8), pointer, contiguous :: reals(:, :)
  integer, pointer, contiguous :: integers(:, :)
  type(c_ptr) :: pages
  integer :: n, j, found, list(4000)
  integer, allocatable :: unset
  integer, external :: first_of_many

  pages = valloc(3*page)
  call c_f_pointer(pages, reals, [512, 3])
  call c_f_pointer(pages, integers, [1024, 3])
  if (mprotect(c_loc(reals(1, 1)), page, 0) /= 0 .or. mprotect(c_loc(reals(1, 3)), page, 0) /= 0) error stop 1
  do n = 1, 120
    reals(:, 2) = [(j, j = 1, 512)]
    if (first_above(reals(513 - n:, 2), huge(n), 511.5d0) /= n) error stop 2
    if (first_above(reals(512:513 - n:-1, 2), n, 600d0) /= n + 1) error stop 3
    reals(n + 1:, 2) = transfer(merge(-1_8, int(z'7ff0000000000001', 8), mod(n, 2) == 0), 1d0)
    if (first_above(reals(:, 2), 512, n - 0.5d0) /= n) error stop 4
    integers(:, 2) = [0, (j, j = 2, 1023), 0]
    if (last_zero(integers(:, 2), n) /= 1) error stop 5
    if (first_zero(integers(1025 - n:, 2), n) /= n) error stop 6
    ! Old programs overstate a dummy, and pass what has no storage if it will not be used.
    if (first_of_many(integers(1025 - n, 2)) /= n) error stop 8
    if (first_beyond(integers(1025 - n:, 2), unset, .false.) /= n) error stop 9
  end do

  ! A device may hold only the part that the loop reaches.
  list = 1
  list(100) = 0
  !$acc serial copyin(list(1:100)) copyout(found)
  found = first_zero(list, size(list))
  !$acc end serial
  if (found /= 100) error stop 7
  print *, 'ok'
end program
