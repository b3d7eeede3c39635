! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: pass
! Refused operations that device code cannot reach draw no error:
! a sibling procedure, an uncalled internal one, the host side of a target data region, a clause expression.
module survey
  implicit none
  real(16) :: exact_total = 0
contains
  real(8) function scaled(x)
    real(8), intent(in) :: x
    scaled = twice(x) + 1
  contains
    real(8) function twice(y)
      real(8), intent(in) :: y
      twice = 2*y
    end function
    subroutine never_called
      exact_total = exact_total*x
    end subroutine
  end function
  subroutine audit(x)
    real(8), intent(in) :: x(:)
    integer :: u
    open(newunit=u, status='scratch')
    write(u, *) scaled(x(1))
    close(u)
    exact_total = exact_total + sum(real(x, 16))
  end subroutine
end module

program unreachable
  use survey
  implicit none
  real(8) :: x(10)
  integer :: i
  x = [(i, i = 1, 10)]
  !$omp target data map(tofrom: x)
  call audit(x)
  !$omp target teams distribute parallel do if(target: exact_total > 1)
  do i = 1, 10
    x(i) = scaled(x(i))
  end do
  !$omp end target data
  call audit(x)
  if (exact_total /= 175) error stop 1
  print '(a)', 'ok'
end program
