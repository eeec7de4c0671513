! Arguments by reference, shapes that a callee sees differently, and storage that it names.
! inputs: 0 | 1
module store
  implicit none
  integer, parameter :: rows = 12, columns = 1500
  integer, allocatable :: field(:, :)
  integer :: scratch(rows)
  logical :: verbose = .false.
contains
  subroutine scale_column(j)
    integer, intent(in) :: j
    integer :: i
    do i = 1, size(field, 1)
      field(i, j) = field(i, j) * 3 + i + j
    end do
  end subroutine

  subroutine smooth(column)
    integer, intent(inout) :: column(:)
    integer :: i
    do i = 2, size(column)
      column(i) = column(i) + column(i - 1) / 2
    end do
  end subroutine

  integer function from_scratch()
    from_scratch = sum(scratch)
  end function
end module

subroutine bump(values, n, by)
  integer :: n, by, values(n), i
  do i = 1, n
    values(i) = values(i) * 2 + by
  end do
end subroutine

subroutine by_columns(a, m, n, length)
  integer :: m, n, length, a(m, n), j
  ! expect: proved
  do j = 1, n
    call bump(a(1, j), m, j)
  end do
  ! expect: guarded.*length
  do j = 1, n - 1
    call bump(a(1, j), length, j + 1)
  end do
end subroutine

subroutine assigned(totals, length, allocated_length)
  use store
  integer :: totals(columns), length, allocated_length, values(length), i, j
  integer, allocatable :: row(:)
  allocate (row(allocated_length))
  ! expect: guarded.*private\(.*row
  do j = 1, columns
    do i = 1, length
      values(i) = i * j
    end do
    row = values(length:1:-1)
    call smooth(row)
    totals(j) = totals(j) + row(2) + size(row)
  end do
end subroutine

subroutine report(j)
  integer :: j
  print *, j
end subroutine

program main
  use store
  implicit none
  integer :: fixed(rows, 3, columns), work(rows), totals(columns), last, extra, i, j, k, n
  common /kept/ work, last
  character(8) :: argument
  extra = 0
  call get_command_argument(1, argument)
  if (argument /= '') read (argument, *) extra
  verbose = extra > 0
  allocate (field(rows, columns))
  field = 1
  fixed = 2
  n = rows - extra

  ! expect: proved
  do j = 1, columns
    call scale_column(j)
  end do
  ! expect: proved
  do j = 1, columns
    call smooth(field(:, j))
  end do
  call by_columns(field, rows, columns, rows + extra)
  ! expect: only the run shows
  do j = 1, columns - 1
    call bump(field(1, j), rows + extra, j)
  end do

  ! No test may name the size that the array happens to have.
  ! expect: proved
  do j = 1, columns
    do k = 1, 3
      do i = 1, n
        fixed(i, k, j) = fixed(i, k, j) + i * j
      end do
    end do
  end do
  ! expect: proved.*lastprivate\(last, work\)
  do j = 1, columns
    do i = 1, n
      last = i + j
      work(i) = fixed(i, 2, j) + last
    end do
    call bump(work, n, j)
    totals(j) = sum(work(1:n))
  end do
  ! expect: proved.*tbda_last_scratch
  do j = 1, columns
    scratch = j
    totals(j) = totals(j) + from_scratch()
  end do
  ! expect: guarded.*verbose
  do j = 1, columns
    if (verbose) call report(j)
    call bump(fixed(1, 1, j), rows, j)
    if (totals(j) < 0) stop 3
  end do
  call assigned(totals, 12, n)
  print *, sum(int(field, 8)), sum(int(fixed, 8)), sum(int(totals, 8)), work, last
end program
