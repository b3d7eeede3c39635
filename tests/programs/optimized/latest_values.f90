! flags: -fopenmp -O3 -march=native
! Scalars that only some trips of a loop set keep the value of the last such trip, or what they had.
program latest_values
  implicit none
  integer, parameter :: n = 300
  real(8) :: x(-n:n)
  integer :: first, last, i

  x = [(sin(0.37d0*i*i), i = -n, n)]
  do first = -n, n, 61
    do last = first - 1, n, 23
      call compare(first, last, 0.9d0)
      call compare(first, last, 2d0)
    end do
  end do
  call at_the_ends(-huge(1), 40)
  call at_the_ends(huge(1) - 41, 40)
  print *, 'ok'
contains
  subroutine compare(first, last, limit)
    integer, intent(in) :: first, last
    real(8), intent(in) :: limit
    real(8) :: value, t
    real :: narrow
    integer(8) :: wide
    integer :: i, place, either, above, beyond

    above = findloc(x(first:last) > limit, .true., 1, back=.true.) + first - 1
    beyond = findloc(abs(x(first:last)) > limit, .true., 1, back=.true.) + first - 1
    value = 7; narrow = 7; wide = 7; place = 7; either = 7
    do i = first, last
      t = -x(i)
      if (x(i) > limit) then
        value = t
        narrow = real(t)
        place = 2*i - last
      end if
    end do
    do i = first, last
      if (abs(x(i)) <= limit) cycle
      either = 2
      wide = -2_8**40*i - merge(1, 0, x(i) < 0)
      if (x(i) < 0) either = -1
    end do
    if (above < first) then
      if (value /= 7 .or. narrow /= 7 .or. place /= 7) error stop 1
    else if (value /= -x(above) .or. narrow /= real(-x(above)) .or. place /= 2*above - last) then
      error stop 2
    end if
    if (beyond < first) then
      if (either /= 7 .or. wide /= 7) error stop 3
    else if (either /= merge(-1, 2, x(beyond) < 0) .or. wide /= -2_8**40*beyond - merge(1, 0, x(beyond) < 0)) then
      error stop 4
    end if

    place = first - 1
    !$omp simd lastprivate(conditional: place, value)
    do i = first, last
      if (x(i) > limit) place = i
      if (x(i) > limit) value = x(i)
    end do
    if (place /= above) error stop 5
    place = first - 1
    !$omp parallel do simd lastprivate(conditional: place)
    do i = first, last
      if (x(i) > limit) place = i
    end do
    if (place /= above) error stop 6
    if (above >= first) then
      if (value /= x(above)) error stop 7
    end if
  end subroutine

  subroutine at_the_ends(first, count)
    integer, intent(in) :: first, count
    real :: y(first:first + count), value
    integer :: i, place

    y = 1
    y(first) = 0
    value = 7
    place = 7
    do i = first, first + count
      if (y(i) == 0) then
        value = y(i)
        place = i
      end if
    end do
    if (value /= 0 .or. place /= first) error stop 8
  end subroutine
end program
