import { fieldsIn } from '../../model/walk.ts';
import { shellQuoted } from '../../runtime/values/quote.ts';
import { CANNOT_RUN, HANDLER_SECONDS, type Host, hasAction, inDoubleQuotes, type Location } from '../host.ts';
import { COMMON_KEYS, EVENTS } from './events.ts';
import { SETTINGS } from './settings.ts';
import { wire } from './wire.ts';

const SCRIPT = '.codex/hooks/hookrules.cjs';
const WRITERS = ['apply_patch', 'Bash'];

/** Sets `$d` to the nearest folder at or above the start that holds `marker`. */
const upTo = (marker: string): string => `d=$PWD; until [ -e "$d/${marker}" ] || [ -z "$d" ]; do d=\${d%/*}; done`;

/**
 * Codex has no variable for the project, and starts the hook in any folder of it. The way down from the top of the
 * repository tells nested projects apart; outside a repository, the nearest settings mark the project.
 */
function start(location: Location): string {
  if (location.scope !== 'project') return 'node "${CODEX_HOME:-$HOME/.codex}/hooks/hookrules.cjs"';
  const offset = inDoubleQuotes(location.offset);
  const nearest = `{ ${upTo('.codex/hooks.json')}; d=$d/; }`;
  return `${upTo('.git')}; d="$d/${offset}"; [ -d "\${d}.codex" ] || ${nearest}; node "\${d}${SCRIPT}"`;
}

/** PowerShell turns exit code 2 into 1, so a guard that cannot run prints its denial as JSON. */
function windowsCommand(event: string, location: Location, closed: boolean): string {
  const path = `'${(location.scope === 'project' ? location.offset : '').replaceAll("'", "''")}${SCRIPT}'`;
  const find =
    location.scope === 'project'
      ? `$d = $PWD.Path; while ($d -and -not (Test-Path -LiteralPath (Join-Path $d '.git'))) { $d = Split-Path $d }; if (-not $d) { $d = $PWD.Path }; $s = Join-Path $d ${path}`
      : `$d = $env:CODEX_HOME; if (-not $d) { $d = Join-Path $HOME '.codex' }; $s = Join-Path $d 'hooks/hookrules.cjs'`;
  if (!closed) return `${find}; node $s ${event}`;
  const denial = JSON.stringify({ decision: 'block', reason: CANNOT_RUN });
  return `${find}; try { node $s ${event}; if ($LASTEXITCODE) { throw } } catch { '${denial}' }; exit 0`;
}

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  wire,
  events: EVENTS,
  commonKeys: COMMON_KEYS,
  tools: ['Agent', 'apply_patch', 'view_image', 'read_mcp_resource'],
  toolsFor: {
    Bash: ['Bash'],
    Read: ['view_image', 'Bash'],
    Write: WRITERS,
    Edit: WRITERS,
    Delete: WRITERS,
    Fetch: ['Bash'],
  },
  limitations: [
    {
      topic: '`ask`',
      level: 'substituted',
      text: '`ask` becomes a denial that tells the model to hand the call to the person',
      concerns: ({ verb }) => verb === 'ask',
    },
    {
      topic: '`deny PreCompact`',
      level: 'substituted',
      text: '`deny PreCompact` also ends the turn',
      concerns: ({ verb, events }) => verb === 'deny' && (events?.includes('PreCompact') ?? false),
    },
    { topic: '`allow`', level: 'unavailable', text: '`allow` has no effect', concerns: ({ verb }) => verb === 'allow' },
    { topic: '`defer`', level: 'unavailable', text: '`defer` has no effect', concerns: ({ verb }) => verb === 'defer' },
    {
      topic: '`Read`',
      level: 'partial',
      text: '`Read` sees the files that known commands name, since Codex has no tool for reading',
      concerns: ({ acts }) => acts?.includes('Read') ?? false,
    },
    {
      topic: '`Fetch`',
      level: 'partial',
      text: '`Fetch` sees commands, but not the hosted web search',
      concerns: ({ acts }) => acts?.includes('Fetch') ?? false,
    },
    {
      topic: '`redact`',
      level: 'partial',
      text: '`redact` misses MCP errors and the output of a command that is still running',
      concerns: (rule) => hasAction(rule, 'redact'),
    },
    {
      topic: '`notify`',
      level: 'partial',
      text: '`notify` shows in interactive sessions, but not in `codex exec`',
      concerns: (rule) => hasAction(rule, 'notify'),
    },
    {
      topic: '`failed`',
      level: 'partial',
      text: '`failed` is unknown for commands, and other tools are reported only when they succeed',
      concerns: (rule) => fieldsIn(rule).includes('failed'),
    },
  ],
  folder: '.codex',
  settingsFile: 'hooks.json',
  settings: SETTINGS,
  folderVariable: 'CODEX_HOME',
  callEvents: (phase) => [phase === 'before' ? 'PreToolUse' : 'PostToolUse'],
  // Codex skips a handler whose matcher has changed until it is trusted again, so there are only these two.
  matcher: (_, rules) => (rules.some(({ tools }) => tools) ? '*' : 'Bash|apply_patch|view_image'),
  handler(event, location, closed) {
    const tail = closed ? ` || { echo "${CANNOT_RUN}" >&2; exit 2; }` : '';
    return {
      type: 'command',
      // The account's own shell runs this, and that may be fish.
      command: `sh -c ${shellQuoted(`${start(location)} ${event}${tail}`)}`,
      commandWindows: windowsCommand(event, location, closed),
      timeout: event === 'SessionEnd' || event === 'Interrupt' ? 3 : HANDLER_SECONDS,
      ...(closed && { onFailure: 'block' }),
    };
  },
};
