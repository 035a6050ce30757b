#!/usr/bin/env bats
# `estimate` and `nodes` as on a laptop, with no Slurm.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert

setup() {
  PATH=$(realpath "${BUILD:-build}"):$PATH
  export SLURM_CONF=/nowhere
  cd "$BATS_TEST_TMPDIR" || return
  printf 'InitCondFile ics\nMaxMemSize 5000\n' >param.txt
  printf '#!/bin/bash\n#SBATCH --ntasks-per-node=4\n#SBATCH --cpus-per-task=2\n#SBATCH --mem-per-cpu=1G\n#SBATCH --shmcheck=per-rank=1G\nsrun a.out\n' >job.sh
  for node in old1:68000 old2:68000 new1:180000; do
    printf 'NodeName=%s CoresPerSocket=8\n   CPUTot=16\n   RealMemory=128000 Sockets=2\n   ThreadsPerCore=1 TmpDisk=%s\n   Partitions=p\n   Reason=was TmpDisk=1\n\n' "${node%:*}" "${node#*:}"
  done >nodes.txt
}

founding=(--ntasks-per-node=15 --gadget4=param.txt)

# assert_reads_as FILE TEXT ARGUMENTS...: FILE gives the same answer when it holds TEXT.
assert_reads_as() {
  local expected
  expected=$(shmcheck "${@:3}")
  printf '%b' "$2" >"$1"
  run --separate-stderr shmcheck "${@:3}"
  assert_success
  assert_output "$expected"
}

@test "the founding case, to the byte" {
  run -0 shmcheck estimate "${founding[@]}" --library=openmpi-3.0
  assert_line --regexp '^Window file +78,643,266,120 B'
  assert_line --regexp '^Free space needed +82,575,429,426 B'
  assert_line '#SBATCH --shmcheck=per-rank=5001M'
  refute_output --partial $'\e'
  run shmcheck estimate "${founding[@]}" -N2 --library='Open MPI 3.0.1' --json
  assert_line '  "window_file_bytes": 78643266120,'
  assert_line '  "free_space_needed_bytes": 82575429426,'
  assert_line "  \"gadget4_check_bytes\": $((14 * 5000 << 20)),"
}

@test "both founding nodes fit in a grown /dev/shm, and only the new one on disk" {
  run -0 shmcheck nodes --from nodes.txt "${founding[@]}"
  assert_line --regexp '^shm, grown +3 .*\[#+\.+\] +new1,old\[1-2\]$'
  assert_output --partial 'Not known from the controller'
  run -0 shmcheck nodes --from nodes.txt "${founding[@]}" --shmcheck=store=disk
  assert_line --regexp '^disk +1 .* new1$'
  assert_line --regexp '^no +2 .*#> +old\[1-2\]: .*TmpDisk offers 68000 MiB'
}

@test "exit codes tell fits, does not fit and bad input apart" {
  run -0 shmcheck estimate --mem=2G --shmcheck=1G,store=memory
  run -1 shmcheck estimate --mem=1G --shmcheck=2G,store=memory
  run -1 shmcheck nodes --from nodes.txt --mem=200G
  for arguments in --mem=lots '--mem=1G --mem-per-cpu=1G' --bogus -n4 '--mem=1G --library=lam' '--mem=1G -c0' absent.sh /dev/zero .; do
    # shellcheck disable=SC2086
    run -2 shmcheck estimate $arguments
    assert_output --regexp '^shmcheck: .+'
  done
}

@test "colour appears only on a terminal" {
  run script -qec 'env -u NO_COLOR shmcheck estimate --mem=1G' /dev/null
  assert_output --partial $'\e[32mFits'
}

@test "the command line beats the script" {
  run shmcheck estimate job.sh --mem=3G --json
  assert_line "  \"memory_bytes\": $((3 << 30)),"
  assert_line '  "ranks": 4,'
}

@test "a memory flag that sbatch would refuse beside the script's is named" {
  run -0 shmcheck estimate job.sh --mem=3G
  assert_line --partial 'job.sh line 4: --mem-per-cpu and --mem exclude each other'
}

@test "Gadget-4's two builds" {
  printf 'MaxMemSize 300\n' >param.txt
  job=(estimate -n2 --mem=400M --gadget4=param.txt --node-tmp-disk=100M)
  run -1 shmcheck "${job[@]}"
  assert_line --partial 'default build uses memfd, and needs no /dev/shm'
  run -1 shmcheck "${job[@]}" --build=old
  refute_output --partial memfd
  run -0 shmcheck "${job[@]}" --build=memfd
  assert_line '#SBATCH --mem=400M'
  refute_output --partial 'SBATCH --shmcheck'
  run -2 shmcheck "${job[@]}" --build=new
}

@test "a no-break space or a colour code is named" {
  printf '#!/bin/bash\n#SBATCH\xc2\xa0--mem=4G\n' >job.sh
  run -2 shmcheck estimate job.sh
  assert_output --regexp 'job.sh line 2: .* a no-break space'
  printf '#!/bin/bash\n#SBATCH \e[32m--mem=4G\e[0m\n' >job.sh
  run -2 shmcheck estimate job.sh
  assert_output --regexp "job.sh line 2: .* a terminal's colour code"
  printf 'MaxMemSize\xc2\xa05000\n' >param.txt
  run -2 shmcheck estimate "${founding[@]}"
  assert_output --regexp 'param.txt line 1: .* a no-break space'
}

@test "a job script as people save it" {
  assert_reads_as job.sh '\xef\xbb\xbf#!/bin/bash\r\n\r\n# a job\r\n##SBATCH --mem=1\r\n#SBATCH\t--tasks-per-node 4 -J "a -n9 # b"\t# four\r\n#SBATCH -Qc2 --requeue --mem-per-cpu="1024 mb"\r\n#SBATCH --shmcheck=\x27per-rank=1G\x27 \r\nsrun a.out' estimate job.sh
  # shellcheck disable=SC2154 # set by run
  assert_regex "$stderr" 'sbatch refuses Windows line ends'
}

@test "a parameter file as people save it" {
  assert_reads_as param.txt '\xef\xbb\xbf%MaxMemSize 1\r\n\r\n  maxmemsize\t"5000"\t% MB\r\n' estimate "${founding[@]}"
  assert_reads_as param.txt 'MaxMemSize = 5000.0 ; a comment' estimate "${founding[@]}"
}

@test "a node listing as people save it" {
  assert_reads_as nodes.txt "\xef\xbb\xbf$(tr -d '\n' <nodes.txt | sed 's/NodeName/\r\n&/g')\r\n" nodes --from nodes.txt "${founding[@]}"
}

@test "what is unclear in a script gets its line" {
  for line in '--ntasks-per=4' '--mem = 4G' '--mem=$MEM' '–mem=4G' '--mem="4G' '--MEM=4G' 'hetjob' '-c' '--shmcheck 4G'; do
    printf '#!/bin/bash\n\n#SBATCH %s\n' "$line" >job.sh
    run -2 shmcheck estimate job.sh --mem=1G
    assert_output --partial 'job.sh line 3: '
  done
}

@test "lines that sbatch ignores or overrides are named" {
  printf '#!/bin/bash\n#SBATCH -n2\n #SBATCH -n3\n#SBATCH -n4\ncd\n#SBATCH -n5\n' >job.sh
  run -0 shmcheck estimate job.sh --mem=1G
  assert_line --partial 'line 3: sbatch ignores this line'
  assert_line --partial 'line 4: --ntasks replaces the one on line 2'
  assert_line --partial 'line 6: sbatch ignores this line'
  assert_line --regexp '^Ranks on a node +4$'
}

@test "what is unclear in a parameter file gets its line" {
  for line in 'MaxMemSize' 'MaxMemSize 5 G' 'MaxMemSize 5,000' 'MaxMemSize -1' 'MaxMemSize 1.5'; do
    printf '%%\n%s\n' "$line" >param.txt
    run -2 shmcheck estimate "${founding[@]}"
    assert_output --partial 'param.txt line 2: '
  done
  printf 'MaxMemSize 1\nMaxMemSize 2\n' >param.txt
  run -2 shmcheck estimate "${founding[@]}"
  assert_output --partial 'line 2: MaxMemSize is also on line 1'
  iconv -t UTF-16 <<<'MaxMemSize 5000' >param.txt
  run -2 shmcheck estimate "${founding[@]}"
  assert_output --partial UTF-16
}

@test "bash completes commands and flags" {
  # shellcheck source=etc/completion.bash
  source "$BATS_TEST_DIRNAME/../../etc/completion.bash"
  COMP_WORDS=(shmcheck no) COMP_CWORD=1
  _shmcheck
  assert_equal "${COMPREPLY[*]}" 'nodes node'
  COMP_WORDS=(shmcheck estimate --ga) COMP_CWORD=2
  _shmcheck
  assert_equal "${COMPREPLY[*]}" --gadget4
}
