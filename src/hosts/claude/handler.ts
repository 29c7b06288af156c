import type { Json } from '../../model/event.ts';
import { CANNOT_RUN, HANDLER_SECONDS, type Location } from '../host.ts';

function start(location: Location): string {
  switch (location.scope) {
    case 'project':
      return 'node "$CLAUDE_PROJECT_DIR/.claude/hooks/hookrules.cjs"';
    case 'user':
      return 'node "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/hooks/hookrules.cjs"';
    case 'plugin':
      return 'node "${CLAUDE_PLUGIN_ROOT}/hooks/hookrules.cjs"';
  }
}

export function handler(event: string, location: Location, closed: boolean): Json {
  // Older versions ignore `onFailure`, and it names no cure, so the shell blocks too. Exit code 2 is a denial.
  const tail = closed ? ` || { [ $? = 2 ] || echo '${CANNOT_RUN}' >&2; exit 2; }` : '';
  return {
    type: 'command',
    command: `${start(location)} ${event}${tail}`,
    timeout: event === 'SessionEnd' ? 60 : HANDLER_SECONDS,
    ...(closed && { onFailure: 'block' }),
  };
}
