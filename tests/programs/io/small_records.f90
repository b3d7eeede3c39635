! flags: -fopenmp
! devices: host
! Runs of small unformatted statements bypass most of the runtime, and must still mix with all others.
program small_records
  implicit none
  integer, parameter :: n = 20000
  real(8), allocatable :: values(:)
  complex(8) :: z
  character(5) :: word
  integer :: i, k, m, u, status, seen(n)
  integer(8) :: bytes

  values = [(real(i, 8), i = 1, 40)]
  ! These two units compete for one window.
  open (11, status='scratch', form='unformatted')
  open (75, status='scratch', access='stream')
  do i = 1, n
    write (11) i, mod(i, 40), values(:mod(i, 40)), cmplx(i, -i, 8), 'hello'
    if (mod(i, 100) < 3) write (75) i, values(3:1:-2)
  end do
  inquire (75, size=bytes)
  if (bytes /= 600 * 20) error stop 'size of the stream'
  rewind (11)
  do i = 1, n
    if (mod(i, 7) == 0) then
      read (11) k
    else
      values = 0
      read (11) k, m, values(:m), z, word
      if (nint(sum(values)) /= m * (m + 1) / 2 .or. nint(z%im) /= -i .or. word /= 'hello') error stop 'values'
    end if
    if (k /= i) error stop 'order'
  end do
  read (11, iostat=status) k
  if (.not. is_iostat_end(status)) error stop 'end of file'

  rewind (11)
  read (11) k
  read (11, iostat=status) k, m, values
  if (status <= 0) error stop 'short record'
  write (11) -1
  write (11) -2
  backspace (11)
  read (11) k
  read (11, iostat=status) m
  if (k /= -2 .or. .not. is_iostat_end(status)) error stop 'a write ends the file'

  open (newunit=u, status='scratch', form='unformatted')
  !$omp parallel do num_threads(4)
  do i = 1, n
    write (u) i, -i
  end do
  rewind (u)
  seen = 0
  !$omp parallel do num_threads(4) private(k, m)
  do i = 1, n
    read (u) k, m
    seen(k) = k + m + 1
  end do
  if (any(seen /= 1)) error stop 'threads'
  print '(a)', 'ok'
end program
