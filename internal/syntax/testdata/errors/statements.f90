subroutine mistakes
  implicit none
  use m                       ! error: USE must come before IMPLICIT
  integer, alocatable :: a(:) ! error: 'alocatable' is not an attribute
  integer n = 1               ! error: needs '::'
  real, save, save :: s       ! error: SAVE is given twice
  real, intent(sideways) :: t ! error: expected 'in', 'out' or 'inout'
  x = (1 + 2                  ! error: expected ')', but the statement ends
  a(1 = 2                     ! error: expected ',' or ')', found '='
  x = 1 +* 2                  ! error: expected an expression, found '*'
  x = a < b < c               ! error: cannot be chained
  x == 1                      ! error: written with one '='
  x = (i, i = 1, 2)           ! error: expected ')', found '='
  x = b'102'                  ! error: digits in base 2
  print *, 'open              ! error: no closing quote
  print *, “quoted”           ! error: U+201C
  write (1, unit=2) x         ! error: UNIT= is given twice
  allocate (a(1), state=k)    ! error: expected 'stat', 'errmsg'
  format (i5)                 ! error: needs a label
  123456 continue             ! error: between 1 and 99999
  name: x = 1                 ! error: only a construct
  if (x >) then               ! error: expected an expression
  else if (y)                 ! error: expected 'then'
  end if
  where (m)
    call f                    ! error: WHERE can hold only assignments
  end where
  pirnt *, x                  ! error: 'pirnt' does not start a statement
end
subroutine late
  x = 0
  do i = 1, 2
    real z                    ! error: cannot appear inside a DO loop
  end do
  integer k                   ! error: must come before executable statements
  real r
end
subroutine broken(a,, b)      ! error: expected a name
end subroutine broken
