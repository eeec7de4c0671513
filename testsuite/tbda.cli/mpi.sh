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
  expect_chain 2 own1.tbda

  tbda run -o app.tbda -- "${mpirun[@]}" ./app
  expect_chain 3
}
