import { type HookEvent, isJson, type Json } from '../model/event.ts';
import type { RunningHost } from '../model/policy.ts';
import { normalised, portable } from '../runtime/paths/paths.ts';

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
