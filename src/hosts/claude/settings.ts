import { byType, each, flag, list, must, object, oneOf, orNull, type Shape, text } from './shape.ts';

const positive = must('a number above 0', (value) => typeof value === 'number' && value > 0);
const common = { timeout: positive, onFailure: oneOf('block', 'continue'), once: flag, if: text, statusMessage: text };

const handler = byType({
  command: object(
    {
      ...common,
      ...each('async asyncRewake', flag),
      command: text,
      args: list(text),
      shell: oneOf('bash', 'powershell'),
    },
    ['command'],
  ),
  ...each('prompt agent', object({ ...common, prompt: text }, ['prompt'])),
  http: object({ ...common, url: text }, ['url']),
  mcp_tool: object({ ...common, server: text, tool: text }, ['server', 'tool']),
});

const groups = orNull(list(object({ matcher: text, hooks: list(handler) }, ['hooks'])));

/**
 * What Claude Code demands before it loads a settings file at all, for the keys in common use. It ignores keys that it
 * does not know, and at the other events it skips just the faulty handler.
 */
export const flawInSettings: Shape = object({
  hooks: object(each('PreToolUse PermissionRequest PreSkillShellCommand', groups)),
  permissions: object({
    ...each('allow deny ask additionalDirectories', list()),
    defaultMode: oneOf('default', 'manual', 'acceptEdits', 'plan', 'auto', 'dontAsk', 'bypassPermissions'),
  }),
  ...each('$schema model agent apiKeyHelper language outputStyle plansDirectory', text),
  ...each('disableAllHooks alwaysThinkingEnabled autoMemoryEnabled respectGitignore', flag),
  ...each('includeCoAuthoredBy includeGitInstructions', flag),
  enableAllProjectMcpServers: orNull(flag),
  ...each('availableModels claudeMdExcludes companyAnnouncements', list()),
  ...each('env enabledPlugins sandbox statusLine worktree', object({})),
});
