! expect: compile-error
program storage
  implicit none
  real, allocatable :: a(:), b(:, :)
  real, pointer :: p(:)
  real, pointer, contiguous :: packed(:)
  real :: plain(4)
  real, target :: t(4), grid(2, 2)
  integer, target :: counts(4)
  character(:), allocatable :: text
  real :: status

  allocate(plain(4)) ! error: not allocatable or a pointer
  allocate(a) ! error: needs bounds
  allocate(b(3)) ! error: rank-2 array, but is given 1 dimension
  allocate(a(3), a(4)) ! error: allocated twice
  allocate(a, source=counts) ! error: cannot be allocated as integer
  allocate(text) ! error: deferred length
  allocate(a(3), stat=status) ! error: STAT= must be integer
  deallocate(a(1)) ! error: not allocatable or a pointer
  p => plain ! error: lacks the TARGET attribute
  p => grid ! error: rank-2 array, but the pointer is a rank-1
  p => counts ! error: cannot point at integer
  p => t + 1 ! error: not a variable
  packed => t(::2) ! error: CONTIGUOUS
  a => t ! error: 'a' is not a pointer
  p = null() ! error: null\(\) is not a value
end program
