! Assignments that skip a TRIM or the padding, REPEAT by doubling, and VERIFY against a blank.
program string_copies
  implicit none
  character(*), parameter :: letters = ' ab c    '
  character(:), allocatable :: s
  character(:, kind=4), allocatable :: wide
  integer :: m, n, i

  do m = 0, len(letters)
    do n = 0, 12
      call assign(letters(:m), n)
      s = repeat(letters(:m), n)
      wide = letters(:m)
      wide = repeat(wide, n)
      if (len(s) /= m*n .or. len(wide) /= m*n) error stop 1
      if (any([(s(i*m + 1:i*m + m) /= letters(:m), i=0, n - 1)])) error stop 2
      if (any([(ichar(wide(i:i)) /= ichar(s(i:i)), i=1, m*n)])) error stop 3
      s = repeat(' ', 3*n)//letters(:m)
      if (verify(s, ' ') /= merge(3*n + 2, 0, m > 1) .or. verify(s, ' ') /= verify(s, '  ')) error stop 4
      if (verify(s, ' ', .true.) /= verify(s, '  ', .true.) .or. verify(s, '') /= min(len(s), 1)) error stop 5
    end do
  end do
  print *, 'ok'
contains
  subroutine assign(value, n)
    character(*), intent(in) :: value
    integer, intent(in) :: n
    character(n) :: u
    u = repeat('#', n)
    u = trim(value)
    call expect(u, value)
    u = repeat('#', n)
    u = trim(value)//'.'//trim(value)
    call expect(u, value(:len_trim(value))//'.'//value)
    u = 'x y  '
    call expect(u, 'x y')
    u = trim(u(3:))
    call expect(u, merge('y', ' ', n >= 3))
    u = ' '
    call expect(u, '')
  end subroutine

  subroutine expect(u, start)
    character(*), intent(in) :: u, start
    integer :: i
    do i = 1, len(u)
      if (u(i:i) /= start(i:min(i, len(start)))) error stop 6
    end do
  end subroutine
end program
