! flags: -fopenmp -fopenacc -march=native
! What rearranged loops leave behind: last values, and the results of masked loops and of edges that move.
module last_values
  implicit none
contains
  subroutine privates(a, n)
    integer :: n, i, j
    real :: a(n, n), last, z
    a = 1
    !$omp simd lastprivate(last)
    do j = 1, n
      do i = 2, n
        a(j, i) = a(j, i - 1) + j
        if (i == n - j/2) last = a(j, i)
      end do
    end do
    if (last /= a(n, n - n/2)) error stop 1
    a = 1
    !$omp simd lastprivate(last)
    do j = 1, n
      do i = 2, n
        a(i, j) = a(i - 1, j) + j
        if (i == n - j/2) last = a(i, j)
      end do
    end do
    if (last /= a(n - n/2, n)) error stop 2
    a = 1
    !$acc kernels
    do j = 1, n
      last = 0
      do i = 2, n
        a(j, i) = a(j, i - 1) + j
        if (i == n - j/2) last = a(j, i)
      end do
    end do
    !$acc end kernels
    if (last /= a(n, n - n/2)) error stop 3
    !$omp simd private(z) lastprivate(conditional:last)
    do j = 1, n
      z = n - j
      do while (z*z > 4)
        z = z*0.5 - 0.25
        last = j
      end do
    end do
    if (last /= n - 3) error stop 4
  end subroutine

  subroutine masks(b, n, top)
    integer :: n, i
    integer(1) :: k, top
    real :: b(n), y, z
    do i = 1, n
      y = i
      z = 2*i
      if (y > 50) then
        do while (y*y > 1)
          y = y*0.5 - 0.25
        end do
      end if
      do while (z*z > 1)
        z = z*0.5 - 0.25
      end do
      b(i) = z + y*0
    end do
    if (any(b > 1)) error stop 5
    do i = 1, n
      z = i
      do k = 100, top
        z = z*2 - z + 1
        if (z >= 110) exit
      end do
      b(i) = z
    end do
    if (any(b /= [(min(i + 28, 110), i=1, n)])) error stop 6
  end subroutine

  subroutine edges(a, b, n, absent)
    integer :: n, i, j
    real :: a(n, n), b(n)
    real, optional, allocatable :: absent(:)
    b = [(i, i=1, n)]
    do concurrent(j=1:n, i=1:n)
      a(i, j) = b(min(i + j, n))
    end do
    if (a(3, 4) /= 7 .or. a(3, n - 1) /= n) error stop 7
    do i = 1, n
      a(i, 1) = b(max(i - 1, 1))
      if (present(absent)) a(i, 1) = absent(mod(i, size(absent)) + 1)
    end do
    if (a(1, 1) /= 1 .or. a(n, 1) /= n - 1) error stop 8
  end subroutine

  ! Only the first thread adds to the sum, so the others must not touch it.
  subroutine one_writer(x, n)
    integer :: n, i, round
    real :: x(n), total
    do round = 1, 50
      total = 0
      !$omp parallel do num_threads(2) schedule(static)
      do i = 1, n
        if (i <= n/2) total = total + exp(x(i))
      end do
      if (total /= n/2) error stop 9
    end do
  end subroutine
end module

use last_values
implicit none
real :: a(100, 100), b(100), zeros(200000) = 0
procedure(edges), pointer :: unknown
call privates(a, 100)
call masks(b, 100, 127_1)
nullify (unknown)
if (command_argument_count() == 0) unknown => edges
call unknown(a, b, 100)
call one_writer(zeros, size(zeros))
print *, 'ok'
end
