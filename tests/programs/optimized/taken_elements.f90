! flags: -O2 -march=native
! A branch reads an element and then overwrites it, and the value is used after the branch.
module takers
  implicit none
  integer, parameter :: n = 200
  type :: pair
    integer :: first, second
  end type
  real(8) :: stock(n)
contains
  subroutine take(c, t)
    real(8) :: c, t
    t = c
    c = 0
  end subroutine

  subroutine take_if(wanted, c, t)
    logical :: wanted
    real(8) :: c, t
    if (.not. wanted) return
    t = t + c
    c = 0
  end subroutine

  subroutine take_all(c, t, count)
    integer :: count
    real(8) :: c(count), t
    t = sum(c)
    c = 0
  end subroutine

  elemental subroutine take_word(wanted, word, copy)
    logical, intent(in) :: wanted
    character(4), intent(inout) :: word
    character(4), intent(out) :: copy
    copy = 'none'
    if (.not. wanted) return
    copy = word
    word = 'gone'
  end subroutine

  real(8) function stock_at(i)
    integer :: i
    stock_at = stock(i)
  end function

  subroutine way(which, last, l, c, d)
    integer :: which, last, i
    logical :: l(last)
    real(8) :: c(last), d(last), t
    select case (which)
    case (1)
      do i = 1, last
        t = 1
        if (l(i)) then
          t = c(i)
          c(i) = 0
        end if
        d(i) = t
      end do
    case (2)
      do i = 1, last
        t = 1
        if (l(i)) call take(c(i), t)
        d(i) = t
      end do
    case (3)
      do i = 1, last
        t = 1
        call take_if(l(i), c(i), t)
        d(i) = t - merge(1, 0, l(i))
      end do
    case (4)
      do i = 1, last
        if (l(i)) then
          d(i) = c(i)
          c(i) = 0
        else
          d(i) = 1
        end if
      end do
    case (5)
      i = 0
      do while (i < last)
        i = i + 1
        t = 1
        if (.not. l(i)) go to 10
        t = c(i)
        c(i) = 0
10      d(i) = t
      end do
    case (6)
      stock = c
      do i = 1, last
        t = 1
        if (l(i)) then
          t = stock_at(i)
          stock(i) = 0
        end if
        d(i) = t
      end do
      c = stock
    case (7)
      do i = 1, last
        associate (x => c(i))
          t = 1
          if (l(i)) then
            t = x
            x = 0
          end if
        end associate
        d(i) = t
      end do
    case (8)
      do i = 1, last
        t = 1
        if (l(i)) call take_all(c(i), t, 1)
        d(i) = t
      end do
    end select
  end subroutine

  integer function drained(last, l, counts, pairs, out) result(total)
    integer :: last, counts(last), i
    logical :: l(last)
    type(pair) :: pairs(last), out(last), t
    total = 0
    do i = 1, last
      if (l(i)) then
        total = total + counts(i)
        counts(i) = 0
      end if
    end do
    do i = 1, last
      t = pair(1, 1)
      if (l(i)) then
        t = pairs(i)
        pairs(i) = pair(0, 0)
      end if
      out(i) = t
    end do
  end function
end module

program taken_elements
  use takers
  implicit none
  procedure(way), pointer :: run
  procedure(drained), pointer :: drain
  logical :: l(n)
  real(8) :: c(n), d(n)
  integer :: counts(n), which, i
  type(pair) :: pairs(n), out(n)
  character(4) :: words(n), copies(n)

  l = [(mod(i, 3) == 0, i = 1, n)]
  run => way
  do which = 1, 8
    c = 5
    call run(which, n, l, c, d)
    if (any(d /= merge(5, 1, l)) .or. any(c /= merge(0, 5, l))) error stop which
  end do
  counts = 2
  pairs = pair(3, 4)
  drain => drained
  if (drain(n, l, counts, pairs, out) /= 2 * count(l)) error stop 10
  if (any(out%second /= merge(4, 1, l))) error stop 11
  words = 'word'
  call take_word(l, words, copies)
  if (any(copies /= merge('word', 'none', l))) error stop 12
  print '(a)', 'ok'
end program
