import { z } from 'zod';

const handler = z
  .looseObject({
    type: z.enum(['command', 'prompt', 'agent', 'http', 'mcp_tool']),
    command: z.string().optional(),
    args: z.array(z.string()).optional(),
    timeout: z.number().positive().optional(),
    onFailure: z.enum(['block', 'continue']).optional(),
  })
  .refine(({ type, command }) => type !== 'command' || command !== undefined, 'A command hook needs a `command`');

const texts = z.array(z.string()).optional();

/** What Claude Code demands before it loads a settings file at all. It ignores keys that it does not know. */
export const SETTINGS = z.looseObject({
  hooks: z
    .looseObject({
      PreToolUse: z.array(z.looseObject({ matcher: z.string().optional(), hooks: z.array(handler) })).optional(),
    })
    .optional(),
  disableAllHooks: z.boolean().optional(),
  model: z.string().optional(),
  env: z.looseObject({}).optional(),
  permissions: z.looseObject({ allow: texts, deny: texts, ask: texts }).optional(),
});
