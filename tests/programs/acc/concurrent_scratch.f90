! flags: -stdpar -O3 -march=native
! devices: host sim
! Iterations may share an element as scratch space, though its subscripts vary.
program concurrent_scratch
  implicit none
  integer, parameter :: n = 4000
  real(8) :: a(n), c(n), t(2), line(40), grid(40, 100)
  integer :: which(n), again(n), i, j
  a = [(2 * i, i = 1, n)]
  which = 1 + command_argument_count() * [(i, i = 1, n)]
  do concurrent (i = 1:n)
    t(which(i)) = a(i) / 2
    c(i) = t(which(i))
  end do
  if (any(c /= a / 2)) error stop 1
  do concurrent (i = 1:n)
    j = 1 + mod(i, 2)
    associate (slot => t(j))
      t(j) = a(i) / 4
      c(i) = slot
    end associate
  end do
  if (any(c /= a / 4)) error stop 2
  do concurrent (i = 1:40, j = 1:100)
    line(i) = i + 40 * (j - 1)
    grid(i, j) = 2 * line(i)
  end do
  if (any(grid /= reshape(a, [40, 100]))) error stop 3
  again = which
  do concurrent (i = 1:n)
    t(which(i)) = sqrt(a(i)**2)
    c(i) = t(again(i)) / (1 + a(i) - a(i))
  end do
  if (any(c /= a)) error stop 4
  do concurrent (i = 1:n)
    do j = 1, 2
      if (j == 2) c(i) = t(again(i))
      if (j == 1) t(which(i)) = -a(i)
    end do
  end do
  if (any(c /= -a)) error stop 5
  print '(a)', 'ok'
end program
