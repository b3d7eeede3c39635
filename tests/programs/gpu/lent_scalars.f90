! flags: -fopenacc
! A vector loop passes a gang's scalars to a routine that declares no intent: one that it
! reads, one that it uses for its result, and one that a single iteration sets.
subroutine point(n, i, j, square, place)
  !$acc routine seq
  implicit none
  integer :: n, i, j
  real(8) :: square
  complex :: place
  square = real(i, 8)**2 + n
  if (i == 3*j) place = cmplx(i, j)
end subroutine

program lent_scalars
  implicit none
  !$acc routine(point) seq
  integer :: n, i, j
  real(8) :: square, a(300, 110)
  complex :: place, places(110)
  n = size(a, 1)
  !$acc parallel loop gang private(square, place)
  do j = 1, size(a, 2)
    place = -1
    !$acc loop vector
    do i = 1, n
      call point(n, i, j, square, place)
      a(i, j) = square
    end do
    places(j) = place
  end do
  if (any(a /= spread([(i**2 + n, i = 1, n)], 2, size(a, 2)))) error stop 1
  if (any(places(:100) /= [(cmplx(3*j, j), j = 1, 100)]) .or. any(places(101:) /= -1)) error stop 2
  print '(a)', 'ok'
end program
