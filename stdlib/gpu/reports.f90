! How a kernel prints, stops and fails: by leaving records for the runtime, as runtime/abi/gpu.go lays them out.
module ferry_gpu_reports
  use, intrinsic :: iso_c_binding, only: c_f_pointer, c_null_ptr
  implicit none
  private

  type, bind(c) :: report
    integer(4) :: kind, line, col, file_bytes, text_bytes, unused
    integer(8) :: words(3)
  end type
  integer(8), parameter :: report_bytes = 48, ending_bytes = 4096
  integer, parameter :: report_output = 1, report_stop = 2, report_failure = 4, report_error = 5, report_warning = 6

  type, bind(c) :: reports
    integer(8) :: capacity, used, ended
    type(report) :: ending
  end type
  integer(8), parameter :: ending_offset = 24, output_offset = ending_offset + report_bytes + ending_bytes

  type, bind(c) :: site
    integer(8) :: file
    integer(4) :: line, col
  end type

  ! The codes of a plan (runtime/abi/io.go).
  integer, parameter :: stmt_resume = 2
  integer, parameter :: op_end = 0, op_pause = 1, op_specifier = 2, op_batch = 5
  integer, parameter :: in_word = 0, in_plan = 1, adjacent = 3, by_descriptor = 4
  integer, parameter :: complex_type = 4, character_type = 5

  ! A plan that is being copied with all its data. With no address to write to, it is only measured.
  type copier
    integer(8) :: plan, words
    integer(8) :: to = 0, bytes = 0
  end type

  interface
    integer(8) function ferry_gpu_report_area() bind(c)
    end function
    subroutine ferry_gpu_publish() bind(c)
    end subroutine
    subroutine ferry_gpu_trap() bind(c)
    end subroutine
  end interface

contains

  integer function byte_at(address)
    integer(8), value :: address
    integer(1), pointer :: byte
    call c_f_pointer(transfer(address, c_null_ptr), byte)
    byte_at = iand(int(byte), 255)
  end function

  integer(8) function word_at(address)
    integer(8), value :: address
    integer(8), pointer :: word
    call c_f_pointer(transfer(address, c_null_ptr), word)
    word_at = word
  end function

  subroutine set_byte(address, value)
    integer(8), value :: address
    integer, value :: value
    integer(1), pointer :: byte
    call c_f_pointer(transfer(address, c_null_ptr), byte)
    byte = int(value, 1)
  end subroutine

  subroutine copy_bytes(to, from, bytes)
    integer(8), value :: to, from, bytes
    integer(8) :: i
    do i = 0, bytes - 1
      call set_byte(to + i, byte_at(from + i))
    end do
  end subroutine

  integer(8) function text_length(address) result(n)
    integer(8), value :: address
    n = 0
    do while (byte_at(address + n) /= 0)
      n = n + 1
    end do
  end function

  ! Fills in the place of the report at an address, and returns where its text goes.
  integer(8) function begin_report(address, at, file_bytes, text_bytes) result(text)
    integer(8), value :: address, file_bytes, text_bytes
    type(site), intent(in) :: at
    type(report), pointer :: r
    call c_f_pointer(transfer(address, c_null_ptr), r)
    r%line = at%line
    r%col = at%col
    r%file_bytes = int(file_bytes)
    r%text_bytes = int(text_bytes)
    call copy_bytes(address + report_bytes, at%file, file_bytes)
    text = address + report_bytes + file_bytes
  end function

  subroutine finish_report(address, kind, a, b, c)
    integer(8), value :: address, a, b, c
    integer, value :: kind
    type(report), pointer :: r
    call c_f_pointer(transfer(address, c_null_ptr), r)
    r%words(1) = a
    r%words(2) = b
    r%words(3) = c
    call ferry_gpu_publish()
    !$omp atomic write
    r%kind = kind
    call ferry_gpu_publish()
  end subroutine

  ! The first thread to get here reports. The others must not end the kernel before it has.
  subroutine end_program(kind, at, text, text_bytes, a, b, c)
    integer, value :: kind
    type(site), intent(in) :: at
    integer(8), value :: text, text_bytes, a, b, c
    type(reports), pointer :: area
    integer(8) :: address, earlier, file_bytes
    integer :: written
    address = ferry_gpu_report_area()
    call c_f_pointer(transfer(address, c_null_ptr), area)
    !$omp atomic capture
    earlier = area%ended
    area%ended = area%ended + 1
    !$omp end atomic
    if (earlier == 0) then
      file_bytes = 0
      if (at%file /= 0) file_bytes = min(text_length(at%file), ending_bytes/2)
      text_bytes = min(text_bytes, ending_bytes - file_bytes)
      call copy_bytes(begin_report(address + ending_offset, at, file_bytes, text_bytes), text, text_bytes)
      call finish_report(address + ending_offset, kind, a, b, c)
    end if
    do
      !$omp atomic read
      written = area%ending%kind
      if (written /= 0) call ferry_gpu_trap()
    end do
  end subroutine

  subroutine ferry_stop(is_error, has_code, code, text, length, quiet) bind(c)
    integer, value :: is_error, has_code, quiet
    integer(8), value :: code, text, length
    call end_program(report_stop + is_error, site(0, 0, 0), text, length, int(has_code, 8), code, int(quiet, 8))
  end subroutine

  subroutine ferry_fail(at, format, a, b, c) bind(c)
    type(site), intent(in) :: at
    integer(8), value :: format, a, b, c
    call end_program(report_failure, at, format, text_length(format), a, b, c)
  end subroutine

  subroutine ferry_omp_error(at, is_warning, text, length) bind(c)
    type(site), intent(in) :: at
    integer, value :: is_warning
    integer(8), value :: text, length
    integer(8) :: address, offset, file_bytes
    if (is_warning == 0) call end_program(report_error, at, text, length, 0_8, 0_8, 0_8)
    file_bytes = text_length(at%file)
    address = reserve(file_bytes + length, offset)
    if (address == 0) return
    call copy_bytes(begin_report(address, at, file_bytes, length), text, length)
    call finish_report(address, report_warning, 0_8, 0_8, 0_8)
  end subroutine

  ! Returns the address for a report in the output, or 0 if that is full.
  integer(8) function reserve(following, offset) result(address)
    integer(8), value :: following
    integer(8), intent(out) :: offset
    type(reports), pointer :: area
    integer(8) :: bytes
    bytes = iand(report_bytes + following + 7, -8_8)
    address = ferry_gpu_report_area()
    call c_f_pointer(transfer(address, c_null_ptr), area)
    !$omp atomic capture
    offset = area%used
    area%used = area%used + bytes
    !$omp end atomic
    address = merge(address + output_offset + offset, 0_8, offset + bytes <= area%capacity)
  end function

  subroutine ferry_exit(status) bind(c)
    integer, value :: status
    call ferry_stop(0, 1, int(status, 8), 0_8, 0_8, 1)
  end subroutine

  ! The status is what a shell gives for SIGABRT.
  subroutine ferry_abort() bind(c)
    call ferry_exit(134)
  end subroutine

  subroutine put(c, value)
    type(copier), intent(inout) :: c
    integer, value :: value
    if (c%to /= 0) call set_byte(c%to + c%bytes, value)
    c%bytes = c%bytes + 1
  end subroutine

  integer function next_byte(c)
    type(copier), intent(inout) :: c
    next_byte = byte_at(c%plan)
    c%plan = c%plan + 1
  end function

  integer(8) function next_word(c)
    type(copier), intent(inout) :: c
    next_word = word_at(c%words)
    c%words = c%words + 8
  end function

  ! Returns the address of an element, counted from 0, of the array that a descriptor describes.
  integer(8) function element_of(descriptor, number) result(address)
    integer(8), value :: descriptor, number
    integer :: d
    address = word_at(descriptor)
    do d = 1, byte_at(descriptor + 20)
      address = address + mod(number, word_at(descriptor + 24*d + 8))*word_at(descriptor + 24*d + 16)
      number = number/word_at(descriptor + 24*d + 8)
    end do
  end function

  ! Copies one step of a plan, as a step for each element of its datum.
  subroutine copy_step(c, op)
    type(copier), intent(inout) :: c
    integer, value :: op
    integer(8) :: address, bytes, count, i, from
    integer :: specifier, base, kind, form, d
    specifier = 0
    if (op == op_specifier) specifier = next_byte(c)
    base = next_byte(c)
    kind = next_byte(c)
    form = next_byte(c)
    bytes = merge(2*kind, kind, base == complex_type)
    count = 1
    select case (form)
    case (in_word)
      address = c%words
      c%words = c%words + 8
    case (in_plan)
      bytes = 0
      do d = 0, 24, 8
        bytes = bytes + shiftl(int(next_byte(c), 8), d)
      end do
      address = c%plan
      c%plan = c%plan + bytes
    case (by_descriptor)
      address = next_word(c)
      bytes = word_at(address + 8)
      do d = 1, byte_at(address + 20)
        count = count*word_at(address + 24*d + 8)
      end do
    case default
      address = next_word(c)
      if (base == character_type) bytes = kind*next_word(c)
      if (form == adjacent) count = next_word(c)
    end select
    ! The elements of a format are one text.
    if (op == op_specifier) then
      bytes = bytes*count
      count = 1
    end if
    do i = 0, count - 1
      call put(c, op)
      if (op == op_specifier) call put(c, specifier)
      call put(c, base)
      call put(c, kind)
      call put(c, in_plan)
      do d = 0, 24, 8
        call put(c, int(ibits(bytes, d, 8)))
      end do
      from = address + i*bytes
      if (form == by_descriptor) from = element_of(address, i)
      if (c%to /= 0) call copy_bytes(c%to + c%bytes, from, bytes)
      c%bytes = c%bytes + bytes
    end do
  end subroutine

  ! Copies the steps of one call, and returns whether they end the statement.
  logical function copy_plan(c) result(ends)
    type(copier), intent(inout) :: c
    integer(8) :: resume, batch_end
    integer :: op, flags
    op = next_byte(c)
    flags = next_byte(c)
    if (op /= stmt_resume) then
      call put(c, op)
      call put(c, flags)
    end if
    resume = 0
    batch_end = 0
    do
      op = next_byte(c)
      if (op == op_batch) then
        batch_end = 8*next_word(c)
        batch_end = batch_end + c%words
        resume = c%plan
      else if (op > op_pause) then
        call copy_step(c, op)
        cycle
      else if (resume == 0) then
        exit
      end if
      if (c%words < batch_end) then
        c%plan = next_word(c)
      else
        c%plan = resume
        resume = 0
      end if
    end do
    ends = op == op_end
    if (ends) call put(c, op_end)
  end function

  integer function ferry_io(at, plan, words) result(status) bind(c)
    type(site), intent(in) :: at
    integer(8), value :: plan, words
    integer(8), pointer :: statement
    type(copier) :: c
    integer(8) :: address, offset, file_bytes
    logical :: ends
    status = 0
    c = copier(plan, words + 8)
    ends = copy_plan(c)
    file_bytes = text_length(at%file)
    address = reserve(file_bytes + c%bytes, offset)
    call c_f_pointer(transfer(words, c_null_ptr), statement)
    if (byte_at(plan) /= stmt_resume) statement = offset
    if (address == 0) return
    c = copier(plan, words + 8, begin_report(address, at, file_bytes, c%bytes))
    ends = copy_plan(c)
    call finish_report(address, report_output, statement, merge(1_8, 0_8, ends), 0_8)
  end function
end module
