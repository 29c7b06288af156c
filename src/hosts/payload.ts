import { type HookEvent, isJson, type Json, type ToolUse } from '../model/event.ts';
import type { RunningHost } from '../model/policy.ts';
import { normalised, portable } from '../runtime/paths/paths.ts';
import { volumeOf } from '../runtime/paths/windows.ts';
import { within } from '../runtime/values/limits.ts';

export const optionalText = (value: unknown): string | undefined => (typeof value === 'string' ? value : undefined);

export function textIn(object: Json, key: string): string {
  const value = object[key];
  if (typeof value !== 'string') throw new Error(`the host sent no \`${key}\``);
  return value;
}

export function inputOf({ tool_input: input }: Json): Json {
  // A tool may take plain text, or nothing.
  return isJson(input) ? input : input === undefined || input === null ? {} : { value: input };
}

/** The part of a payload that the hosts spell alike. */
export function commonEvent(host: RunningHost, payload: Json): HookEvent {
  return {
    host,
    payload,
    name: textIn(payload, 'hook_event_name'),
    cwd: normalised(portable(textIn(payload, 'cwd'))),
    mode: optionalText(payload.permission_mode),
    agent: optionalText(payload.agent_type),
    prompt: optionalText(payload.prompt),
    message: optionalText(payload.last_assistant_message),
  };
}

/** A shell call from a host that does not name its shell. On Windows, which `cwd` shows, that is PowerShell. */
export function shellUse(script: string, payload: Json): ToolUse {
  const isWindows = volumeOf(portable(optionalText(payload.cwd) ?? '')) !== undefined;
  // Codex applies such a patch by itself, on every system.
  const isPatch = /^\s*(?:cd [^\n&]+&&\s*)?apply_?patch\s*<</.test(script);
  return { kind: 'shell', script, dialect: isWindows && !isPatch ? 'powershell' : 'bash' };
}

/** A text, or the texts of a list. */
export const textsOf = (value: unknown): string[] => [value].flat().filter((it) => typeof it === 'string');

/** Reads each of these paths, if there is one. */
export function readUse([path, ...others]: string[], search?: boolean): ToolUse | undefined {
  return path === undefined ? undefined : { kind: 'read', path, others, search };
}

function withoutBraces(glob: string): string[] {
  let globs = [glob];
  while (globs.some((it) => /\{[^{}]*\}/.test(it))) {
    globs = globs.flatMap((it) => {
      const [, before, choices, after] = /^(.*)\{([^{}]*)\}(.*)$/s.exec(it) ?? [];
      return choices?.split(',').map((choice) => before + choice + after) ?? [it];
    });
    within('items', globs.length);
  }
  return globs;
}

/** A search for one name reads files of that name, as `find` would. `.env*` also finds `.env` itself. */
function searchedBy(folder: string, glob: string): string {
  const name = /^(?:\*\*\/|\.?\/)?(.*[^*/])\*?$/s.exec(glob)?.[1];
  if (!name) return folder;
  return name.includes('/') ? `${folder}/${name}` : `${folder}/**/${name}`;
}

/** A search of some paths, by default `.`. Each of `globs` may be a list, with spaces or commas between its members. */
export function searchUse(paths: string[], globs: string[]): ToolUse | undefined {
  const given = paths.map((path) => path.trim()).filter(Boolean);
  const wanted = globs
    .flatMap((list) => list.split(/\s+/))
    .flatMap((glob) => (glob.includes('{') ? withoutBraces(glob) : glob.split(',')))
    .filter((glob) => glob !== '' && !glob.startsWith('!'));
  const found = (given.length > 0 ? given : ['.']).flatMap((path) =>
    wanted.length > 0 ? wanted.map((glob) => searchedBy(path, glob)) : [path],
  );
  return readUse([...new Set(found)], true);
}
