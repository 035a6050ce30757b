%global debug_package %{nil}

Name:           shmcheck
Version:        @VERSION@
Release:        1.slurm@SLURM@%{?dist}
Summary:        Slurm plugin that makes room for MPI shared-memory windows
License:        GPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  @BUILD_REQUIRES@
Requires:       slurm >= @SLURM@
Requires:       slurm < @NEXT_SLURM@
Requires:       @LIBRARIES@

%description
Before any rank starts, shmcheck grows /dev/shm, moves the job's windows to
disk, or keeps the job off a node that cannot hold them. Its command works out
a job's need in advance. The plugin does nothing until plugstack.conf names it.

%prep
%setup -q

%build
make all man @MAKE_FLAGS@

%install
make install DESTDIR=%{buildroot} PREFIX=%{_prefix} LIBDIR=%{_libdir} @MAKE_FLAGS@

%files
%license LICENSE
%{_bindir}/shmcheck
%{_libdir}/shmcheck
%{_datadir}/shmcheck
%{_datadir}/bash-completion/completions/shmcheck
%doc %{_datadir}/doc/shmcheck
%{_mandir}/man1/shmcheck.1*
%{_mandir}/man8/shmcheck.8*
