export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# Two ranks on this machine, which talk through shared memory.
mpirun=(mpirun -n 2 --oversubscribe --mca plm isolated --mca pml ob1 --mca btl self,vader
  --mca oob_tcp_if_include lo)

test_one_profile_a_rank_or_one_for_the_job() {
  tbda cc mpicc "$PROGRAMS/ranks.c" -o app
  "${mpirun[@]}" ./app
  expect_equal "$(ls app.*.tbda | wc -l)" 2

  "${mpirun[@]}" tbda run -o app.tbda ./app
  expect_chain 1 app.rank0.tbda
  expect_chain 2 app.rank1.tbda

  "${mpirun[@]}" sh -c 'tbda run -o "own$OMPI_COMM_WORLD_RANK.tbda" ./app'
  expect_chain 2 own1.rank1.tbda

  tbda run -o app.tbda -- "${mpirun[@]}" ./app
  expect_chain 3
}

test_a_number_in_the_name_is_not_taken_for_the_rank() {
  tbda cc gcc "$PROGRAMS/chain.c" -o heat2d
  for rank in 0 1 2; do
    PMI_RANK=$rank PMI_SIZE=3 tbda run ./heat2d
    PMI_RANK=$rank PMI_SIZE=3 tbda run -o run_1.tbda --trace 0.trace ./heat2d
  done
  expect_equal "$(echo *.trace)" '0.rank0.trace 0.rank1.trace 0.rank2.trace'
  for name in heat2d run_1; do
    tbda merge -o $name.tbda $name.rank*.tbda
    expect_chain 3 $name.tbda
  done
}

test_launchers_that_tell_no_size() {
  tbda cc gcc "$PROGRAMS/chain.c" -o app
  PMIX_RANK=0 tbda run ./app
  PALS_RANKID=1 tbda run ./app
  PMIX_RANK=0 OMPI_COMM_WORLD_RANK=0 OMPI_COMM_WORLD_SIZE=1 tbda run ./app
  expect_equal "$(echo *.tbda)" 'app.rank0.tbda app.rank1.tbda app.tbda'
}
