! Namelist input of sections and components, and output that can be read back.
program namelists
  implicit none
  type :: species
    character(4) :: name = ''
    real :: charge(2) = 0
  end type
  type(species) :: ions(0:1)
  integer :: steps = 0, grid(2, 2) = 0, unit
  real(8) :: dt = 0
  logical :: restart = .false.
  complex :: z = 0
  character(6) :: title = 'abcdef'
  namelist /run/ steps, dt, restart, z, title, grid, ions

  open (newunit=unit, status='scratch')
  write (unit, '(a)') '&other steps=1 /', '! a comment', '&RUN Steps = 10, dt=2.5d-1 ! another', &
    ' restart=.true. z=(1,-1) title(2:3)="''!"', ' grid(:,2)=2*7 grid(2,1)=3', &
    ' ions(0)="Na", 1, 2 ions(1)%charge(2)=-1', '/'
  rewind (unit)
  read (unit, nml=run)
  write (*, nml=run)

  rewind (unit)
  write (unit, nml=run)
  grid = 0
  ions = species()
  rewind (unit)
  read (unit, run)
  print *, grid, ions
end program
