! flags: -fopenacc
! A function's result is a variable of its own, even if the one that is to get it is present.
program result_apart
  implicit none
  call try(4)
  print '(a)', 'ok'
contains
  function ramp(n)
    integer, intent(in) :: n
    integer :: ramp(n), i
    ramp = 10
    !$acc parallel loop copy(ramp)
    do i = 1, n
      ramp(i) = ramp(i) + i
    end do
  end function

  subroutine try(n)
    integer, intent(in) :: n
    integer :: a(n)
    a = 0
    !$acc data copyin(a)
    a = ramp(n)
    if (any(a /= [11, 12, 13, 14])) error stop 1
    !$acc end data
  end subroutine
end program
