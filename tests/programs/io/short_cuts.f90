! devices: host
! Random statements act alike on two files. The first's may be done without entering Go.
! Those of the second never are, since its unit is a short integer.
program short_cuts
  implicit none
  integer, parameter :: quick = 30, steps = 30000
  integer(2) :: plain = 31
  integer :: seed = 1, step, choice = 0
  integer :: status(2), value(2)
  character(3) :: text(2)

  call compare('sequential', 'formatted')
  call compare('stream', 'formatted')
  call compare('sequential', 'unformatted')
  print *, 'ok'

contains

  integer function random(n)
    integer, intent(in) :: n
    seed = int(mod(seed * 48271_8, 2147483647_8))
    random = mod(seed, n)
  end function

  subroutine compare(access, form)
    character(*), intent(in) :: access, form
    open (quick, file='quick', access=access, form=form, status='replace')
    open (plain, file='plain', access=access, form=form, status='replace')
    do step = 1, steps
      status = 0
      value = 0
      text = '?'
      if (mod(step, 500) == 1) call refill(form == 'formatted')
      if (random(3) == 0) choice = random(40)
      if (choice < 12) then
        call position_or_ask()
      else if (form == 'formatted') then
        call transfer_text(access == 'stream')
      else
        call transfer_record()
      end if
      if (status(1) /= status(2) .or. value(1) /= value(2) .or. text(1) /= text(2)) then
        print *, access, ' ', form, step, choice, status, value, text
        error stop 1
      end if
    end do
    close (quick, status='delete')
    close (plain, status='delete')
  end subroutine

  subroutine refill(formatted)
    logical, intent(in) :: formatted
    integer :: unit, i, j
    do unit = quick, plain
      rewind (unit)
      do i = 1, 900
        if (formatted) write (unit, '(*(a))') (achar(65 + mod(i + j, 26)), j = 1, mod(7 * i, 23))
        if (.not. formatted) write (unit) (i + j, j = 1, mod(7 * i, 23))
      end do
      rewind (unit)
    end do
  end subroutine

  subroutine position_or_ask()
    logical :: opened(2)
    integer(8) :: wide(2)
    select case (choice)
    case (0)
      rewind (quick, iostat=status(1))
      rewind (plain, iostat=status(2))
    case (1)
      flush (quick, iostat=status(1))
      flush (plain, iostat=status(2))
    case (2)
      inquire (quick, size=value(1))
      inquire (plain, size=value(2))
    case (3:5)
      inquire (quick, pos=wide(1), opened=opened(1))
      inquire (plain, pos=wide(2), opened=opened(2))
      if (.not. all(opened)) error stop 2
      value = int(wide)
    case (6)
      inquire (quick, pos=value(1), position=text(1))
      inquire (plain, pos=value(2), position=text(2))
    case default
      backspace (quick, iostat=status(1))
      backspace (plain, iostat=status(2))
    end select
  end subroutine

  subroutine transfer_text(stream)
    logical, intent(in) :: stream
    integer :: pos
    select case (choice)
    case (12:17)
      read (quick, '(a1)', advance='no', iostat=status(1)) text(1)(1:1)
      read (plain, '(a1)', advance='no', iostat=status(2)) text(2)(1:1)
    case (18:20)
      read (quick, '(a)', advance='no', iostat=status(1)) text(1)
      read (plain, '(a)', advance='no', iostat=status(2)) text(2)
    case (21)
      read (quick, '(tl1, a2)', advance='no', iostat=status(1), size=value(1)) text(1)
      read (plain, '(tl1, a2)', advance='no', iostat=status(2), size=value(2)) text(2)
    case (22:24)
      read (quick, '()', iostat=status(1))
      read (plain, '()', iostat=status(2))
    case (25)
      if (.not. stream) return
      pos = random(5000) + 1
      read (quick, '(a)', pos=pos, iostat=status(1)) text(1)
      read (plain, '(a)', pos=pos, iostat=status(2)) text(2)
    case (26)
      if (mod(step, 500) < 400) return
      write (quick, '(a2)', advance='no', iostat=status(1)) 'ab'
      write (plain, '(a2)', advance='no', iostat=status(2)) 'ab'
    case (27)
      if (mod(step, 500) < 400) return
      write (quick, '()', iostat=status(1))
      write (plain, '()', iostat=status(2))
    case default
      read (quick, '(a3)', iostat=status(1)) text(1)
      read (plain, '(a3)', iostat=status(2)) text(2)
    end select
    where (status /= 0 .and. .not. is_iostat_eor(status)) text = '?'
  end subroutine

  subroutine transfer_record()
    if (choice > 13) then
      read (quick, iostat=status(1)) value(1)
      read (plain, iostat=status(2)) value(2)
    else if (mod(step, 500) >= 400) then
      write (quick, iostat=status(1)) step
      write (plain, iostat=status(2)) step
    end if
  end subroutine
end program
