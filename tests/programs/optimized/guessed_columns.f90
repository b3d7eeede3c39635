! flags: -O3 -march=native -fopenmp
! The subscripts suggest columns of three or four, and the arrays come with other lengths, bounds and strides too.
module states
  implicit none
contains
  pure real(8) function minmod(a, b)
    real(8), intent(in) :: a, b
    if (a * b <= 0) then
      minmod = 0
    else
      minmod = merge(a, b, abs(a) < abs(b))
    end if
  end function

  subroutine fluxes(f, u, speed)
    real(8) :: f(:, :), u(:, :), speed(:)
    integer :: i
    !$omp parallel do
    do i = 1, size(speed)
      speed(i) = u(4, i) / u(1, i)
      f(1:3, i) = u(2:4, i) / u(1, i)
    end do
  end subroutine

  subroutine slopes(f, u)
    real(8), allocatable :: f(:, :), u(:, :)
    integer :: i, k
    do i = 2, size(u, 2) - 1
      do k = 1, 4
        f(k, i) = minmod(u(k, i) - u(k, i - 1), u(k, i + 1) - u(k, i))
      end do
    end do
  end subroutine
end module

program guessed_columns
  use states
  implicit none
  integer, parameter :: n = 53
  real(8), allocatable :: u(:, :), f(:, :), speed(:)
  real(8), volatile :: want
  integer :: first, last, step, i, k

  do first = 0, 1
    do last = 4, 8
      allocate (u(first:last, n), f(first:last, n), speed(2 * n))
      u = reshape([(2**mod(i * i, 5), i = 1, size(u))], shape(u))
      do step = 1, 2
        f = -7
        call fluxes(f(:merge(first + 2, last, last == 4), :), u, speed(:step * n:step))
        do i = 1, n
          want = u(first + 3, i) / u(first, i)
          if (speed(1 + step * (i - 1)) /= want .or. f(first + 2, i) /= want .or. any(f(first + 3:, i) /= -7)) error stop 1
        end do
      end do
      f = -7
      call slopes(f, u)
      do i = 1, n
        do k = first, last
          want = -7
          if (k >= 1 .and. k <= 4 .and. i > 1 .and. i < n) want = minmod(u(k, i) - u(k, i - 1), u(k, i + 1) - u(k, i))
          if (f(k, i) /= want) error stop 2
        end do
      end do
      deallocate (u, f, speed)
    end do
  end do
  call packed(4, 3)
  print '(a)', 'ok'
contains
  subroutine packed(rows, results)
    integer :: rows, results
    real(8) :: u(rows, n), f(results, n), speed(n)
    u = reshape([(2**mod(i, 7), i = 1, size(u))], shape(u))
    call fluxes(f, u, speed)
    if (any(f /= u(2:, :) / spread(u(1, :), 1, 3)) .or. any(speed /= f(3, :))) error stop 3
  end subroutine
end program
