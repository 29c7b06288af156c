import { z } from 'zod';
import { EVENTS } from './events.ts';

const handler = z
  .looseObject({
    type: z.enum(['command', 'prompt', 'agent', 'mcp_tool']),
    command: z.string().optional(),
    timeout: z.int().nonnegative().nullish(),
    onFailure: z.enum(['block', 'continue']).nullish(),
  })
  .refine(({ type, command }) => type !== 'command' || command !== undefined, 'A command hook needs a `command`');

const groups = z.array(z.looseObject({ matcher: z.string().nullish(), hooks: z.array(handler).optional() })).optional();

/** What Codex demands before it loads a hooks file at all. One unknown key at the top is enough to drop it. */
export const SETTINGS = z.strictObject({
  description: z.string().nullish(),
  hooks: z.looseObject(Object.fromEntries(Object.keys(EVENTS).map((event) => [event, groups]))).optional(),
});
