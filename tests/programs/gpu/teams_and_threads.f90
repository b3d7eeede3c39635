! flags: -fopenmp
! devices: host sim cuda
! expect: pass
! Teams with serial parts, the threads of a block that is no whole number of warps, and what procedures ask of both.
module crews
  use omp_lib
  implicit none
contains
  subroutine share_out(a, total)
    integer, intent(inout) :: a(:), total
    integer :: i
    !$omp do reduction(+:total)
    do i = 1, size(a)
      a(i) = omp_get_num_threads()
      total = total + i*omp_get_level()
      if (omp_get_ancestor_thread_num(1) /= omp_get_thread_num() .or. omp_get_team_size(1) /= 5 .or. .not. omp_in_parallel()) a(i) = 0
    end do
  end subroutine
end module

program main
  use crews
  implicit none
  integer, parameter :: n = 100
  integer :: a(n), grid(n, 3), seen(0:2), i, j, s, last, count, total, teams
  real(8) :: x

  !$omp target teams distribute num_teams(3) private(s) map(from: grid, seen)
  do j = 1, 3
    s = 10*j
    !$omp parallel do num_threads(37) reduction(+:s)
    do i = 1, n
      grid(i, j) = i*j
      s = s + i
    end do
    seen(j - 1) = s + grid(n, j) + omp_get_num_teams()
  end do
  if (any(seen /= [5163, 5273, 5383])) error stop 1

  count = 0
  total = 0
  !$omp target map(tofrom: count, total, a) map(from: last)
  !$omp parallel num_threads(5)
  !$omp critical
  count = count + omp_get_thread_num()
  !$omp end critical
  !$omp barrier
  !$omp single
  count = 2*count
  !$omp end single
  call share_out(a, total)
  !$omp do lastprivate(last) schedule(static, 7)
  do i = n, 1, -3
    last = i + count
  end do
  !$omp end parallel
  !$omp end target
  if (count /= 20 .or. total /= 5050 .or. any(a /= 5) .or. last /= 21) error stop 2

  count = 0
  !$omp target parallel do ordered num_threads(4) map(tofrom: count, a)
  do i = 1, n
    !$omp ordered
    count = count + 1
    a(count) = i
    !$omp end ordered
  end do
  if (any(a /= [(i, i = 1, n)])) error stop 3

  ! Only the device knows how many teams there are to be.
  teams = 3
  x = 0
  !$omp target teams num_teams(teams) map(to: teams) reduction(+:x)
  x = x + omp_get_team_num() + 0.5d0
  !$omp end target teams
  if (x /= 4.5d0) error stop 4

  total = 0
  !$omp target map(tofrom: total)
  !$omp parallel num_threads(2)
  !$omp single
  do i = 1, 4
    !$omp task firstprivate(i)
    !$omp atomic
    total = total + i
    !$omp end task
  end do
  !$omp taskwait
  total = 10*total
  !$omp end single
  !$omp end parallel
  !$omp end target
  if (total /= 100) error stop 5
  print '(a)', 'ok'
end program
