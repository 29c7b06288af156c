import type { Rule } from '../../model/policy.ts';
import { CANNOT_RUN, HANDLER_SECONDS, type Host, hasAction, inDoubleQuotes, type Location } from '../host.ts';
import { COMMON_KEYS, EVENTS } from './events.ts';
import { SETTINGS } from './settings.ts';
import { wire } from './wire.ts';

const SHELLS = ['Bash', 'Monitor', 'PowerShell'];
const WRITERS = ['Write', 'Edit', 'NotebookEdit', ...SHELLS];

const TOOLS_FOR: Host['toolsFor'] = {
  Bash: SHELLS,
  Read: ['Read', 'Grep', ...SHELLS],
  Write: WRITERS,
  Edit: ['Edit', ...WRITERS],
  Delete: SHELLS,
  Fetch: ['WebFetch', ...SHELLS],
};

const toolPattern = (name: string): string =>
  name
    .replace(/[^\w*-]/g, '\\$&')
    .replace(name.startsWith('mcp__') ? /(?<!_)_(?!_)|-/g : /$^/, '[-_]')
    .replaceAll('*', '.*');

function matcher(event: string, rules: Rule[]): string {
  if (event === 'PreSkillShellCommand') return '';
  const names = new Set(
    rules.flatMap(({ acts = [], tools = [] }) => [...acts.flatMap((act) => TOOLS_FOR[act]), ...tools]),
  );
  if (names.has('*')) return '*';
  const sorted = [...names].sort();
  // Plain names are matched exactly, and anything else as a regex without anchors.
  const isPlain = sorted.every((name) => /^\w+$/.test(name) && toolPattern(name) === name);
  return isPlain ? sorted.join('|') : `^(${sorted.map(toolPattern).join('|')})$`;
}

const PROJECT_SCRIPT = '$CLAUDE_PROJECT_DIR/.claude/hooks/hookrules.cjs';

function start(location: Location): string {
  switch (location.scope) {
    case 'project':
      return `node "${PROJECT_SCRIPT}"`;
    case 'user':
      return 'node "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/hookrules.cjs"';
    case 'plugin':
      return 'node "${CLAUDE_PLUGIN_ROOT}/hooks/hookrules.cjs"';
    case 'subfolders':
      // Where the session's own folder has the script, its settings run it already.
      return `[ -f "${PROJECT_SCRIPT}" ] || node "${inDoubleQuotes(location.script)}"`;
  }
}

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  wire,
  events: EVENTS,
  commonKeys: COMMON_KEYS,
  tools: [
    ...[
      'Agent',
      'WebSearch',
      'WebFetch',
      'Glob',
      'Grep',
      'NotebookEdit',
      'Monitor',
      'PowerShell',
      'Skill',
      'TodoWrite',
    ],
    ...['AskUserQuestion', 'EnterPlanMode', 'ExitPlanMode', 'EnterWorktree', 'ExitWorktree', 'ToolSearch'],
  ],
  toolsFor: TOOLS_FOR,
  limitations: [
    {
      topic: '`defer`',
      level: 'partial',
      text: '`defer` pauses a headless run; an interactive session lets the call go on',
      concerns: ({ verb }) => verb === 'defer',
    },
    {
      topic: '`redact`',
      level: 'partial',
      text: '`redact` misses failed calls, Monitor output and pages that WebFetch digests',
      concerns: (rule) => hasAction(rule, 'redact'),
    },
  ],
  folder: '.claude',
  settingsFile: 'settings.json',
  settings: SETTINGS,
  folderVariable: 'CLAUDE_CONFIG_DIR',
  callEvents(phase, rules, skills) {
    if (phase === 'after') return ['PostToolUse', 'PostToolUseFailure'];
    const guardsShell = rules.some(({ verb, acts }) => acts && (verb === 'deny' || verb === 'ask'));
    return skills && guardsShell ? ['PreToolUse', 'PreSkillShellCommand'] : ['PreToolUse'];
  },
  matcher,
  handler(event, location, closed) {
    // Older versions ignore `onFailure`, and it names no cure, so the shell blocks too. Exit code 2 is a denial.
    const tail = closed ? ` || { [ $? = 2 ] || echo '${CANNOT_RUN}' >&2; exit 2; }` : '';
    return {
      type: 'command',
      command: `${start(location)} ${event}${tail}`,
      timeout: event === 'SessionEnd' ? 60 : HANDLER_SECONDS,
      ...(closed && { onFailure: 'block' }),
    };
  },
};
