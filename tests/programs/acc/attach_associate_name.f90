! flags: -fopenacc
! attach and detach see through an associate name to the pointer that it stands for.
program attach_associate_name
  implicit none
  type field
    integer, pointer :: values(:)
  end type
  type(field) :: fields(2)
  integer :: k, total
  do k = 1, 2
    allocate (fields(k)%values(3), source=k)
    !$acc enter data copyin(fields(k)%values)
  end do
  !$acc enter data copyin(fields)
  do k = 1, 2
    associate (values => fields(k)%values)
      !$acc enter data attach(values)
    end associate
  end do
  !$acc serial copyout(total)
  total = sum(fields(1)%values) + sum(fields(2)%values)
  !$acc end serial
  if (total /= 9) error stop 1
  print '(a)', 'ok'
end program
