! expect: compile-error
program coarrays
  use iso_fortran_env
  implicit none
  real, allocatable :: a(:)[:]
  real :: plain(3)
  type(event_type) :: bell[*]
  plain[1] = 0 ! error: 'plain' is not a coarray
  allocate (a(3)) ! error: needs cobounds
  allocate (a(3)[2, *]) ! error: has corank 1, but is given 2
  lock (bell) ! error: must be a scalar type\(lock_type\)
  event post (bell, until_count=2) ! error: no specifier UNTIL_COUNT=
end program
