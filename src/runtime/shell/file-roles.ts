import { HOLE, outputOf, untagged } from '../unknown.ts';
import { valuesWith } from './arguments.ts';
import { Files } from './files.ts';
import type { Running } from './invoke.ts';

/** `host:path`, `pod:/path` or `s3://bucket`, but not `./a:b`. */
export const isElsewhere = (path: string): boolean => /^[^/]+:/.test(path);

/** A git pathspec that leaves files out. */
const EXCLUDED = /^:(?:[!^]|\([^)]*exclude)/;

/** The file that a search's glob names outright, as `.env*` does and `*.ts` does not. */
function fileNamedBy(filter: string, folder: string): string | undefined {
  const name = /^(?:\*\*\/)?([^!*?[{]+)\*?$/.exec(filter)?.[1];
  return name && `${folder}/${name}`;
}

function transfer({ item: { args }, files }: Running, how: 'copy' | 'move' | 'link'): void {
  const sources = valuesWith(args, how);
  if (sources.length === 0) return;
  const { endpoints, recursive = false } = args.program;
  const local = (path: string | undefined): string | undefined =>
    path && endpoints && isElsewhere(path) ? undefined : path;
  const target = local(valuesWith(args, 'target').at(-1) ?? (how === 'link' ? '.' : undefined));
  const intoFolder =
    target !== undefined &&
    !args.flags.some(({ name }) => name === '--no-target-directory') &&
    (sources.length > 1 || args.flags.some(({ role }) => role === 'target') || files.isFolder(target));
  for (const source of sources) {
    const name = endpoints && isElsewhere(source) ? source.slice(source.indexOf(':') + 1) : source;
    files.transfer(how, local(source), intoFolder ? Files.inside(target, name) : target, recursive);
  }
}

function fetch({ shell, files }: Running, url: string): void {
  if (/^file:\/\//i.test(url)) files.read(url.replace(/^file:\/\/[^/]*/i, ''));
  else shell.findings.add({ ...files.site, kind: 'fetch', url: untagged(url) });
}

/** Adds the files and URLs that a command's words name. */
export function applyFileRoles(running: Running): void {
  const { item, files, shell } = running;
  const { args } = item;
  const { recursive, searchesHere, prints } = args.program;
  const written = prints === 'input' ? (shell.stdin ?? HOLE) : outputOf([item.program]);
  const apply = (role: string | undefined, path: string, deep?: boolean): void => {
    if (role === 'read') files.read(path, deep);
    else if (role === 'write' || role === 'append') files.write(path, written, role === 'append');
    else if (role === 'edit') files.edit(path, deep);
    else if (role === 'touch') files.touch(path, deep);
    else if (role === 'delete') files.delete(path, deep);
    else if (role === 'url') fetch(running, path);
    else if (role === 'revision') files.read(EXCLUDED.test(path) ? '' : path.slice(path.lastIndexOf(':') + 1));
    else if (role === 'upload') files.read(/^(?:[^=@<]*=?@|[^=]*=<)([^;]+)/.exec(path)?.[1] ?? '');
  };
  for (const { role, value } of args.flags) if (value !== undefined) apply(role, value);
  for (const { role, text } of args.operands) apply(role, text, recursive);
  const roots = args.operands.flatMap(({ role, text }) => (role === 'read' ? [text] : []));
  if (searchesHere && shell.stdin === undefined && roots.length === 0) {
    files.read('.', true);
    roots.push('.');
  }
  for (const filter of valuesWith(args, 'filter'))
    for (const root of roots) files.read(fileNamedBy(filter, root) ?? '');
  for (const how of ['copy', 'move', 'link'] as const) transfer(running, how);
}
