! MATMUL of logicals, from nearly all false to nearly all true, against its definition.
program logical_products
  implicit none
  logical, allocatable :: a(:, :), c(:, :), v(:)
  logical(1), allocatable :: b(:, :)
  integer :: n, every, i, j
  do n = 0, 40, 5
    do every = 1, 60, 6
      a = reshape([(mod(i*i + i/3, every) == 0, i=1, n*(n + 3))], [n + 3, n])
      b = reshape([(mod(7*i + i/5, 1 + every/4) == 0, i=1, 4*n)], [n, 4])
      c = matmul(a, b)
      v = matmul(a, b(:, 2))
      do j = 1, 4
        do i = 1, n + 3
          if (c(i, j) .neqv. any(a(i, :) .and. b(:, j))) error stop 1
        end do
      end do
      if (any(v .neqv. c(:, 2))) error stop 2
    end do
  end do
  print '(a)', 'ok'
end program
