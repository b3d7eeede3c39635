! expect: fail
! stderr: allocation_failures.f90:18:\d+: error: cannot allocate a: it is already allocated
program allocation_failures
  implicit none
  real, allocatable :: a(:, :), b(:)
  integer :: status
  character(80) :: message
  message = ''
  allocate (a(2_8**40, 2_8**40), stat=status, errmsg=message)
  if (status == 0 .or. allocated(a) .or. message == '') stop
  deallocate (a, stat=status)
  if (status == 0) stop
  allocate (a(0, 5), stat=status)
  if (status /= 0 .or. .not. allocated(a)) stop
  allocate (a(1, 1), b(2), stat=status)
  if (status == 0) stop

  allocate (a(1, 1))
end program
