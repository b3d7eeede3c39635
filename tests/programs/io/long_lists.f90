! Unformatted lists of many small items, and scattered elements, hold the bytes that item-by-item statements would.
program long_lists
  implicit none
  type particle
    real(8) :: x(3)
    integer(2) :: id
    character(3) :: tag
    complex :: z
  end type
  integer, parameter :: n = 9001
  type(particle) :: p(n), q(n)
  integer :: grid(7, 5, 2000), back(7, 5, 2000), u, i, j, way, status, k
  integer(1), allocatable :: listed(:), single(:)
  character(13) :: order
  p = [(particle([i, -i, 2*i]/3d0, i, achar(65 + mod(i, 26))//'z', cmplx(i, 1)), i=1, n)]
  grid = reshape([(i, i=1, size(grid))], shape(grid))
  do way = 1, 2
    order = merge('little_endian', 'big_endian   ', way == 1)
    open (newunit=u, status='scratch', access='stream', convert=order)
    write (u) p, (7, 'ab', i*0.5d0, (grid(j, 2, 1), j=1, mod(i, 3)), i=1, n), grid(7:1:-2, 2:4, :)
    call take_bytes(listed)
    open (newunit=u, status='scratch', access='stream', convert=order)
    do i = 1, n
      write (u) p(i)%x, p(i)%id, p(i)%tag, p(i)%z
    end do
    do i = 1, n
      write (u) 7, 'ab', i*0.5d0, grid(:mod(i, 3), 2, 1)
    end do
    write (u) grid(7:1:-2, 2:4, :) + 0
    call take_bytes(single)
    if (size(listed) /= size(single)) error stop 1
    if (any(listed /= single)) error stop 2

    open (newunit=u, status='scratch', form='unformatted', convert=order)
    write (u) p, grid(::3, :, :)
    write (u) p(:10)
    write (u) grid(1, 1, :9)
    write (u) 42
    rewind (u)
    back = 0
    read (u) q, back(::3, :, :)
    if (any(q%x(2) /= p%x(2) .or. q%id /= p%id .or. q%tag /= p%tag .or. q%z /= p%z)) error stop 3
    if (any(back(::3, :, :) /= grid(::3, :, :)) .or. any(back(2::3, :, :) /= 0)) error stop 4
    ! Neither kind of list may read past its record.
    read (u, iostat=status) q
    if (status <= 0) error stop 5
    read (u, iostat=status) back(2, 2, :10)
    if (status <= 0) error stop 6
    read (u) k
    if (k /= 42) error stop 7
    close (u)

    open (newunit=u, status='scratch', access='direct', recl=40, convert=order)
    write (u, rec=2) (i, -i, i=1, 5)
    write (u, rec=1, iostat=status) (i, -i, i=1, 6)
    if (status <= 0) error stop 8
    write (u, rec=1, iostat=status) grid(1, 1, :11)
    if (status <= 0) error stop 9
    read (u, rec=2) back(3, 3, :10)
    if (any(back(3, 3, :10) /= [(i, -i, i=1, 5)])) error stop 10
    close (u)
  end do
  print '(a)', 'ok'
contains
  subroutine take_bytes(bytes)
    integer(1), allocatable, intent(out) :: bytes(:)
    integer :: length
    inquire (u, size=length)
    allocate (bytes(length))
    read (u, pos=1) bytes
    close (u)
  end subroutine
end program
