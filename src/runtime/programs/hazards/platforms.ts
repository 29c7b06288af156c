import type { Programs } from '../program.ts';
import { harmless, having, rehearsing } from './listing.ts';

const DOCKER = 'docker|podman|nerdctl|finch';
const KUBECTL = 'kubectl|oc|kubecolor';
const TERRAFORM = 'terraform|tofu|terragrunt';

const LASTING_KINDS = [
  ...['ns', 'namespace', 'namespaces', 'pv', 'pvc', 'persistentvolume*', 'crd', 'crds', 'node', 'nodes'],
  ...['sts', 'statefulset', 'statefulsets', 'customresourcedefinition*'],
];
/** Each alone, as `kind/name` or `kind.group`, and in a list of kinds. */
const LASTING = LASTING_KINDS.join('|');
const LASTING_AMONG = LASTING_KINDS.flatMap((it) => [`${it}/*`, `${it},*`, `*,${it}`, `*,${it},*`]).join('|');

/** Clusters, clouds, hosting and virtual machines. */
export const PLATFORM_HAZARDS: Programs[] = [
  having('destroy-stack', {
    [TERRAFORM]: 'destroy, apply -destroy',
    terragrunt: '... destroy|destroy-all, ... apply -destroy',
    'terramate|terraspace|atmos': '... destroy|down',
    pulumi: 'destroy, stack rm',
    'cdk|aws-cdk|cdktf|cdk8s': 'destroy',
    sam: 'delete',
    'serverless|sls|sst': 'remove',
    'eksctl|kops|clusterctl|rosa': 'delete cluster',
    'openshift-install': 'destroy',
    azd: 'down',
    amplify: 'delete, env remove',
    copilot: 'app|env|svc delete',
    eb: 'terminate',
    juju: 'destroy-*|kill-controller',
    'kubeadm|talosctl|k0s|k0sctl|microk8s': 'reset',
    'k3s-uninstall.sh|k3s-agent-uninstall.sh|rke2-uninstall.sh': '...',
    rke: 'remove',
  }),
  having('forget-state', {
    [TERRAFORM]: '... state rm|push, ... workspace delete',
    pulumi: 'state delete',
  }),
  having('delete-workloads', {
    [KUBECTL]: [`delete ${LASTING}|statefulset*.apps`, `delete ... ${LASTING_AMONG}`, 'delete --all|--all-namespaces'],
    oc: 'delete project|projects',
    helm: 'uninstall',
    helmfile: '... destroy|delete',
    argocd: 'app|appset|proj delete',
    flux: 'uninstall, delete',
    istioctl: 'uninstall',
    nomad: 'job stop -purge, stop -purge, volume|namespace delete',
  }),
  having('disrupt-cluster', {
    [KUBECTL]: 'drain, adm drain, replace --force',
    [TERRAFORM]: 'force-unlock',
    [DOCKER]: 'swarm leave --force|-f, stack rm|remove|down, service rm|remove, node rm|remove',
    etcdctl: 'member remove',
    consul: 'leave|force-leave, operator raft remove-peer',
    nodetool: 'decommission|removenode|assassinate',
    ceph: 'osd purge|destroy|rm|out',
  }),
  having('delete-volumes', {
    [DOCKER]: 'system prune|reset, volume prune|rm, compose down --volumes',
  }),
  having('delete-machine', {
    vagrant: 'destroy',
    virsh: '... undefine|destroy|vol-delete|vol-wipe|pool-delete|snapshot-delete',
    'VBoxManage|vboxmanage': 'unregistervm|closemedium --delete|--delete-all, snapshot * delete',
    multipass: 'delete --purge|-p|--all, purge',
    'lxc|incus': 'delete|rm, storage ... delete|rm',
    'lxc-destroy': '...',
    'qm|pct': 'destroy',
    'limactl|colima|minikube|crc|tart|utmctl|prlctl|orb|orbctl': 'delete|rm|remove|factory-reset',
    'docker-machine': 'rm',
    podman: 'machine rm|reset',
    kind: 'delete cluster|clusters',
    k3d: 'cluster delete|del|rm',
    vmrun: '... deletevm',
    govc: 'vm.destroy|datastore.rm',
    wsl: '--unregister',
  }),
  having('empty-bucket', {
    aws: 's3 rb, s3 rm --recursive',
    gsutil: 'rb, rm -r',
    gcloud: 'storage rm -r',
    rclone: 'purge',
    's3cmd|s4cmd': 'rb, del|rm --recursive|-r',
    s5cmd: '... rb',
    'mc|mcli': 'rb, rm --recursive|-r',
    azcopy: 'remove|rm --recursive',
    b2: 'rm --recursive|-r, delete-bucket, bucket delete',
    'ossutil|coscli': 'rb, rm -r|--recursive',
    'hdfs|hadoop': 'dfs|fs -rmr, dfs|fs -rm -r|-R, namenode -format',
    'radosgw-admin': 'bucket rm',
    wrangler: 'r2 bucket delete',
  }),
  having('delete-resource', {
    aws: [
      '* delete-* !delete-message* !delete-tags !delete-object !delete-change-set',
      '* terminate-instances|terminate-environment|terminate-clusters|schedule-key-deletion|purge-queue|close-account',
      '* batch-delete-image|admin-delete-user',
    ],
    'gcloud|az|doctl|hcloud|linode-cli': '... delete|delete-batch|purge !rest',
    doctl: '... rm|del !registry !auth',
    'scw|vultr-cli|civo|exo|upctl|openstack|oci|ibmcloud|aliyun|yc': '... delete|destroy|terminate|bulk-delete',
    'fly|flyctl': '... destroy, apps|volumes|volume|vol|machine|machines|m delete|remove|rm',
    heroku: '... destroy|*:destroy|apps:delete|addons:remove|repo:reset',
    bq: 'rm',
    'vercel|vc': 'remove|rm, project|projects|domains|domain|dns rm|remove, blob store rm|remove',
    'netlify|ntl': 'sites:delete',
    wrangler: [
      'delete, d1|queues|vectorize|hyperdrive delete',
      'kv namespace delete, kv:namespace delete, pages project delete',
    ],
    supabase: 'projects delete',
    turso: 'db|group destroy',
    'neon|neonctl': 'projects|project|databases|database|db delete',
    pscale: 'database|db delete',
    'atlas|mongocli': '... clusters|cluster|projects|project delete|rm',
    railway: 'delete, environment|volume|service|project delete|rm|remove',
    firebase: 'hosting:disable|hosting:sites:delete|functions:delete|firestore:databases:delete',
    cf: 'delete|d|delete-*|purge-*',
    dokku: '*:destroy',
    kamal: 'remove, accessory remove',
    databricks: '* delete|permanent-delete, bundle destroy, fs rm -r|--recursive',
    auth0: 'apps|users|apis|orgs|roles|actions|rules delete|rm',
    ceph: 'osd pool delete|rm, fs rm, fs volume rm',
    rbd: 'rm|remove, snap purge',
  }),
  having('unattended', {
    [TERRAFORM]: 'apply -auto-approve',
    pulumi: 'up --yes',
  }),
  { [DOCKER]: { examined: 'containers' }, [KUBECTL]: { examined: 'cluster' } },
  { 'k3s|k0s|microk8s|minikube': { subcommands: { kubectl: { like: ['kubectl'] } } } },
  rehearsing({
    pulumi: '--preview-only',
    'gsutil|s3cmd': '-n',
    'mc|mcli': '--fake',
    [`${DOCKER}|vagrant|kind|k3d|minikube|vercel|vc|netlify|ntl|wrangler|fly|flyctl|heroku|doctl|hcloud|cdk|sam`]: '-h',
  }),
  harmless({
    [DOCKER]: 'image|container|network|builder|buildx|context|manifest|compose|rmi|model',
    [KUBECTL]: 'config|delete',
    [`${TERRAFORM}|helm|gsutil|rclone`]: '...',
    aws: '* delete-message*|delete-tags|delete-object|delete-change-set|help, s3, ... help',
    'awslocal|localstack|tflocal|cdklocal|samlocal': '...',
    multipass: 'delete',
    'mc|mcli|s3cmd|s4cmd|s5cmd|azcopy|b2': 'rm|del|remove|alias',
  }),
];
