! expect: compile-error
      subroutine areas(arg)
      real a(4), b(4), c, d
      common /one/ c
      common /two/ d
      equivalence (c, d) ! error: join two common blocks
      equivalence (c, a(2)) ! error: before its start
      equivalence (b, arg) ! error: not a dummy
      integer k(3), m(3)
      data k /1, 2/ ! error: too few values
      data m(4) /1/ ! error: outside
      data arg /1.0/ ! error: dummy argument
      twice(x) = 2 * x
      y = twice(1) ! error: must be a scalar real
      return 1 ! error: alternate returns
      end
