! flags: -fopenacc
! devices: sim
! Device code calls the procedure that a bind clause names.
module bound
  implicit none
contains
  integer function by_name(x)
    integer, intent(in) :: x
    !$acc routine seq bind(twice)
    by_name = x
  end function
  integer function twice(x)
    integer, intent(in) :: x
    !$acc routine seq nohost
    twice = 2*x
  end function
end module

integer function plain(x)
  integer :: x
  plain = x
end function

integer function thrice(x)
  integer :: x
  !$acc routine seq
  thrice = 3*x
end function

program routine_bind
  use bound, only: by_name
  implicit none
  integer, external :: plain
  !$acc routine(plain) seq bind("thrice_")
  integer :: got(2)
  !$acc serial copyout(got)
  got = [by_name(5), plain(5)]
  !$acc end serial
  if (any(got /= [10, 15]) .or. by_name(5) /= 5 .or. plain(5) /= 5) error stop 1
  print '(a)', 'ok'
end program
