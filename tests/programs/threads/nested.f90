! flags: -fopenmp
! expect: pass
! A region inside another sees its own team, and leaves the outer one as it was.
module nested_work
  use omp_lib
  implicit none
contains
  subroutine increment(a)
    !$omp declare target
    integer, intent(inout) :: a(:)
    integer :: i
    !$omp do
    do i = 1, size(a)
      a(i) = a(i) + 1
    end do
  end subroutine increment
end module nested_work

program nested
  use nested_work
  implicit none
  integer :: a(10, 0:2), seen(0:4), me, i, count

  a = 0
  !$omp parallel num_threads(3) private(me, i)
  me = omp_get_thread_num()
  call on_device(a(:, me))
  !$omp parallel if(.false.)
  if (omp_get_level() /= 2 .or. omp_get_num_threads() /= 1) error stop 1
  call increment(a(:, me))
  !$omp end parallel
  if (omp_get_thread_num() /= me .or. omp_get_level() /= 1) error stop 2
  !$omp end parallel
  if (any(a /= 3)) error stop 3

  seen = 0
  !$omp target teams num_teams(5) map(tofrom: seen)
  !$omp parallel
  !$omp masked
  seen(omp_get_team_num()) = seen(omp_get_team_num()) + omp_get_num_teams()
  !$omp end masked
  !$omp end parallel
  !$omp end target teams
  if (any(seen /= 5) .or. omp_get_num_teams() /= 1) error stop 4

  call omp_set_max_active_levels(2)
  count = 0
  !$omp parallel num_threads(2)
  !$omp parallel num_threads(3)
  !$omp critical (counting)
  count = count + 1
  !$omp end critical (counting)
  !$omp barrier
  !$omp single
  !$omp critical (counting)
  count = count + 100
  !$omp end critical (counting)
  !$omp end single
  !$omp end parallel
  !$omp end parallel
  if (count /= 206) error stop 5
  print '(a)', 'ok'
contains
  subroutine on_device(column)
    integer, intent(inout) :: column(:)
    integer :: j
    !$omp target
    call increment(column)
    !$omp end target
    !$omp target teams distribute parallel do
    do j = 1, size(column)
      column(j) = column(j) + 1
    end do
  end subroutine on_device
end program nested
