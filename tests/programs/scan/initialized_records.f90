! flags: -fopenmp
! Items whose type has default values, or allocatable components, in tiles of every small length and in long ones.
program initialized_records
  implicit none
  type pair
    integer :: count = 0
    real(8) :: total = 0
  end type
  type tally
    integer, allocatable :: bins(:)
  end type
  !$omp declare reduction(join:pair:omp_out = pair(omp_out%count + omp_in%count, omp_out%total + omp_in%total))
  !$omp declare reduction(add:tally:omp_out = tally(omp_out%bins + omp_in%bins)) initializer(omp_priv = tally([0, 0]))
  integer :: n
  do n = 0, 300
    call pairs(n)
    call tallies(n)
  end do
  call pairs(40003)
  print '(a)', 'ok'
contains
  subroutine pairs(n)
    integer, intent(in) :: n
    type(pair) :: s, prefixes(n)
    integer :: i
    s = pair(5, 0)
    !$omp parallel do reduction(inscan, join:s) num_threads(2)
    do i = 1, n
      s = pair(s%count + 1, s%total + 2)
      !$omp scan inclusive(s)
      prefixes(i) = s
    end do
    if (any(prefixes%count /= [(5 + i, i=1, n)]) .or. s%total /= 2*n) error stop 1
  end subroutine

  subroutine tallies(n)
    integer, intent(in) :: n
    type(tally) :: s
    integer :: i, prefixes(n)
    s = tally([3, 0])
    !$omp parallel do reduction(inscan, add:s) num_threads(2)
    do i = 1, n
      prefixes(i) = s%bins(1)
      !$omp scan exclusive(s)
      s%bins = s%bins + [1, 2]
    end do
    if (any(prefixes /= [(2 + i, i=1, n)]) .or. s%bins(2) /= 2*n) error stop 2
  end subroutine
end program
