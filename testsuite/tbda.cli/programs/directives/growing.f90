! Sums into dummy arguments of assumed size. All terms are whole, so that no order rounds.
! With the last input the copies come to outweigh the loop, and so the second step is serial.
! inputs: 0 1 | 1 1 | 2000 -1 | 2000 3 | 30 2000
subroutine chain(force, node, x, n)
  real(8) force(*), x(8, *)
  integer node(*), i
  save
  ! expect: guarded
  do i = 1, n
    force(node(i)) = force(node(i)) + x(1, i) + sum(x(:, i))
    force(node(i) + 1) = force(node(i) + 1) - x(2, i)
  end do
end

subroutine rows(force, counts, m, node, x, n, k)
  real(8) force(m, *), x(8, *)
  integer counts(*), node(*), i, j
  ! expect: guarded.*tbda_length_force
  do i = 1, n
    j = node(i)
    counts(j) = counts(j) + i
    do k = 1, m
      force(k, j) = force(k, j) + x(k, i) * sum(x(:, i))
    end do
  end do
end

subroutine other_shapes(from_zero, old, flat, node, x, n)
  real(8) from_zero(0:*), old(1), flat(3, *), x(8, *)
  integer node(*), i
  ! expect: declined
  do i = 1, n
    from_zero(node(i) - 1) = from_zero(node(i) - 1) + x(1, i) + sum(x(:, i))
  end do
  ! expect: declined
  do i = 1, n
    old(node(i)) = old(node(i)) + size(old) + sum(x(:, i))
  end do
  ! expect: declined
  do i = 1, n
    flat(node(i), 1) = flat(node(i), 1) + x(1, i) + sum(x(:, i))
  end do
end

subroutine other_statements(force, node, x, n)
  real(8) force(*), x(8, *), total
  integer node(*), i
  ! expect: declined
  do i = 1, n
    if (x(1, i) > 1) force(node(i)) = force(node(i)) + x(1, i) + sum(x(:, i))
  end do
  ! expect: declined
  do i = 1, n
    if (x(1, i) > 1) goto 10
    force(node(i)) = force(node(i)) + 1
10  force(node(i) + 1) = force(node(i) + 1) + x(1, i) + sum(x(:, i))
  end do
  ! expect: declined
  do i = 1, n
    force(node(i) + [0, 1]) = force(node(i) + [0, 1]) + x(1, i) + sum(x(:, i))
  end do
  ! expect: declined
  do i = 1, n
    force(node(i)) = force(node(i)) + x(1, i) + sum(x(:, i))
    call add_one(force, node(i) + 1)
  end do
  ! expect: declined
  do i = 1, n
    total = force(node(i)) + sum(x(:, i))
    force(node(i)) = total
  end do
end

subroutine add_one(force, at)
  real(8) force(*)
  integer at
  force(at) = force(at) + 1
end

program growing
  real(8), allocatable :: a(:), b(:), c(:, :), d(:, :), x(:, :)
  integer, allocatable :: node(:), counts(:)
  integer :: n = 400, stride = 1, step
  character(12) word
  if (command_argument_count() > 0) then
    call get_command_argument(1, word)
    read (word, *) n
    call get_command_argument(2, word)
    read (word, *) stride
  end if
  node = [(1 + merge(n - i, i, stride < 0) / 2 * abs(stride), i = 1, n)]
  x = reshape([(mod(i, 5), i = 1, 8 * n)], [8, n])
  last = n / 2 * abs(stride) + 2
  allocate (a(last), b(last), c(3, last), d(3, last), source=0d0)
  allocate (counts(last), source=0)
  k = -1
  do step = 1, 2
    call chain(a, node, x, n)
    call rows(c, counts, 3, node, x, n, k)
    call other_shapes(a, b, d, node, x, n)
    call other_statements(b, node, x, n)
    print *, k, sum([(i * (a(i) + 3 * b(i) + sum(c(:, i) * [5, 7, 11] + d(:, i)) + counts(i)), i = 1, last)])
  end do
end
