! flags:
! devices: host sim cuda
! expect: compile-error
! Fortran 2018 15.5.2.4, 15.4.2.2, 12.6.2.1: a vector subscript for an ASYNCHRONOUS dummy,
! a call without the explicit interface that such a dummy needs, and wrong asynchronous I/O specifiers.
subroutine begin_transfer(buf)
  integer, asynchronous :: buf(4)
end subroutine

subroutine without_interface
  integer, asynchronous :: a(4)
  call begin_transfer(a)                          ! error: interface
end subroutine

program error_other_rules
  implicit none
  integer, asynchronous :: a(8)
  integer :: id
  character(3) :: choice
  character(40) :: text
  a = 0
  choice = 'yes'
  call gather(a(1:7:3))
  call gather(a([1, 4, 7]))                       ! error: vector
  open(10, status='scratch', asynchronous=choice)
  write(10, *, asynchronous='yes', id=id) a
  write(10, *, asynchronous=choice) a             ! error: asynchronous
  write(10, *, id=id) a                           ! error: asynchronous
  write(text, *, asynchronous='yes') a(1)         ! error: asynchronous
contains
  subroutine gather(buf)
    integer, asynchronous :: buf(:)
  end subroutine
end program
