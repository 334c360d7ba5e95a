# The OCI configuration that Docker would make of the image's settings and compose.yaml's service, less what is not
# Forge's concern: cgroups, AppArmor, and any network but loopback.
$image[0].config as $settings
| $compose[0].services.forge as $service
| def option($name): $service.security_opt | any(. == $name);
{
  ociVersion: "1.0.2",
  root: {path: $root},
  process: {
    args: ($settings.Entrypoint + $settings.Cmd),
    cwd: $settings.WorkingDir,
    env: ($settings.Env + ($service.environment | to_entries | map("\(.key)=\(.value)"))),
    user: ($settings.User | split(":") | map(tonumber) | {uid: .[0], gid: .[1]}),
    noNewPrivileges: option("no-new-privileges:true"),
    capabilities: {bounding: [], effective: [], permitted: []}
  },
  mounts: [
    {destination: "/proc", type: "proc", options: ["nosuid", "noexec", "nodev"]},
    {destination: "/dev", type: "tmpfs", options: ["nosuid", "strictatime", "mode=755", "size=64m"]},
    {destination: "/dev/pts", type: "devpts", options: ["nosuid", "noexec", "newinstance", "ptmxmode=0666", "mode=0620"]},
    {destination: "/dev/shm", type: "tmpfs", options: ["nosuid", "noexec", "nodev", "mode=1777", "size=64m"]},
    {destination: "/sys", type: "sysfs", options: ["nosuid", "noexec", "nodev", "ro"]}
    | .source = .type
  ],
  linux: {
    namespaces: [{type: ("pid", "network", "ipc", "uts", "mount")}],
    seccomp: $seccomp[0]
  }
}
| .mounts += [
    {destination: $service.volumes[0].target, source: "\($bundle)/volume"},
    {destination: "/etc/hosts", source: "\($bundle)/hosts"},
    {destination: "/etc/resolv.conf", source: "\($bundle)/resolv.conf"}
    | . + {type: "bind", options: ["rbind", "rprivate"]}
  ]
| if option("systempaths=unconfined") then . else .linux.readonlyPaths = ["/proc/sys"] end
