! A procedure starts with quiet flags, adds those it raises to its caller's, and leaves the modes as they were.
program ieee_state
  use ieee_arithmetic
  implicit none
  logical :: raised(3)
  type(ieee_round_type) :: mode
  real(10), volatile :: wide

  call ieee_set_flag(ieee_usual, [.true., .false., .false.])
  call meddle()
  call ieee_get_flag(ieee_usual, raised)
  call ieee_get_rounding_mode(mode)
  if (any(raised .neqv. [.true., .false., .true.]) .or. mode /= ieee_nearest) stop 1

  ! The same goes for real(10), which has a unit of its own.
  call ieee_set_flag(ieee_usual, .false.)
  wide = huge(wide)
  wide = wide*wide
  call divide()
  call ieee_get_flag(ieee_usual, raised)
  if (any(raised .neqv. [.true., .true., .false.])) stop 4
  wide = 1
  wide = wide + epsilon(wide)/8
  if (wide /= 1) stop 5
  print '(a)', 'ok'
contains
  subroutine divide()
    logical :: seen(3)
    call ieee_get_flag(ieee_usual, seen)
    if (any(seen)) stop 6
    call ieee_set_rounding_mode(ieee_up)
    wide = 0
    wide = 1/wide
  end subroutine

  subroutine meddle()
    logical :: seen(3)
    call ieee_get_flag(ieee_usual, seen)
    if (any(seen)) stop 2
    call ieee_set_rounding_mode(ieee_up)
    call ieee_set_flag(ieee_invalid, .true.)
    if (.not. seen(1)) return
    stop 3
  end subroutine
end program
