! flags: -fopenacc -fsanitize=offload
! devices: sim
! expect: report
! stderr: help: add `!.acc update device.u.0,1:4..` before this line
! An update of all of u would undo the device's work in the second turn.
program advice_names_the_section
  implicit none
  real :: u(0:5, 4)
  integer :: turn, j
  u = 0
  !$acc data copy(u)
  do turn = 1, 2
    u(0, :) = turn
    !$acc parallel loop
    do j = 1, 4
      u(1, j) = u(1, j) + u(0, j) ! report: stale-device-read
    end do
  end do
  !$acc end data
end program
