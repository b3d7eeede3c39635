! flags: -fopenmp
! expect: pass
! Each schedule runs every iteration once, whether there are fewer iterations than threads or none.
program schedules
  use omp_lib
  implicit none
  integer, parameter :: sizes(5) = [0, 1, 2, 10, 1001], teams(3) = [1, 3, 7]
  integer :: hits(1001), owner(1001), order(1001)
  integer :: t, s, n, i, last, next

  call omp_set_schedule(omp_sched_dynamic, 5)
  do t = 1, size(teams)
    call omp_set_num_threads(teams(t))
    do s = 1, size(sizes)
      n = sizes(s)
      hits = 0
      next = 0
      !$omp parallel
      !$omp do schedule(static)
      do i = 1, n
        hits(i) = hits(i) + 1
      end do
      !$omp do schedule(static, 3)
      do i = 1, n
        hits(i) = hits(i) + 1
        owner(i) = omp_get_thread_num() - mod((i - 1)/3, omp_get_num_threads())
      end do
      !$omp do schedule(guided, 2)
      do i = n, 1, -1
        hits(i) = hits(i) + 1
      end do
      !$omp do schedule(runtime)
      do i = 1, n
        hits(i) = hits(i) + 1
      end do
      !$omp do schedule(dynamic) lastprivate(last)
      do i = 2, 2*n, 2
        hits(i/2) = hits(i/2) + 1
        last = i
      end do
      !$omp do schedule(dynamic, 2) ordered
      do i = 1, n
        if (mod(i, 3) == 0) cycle
        !$omp ordered
        next = next + 1
        order(next) = i
        !$omp end ordered
      end do
      call orphaned(hits, n)
      !$omp end parallel
      call orphaned(hits, n)
      if (any(hits(:n) /= 7) .or. any(hits(n + 1:) /= 0)) error stop 1
      if (any(owner(:n) /= 0)) error stop 2
      if (n > 0 .and. last /= 2*n) error stop 3
      if (next /= n - n/3) error stop 4
      if (any(order(2:next) <= order(:next - 1))) error stop 5
    end do
  end do
  print '(a)', 'ok'
contains
  subroutine orphaned(a, m)
    integer, intent(inout) :: a(:)
    integer, intent(in) :: m
    integer :: j
    !$omp do
    do j = 1, m
      a(j) = a(j) + 1
    end do
  end subroutine orphaned
end program schedules
