! flags: -fopenacc
! devices: host sim
! expect: pass
! Every operator and type reduces, on loops and on the construct, in scalars, arrays and sections.
program main
  implicit none
  integer, parameter :: n = 20000
  integer :: i, j, total, top, low, all_bits, any_bits, odd_bits, bins(0:3), part(6), rows(50)
  integer, allocatable :: heap(:)
  real(8) :: product_of
  complex :: z
  logical :: every, some, same, differs
  total = 5; top = -huge(1); low = 7; all_bits = -1; any_bits = 0; odd_bits = 0
  product_of = 3; z = (1, 1); every = .true.; some = .false.; same = .true.; differs = .false.
  !$acc parallel loop reduction(+:total, z) reduction(max:top) reduction(min:low) reduction(*:product_of) &
  !$acc reduction(iand:all_bits) reduction(ior:any_bits) reduction(ieor:odd_bits) &
  !$acc reduction(.and.:every) reduction(.or.:some) reduction(.eqv.:same) reduction(.neqv.:differs)
  do i = 1, n
    total = total + i
    z = z + (1, -1)
    top = max(top, -i)
    low = min(i + 10, low)
    if (mod(i, 5000) == 0) product_of = product_of*2
    all_bits = iand(all_bits, ior(i, 64))
    any_bits = ior(any_bits, iand(i, 6))
    odd_bits = ieor(odd_bits, i)
    every = every .and. i > 0
    some = some .or. i == n - 1
    same = same .eqv. i /= 3
    differs = differs .neqv. i == n
  end do
  if (total /= 5 + n*(n + 1)/2 .or. top /= -1 .or. low /= 7 .or. product_of /= 48) error stop 1
  if (z /= cmplx(1 + n, 1 - n) .or. all_bits /= 64 .or. any_bits /= 6 .or. odd_bits /= n) error stop 2
  if (.not. every .or. .not. some .or. same .or. .not. differs) error stop 3

  bins = 1; part = 1
  allocate(heap(-1:1), source=2)
  !$acc parallel loop reduction(+:bins, heap, part(2:3))
  do i = 1, n
    bins(mod(i, 4)) = bins(mod(i, 4)) + 1
    heap(mod(i, 2) - 1) = heap(mod(i, 2) - 1) + 1
    part(2 + mod(i, 2)) = part(2 + mod(i, 2)) + 1
  end do
  if (any(bins /= 1 + n/4) .or. any(heap /= [2 + n/2, 2 + n/2, 2])) error stop 4
  if (any(part /= [1, 1 + n/2, 1 + n/2, 1, 1, 1])) error stop 5

  !$acc parallel loop gang private(total)
  do j = 1, size(rows)
    total = j
    !$acc loop vector reduction(+:total)
    do i = 1, 1000
      total = total + 2
    end do
    rows(j) = total
  end do
  if (any(rows /= [(2000 + j, j = 1, size(rows))])) error stop 6

  total = 0
  !$acc parallel copy(total)
  !$acc loop gang reduction(+:total)
  do i = 1, n
    total = total + 1
  end do
  !$acc loop gang reduction(+:total)
  do i = 1, n
    total = total + 2
  end do
  !$acc end parallel
  if (total /= 3*n) error stop 7

  total = 1
  !$acc serial loop reduction(+:total)
  do i = 1, 10
    total = total + i
  end do
  if (total /= 56) error stop 8
  print '(a)', 'ok'
end program
