! flags: -fopenacc
! devices: host sim
! expect: pass
! Assumed-size, assumed-shape, optional and character dummies can be mapped and privatized.
program main
  implicit none
  integer :: a(10), b(0:4)
  a = 0; b = 1
  call fill(a, 10)
  if (any(a /= [0, 0, 3, 4, 5, 6, 7, 8, 9, 10])) error stop 1
  call add(a, b, 'abc')
  call add(a, b, 'abcde', 100)
  if (a(1) /= 5 + 3 + 5 + 5 + 100 .or. any(b /= 1)) error stop 2
  print '(a)', 'ok'
contains
  subroutine fill(x, n)
    integer :: x(*), n, i
    !$acc data copyout(x(3:n))
    !$acc parallel loop
    do i = 3, n
      x(i) = i
    end do
    !$acc end data
  end subroutine
  subroutine add(x, y, text, extra)
    integer :: x(:), y(2:)
    character(*), intent(in) :: text
    integer, optional :: extra
    integer :: i
    !$acc parallel loop firstprivate(y, text, extra)
    do i = 1, size(x)
      y(2) = 1
      x(i) = x(i) + sum(y(2:6)) + len_trim(text)
      if (present(extra)) x(i) = x(i) + extra
    end do
  end subroutine
end program
