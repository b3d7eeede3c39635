! A missing update, which goes unseen wherever host and device share their memory.
! The sim device has a memory of its own, as a GPU does, so it shows the mistake:
!
!   ferry -fopenacc forgotten_update.f90 -o forgotten_update
!   FERRY_DEVICE=host ./forgotten_update     sees 1000, by luck
!   FERRY_DEVICE=sim ./forgotten_update      sees 0, as on a GPU
!
! flags: -fopenacc
! devices: sim
program forgotten_update
  implicit none
  integer :: counts(1000), i

  counts = 0
  !$acc data copyin(counts)

  !$acc parallel loop
  do i = 1, size(counts)
    counts(i) = counts(i) + 1
  end do

  ! The mistake: the loop changed the device's copy, and this reads the host's.
  print '(a,i0)', 'Without an update, the host sees ', sum(counts)

  ! The cure.
  !$acc update self(counts)
  print '(a,i0)', 'After an update, the host sees ', sum(counts)

  !$acc end data
end program forgotten_update
