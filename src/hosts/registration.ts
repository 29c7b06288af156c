import type { Json, Registration } from '../model/event.ts';
import type { Policy, Rule } from '../model/policy.ts';
import { testsOf } from '../model/walk.ts';
import { type Host, hasAction, type Location } from './host.ts';

/** The paths that a `FileChanged` rule names, as its patterns have them. */
export const watchedBy = ({ when }: Rule): string[] =>
  (when ? testsOf(when) : []).flatMap((test) => (test.op === 'path' && test.field === 'path' ? test.any : []));

/** Every tool is selected. A list of tools would conflict between branches, and a change to it voids Codex's trust. */
const matcherFor = (event: string): string => (/^(Pre|Post)ToolUse/.test(event) ? '*' : '');

/** Which events a policy needs from a host. */
export function registrationOf(
  host: Host,
  policy: Policy,
  scope: Registration['scope'],
  skills: boolean,
): Registration {
  const needed = new Set<string>();
  const closed = new Set<string>();
  for (const phase of ['before', 'after'] as const) {
    const rules = policy.rules.filter(
      ({ verb, acts, tools }) => (acts || tools) && (verb === 'after') === (phase === 'after'),
    );
    for (const event of rules.length > 0 ? host.callEvents(phase, rules, skills) : []) {
      needed.add(event);
      if (phase === 'before' || (event === 'PostToolUse' && rules.some((rule) => hasAction(rule, 'redact'))))
        closed.add(event);
    }
  }
  for (const { verb, events = [] } of policy.rules) {
    for (const event of events) {
      needed.add(event);
      if (verb === 'deny' && /^(PreToolUse|PreSkill|PermissionRequest|UserPrompt)/.test(event)) closed.add(event);
    }
  }
  const watch = policy.rules.filter(({ events }) => events?.includes('FileChanged')).flatMap(watchedBy);
  const paths = [...new Set(watch.map((pattern) => pattern.replace(/^(\*\*|\.)\//, '')))];
  if (paths.length > 0) needed.add('SessionStart');
  // A project's guard copies itself at the start, and refuses settings that git has taken its entries out of.
  if (scope === 'project' && needed.size > 0) needed.add('SessionStart').add('ConfigChange');
  const inOrder = Object.keys(host.events).filter((event) => needed.has(event));
  return {
    scope,
    matchers: Object.fromEntries(inOrder.map((event) => [event, matcherFor(event)])),
    closed: policy.failure === 'deny' ? inOrder.filter((event) => closed.has(event)) : [],
    ...(paths.length > 0 && { watch: paths }),
  };
}

/** One matcher group for each event, as the settings file takes them. */
export function groupsOf(host: Host, { matchers, closed }: Registration, location: Location): Record<string, Json> {
  return Object.fromEntries(
    Object.entries(matchers).map(([event, matcher]) => [
      event,
      { ...(matcher && { matcher }), hooks: [host.handler(event, location, closed.includes(event))] },
    ]),
  );
}
