! flags: -fopenmp
! Ordered loops and constructs in procedures that one thread or several may call.
module in_order
  implicit none
  integer :: seen(200), taken = 0
contains
  subroutine note(i)
    integer, intent(in) :: i
    !$omp ordered
    taken = taken + 1
    seen(taken) = i
    !$omp end ordered
  end subroutine

  subroutine sweep(n, last)
    integer, intent(in) :: n
    integer, intent(inout) :: last
    integer :: i, j
    !$omp do ordered schedule(dynamic, 3) lastprivate(last)
    do i = 1, n
      last = i
      if (mod(i, 5) == 0) cycle
      call note(i)
    end do
    !$omp do ordered collapse(2) schedule(static, 1)
    do i = 1, n
      do j = 1, 2
        !$omp ordered
        taken = taken + 1
        seen(taken) = 100*i + j
        !$omp end ordered
      end do
    end do
  end subroutine

  subroutine check(n, last)
    integer, intent(in) :: n, last
    integer :: i, j
    associate (expected => [pack([(i, i=1, n)], [(mod(i, 5) /= 0, i=1, n)]), ((100*i + j, j=1, 2), i=1, n)])
      if (taken /= size(expected)) error stop 1
      if (any(seen(:taken) /= expected)) error stop 2
    end associate
    if (n > 0 .and. last /= n) error stop 3
    taken = 0
  end subroutine
end module

program ordered_orphans
  use in_order
  implicit none
  integer :: n, threads, last, i
  last = 0
  do n = 0, 40, 20
    call sweep(n, last)
    call check(n, last)
    do threads = 1, 3
      last = 0
      !$omp parallel num_threads(threads)
      call sweep(n, last)
      !$omp end parallel
      call check(n, last)
    end do
  end do

  ! A team of one inside an iteration has turns of its own.
  !$omp parallel do ordered num_threads(3) schedule(static, 1)
  do i = 1, 6
    !$omp ordered
    !$omp parallel num_threads(1)
    call sweep(i, last)
    !$omp end parallel
    call check(i, last)
    !$omp end ordered
  end do
  if (last /= 6) error stop 4
  print '(a)', 'ok'
end program
