! flags: -march=native
! Searches that test blocks of elements find the right one wherever it is.
program searches
  implicit none
  integer, allocatable :: v(:), m(:, :)
  integer :: n, i, j
  logical :: back
  character(70) :: s
  character(4) :: word

  do n = 0, 70, 7
    v = [(0, i = 1, n)]
    m = spread(v, 2, 3)
    if (any(v > 0) .or. .not. all(m == 0) .or. findloc(v, 1, 1) /= 0 .or. any(findloc(m, 1, back=.true.) /= 0)) error stop 1
    do i = 1, n
      j = min(n, i + 17)
      v = 0; v(i) = 1; v(j) = 1
      m = 0; m(j, 2) = 1; m(i, 3) = 1
      back = mod(i, 2) == 0
      if (.not. any(v > 0) .or. all(m == 0)) error stop 2
      if (findloc(v, 1, 1) /= i .or. findloc(v, 1, 1, back=.true.) /= j .or. findloc(v, 1, 1, back=back) /= merge(j, i, back)) error stop 3
      if (any(findloc(m, 1) /= [j, 2]) .or. any(findloc(m, 1, back=.true.) /= [i, 3])) error stop 4
      if (any(findloc(m, 1, dim=1) /= [0, j, i]) .or. findloc(v(n:1:-1), 1, 1) /= n + 1 - j) error stop 5
      if (count(any(m > 0, 2)) /= merge(1, 2, i == j) .or. any(all(m == 0, 2) .eqv. v > 0)) error stop 6
      if (sum(2*v + 1, mask=v > 0) /= 3*count(v > 0)) error stop 7
    end do
  end do
  do i = 1, 68
    s = repeat('a', 70)
    s(i:i + 2) = 'abc'
    if (index(s, 'ab') /= i .or. index(s, 'abc') /= i .or. index(s, 'abd') /= 0 .or. index(s, 'bc', back=.true.) /= i + 1) error stop 8
    if (scan(s(i:), 'xa') /= 1 .or. verify(s(i + 1:), 'xa') /= 1 .or. scan(s(i:i), 'bc') /= 0) error stop 9
    word = s(i + 1:i + 2)
    if (word /= 'bc' .or. word <= 'b' .or. word >= 'bc!' .or. word <= 'bc'//achar(1) .or. len(s(i - 1 + 1:i + 2)) /= 3) error stop 10
    select case (s(i + 1:i + 1 + mod(i, 2)))
    case ('b  '); j = 0
    case ('bc'); j = 1
    case ('', 'bcd'); j = 2
    end select
    if (j /= mod(i, 2)) error stop 11
  end do
  print *, 'ok'
end program
