#!/usr/bin/env bats
# Packages and `make install`, built from a clone and used in a root that never saw the source.

bats_require_minimum_version 1.5.0
bats_load_library bats-support
bats_load_library bats-assert
load beds

setup_file() {
  BUILDER=$(fresh_root bookworm builder)
  CLEAN=$(fresh_root bookworm clean)
  export BUILDER CLEAN
  clone_source "$BUILDER"
  # First, so that it meets a root with only make and git.
  in_root "$BUILDER" 'cd /src; make deb; tests/install-packages.sh cluster lintian; make programs'
  mkdir -p "$CLEAN"/bed/{tests,build}
  cp -r "$BUILDER"/src/tests/{harness,demo.sh,install-packages.sh} "$CLEAN/bed/tests"
  cp -r "$BUILDER/src/build/programs" "$CLEAN/bed/build"
  in_root "$CLEAN" '/bed/tests/install-packages.sh cluster'
}

# The demo, with the plugin that the installed plugstack line names.
assert_runs_the_main_job() {
  run -0 in_root "$CLEAN" "shmcheck --version
    PLUGIN=\$(awk '/^optional/ { print \$2 }' $1/share/shmcheck/plugstack.conf) /bed/tests/harness/as-root.sh /bed/tests/demo.sh"
  assert_line --regexp '^n1: ranks=2 .* ok'
}

@test "the .deb passes lintian, is pinned, stays off, and runs the main job" {
  in_root "$BUILDER" 'cd /src; lintian --allow-root --fail-on error build/shmcheck_*.deb'
  cp "$BUILDER"/src/build/shmcheck_*.deb "$CLEAN/shmcheck.deb"
  run dpkg-deb --field "$CLEAN/shmcheck.deb" Depends
  assert_output --partial 'slurm-wlm-basic-plugins (<< 22.06) | slurm-smd (<< 22.06)'
  assert_output --regexp 'libhwloc[0-9]+, libcgroup[0-9]+'
  in_root "$CLEAN" 'apt-get install -y -qq --no-install-recommends /shmcheck.deb'
  run ! grep -r shmcheck "$CLEAN/etc/slurm"
  assert_runs_the_main_job /usr
  in_root "$CLEAN" 'dpkg --purge shmcheck'
}

@test "make install runs the main job, and make uninstall takes it all back" {
  in_root "$BUILDER" 'make -C /src install DESTDIR=/staged'
  cp -r "$BUILDER/staged/usr/local" "$CLEAN/usr"
  assert_runs_the_main_job /usr/local
  in_root "$BUILDER" 'make -C /src uninstall DESTDIR=/staged'
  assert_equal "$(find "$BUILDER/staged" -name '*shmcheck*' -o -type f)" ''
}

@test "the RPM has its files and requirements, and can leave libcgroup out" {
  in_root "$BUILDER" 'make -C /src rpm LIBCGROUP=no'
  run -0 rpm -qp --list --requires "$BUILDER"/src/build/shmcheck-*.rpm
  for line in /usr/bin/shmcheck 'slurm >= 22.05' 'slurm < 22.06'; do assert_line "$line"; done
  assert_line --regexp '^/usr/lib(64)?/shmcheck/shmcheck.so$'
  assert_line --regexp '^/usr/share/man/man8/shmcheck.8'
  assert_line --regexp '^libhwloc.so.[0-9]+\(\)\(64bit\)$'
  refute_output --regexp 'libcgroup|/etc/'
  run -0 rpmspec -q --buildrequires "$BUILDER"/src/build/package/shmcheck-*.spec
  assert_line slurm-devel
  refute_line libcgroup-devel
  run -0 in_root "$BUILDER" 'make -C /src -n rpm-file'
  assert_output --regexp 'BUILD_REQUIRES@/.* libcgroup-devel '
}

@test "the build without libcgroup runs the main job" {
  in_root "$BUILDER" 'cd /src; make demo LIBCGROUP=no; ! grep -q libcgroup.so build/shmcheck.so'
}
