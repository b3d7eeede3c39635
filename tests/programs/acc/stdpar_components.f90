! flags: -stdpar
! DO CONCURRENT maps the components that it uses.
module meshes
  implicit none
  type cell
    real, allocatable :: u(:)
    real, pointer :: weight(:) => null()
  end type
  type mesh
    type(cell), allocatable :: cells(:)
    type(cell) :: edge
  end type
contains
  pure real function total(c)
    class(cell), intent(in) :: c
    total = sum(c%u)
  end function
  subroutine scale_cell(m, k, absent)
    type(mesh), intent(inout) :: m
    integer, intent(in) :: k
    type(cell), optional :: absent
    integer :: i
    do concurrent (i = 1:3)
      if (k > 0) m%cells(k)%u(i) = m%cells(k)%u(i)*m%cells(k)%weight(i)
      if (present(absent)) absent%u(i) = 0
    end do
  end subroutine
end module

program stdpar_components
  use meshes
  implicit none
  type(mesh) :: m
  real :: totals(4)
  integer :: i, k
  allocate (m%cells(4), m%edge%u(3))
  allocate (m%edge%weight(3), source=2.)
  do k = 1, 4
    allocate (m%cells(k)%u(3))
  end do
  m%cells(2)%weight => m%edge%weight

  do concurrent (i = 1:3)
    m%edge%u(i) = i*m%edge%weight(i)
  end do
  if (any(m%edge%u /= [2, 4, 6])) error stop 1
  do concurrent (k = 1:4, i = 1:3)
    m%cells(k)%u(i) = k*m%edge%u(i)
  end do
  call scale_cell(m, 2)
  call scale_cell(m, -100000000)
  do concurrent (k = 1:4)
    totals(k) = total(m%cells(k))
  end do
  if (any(totals /= [12, 48, 36, 48]) .or. any(m%cells(2)%u /= [8, 16, 24])) error stop 2
  print '(a)', 'ok'
end program
