! A procedure begins with quiet flags, and gives back its caller's flags and modes.
program ieee_procedure
  use, intrinsic :: ieee_arithmetic
  implicit none
  logical :: flags(3)
  type(ieee_round_type) :: mode
  call ieee_set_flag(ieee_overflow, .true.)
  call meddle()
  call ieee_get_flag(ieee_usual, flags)
  if (any(flags .neqv. [.true., .false., .true.])) error stop 'flags on return'
  call ieee_get_rounding_mode(mode)
  if (mode /= ieee_nearest) error stop 'mode on return'
  call ieee_set_flag(ieee_all, .false.)
  print '(a)', 'ok'
contains
  subroutine meddle()
    logical :: raised(3)
    call ieee_get_flag(ieee_usual, raised)
    if (any(raised)) error stop 'flags on entry'
    call ieee_set_rounding_mode(ieee_up)
    call ieee_set_flag(ieee_invalid, .true.)
    if (.not. raised(1)) return
    error stop 'not reached'
  end subroutine
end program
