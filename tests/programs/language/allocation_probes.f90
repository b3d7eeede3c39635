! ALLOCATE with STAT= says whether there is room, even for an array that is then never used.
program allocation_probes
  implicit none
  integer(8), parameter :: too_many = 2_8**57
  real(8), allocatable :: a(:)
  real(8), pointer :: p(:)
  character(:), allocatable :: text
  integer(8) :: n
  integer :: status

  allocate (a(too_many), stat=status)
  if (status == 0 .or. allocated(a)) error stop 1
  allocate (p(too_many), stat=status)
  if (status == 0) error stop 2
  allocate (character(too_many) :: text, stat=status)
  if (status == 0) error stop 3

  n = too_many
  do while (.not. fits(n))
    n = n/2
  end do
  if (n == too_many .or. n < 1000) error stop 4
  print '(a)', 'ok'
contains
  logical function fits(count)
    integer(8), intent(in) :: count
    real(8), allocatable :: trial(:)
    integer :: status
    allocate (trial(count), stat=status)
    fits = status == 0
  end function
end program
