import type { Program, Programs } from './program.ts';

const BUCKET_COPY: Program = {
  operands: 'copy* target',
  endpoints: true,
  when: { '--recursive': { recursive: true } },
};

export const CLOUD: Programs = {
  'terraform|tofu|terragrunt': {
    style: 'go',
    globals:
      '-chdir=chdir -h|-help -var= -var-file= -target= -out=write -state= -auto-approve -destroy -no-color -working-dir=chdir',
    subcommands: { 'apply destroy plan init validate state workspace': {} },
  },
  pulumi: {
    globals: '-C|--cwd=chdir -s|--stack= -m|--message=data -y|--yes -f --preview-only -h|--help',
    subcommands: { 'destroy|down|dn up|update stack': {} },
  },
  aws: {
    globals:
      '--profile= --region= --output= --endpoint-url= --query=data --color= --ca-bundle= --cli-read-timeout= --cli-connect-timeout= ' +
      '--debug --no-cli-pager --no-paginate --no-verify-ssl --no-sign-request',
    subcommands: {
      s3: {
        globals:
          '--exclude=data --include=data --acl= --storage-class= --content-type= --cache-control= --recursive --dryrun --force --delete --quiet',
        subcommands: { 'cp mv': BUCKET_COPY, sync: { ...BUCKET_COPY, recursive: true }, 'rm rb ls': {} },
      },
    },
  },
  gcloud: {
    globals:
      '--project= --account= --configuration= --format=data --filter=data --verbosity= --zone= --region= --impersonate-service-account= -q|--quiet -h|--help',
    subcommands: {
      storage: { globals: '-r|-R|--recursive', subcommands: { 'cp mv rsync': BUCKET_COPY } },
      compute: { subcommands: { ssh: { options: '--command=script', remote: 'ssh' } } },
    },
  },
  gsutil: {
    options: '-m -q -h= -o= -u=',
    subcommands: {
      'cp mv rsync': { ...BUCKET_COPY, options: '-r|-R|--recursive' },
      rm: { options: '-r|-R|--recursive' },
    },
  },
  az: {
    globals:
      '--subscription= -o|--output= --query=data -g|--resource-group= -n|--name= -y|--yes --debug --verbose --only-show-errors -h|--help',
  },
  heroku: {
    globals: '-a|--app= -r|--remote= -c|--confirm=',
    subcommands: {
      run: { operands: 'script*', remote: 'container' },
      'pg:psql|psql': { options: '-c|--command=code -f|--file=source', language: 'sql', stdin: 'code' },
    },
  },
  'fly|flyctl': {
    globals: '-a|--app= -c|--config= -y|--yes',
    subcommands: { ssh: { subcommands: { console: { options: '-C|--command=script', remote: 'ssh' } } } },
  },
  rclone: {
    globals: '-n|--dry-run --config= --exclude=data --include=data',
    subcommands: { 'copy copyto move sync': { ...BUCKET_COPY, recursive: true } },
  },
  vagrant: { subcommands: { ssh: { options: '-c|--command=script', remote: 'ssh' } } },
};
