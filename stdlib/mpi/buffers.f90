! What the generated MPI wrappers do with their buffers.
!
! A section with gaps becomes a datatype where the routine allows one. Elsewhere it is staged: the
! library gets a copy, which lives until the call returns or, if that starts a request, until a
! call of the WAIT or TEST family finds the request complete.
module ferry_mpi_buffers
  use, intrinsic :: iso_fortran_env, only: int8, int64
  use ferry_mpi_sections
  implicit none
  private
  public :: descriptor, prepared, prepare, release, release_later, watch_requests, settle_requests, deliver_request

  type :: staged
    type(section) :: home
    integer(int8), allocatable :: copy(:), original(:) ! the original only if the library may write
    integer :: request
    ! While a call may complete the request: the address of its array of requests, and the place in that.
    integer(int64) :: watcher = 0
    integer :: position
    type(staged), pointer :: next => null()
  end type

  ! What the library is given for one buffer.
  type :: prepared
    integer(int64) :: address
    integer :: count, datatype
    logical :: owns_datatype
    type(staged), pointer :: stage
  end type

  type(staged), pointer :: pending => null()
  integer(int64) :: mutex(5) = 0 ! glibc's pthread_mutex_t; seeing that nothing is pending needs no lock

  interface
    subroutine pthread_mutex_lock(mutex) bind(c)
      import
      integer(int64) :: mutex(5)
    end subroutine
    subroutine pthread_mutex_unlock(mutex) bind(c)
      import
      integer(int64) :: mutex(5)
    end subroutine
  end interface

contains

  subroutine prepare(p, array, routine, written, may_stage, count, datatype)
    type(prepared), intent(out) :: p
    type(descriptor), intent(in) :: array
    character(*), intent(in) :: routine
    logical, value :: written, may_stage
    integer, intent(in), optional :: count, datatype
    type(section) :: s
    integer(int64) :: spacing
    p = prepared(array%base, 0, 0, .false., null())
    if (present(count)) p = prepared(array%base, count, datatype, .false., null())
    if (is_adjacent(array) .or. present(count) .and. p%count <= 0) return
    s = section_of(array)
    if (present(count)) then
      if (fits(s, datatype, spacing)) then
        if (count <= bytes_of(s)/spacing) then
          p = prepared(array%base, 1, datatype_of(s, count, datatype, spacing), .true., null())
          return
        end if
        ! A receive may allow for more than will come.
        if (.not. (written .and. may_stage)) call refuse(routine, 'is an array section with fewer elements than the count')
      else if (.not. may_stage) then
        call refuse(routine, 'has gaps that the items of its datatype span; pass the whole array, and let the datatype select')
      end if
    else if (.not. may_stage) then
      call refuse(routine, 'must be contiguous, but is an array section with gaps')
    end if
    allocate(p%stage)
    p%stage%home = s
    allocate(p%stage%copy(bytes_of(s)))
    call gather(s, p%stage%copy)
    if (written) p%stage%original = p%stage%copy
    p%address = loc(p%stage%copy)
  end subroutine

  subroutine refuse(routine, problem)
    character(*), intent(in) :: routine, problem
    error stop 'the buffer of '//routine//' '//problem
  end subroutine

  ! The library keeps a datatype for as long as a transfer needs it.
  subroutine release(p)
    type(prepared), intent(inout) :: p
    integer :: code
    if (p%owns_datatype) call mpi_type_free(p%datatype, code)
    if (associated(p%stage)) call deliver(p%stage)
  end subroutine

  subroutine release_later(p, request, code)
    type(prepared), intent(inout) :: p
    integer, intent(in) :: request, code
    if (associated(p%stage) .and. code == 0) then
      p%stage%request = request
      call pthread_mutex_lock(mutex)
      p%stage%next => pending
      pending => p%stage
      call pthread_mutex_unlock(mutex)
    else
      call release(p)
    end if
  end subroutine

  subroutine deliver(stage)
    type(staged), pointer, intent(inout) :: stage
    if (allocated(stage%original)) call scatter_changes(stage%home, stage%copy, stage%original)
    deallocate(stage)
  end subroutine

  ! Marks the staged buffers of these requests. Once one completes, another thread may be given its handle.
  subroutine watch_requests(requests, count)
    integer, intent(in) :: count, requests(count)
    type(staged), pointer :: stage
    if (.not. associated(pending)) return
    call pthread_mutex_lock(mutex)
    stage => pending
    do while (associated(stage))
      if (stage%watcher == 0) then
        stage%position = findloc(requests, stage%request, 1)
        if (stage%position > 0) stage%watcher = loc(requests)
      end if
      stage => stage%next
    end do
    call pthread_mutex_unlock(mutex)
  end subroutine

  ! Delivers the marked buffers whose handles the library has replaced by MPI_REQUEST_NULL.
  subroutine settle_requests(requests)
    integer, intent(in) :: requests(*)
    type(staged), pointer :: stage, rest, kept
    logical :: complete
    if (.not. associated(pending)) return
    call pthread_mutex_lock(mutex)
    rest => pending
    kept => null()
    do while (associated(rest))
      stage => rest
      rest => stage%next
      complete = .false.
      if (stage%watcher == loc(requests)) then
        complete = requests(stage%position) /= stage%request
        stage%watcher = 0
      end if
      if (complete) then
        call deliver(stage)
      else
        stage%next => kept
        kept => stage
      end if
    end do
    pending => kept
    call pthread_mutex_unlock(mutex)
  end subroutine

  ! Delivers the buffers of a request that is complete, though its handle remains.
  subroutine deliver_request(request)
    integer, intent(in) :: request
    integer :: requests(1)
    requests = request
    call watch_requests(requests, 1)
    requests = not(request)
    call settle_requests(requests)
  end subroutine
end module
