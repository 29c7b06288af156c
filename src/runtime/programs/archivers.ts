import type { Programs } from './program.ts';

export const ARCHIVERS: Programs = {
  'tar|gtar|bsdtar': {
    options:
      '-c|--create -r|--append -u|--update -x|--get|--extract -t|--list -f|--file= -C|--directory=chdir --exclude=data ' +
      '-X|--exclude-from= -T|--files-from= -z|--gzip -j|--bzip2 -J|--xz -v|--verbose --strip-components= --transform=data ' +
      '-I|--use-compress-program=script --to-command=script --owner= --group= --mode= --remove-files',
    style: 'gnu',
    dashless: true,
    stdin: 'data',
    does: 'tar',
    when: { '--create|--append|--update': { operands: 'read*', recursive: true } },
  },
  zip: {
    options: '-r|--recurse-paths -x|--exclude -P|--password=data -b= -n= -t=',
    operands: 'write read*',
    does: 'zip',
    when: { '--recurse-paths': { recursive: true } },
  },
  unzip: { options: '-d= -P=data -x=data', operands: 'read text*' },
  '7z|7za|7zz': {
    subcommands: { 'a u': { operands: 'write read*', recursive: true }, 'x e l t': { operands: 'read text*' } },
  },
  'gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd|pigz|lz4': {
    options: '-S|--suffix= -T|--threads= -o=write',
    operands: 'read*',
    stdin: 'data',
  },
};
