! A procedure starts with quiet flags, adds those it raises to its caller's, and leaves the modes as they were.
program ieee_state
  use ieee_arithmetic
  implicit none
  logical :: raised(3)
  type(ieee_round_type) :: mode

  call ieee_set_flag(ieee_usual, [.true., .false., .false.])
  call meddle()
  call ieee_get_flag(ieee_usual, raised)
  call ieee_get_rounding_mode(mode)
  if (any(raised .neqv. [.true., .false., .true.]) .or. mode /= ieee_nearest) stop 1
  print '(a)', 'ok'
contains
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
