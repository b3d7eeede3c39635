! flags: -fopenmp
! Records from several threads stay whole, and each thread has its own internal files.
program threads
  implicit none
  integer, parameter :: n = 200
  integer :: unit, i, j, row(2, 100)
  logical :: seen(n)
  character(8) :: text

  open (newunit=unit, status='scratch')
  !$omp parallel do private(j, text) num_threads(4)
  do i = 1, n
    write (text, '(i0)') i
    write (unit, *) (text, j, j=1, 100)
  end do
  rewind (unit)
  seen = .false.
  do i = 1, n
    read (unit, *) row
    if (any(row(1, :) /= row(1, 1)) .or. any(row(2, :) /= [(j, j=1, 100)])) error stop 1
    seen(row(1, 1)) = .true.
  end do
  if (.not. all(seen)) error stop 2
  print *, 'ok'
end program
