! expect: compile-error
program control
  implicit none
  integer :: i, k(3)
  real :: x, v(3)

  do i = 1, 3
    i = i + 1 ! error: the index of a loop that is running
  end do
  do i = 1, 3, 0 ! error: cannot be zero
  end do
  exit ! error: not inside a loop
  outer: do
    cycle inner ! error: not inside a construct named 'inner'
  end do outer
  go to 99 ! error: the label 99
  go to 10 ! error: would enter a block
  do while (i > 0)
10  continue ! note
  end do
  select case (i)
  case (1:5) ! note
  case (5) ! error: overlaps
  case (i) ! error: must be a constant
  case ('a') ! error: must be integer
  end select
  select case (x) ! error: not real\(4\)
  case default
  end select
  where (x > 0) v = 0 ! error: must be a logical array
  where (k > 0) x = 0 ! error: only to arrays
  associate (twice => 2 * x)
    twice = 0 ! error: stands for an expression
  end associate
end program
