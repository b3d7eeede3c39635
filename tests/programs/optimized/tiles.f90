! flags: -fopenacc
! Nests that transpose, with tiles that are whole, short and not needed; and a recurrence of minima.
program tiles
  implicit none
  integer, allocatable :: a(:, :), b(:, :, :)
  integer :: m, n, i, j, k, total, d(0:20, 0:1)

  do n = 0, 262, 131
    m = 257 + mod(n, 3)
    a = reshape([(i, i = 1, m*n)], [m, n])
    allocate (b(-1:n - 2, m, 2), source=0)
    total = 0
    !$acc parallel loop collapse(3) reduction(+:total)
    do k = 1, 2
      do j = -1, n - 2
        do i = 1, m
          b(j, i, k) = b(j, i, k) + k*a(i, j + 2)
          total = total + 1
        end do
      end do
    end do
    if (total /= 2*m*n .or. any(b(:, :, 2) /= 2*reshape([((i + m*j, j = 0, n - 1), i = 1, m)], [n, m]))) error stop 1
    a = a + transpose(b(:, :, 1))
    if (any(a /= reshape([(2*i, i = 1, m*n)], [m, n]))) error stop 2
    deallocate (b)
  end do
  d = 50
  d(0, 1) = 0
  do i = 1, 20
    d(i, 1) = min(d(i - 1, 1) + 7, d(i, 0) + 1, 90 - 3*i)
  end do
  if (any(d(:, 1) /= [(min(7*i, 51, 90 - 3*i), i = 0, 20)])) error stop 3
  print *, 'ok'
end program
