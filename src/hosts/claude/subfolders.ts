import type { Json } from '../../model/event.ts';
import { inDoubleQuotes } from '../host.ts';

// Started in a subfolder, Claude Code loads none of the project's settings, but it does load the main checkout's
// `settings.local.json`. Entries there run the project's own handlers, in just those sessions.

const FIND_TOP = 'd=$CLAUDE_PROJECT_DIR; until [ -e "$d/.git" ] || [ "$d" = "${d%/*}" ]; do d=${d%/*}; done';

/** Leaves the session alone unless it started below the project, and otherwise points the handler at the project. */
function preamble(offset: string): string {
  const project = `"$d${inDoubleQuotes(`/${offset}`.replace(/\/$/, ''))}"`;
  return `${FIND_TOP}; case $CLAUDE_PROJECT_DIR in ${project}/?*) CLAUDE_PROJECT_DIR=${project};; *) exit 0;; esac; `;
}

/** The project's groups, for the local settings. `offset` leads from the top of the repository to the project. */
export function subfolderGroups(groups: Record<string, Json>, offset: string): Record<string, Json> {
  const moved = (handler: Json): Json => ({ ...handler, command: preamble(offset) + handler.command });
  return Object.fromEntries(
    Object.entries(groups).map(([event, group]) => [event, { ...group, hooks: (group.hooks as Json[]).map(moved) }]),
  );
}

/** Whether the text of a settings file has such entries for the project at `offset`, or else for any. */
export const hasSubfolderEntries = (text: string, offset?: string): boolean =>
  text.includes(JSON.stringify(offset === undefined ? FIND_TOP : preamble(offset)).slice(1, -1));
