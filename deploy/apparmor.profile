# For Forge's container on a host with AppArmor, whose docker-default profile denies the mounts of the `namespaces` tier.
# The container has no capability, so the kernel grants what is allowed here only inside a user namespace of its own.

# Under this ABI, Ubuntu's restriction of user namespaces does not apply to a confined process.
abi <abi/3.0>,

profile forge flags=(attach_disconnected, mediate_deleted) {
  file,
  network,
  unix,
  capability,
  mount,

  # The engine stops the container. Its processes reach only each other.
  signal (receive),
  signal (send) peer=forge,
  ptrace (read, trace) peer=forge,
  ptrace (readby, tracedby),

  # What Docker would have masked.
  deny /proc/{kcore,keys,sysrq-trigger,timer_list,sched_debug,latency_stats} rwklx,
  deny /proc/{acpi,asound,scsi}/** rwklx,
  deny /sys/{firmware,kernel/security,devices/virtual/powercap}/** rwklx,
  deny /proc/{sys,bus,irq}/** wkl,
  deny /sys/** wkl,
}
