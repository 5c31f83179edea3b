#!/usr/bin/env bash
# Makes three hosts, each a network namespace with its own name, joined by a bridge. Run it as root in network
# and mount namespaces of its own, so that nothing reaches the real network or outlives it.
#   three_hosts.sh COMMAND...           runs the command under mpirun, with one rank on each host
#   three_hosts.sh --first COMMAND...   runs it on the first host, with PBS_NODEFILE listing all three
# Commands find this script as ssh, and if WITH_TMRSH is set as pbs_tmrsh.
set -euo pipefail

# on_host HOST COMMAND...: in a session of its own, with the site's variables and none of the job's.
on_host() {
  local site
  mapfile -t site </run/environment
  # shellcheck disable=SC2016 # for the inner shell
  ip netns exec "$1" unshare --uts env -i --default-signal "${site[@]}" "STARTED_BY=${0##*/}" \
    setsid --wait bash -c 'hostname "$0" && exec "$@"' "$@"
}

case ${0##*/} in
  ssh)
    while [[ $1 == -* ]]; do shift; done
    on_host "${1%%.*}" bash -c "${*:2}"
    exit
    ;;
  pbs_tmrsh)
    grep -qxF "$1" "$PBS_NODEFILE" # as strict as the real one
    on_host "${1%%.*}" "${@:2}"
    exit
    ;;
esac

mount -t tmpfs tmpfs /run
ip link add switch up type bridge
for number in 1 2 3; do
  host=host$number
  ip netns add $host
  ip link add $host up master switch type veth peer name eth0 netns $host
  ip -n $host address add 10.77.0.$number/24 dev eth0
  ip -n $host link set eth0 up
  ip -n $host link set lo up
  echo "10.77.0.$number $host $host.test" >>/run/hosts
  printf '%s.test\n' $host $host >>/run/nodes # Torque lists a host once for each core
done
echo "127.0.0.1 localhost" >>/run/hosts
mount --bind /run/hosts /etc/hosts
mkdir /run/bin
for name in ssh ${WITH_TMRSH:+pbs_tmrsh}; do ln -s "$(realpath "$0")" "/run/bin/$name"; done

export PATH=/run/bin:$PATH PBS_NODEFILE=/run/nodes OMPI_MCA_plm_rsh_no_tree_spawn=1 OMPI_MCA_btl=self,tcp \
  OMPI_MCA_btl_tcp_if_include=eth0 OMPI_MCA_oob_tcp_if_include=eth0 UCX_TLS=tcp,self
[[ -n ${WITH_TMRSH:-} ]] || export OMPI_MCA_plm_rsh_agent=/run/bin/ssh HYDRA_LAUNCHER_EXEC=/run/bin/ssh
env | grep -E '^(PATH|HOME|LD_LIBRARY_PATH|(OMPI?|UCX)_\w+)=' >/run/environment
if [[ $1 == --first ]]; then shift; else set -- mpirun --bind-to none -host host1,host2,host3 -np 3 "$@"; fi
exec ip netns exec host1 unshare --uts sh -c 'hostname host1 && exec "$@"' sh "$@"
