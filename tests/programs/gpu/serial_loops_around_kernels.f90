! flags: -fopenacc -fopenmp
! The parallel loops inside a construct's serial loops run in order, however those end.
program serial_loops_around_kernels
  implicit none
  integer, parameter :: n = 700
  integer :: a(n), b(n)

  call counted(a, n, 9, -2)
  call counted(a, n, 3, 1)
  call triangle(5)
  call until_done(a, b, n, 100)
  call until_done(a, b, n, 3)
  call skipping(a, n)
  call in_target(a, n)
  print '(a)', 'ok'
contains
  subroutine counted(a, n, first, step)
    integer :: n, a(n), first, step, i, k, t, last, wanted
    a = 0
    !$acc kernels copy(k)
    do k = first, 2, step
      do t = 1, 2
        do i = 1, n
          a(i) = 2*a(i) + k*t
        end do
      end do
      a(1:n) = a(1:n) + 1
    end do
    last = k
    !$acc end kernels
    wanted = 0
    do k = first, 2, step
      wanted = 2*(2*wanted + k) + 2*k + 1
    end do
    if (any(a /= wanted) .or. last /= k) error stop 1
  end subroutine

  subroutine triangle(m)
    integer :: m, i, j, k
    real :: u(m, m), v(m, m)
    u = reshape([(merge(8, mod(i, 3), mod(i, m + 1) == 1), i = 1, m*m)], [m, m])
    v = u
    !$acc kernels
    do k = 1, m - 1
      !$acc loop independent
      do j = k + 1, m
        !$acc loop independent
        do i = k + 1, m
          u(i, j) = u(i, j) - u(i, k)*u(k, j)/u(k, k)
        end do
      end do
    end do
    !$acc end kernels
    do k = 1, m - 1
      do j = k + 1, m
        v(k + 1:, j) = v(k + 1:, j) - v(k + 1:, k)*v(k, j)/v(k, k)
      end do
    end do
    if (any(abs(u - v) > 1e-4)) error stop 2
  end subroutine

  subroutine until_done(a, b, n, most)
    integer :: n, a(n), b(n), most, i, turns, largest
    a = [(i, i = 1, n)]
    b = 0
    !$acc kernels copy(turns)
    do turns = 1, most
      largest = 0
      do i = 1, n
        a(i) = a(i)/2
        largest = max(largest, a(i))
      end do
      if (largest < 20) exit
      b = b + 1
    end do
    !$acc end kernels
    if (turns /= min(6, most + 1) .or. any(b /= turns - 1)) error stop 3
    turns = 0
    !$acc kernels
    if (most > 3) then
      do while (a(n) > 0)
        turns = turns + 1
        a = a/2
      end do
    end if
    !$acc end kernels
    if (turns /= merge(4, 0, most > 3)) error stop 4
  end subroutine

  subroutine skipping(a, n)
    integer :: n, a(n), j, k
    a = 0
    !$acc kernels
    outer: do j = 1, 5
      do k = 1, 4
        if (k == 2) cycle
        a = a + 1
        if (k > j) cycle outer
        if (j == 4) exit outer
        a = a + 100
      end do
      a = a + 10000
    end do outer
    !$acc end kernels
    if (any(a /= 408)) error stop 5
  end subroutine

  subroutine in_target(a, n)
    integer :: n, a(n), i, k, total
    a = 1
    total = 0
    !$omp target map(total)
    do k = 1, 3
      !$omp parallel do reduction(+:total)
      do i = 1, n
        a(i) = a(i) + k
        total = total + a(i)
      end do
    end do
    !$omp end target
    if (total /= 13*n) error stop 6
  end subroutine
end program
