! flags: -fopenacc -facc-results-in-place
! A function's kernels fill the device's copy of the variable that gets its result.
module ramps
contains
  function ramp(n, slope)
    integer, intent(in) :: n, slope
    integer :: ramp(n), i
    !$acc parallel loop copyout(ramp)
    do i = 1, n
      ramp(i) = slope*i
    end do
  end function
  function steeper(n)
    integer, intent(in) :: n
    integer :: steeper(n)
    steeper = ramp(n, 10)
  end function
  subroutine refill(n, a)
    integer, intent(in) :: n
    integer, intent(inout) :: a(n)
    a = ramp(n, 100)
  end subroutine
  integer function total(n, a)
    integer, intent(in) :: n, a(n)
    integer :: i
    total = 0
    !$acc parallel loop present(a) reduction(+:total)
    do i = 1, n
      total = total + a(i)
    end do
  end function
  subroutine try(n)
    integer, intent(in) :: n
    integer :: a(n)
    !$acc data create(a)
    a = ramp(n, 1)
    if (total(n, a) /= 10) error stop 1
    a = steeper(n)
    if (total(n, a) /= 100) error stop 2
    call refill(n, a)
    if (total(n, a) /= 1000) error stop 3
    !$acc end data
    a = ramp(n, 2)
    if (sum(a) /= 20) error stop 4
  end subroutine
end module

program result_in_place
  use ramps
  call try(4)
  print '(a)', 'ok'
end program
