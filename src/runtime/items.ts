import type { HookEvent } from '../model/event.ts';
import type { Analysis, FileItem, Item, Site } from '../model/item.ts';
import { within } from './limits.ts';
import { patchedFiles } from './patch.ts';
import { isPseudoFile, normalised, spelledFrom } from './paths.ts';
import type { Places } from './places.ts';
import { literal } from './unknown.ts';

export type ShellAnalyser = (script: string, dialect: 'bash' | 'powershell', cwd: string, places: Places) => Analysis;

export type FileDetails = Pick<FileItem, 'kind' | 'change' | 'content'> & { recursive?: boolean };

export function fileItem({ cwd, remote, env }: Site, path: string, details: FileDetails): FileItem {
  const spelled = spelledFrom(cwd, path);
  return { cwd, remote, env, spelled, path: normalised(spelled), ...details, recursive: details.recursive ?? false };
}

function deedItems({ call, cwd }: HookEvent, places: Places, shell: ShellAnalyser | undefined): Partial<Analysis> {
  const deed = call?.deed;
  const file = (path: string, details: FileDetails): FileItem =>
    fileItem({ cwd }, literal(path), { ...details, content: details.content && literal(details.content) });
  const fromHome = (path: string): string => path.replace(/^~(?=\/|$)/, () => places.facts.world.home);
  switch (deed?.kind) {
    case undefined:
      return {};
    case 'shell':
      return shell?.(deed.script, deed.dialect, cwd, places) ?? {};
    case 'patch':
      return { items: patchedFiles(deed.text).map(({ path, ...rest }) => file(path, { kind: 'write', ...rest })) };
    case 'read':
      return { items: [file(fromHome(deed.path), { kind: 'read', recursive: deed.search })] };
    case 'write': {
      const { path, change = 'put', content, recursive } = deed;
      return { items: [file(fromHome(path), { kind: 'write', change, content, recursive })] };
    }
    case 'fetch':
      return { items: [{ kind: 'fetch', cwd, url: literal(deed.url) }] };
  }
}

/** Everything in an event that a rule can be about. Without `shell`, the policy has no rule that could need it. */
export function analyse(event: HookEvent, places: Places, shell: ShellAnalyser | undefined): Analysis {
  const { items = [], plain = false, documents = [] } = deedItems(event, places, shell);
  within('items', items.length);
  const wholes: Item[] = [{ kind: 'event', cwd: event.cwd }];
  if (event.call) wholes.push({ kind: 'call', cwd: event.cwd });
  const real = items.filter((item) => !('path' in item && isPseudoFile(item.path)));
  return { items: [...wholes, ...real], plain, documents };
}
