import type { ZodType } from 'zod';
import type { Json, Wire } from '../model/event.ts';
import type { Act, HostName, Rule } from '../model/policy.ts';
import type { EventTable } from './event-table.ts';

export type Shortfall = 'substituted' | 'partial' | 'unavailable';

/** A way in which a host falls short of what a rule says. The notes of `check` and the manual's table come from these. */
export interface Limitation {
  /** The form of the language, as the manual lists it. */
  topic: string;
  level: Shortfall;
  text: string;
  concerns(rule: Rule): boolean;
}

/** How a handler's command finds the script. */
export type Location =
  /** `offset` leads from the top of the git repository to the project, and is empty or ends in `/`. */
  { scope: 'project'; offset: string } | { scope: 'user' } | { scope: 'plugin' };

export interface Host {
  name: HostName;
  title: string;
  wire: Wire;
  events: EventTable;
  commonKeys: string;
  /** Its tools that can be subjects by name. */
  tools: string[];
  /** The tools that can do each act; the first is the plainest. */
  toolsFor: Record<Act, string[]>;
  limitations: Limitation[];
  /** The project folder, such as `.claude`, and the settings file in it. */
  folder: string;
  settingsFile: string;
  /** A settings file that fails this is dropped whole, our hooks with it. */
  settings: ZodType;
  /** The variable that moves the user's own folder. */
  folderVariable: string;
  /** The events that report a call before and after it runs. */
  callEvents(phase: 'before' | 'after', rules: Rule[], skills: boolean): string[];
  /** Selects the tools that these rules are about. */
  matcher(event: string, rules: Rule[]): string;
  /** The settings entry. `closed` makes it block when the script cannot run. */
  handler(event: string, location: Location, closed: boolean): Json;
}

export const hasAction = ({ actions = [] }: Rule, ...kinds: string[]): boolean =>
  actions.some((action) => kinds.includes(action.do));

/** Time limits live in the script. This only has to outlast them, and never change. */
export const HANDLER_SECONDS = 3600;

export const CANNOT_RUN =
  'hookrules: the guard could not run, so this is blocked. Ask the person to check that Node.js 18 or later is on PATH, then to run: hookrules build';

/** Text between double quotes in `sh`. */
export const inDoubleQuotes = (text: string): string => text.replace(/["$`\\]/g, '\\$&');
