! Large arrays start at a cache line, whatever was allocated and freed before.
program aligned_storage
  implicit none
  type holder
    integer(1), allocatable :: bytes(:)
  end type
  type(holder) :: all(0:36)
  integer :: i, j, n

  do i = 1, 3000
    j = mod(i*i, size(all))
    if (allocated(all(j)%bytes)) then
      if (any(all(j)%bytes /= j)) error stop 1
      deallocate (all(j)%bytes)
    end if
    n = mod(i*7919, merge(5000000, 9001, mod(i, 100) == 0))
    allocate (all(j)%bytes(n), source=int(j, 1))
    if (n >= 2048 .and. mod(loc(all(j)%bytes), 64_8) /= 0) error stop 2
  end do
  print *, 'ok'
end program
