import { Problem } from '../build/problem.ts';
import { checkSettings, isOurHandler, parseSettings } from '../build/settings.ts';
import { readText } from '../build/write.ts';
import type { Host } from '../hosts/host.ts';
import { isJson, type Json } from '../model/event.ts';
import type { Entry } from './checkup.ts';

/** What the host takes from a settings file: nothing, if the file is missing or the host would drop it. */
export function loadedSettings(host: Host, path: string): Json {
  try {
    const settings = parseSettings(path, readText(path) ?? '{}');
    checkSettings(host, path, settings);
    return settings;
  } catch (error) {
    if (error instanceof Problem) return {};
    throw error;
  }
}

const listed = (value: unknown): Json[] => (Array.isArray(value) ? value.map((it) => (isJson(it) ? it : {})) : []);

export function entriesIn(host: Host, path: string): Entry[] {
  return Object.entries(loadedSettings(host, path).hooks ?? {}).flatMap(([event, groups]) =>
    listed(groups).flatMap(({ matcher, hooks }, group) =>
      listed(hooks).flatMap((handler, index) =>
        isOurHandler(handler)
          ? { event, group, index, matcher: (matcher ?? undefined) as Entry['matcher'], handler }
          : [],
      ),
    ),
  );
}
