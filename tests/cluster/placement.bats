#!/usr/bin/env bats
# The client keeps a checked job off nodes that cannot hold it. With --mem=200, only n3's disk holds
# 600 MiB of windows, and n2's too holds 300 MiB.
load helpers

setup_file() {
  SLURM_EXTRA='PartitionName=small Nodes=n[1-2]
PartitionName=large Nodes=n3
PartitionName=rich Nodes=n1 DefMemPerCPU=4000
PartitionName=zero Nodes=n[1-3] DefMemPerNode=0' start_cluster
}

too_big='--mem=200 --shmcheck=600M'

# avoided FLAGS: what the job's excluded nodes come to.
avoided() {
  local job
  job=$(submit "--hold $1" true) && job_field "$job" ExcNodeList
}

@test "srun and salloc start on the node that fits, where with place=no they fail" {
  for command in "srun -n2 $too_big hostname" "salloc -n2 $too_big srun hostname"; do
    site place=no
    run ! as_user "$command"
    wait_idle
    site
    run -0 as_user "$command"
    assert_line n3
  done
}

@test "sbatch needs no requeue, and verbose says what changed" {
  run -0 submit "-n2 $too_big,verbose" 'mpi-start window 290'
  assert_line --partial 'added --exclude=n[1-2], which cannot hold 600 MiB of windows'
  job=${lines[-1]}
  await "$job"
  assert_equal "$(job_field "$job" NodeList) $(job_field "$job" Restarts)" 'n3 0'
}

@test "a job that no node could hold is refused at submission, with a node's name and the cure" {
  for command in 'sbatch --wrap true' 'srun true' 'salloc true'; do
    run ! as_user "${command/ / --mem=100M --shmcheck=100G }"
    assert_output --regexp 'no node can hold this job. Node n3 comes closest.*No flag helps'
  done
  run ! submit "-N2 $too_big" true
  assert_output --regexp 'only 1 node can hold this job.*ask for --mem=70[0-9]M$'
  run ! submit "-w n2 $too_big" true
  assert_output --regexp 'node n2 cannot hold 600 MiB.*ask for --mem=70[0-9]M$'
  run ! submit "-x n3 $too_big" true
  assert_equal "$(as_root 'squeue -h')" ''
}

@test "the user's own exclusion, node list, constraint and --tmp stay" {
  assert_regex "$(avoided '-x n2 --mem=200 --shmcheck=300M')" '^(n2,n1|n\[1-2\]|n\[2,1\])$'
  as_root 'scontrol update nodename=n1 availablefeatures=old activefeatures=old
    scontrol update nodename=n3 availablefeatures=new activefeatures=new'
  job=$(submit "-w n3 -C new --tmp=1000 $too_big" true)
  await "$job"
  assert_equal "$(job_field "$job" ReqNodeList) $(job_field "$job" Features) $(job_field "$job" MinTmpDiskNode)" 'n3 new 1000M'
  run ! submit "-C old $too_big" true
  assert_output --partial 'no node can hold this job'
}

@test "several partitions, arrays and heterogeneous jobs" {
  run -0 as_user "srun -p small,large $too_big hostname"
  assert_line n3
  run ! submit "-p small $too_big" true
  array=$(submit "-a 1-3 $too_big" hostname)
  eventually 30 job_has_ended "$array"
  assert_equal "$(cat "$CLUSTER/home/slurm-${array}_"?.out | grep -cx n3)" 3
  job=$(submit '--hold --mem=200 --shmcheck=300M : --mem=1000 : --mem=100' true)
  assert_equal "$(as_root "scontrol show job $job" | grep -oP 'ExcNodeList=\S*' | xargs)" 'ExcNodeList=n1 ExcNodeList= ExcNodeList=n1'
}

@test "memory by the CPU, given or by a partition's default" {
  assert_equal "$(avoided '-N1 -n2 --mem-per-cpu=100 --shmcheck=600M')" 'n[1-2]'
  assert_equal "$(avoided '-N1 -n8 --mem-per-cpu=100 --shmcheck=600M')" '(null)'
  assert_equal "$(avoided '-N1 -n1 --shmcheck=3500M')" 'n[1-2]'
  assert_equal "$(avoided '-N1 -n1 -p rich --shmcheck=3500M')" '(null)'
}

@test "a partition's default memory of 0 is the cluster's, as in Slurm" {
  run -0 as_user 'srun -N1 -n1 -p zero --shmcheck=3500M hostname'
  assert_output --partial "the job's memory is 3200 MiB"
  assert_line n3
}

@test "a node that might hold its share of the ranks is not avoided" {
  assert_equal "$(avoided '-N1 -n4 --mem=200 --shmcheck=per-rank=300M')" 'n[1-2]'
  assert_equal "$(avoided '-n2 --mem=200 --shmcheck=per-rank=300M')" 'n[1-2]'
  assert_equal "$(avoided '-N2 -n4 --mem=200 --shmcheck=per-rank=300M')" n1
  assert_equal "$(avoided '-N1 --exclusive --mem-per-cpu=100 --shmcheck=600M')" '(null)'
}

@test "place=no, dry-run, partitions= and scratch= each leave the request alone" {
  for keys in place=no dry-run=yes partitions=large scratch=/var/spool/disk; do
    site $keys
    assert_equal "$(avoided "$too_big")" '(null)'
  done
  site partitions=main
  assert_equal "$(avoided "-p main $too_big")" 'n[1-2]'
}

@test "a job for another cluster is not judged, and a step inside an allocation is not touched" {
  run as_user 'sbatch -M elsewhere --mem=100 --shmcheck=100G --wrap true'
  refute_output --partial shmcheck:
  job=$(hold '-w n1 --mem=200')
  as_root 'sdiag --reset'
  for way in "SLURM_JOB_ID=$job srun" "srun --jobid=$job"; do
    run -1 as_user "$way --overlap --shmcheck=600M true"
    assert_output --partial 'first step here fixed its store'
  done
  assert_equal "$(rpc_count PARTITION_INFO)" 0
}

@test "one small peer is avoided under --mem=0 and CR_Core, by the client or else by the batch host" {
  for extra in '' SelectTypeParameters=CR_Core; do
    NODES='n1:64:128 n2:64:128:RealMemory=500 n3:64:128' SLURM_EXTRA=$extra own_cluster
    for keys in '' place=no; do
      site $keys
      run -0 batch "-N2 $([[ -n $extra ]] || echo --mem=0) --shmcheck=1G" 'srun hostname'
      assert_equal "$(without_notes | sort | xargs)" 'n1 n3'
    done
  done
}

@test "a peer that is not known to be too small lets the job start" {
  NODES='n1:400:128 n2:512:128:RealMemory=2000' own_cluster
  site grow=no
  job=$(submit '-N2 --mem=1000 --shmcheck=300M,store=memory' 'srun true')
  await "$job"
  refute_regex "$(node_log n1)" 'cannot hold'
}

@test "a powered-down cloud node counts" {
  NODES='n1:64:128' SLURM_EXTRA='NodeName=tiny State=CLOUD TmpDisk=100
NodeName=vast State=CLOUD TmpDisk=9000
ResumeProgram=/bin/true
SuspendProgram=/bin/true
SuspendTime=3600
SuspendExcNodes=n1' own_cluster
  assert_equal "$(avoided "$too_big" | tr , '\n' | sort | xargs)" 'n1 tiny'
  run ! submit '--mem=100 --shmcheck=100G' true
}

@test "the option is kept from #SCRON, for srun --jobid, and from the job's environment" {
  # scrontab drops the option, but keeps its line in the script.
  run -0 batch '-w n3' $'#SCRON --shmcheck=10M,store=disk\necho $SHMCHECK_STORE $(srun printenv SHMCHECK_STORE)'
  assert_line 'disk disk'

  job=$(hold '-w n3 --shmcheck=10M,sync=7')
  run -0 as_user "srun --jobid=$job --overlap printenv OMPI_MCA_coll_sync_barrier_before"
  assert_output 7

  # As from slurmrestd, no client hook runs.
  as_user 'sed "\$aPlugStackConfig=/dev/null" /etc/slurm/slurm.conf >bare.conf'
  as_user "SLURM_CONF=bare.conf SLURM_SPANK_SHMCHECK=10M,store=disk sbatch --wait -w n3 -o bare.out --wrap 'printenv SHMCHECK_STORE'"
  grep -x disk "$CLUSTER/home/bare.out"
}
