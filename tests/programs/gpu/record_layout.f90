! flags: -fopenmp --offload-arch=sm_90
! devices: host sim cuda
! expect: pass
! Records with real(10), real(16) and complex(16) members
! have the host's size, alignment and offsets on the device, and copy there bit for bit.
module probes
  implicit none
  type probe
    integer(1) :: tag
    real(16) :: origin
    integer(4) :: hits
    real(10) :: gain
    integer(2) :: zone
    complex(16) :: phase
    real(8) :: reading
  end type
contains
  subroutine record(p, x)
    type(probe), intent(inout) :: p
    real(8), intent(in) :: x
    p%hits = p%hits + p%tag
    p%reading = p%reading + x*p%zone
  end subroutine
end module

program record_layout
  use probes
  implicit none
  integer, parameter :: n = 6
  type(probe) :: bank(n), mirror(n), spare
  integer :: i, bits
  do i = 1, n
    bank(i) = probe(int(i, 1), i/3.0_16, 10*i, i/7.0_10, int(-i, 2), cmplx(i/9.0_16, -i/11.0_16, 16), 0.5d0)
  end do

  !$omp target teams distribute parallel do map(tofrom: bank) map(from: mirror) private(spare)
  do i = 1, n
    call record(bank(i), 2d0)
    spare = bank(i)
    spare%zone = 99
    mirror(n + 1 - i) = spare
  end do
  !$omp target map(from: bits)
  bits = storage_size(bank)
  !$omp end target

  if (bits /= storage_size(spare)) error stop 1
  do i = 1, n
    if (bank(i)%hits /= 11*i .or. bank(i)%reading /= 0.5d0 - 2*i .or. bank(i)%zone /= -i) error stop 2
    associate (m => mirror(n + 1 - i), b => bank(i))
      if (m%tag /= i .or. m%zone /= 99 .or. m%hits /= 11*i .or. m%reading /= b%reading) error stop 3
      if (m%origin /= b%origin .or. m%gain /= b%gain .or. m%phase /= b%phase) error stop 4
      if (abs(3*m%origin - i) > 1e-30_16 .or. abs(7*m%gain - i) > 1e-17_10) error stop 5
    end associate
  end do
  print '(a)', 'ok'
end program
