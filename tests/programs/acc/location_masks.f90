! flags: -fopenacc -fopenmp
! A mask of MAXLOC or MINLOC that gangs or threads share may be absent, or guard the array's expression.
program location_masks
  implicit none
  integer :: k(500), i
  k = [(mod(7*i, 11), i = 1, size(k))]
  call maybe_masked(k, 3, 11)
  call maybe_masked(k, 6, 11, k < 10)
  call guarded(k)
  print '(a)', 'ok'
contains
  subroutine maybe_masked(k, most, least, mask)
    integer, intent(in) :: k(:), most, least
    logical, intent(in), optional :: mask(:)
    integer :: high(1), low(1)
    !$acc kernels
    high = maxloc(k, mask=mask)
    !$acc end kernels
    !$omp parallel workshare
    low = minloc(k + 1, mask=mask)
    !$omp end parallel workshare
    if (high(1) /= most .or. low(1) /= least) error stop 1
  end subroutine

  subroutine guarded(k)
    integer, intent(in) :: k(:)
    integer :: found
    !$acc kernels
    found = maxloc(100/k, 1, mask=k /= 0)
    !$acc end kernels
    if (found /= 8) error stop 2
  end subroutine
end program
