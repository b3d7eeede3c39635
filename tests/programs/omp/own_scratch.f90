! flags: -fopenmp
! The iterations that one thread or team runs may share an array that is its own.
program own_scratch
  use omp_lib
  implicit none
  integer, parameter :: n = 1000, nk = 12
  integer :: x(n, nk), y(n, nk), columns(nk, 0:1023), bins(4), bin(n), i, k, me

  x = reshape([(mod(i*17, 101), i=1, n*nk)], [n, nk])
  !$omp parallel
  call flip(x, y, nk)
  !$omp end parallel
  if (any(y /= x(:, nk:1:-1))) error stop 1

  !$omp target teams private(me)
  me = omp_get_team_num()
  !$omp distribute
  do i = 1, n
    do k = 1, nk
      columns(k, me) = x(i, k)
    end do
    do k = 1, nk
      y(i, k) = columns(nk + 1 - k, me) + x(i, k)
    end do
  end do
  !$omp end target teams
  if (any(y /= x + x(:, nk:1:-1))) error stop 2

  bins = 0
  bin = [(mod(i/10, 4) + 1, i=1, n)]
  !$omp parallel
  block
    integer :: mine(4)
    mine = 0
    !$omp loop
    do i = 1, n
      mine(bin(i)) = mine(bin(i)) + 1
    end do
    !$omp critical
    bins = bins + mine
    !$omp end critical
  end block
  !$omp end parallel
  if (any(bins /= n/4)) error stop 3
  print '(a)', 'ok'
contains
  subroutine flip(x, y, nk)
    integer :: nk, x(n, nk), y(n, nk), w(nk), i, k
    !$omp do order(concurrent)
    do i = 1, n
      do k = 1, nk
        w(k) = x(i, k)
      end do
      do k = 1, nk
        y(i, k) = w(nk + 1 - k)
      end do
    end do
  end subroutine
end program
