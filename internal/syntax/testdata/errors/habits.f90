subroutine habits
  if (i = 1) stop           ! error: write ==
  if (i != 1) stop          ! error: "not equal" is /=
  if (i > 1 && j > 1) stop  ! error: .and.
  x = 2^3                   ! error: **
  i += 1                    ! error: i = i + 1
  p.x = 1                   ! error: p%name
  break                     ! error: 'exit'
  solve(x)                  ! error: 'call solve'
  vertex :: p               ! error: type(vertex)
  print *, “hi”             ! error: plain quotes
end
