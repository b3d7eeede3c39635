! flags: -fopenmp -fopenacc
! expect: pass
! A sum of reals gives the same bits every time, however its threads are timed.
module sums
  implicit none
contains
  real function total(x, how) result(s)
    real, intent(in) :: x(:)
    integer, intent(in) :: how
    integer :: i, pass
    s = 0
    select case (how)
    case (1)
      !$acc parallel loop reduction(+:s)
      do i = 1, size(x)
        s = s + x(i)
      end do
    case (2)
      !$acc parallel loop num_gangs(50) reduction(+:s)
      do i = 1, size(x)
        s = s + x(i)
      end do
    case (3)
      !$omp target teams distribute parallel do reduction(+:s)
      do i = 1, size(x)
        s = s + x(i)
      end do
    case (4)
      !$omp parallel private(pass)
      do pass = 1, 4
        !$omp do reduction(+:s)
        do i = pass, size(x), 4
          s = s + x(i)
        end do
      end do
      !$omp end parallel
    case (5)
      !$omp parallel
      call add_up(x, s)
      !$omp end parallel
    end select
  end function total

  subroutine add_up(x, s)
    real, intent(in) :: x(:)
    real, intent(inout) :: s
    integer :: i
    !$omp do reduction(+:s)
    do i = 1, size(x)
      s = s + x(i)
    end do
  end subroutine add_up
end module sums

program reductions
  use omp_lib
  use sums
  implicit none
  integer, parameter :: sizes(3) = [0, 2, 40000]
  real :: x(40000), first
  integer :: i, t, n, how, again

  x = [(1.0/i + sin(real(i))**2, i=1, size(x))]
  do t = 1, 7, 3
    call omp_set_num_threads(t)
    do i = 1, size(sizes)
      n = sizes(i)
      do how = 1, 5
        first = total(x(:n), how)
        if (abs(first - sum(dble(x(:n)))) > 1e-4*n) error stop 1
        do again = 1, 8
          if (total(x(:n), how) /= first) error stop 2
        end do
      end do
    end do
  end do
  print '(a)', 'ok'
end program reductions
