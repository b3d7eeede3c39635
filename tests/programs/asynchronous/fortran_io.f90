! flags:
! devices: host sim cuda
! expect: pass
! Fortran 2018 12.6.2.5, 12.7, 12.10.2: asynchronous WRITE and READ with ID=, finished by WAIT,
! by polling PENDING=, and by REWIND. One read goes to a strided row and outlives the procedure that starts it.
program fortran_io
  implicit none
  integer, parameter :: n = 3000
  integer, asynchronous :: table(3, n)
  integer :: first(n), second(n), back(n)          ! ASYNCHRONOUS by their use below
  integer :: u, id1, id2, k, status
  logical :: busy
  character(9) :: mode
  first = [(k, k = 1, n)]
  second = -3*first
  table = 0
  open(newunit=u, status='scratch', form='unformatted', asynchronous='yes')
  inquire(u, asynchronous=mode)
  if (mode /= 'YES') error stop 1

  write(u, asynchronous='yes', id=id1) first
  write(u, asynchronous='yes', id=id2) second
  wait(u, id=id1)
  first = 0
  rewind(u)
  second = 0

  read(u, asynchronous='yes', id=id1) back
  do
    inquire(u, id=id1, pending=busy)
    if (.not. busy) exit
  end do
  if (any(back /= [(k, k = 1, n)])) error stop 2

  call start(table(2, :), id2)
  back = 0
  wait(u, id=id2, iostat=status)
  if (status /= 0) error stop 3
  if (any(table(2, :) /= [(-3*k, k = 1, n)]) .or. any(table(1:3:2, :) /= 0)) error stop 4
  inquire(u, pending=busy)
  if (busy) error stop 5

  ! The end of the file is reported by the READ or else by the WAIT.
  read(u, asynchronous='yes', iostat=status) back
  if (status == 0) wait(u, iostat=status)
  if (.not. is_iostat_end(status)) error stop 6
  close(u)
  print '(a)', 'ok'
contains
  subroutine start(row, id)
    integer, intent(inout), asynchronous :: row(:)
    integer, intent(out) :: id
    read(u, asynchronous='yes', id=id) row
  end subroutine
end program
