! devices: host
! Runs of random statements on named and scratch files agree with a model, however the buffers happen to lie.
program random_statements
  implicit none
  integer, parameter :: u = 11, steps = 1500, most = 40000
  character(*), parameter :: path = 'random_statements.dat'
  integer(8) :: seed = 1
  integer :: variant, values(most), i
  character(:), allocatable :: order
  logical :: named

  do variant = 0, 3
    named = variant < 2
    order = trim(merge('native', 'swap  ', mod(variant, 2) == 0))
    call sequential_file(.false.)
    call sequential_file(.true.)
    call stream_file
    call direct_file(3)
    call direct_file(1500)
  end do
  print '(a)', 'ok'

contains

  integer function below(n)
    integer, intent(in) :: n
    seed = mod(seed * 48271, 2147483647_8)
    below = int(mod(seed, int(n, 8)))
  end function

  integer function any_size()
    any_size = below(4)
    if (below(20) == 0) any_size = below(2000)
    if (below(200) == 0) any_size = below(most)
  end function

  subroutine connect(access, form, recl)
    character(*), intent(in) :: access, form
    integer, intent(in), optional :: recl
    if (present(recl) .and. named) open (u, file=path, status='replace', access=access, recl=recl, convert=order)
    if (present(recl) .and. .not. named) open (u, status='scratch', access=access, recl=recl, convert=order)
    if (present(recl)) return
    if (named) open (u, file=path, status='replace', access=access, form=form, convert=order)
    if (.not. named) open (u, status='scratch', access=access, form=form, convert=order)
  end subroutine

  subroutine check_size(expected)
    integer, intent(in) :: expected
    integer :: bytes, details(13)
    inquire (u, size=bytes)
    if (bytes /= expected) error stop 'size'
    if (.not. named .or. below(2) == 0) return
    flush (u)
    call stat(path, details)
    if (details(8) /= expected) error stop 'size on the disk'
  end subroutine

  subroutine sequential_file(formatted)
    logical, intent(in) :: formatted
    integer :: sizes(steps * 20), marks(steps * 20), records, at, step, action, repeats, n, status
    character(most), save :: line
    call connect('sequential', merge('formatted  ', 'unformatted', formatted))
    records = 0
    at = 0
    do step = 1, steps
      action = below(100)
      do repeats = 1, 1 + below(20)
        if (action < 30) then
          if (at < records .and. below(8) > 0) exit
          at = at + 1
          records = at
          n = any_size()
          sizes(at) = n
          marks(at) = 33 + below(90)
          if (formatted) call write_line(repeat(achar(marks(at)), n))
          if (.not. formatted) write (u) (marks(at) + i, i = 1, n)
        else if (action < 75 .and. at < records) then
          at = at + 1
          n = below(sizes(at) + 1)
          if (formatted) then
            n = 2 * n + 1
            read (u, '(a)') line(:min(n, most))
            if (line(:min(n, most)) /= repeat(achar(marks(at)), min(n, sizes(at)))) error stop 'line'
          else
            read (u) values(:n)
            if (any(values(:n) /= [(marks(at) + i, i = 1, n)])) error stop 'record'
          end if
        else if (action < 75) then
          if (formatted) read (u, *, iostat=status)
          if (.not. formatted) read (u, iostat=status)
          if (.not. is_iostat_end(status)) error stop 'end of file'
          backspace (u)
          exit
        else if (action < 90) then
          backspace (u)
          at = max(at - 1, 0)
        else if (action < 92) then
          rewind (u)
          at = 0
        else if (action < 93) then
          endfile (u)
          backspace (u)
          records = at
        else
          call check_size(merge(sum(sizes(:records) + 1), sum(4 * sizes(:records) + 8), formatted))
          exit
        end if
      end do
    end do
    close (u, status='delete')
  end subroutine

  subroutine write_line(text)
    character(*), intent(in) :: text
    integer :: split
    split = below(len(text) + 1)
    if (split > 0) write (u, '(a)', advance='no') text(:split)
    if (below(5) == 0) then
      write (u, '(t1,a)') text(split + 1:)
    else if (split == len(text)) then
      write (u, *)
    else
      write (u, '(a)') text(split + 1:)
    end if
  end subroutine

  subroutine stream_file
    integer, parameter :: room = 5 * most
    integer, save :: model(room + 21 * most)
    integer :: words, at, step, action, repeats, n, status
    call connect('stream', 'unformatted')
    model = 0
    words = 0
    at = 0
    do step = 1, steps
      action = below(100)
      do repeats = 1, 1 + below(20)
        n = 1 + any_size() / 2
        if (below(3) == 0) at = max(at + below(20) - 10, 0)
        if (below(9) == 0 .or. at > room) at = below(min(words + 2000, room))
        if (action < 40) then
          model(at + 1:at + n) = [(below(1000), i = 1, n)]
          write (u, pos=4 * at + 1) model(at + 1:at + n)
          words = max(words, at + n)
        else if (action < 95) then
          read (u, pos=4 * at + 1, iostat=status) values(:n)
          if (status /= merge(-1, 0, at + n > words)) error stop 'end of the stream'
          if (status /= 0) exit
          if (any(values(:n) /= model(at + 1:at + n))) error stop 'stream'
        else if (action < 96 .and. at < words) then
          read (u, pos=4 * at + 1)
          endfile (u)
          model(at + 1:words) = 0
          words = at
          exit
        else
          call check_size(4 * words)
          exit
        end if
        at = at + n
        if (below(9) > 0) cycle
        inquire (u, pos=n)
        if (n /= 4 * at + 1) error stop 'position'
      end do
    end do
    close (u, status='delete')
  end subroutine

  subroutine direct_file(words)
    integer, intent(in) :: words
    integer :: model(words, 60), records, at, step, repeats, n
    logical :: writing
    call connect('direct', 'unformatted', 4 * words)
    model = 0
    records = 0
    at = 0
    do step = 1, steps / 5
      writing = below(2) == 0 .or. records == 0
      do repeats = 1, 1 + below(20)
        at = 1 + mod(at + merge(below(60), 0, below(3) == 0), merge(60, records, writing))
        n = below(words + 1)
        if (writing) then
          model(:, at) = [(merge(below(1000), 0, i <= n), i = 1, words)]
          write (u, rec=at) model(:n, at)
          records = max(records, at)
        else
          read (u, rec=at) values(:n)
          if (any(values(:n) /= model(:n, at))) error stop 'direct record'
        end if
      end do
      inquire (u, nextrec=n)
      if (n /= at + 1) error stop 'next record'
    end do
    call check_size(4 * words * records)
    close (u, status='delete')
  end subroutine
end program
