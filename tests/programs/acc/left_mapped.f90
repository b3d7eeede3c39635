! flags: -fopenacc -fopenmp
! devices: sim cuda
! A local variable that is left on the device does not make the next one in its place present.
module fetchers
  implicit none
  type fetcher
    integer :: own(10)
    integer, pointer :: other(:)
  contains
    final :: fetch
  end type
  integer :: fetched = 0
contains
  subroutine fetch(this)
    type(fetcher), intent(inout) :: this
    !$acc exit data copyout(this%own, this%other)
    fetched = sum(this%own) + sum(this%other)
  end subroutine
end module

program left_mapped
  use openacc
  use fetchers
  implicit none
  integer :: turn

  do turn = 1, 4
    call leave(turn, 5000)
  end do
  call leave_to_finalizer()
  if (fetched /= 30) error stop 4
  print *, 'ok'
contains
  subroutine leave_to_finalizer()
    type(fetcher) :: f
    integer, target :: other(10)

    f%own = 0; other = 0
    f%other => other
    !$acc enter data copyin(f%own, other)
    !$acc kernels present(f%own, other)
    f%own = 1
    other = 2
    !$acc end kernels
  end subroutine

  subroutine leave(value, n)
    integer, intent(in) :: value, n
    integer :: small(10), automatic(n), parts(100), by_routine(20), total, i
    integer, allocatable :: grown(:), unused(:)
    integer, save :: kept(3)

    allocate (grown(n), source=value)
    small = value; automatic = value; parts = value; by_routine = value; kept = value
    if (acc_is_present(small) .or. acc_is_present(parts(1:10)) .or. acc_is_present(grown)) error stop 1
    if (acc_is_present(kept) .neqv. value > 1) error stop 2
    !$acc enter data copyin(small, grown, unused, kept, parts(1:10))
    !$acc enter data copyin(small, parts(51:60))
    !$omp target enter data map(to: automatic)
    call acc_copyin(by_routine)
    total = 0
    !$acc parallel loop reduction(+: total) present(small, grown, automatic, by_routine, parts(51:60))
    do i = 1, 10
      total = total + small(i) + grown(i) + automatic(i) + by_routine(i) + parts(50 + i)
    end do
    if (total /= 50*value) error stop 3
  end subroutine
end program
