import { isJson, type Json, type Registration } from '../../model/event.ts';
import { handler } from './handler.ts';
import { flawInSettings } from './settings.ts';

const OWN_SOURCE: Record<string, string> = { project: 'project_settings', user: 'user_settings' };

/** Any other key, such as `async` or `if`, may keep a handler from deciding. */
const isSameHandler = (found: unknown, built: Json): boolean =>
  isJson(found) &&
  Object.keys({ ...found, ...built }).every((key) => key === 'statusMessage' || found[key] === built[key]);

function keepsHandlers({ hooks }: Json, { scope, matchers, closed }: Registration): boolean {
  return Object.entries(matchers).every(([event, matcher]) => {
    const built = [false, true].map((standalone) => handler(event, { scope, standalone }, closed.includes(event)));
    const groups: unknown = isJson(hooks) && hooks[event];
    const isOurs = (group: unknown): boolean =>
      isJson(group) &&
      (group.matcher ?? '') === matcher &&
      Array.isArray(group.hooks) &&
      group.hooks.some((found) => built.some((it) => isSameHandler(found, it)));
    return Array.isArray(groups) && groups.some(isOurs);
  });
}

/** Whether loading this text as the settings of `source` would switch the guard off. */
export function switchesGuardOff(
  text: string | undefined,
  source: unknown,
  registration: Registration | undefined,
): boolean {
  const isOwn = registration !== undefined && source === OWN_SOURCE[registration.scope];
  let settings: unknown;
  try {
    settings = JSON.parse(text?.trim() ?? '');
  } catch {
    return isOwn;
  }
  if (!isJson(settings)) return isOwn;
  if (settings.disableAllHooks === true) return true;
  // One flaw makes Claude Code drop the whole file, our handlers with it.
  return isOwn && (flawInSettings(settings) !== undefined || !keepsHandlers(settings, registration));
}
