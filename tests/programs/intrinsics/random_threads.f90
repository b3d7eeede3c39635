! flags: -fopenmp
! expect: pass
program random_threads
  implicit none
  real(8) :: x(100, 4)
  integer :: i, j
  call random_seed(put=[(i, i = 1, 8)])
  !$omp parallel do num_threads(4) schedule(static, 1)
  do i = 1, 4
    call random_number(x(:, i))
  end do
  do i = 1, 4
    do j = 1, 100
      if (count(x == x(j, i)) /= 1) error stop
    end do
  end do
  print '(a)', 'ok'
end program
