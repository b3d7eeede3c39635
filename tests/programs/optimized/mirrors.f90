! flags: -march=native
! Loops that work inwards from both ends, which meet in the middle or run past it.
program mirrors
  implicit none
  integer :: a(-2:700), b(-2:700), n, i, form

  do n = -1, 690
    do form = 1, 4
      a = [(i, i=-2, 700)]
      b = a
      call inwards(form, a, n)
      do i = 1, merge((n + 3)/2, n/2, form == 4)
        call step(b, i, n - i + merge(1, 2 - form, form == 4))
      end do
      if (any(a /= b)) error stop form
    end do
  end do
  print *, 'ok'
contains
  subroutine step(a, i, j)
    integer, volatile :: a(-2:)
    integer, intent(in) :: i, j
    integer :: t
    t = a(i)
    a(i) = a(j) + 1000
    a(j) = 2*t
  end subroutine

  subroutine inwards(form, a, n)
    integer, intent(in) :: form, n
    integer, intent(inout) :: a(-2:700)
    integer :: i, t
    select case (form)
    case (1)
      do i = 1, n/2
        t = a(i); a(i) = a(n + 1 - i) + 1000; a(n + 1 - i) = 2*t
      end do
    case (2) ! the last trip may use one element twice
      do i = 1, n/2
        t = a(i); a(i) = a(n - i) + 1000; a(n - i) = 2*t
      end do
    case (3) ! the last two may share theirs
      do i = 1, n/2
        t = a(i); a(i) = a(n - i - 1) + 1000; a(n - i - 1) = 2*t
      end do
    case (4)
      do i = 1, (n + 3)/2
        t = a(i); a(i) = a(n + 1 - i) + 1000; a(n + 1 - i) = 2*t
      end do
    end select
  end subroutine
end program
