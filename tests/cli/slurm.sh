#!/usr/bin/env bash
# Runs a one-node Slurm that keeps its state in the current folder, until killed. Run it as root in network,
# mount, host-name and process namespaces of its own, so that its daemons and jobs end with it.
set -euo pipefail

hostname node
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with only one address, Slurm resolves none
echo "127.0.0.1 localhost node" >hosts
mount --bind hosts /etc/hosts

mkdir state spool
mungekey --create --keyfile="$PWD/munge.key"
echo "optional $(echo /usr/lib/*/slurm-wlm/spank_pbs.so)" >plugstack.conf # gives jobs their PBS variables
echo CgroupPlugin=cgroup/v1 >cgroup.conf
cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=node(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$PWD/munge.socket
SlurmUser=root
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
SlurmctldLogFile=$PWD/slurmctld.log
SlurmdLogFile=$PWD/slurmd.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
MailProg=/bin/true
JobSubmitPlugins=pbs
PlugStackConfig=$PWD/plugstack.conf
NodeName=node NodeAddr=127.0.0.1 CPUs=2 RealMemory=8192
PartitionName=batch Nodes=ALL Default=YES State=UP
END

export SLURM_CONF=$PWD/slurm.conf
munged --force --socket="$PWD/munge.socket" --key-file="$PWD/munge.key" --pid-file="$PWD/munged.pid" \
  --log-file="$PWD/munged.log" --seed-file="$PWD/munge.seed"
slurmctld
slurmd
touch started
while sleep 1; do :; done # as the first process, the shell also reaps orphans
