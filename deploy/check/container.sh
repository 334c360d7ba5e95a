#!/bin/bash
# The first process of run.sh's new namespaces. It sets them up as a container's runtime does, less cgroups and AppArmor,
# and runs a command as USER:GROUP with no capability, under FOLDER/filter. COVERED names a path to make read-only.
#
#     container.sh FOLDER USER:GROUP COMMAND...
set -euo pipefail
work=$1 user=$2
shift 2
[ $$ = 1 ] || { echo "It must be run in new namespaces." >&2 && exit 1; }

rm -rf "$work/container" && mkdir -p "$work"/container/{root,changes,scratch} && cd "$work/container"
cp -a ../image/data volume
echo '127.0.0.1 localhost' >hosts
touch resolv.conf
ip link set lo up
mount -t overlay -o "lowerdir=$(realpath ../image),upperdir=changes,workdir=scratch" overlay root
cd root
touch etc/{hosts,resolv.conf}
mount --bind ../volume data
mount --bind ../hosts etc/hosts
mount --bind ../resolv.conf etc/resolv.conf
mount -t proc -o nosuid,nodev,noexec proc proc
mount -t sysfs -o nosuid,nodev,noexec,ro sysfs sys
mount -t tmpfs -o nosuid,mode=755,size=64m tmpfs dev
mkdir dev/pts dev/shm
mount -t devpts -o nosuid,noexec,newinstance,ptmxmode=0666 devpts dev/pts
mount -t tmpfs -o nosuid,nodev,noexec,size=64m tmpfs dev/shm
cp -a /dev/{null,zero,full,random,urandom,tty,fd,stdin,stdout,stderr} "$work/filter" dev/
[ -z "${COVERED:-}" ] || mount --bind -o ro ".$COVERED" ".$COVERED"

# The kernel gives no user namespace to a process in a chroot.
pivot_root . mnt
hash -r
umount --lazy /mnt
exec setpriv --reuid "${user%:*}" --regid "${user#*:}" --clear-groups --bounding-set -all --inh-caps -all --no-new-privs \
	--seccomp-filter /dev/filter "$@"
