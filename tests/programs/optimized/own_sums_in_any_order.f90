! flags: -fopenmp
! A thread's sums get the same bits in every call, even where its loop cannot see that they are sums and may run in any order.
program own_sums_in_any_order
  implicit none
  integer, parameter :: n = 256, m = 1500
  real(8) :: b(n, m), sums(n), first(n)
  integer :: i, turn
  b = reshape([(1d0/i, i = 1, n*m)], shape(b))
  do turn = 1, 4
    sums = 0
    !$omp parallel num_threads(2) reduction(+: sums)
    call add_columns(b, sums)
    !$omp end parallel
    if (turn == 1) first = sums
    if (any(sums /= first)) error stop 1
  end do
  print *, 'ok'
contains
  subroutine add_columns(b, own)
    real(8) :: b(n, m), own(n)
    integer :: i, j
    !$omp do collapse(2) order(concurrent)
    do j = 1, m
      do i = 1, n
        own(i) = own(i) + b(i, j)
      end do
    end do
  end subroutine
end program
