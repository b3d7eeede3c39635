! flags: -fopenmp
! Dynamic loops of many chunks, which the threads take from several counters: each iteration runs once, time after time.
module counting
  use omp_lib
  implicit none
  integer, parameter :: most = 3000
  integer :: runs(most), owner(most)
contains
  subroutine visit(i)
    integer, intent(in) :: i
    !$omp atomic
    runs(i) = runs(i) + 1
    owner(i) = omp_get_thread_num()
  end subroutine

  subroutine orphaned(n, chunk)
    integer, intent(in) :: n, chunk
    integer :: i
    !$omp do schedule(dynamic, chunk)
    do i = 1, n
      call visit(i)
    end do
  end subroutine

  subroutine check(n, chunk, code)
    integer, intent(in) :: n, chunk, code
    integer :: i
    !$omp single
    if (any(runs(:n) /= 1) .or. any(runs(n + 1:) /= 0)) error stop code
    if (any([(owner(i) /= owner(i - mod(i - 1, chunk)), i = 1, n)])) error stop code + 10
    runs = 0
    !$omp end single
  end subroutine
end module

program striped_chunks
  use counting
  implicit none
  integer, parameter :: lengths(*) = [0, 1, 17, 24, 25, 97, 256, 1023, 1024, most], teams(*) = [1, 2, 3, 11]
  integer :: team, k, n, chunk, i, j, me, before, last

  runs = 0
  do team = 1, size(teams)
    !$omp parallel num_threads(teams(team)) private(k, n, chunk, me, before)
    me = omp_get_thread_num()
    do k = 1, size(lengths)
      n = lengths(k)
      chunk = 1 + mod(k + team, 3)
      !$omp do schedule(dynamic)
      do i = n, 1, -1
        call visit(i)
      end do
      call check(n, 1, 1)
      call orphaned(n, chunk)
      call check(n, chunk, 2)
      call omp_set_schedule(omp_sched_dynamic, chunk)
      !$omp do schedule(runtime)
      do i = 1, n
        call visit(i)
      end do
      call check(n, chunk, 3)
      ! A light body gets several chunks at a time.
      !$omp do schedule(dynamic, chunk)
      do i = 1, n
        runs(i) = runs(i) + 1
        owner(i) = me
      end do
      call check(n, chunk, 4)
    end do
    before = 0
    !$omp do schedule(monotonic: dynamic)
    do i = 1, most
      if (i < before) error stop 5
      before = i
      if (me == 0) call visit(i)
    end do
    !$omp end parallel

    runs = 0
    !$omp parallel do num_threads(teams(team)) schedule(dynamic) collapse(2)
    do j = 0, 29
      do i = 1, 100
        call visit(100*j + i)
      end do
    end do
    call check(most, 1, 6)
    !$omp parallel do num_threads(teams(team)) schedule(dynamic) lastprivate(last)
    do i = 1, most
      call visit(i)
      last = i
    end do
    call check(most, 1, 7)
    if (last /= most) error stop 8
  end do
  print *, 'ok'
end program
