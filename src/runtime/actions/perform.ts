import { emptyOutcome, type Outcome } from '../../model/event.ts';
import type { Action, Command, Rule } from '../../model/policy.ts';
import type { Situation } from '../judge/decide.ts';
import type { Scope } from '../judge/scope.ts';
import { message, runRuleCommand } from '../judge/templates.ts';
import { absolute } from '../paths/paths.ts';
import { mapTexts, textOf } from '../values/json.ts';
import { literal } from '../values/unknown.ts';
import { masked, type Redaction } from './redact.ts';
import { Rewrite } from './rewrite.ts';

/** Carries out the actions of one event. `perform` may throw `Pending`, and then has changed nothing. */
export class Performer {
  readonly outcome: Outcome = emptyOutcome();
  readonly rewrite: Rewrite;
  readonly logFiles = new Set<string>();
  private readonly redactions = new Set<Redaction>();

  constructor(private readonly situation: Situation) {
    const { input = {}, use } = situation.event.call ?? {};
    this.rewrite = new Rewrite(input, use?.kind === 'shell' ? use.script : undefined);
  }

  perform(rule: Rule, action: Action, scope: Scope): void {
    const text = this.effectOf(rule, action, scope);
    if (text !== undefined) this.outcome.effects.push({ rule: rule.name, action: action.do, text });
  }

  private effectOf(rule: Rule, action: Action, scope: Scope): string | undefined {
    const { outcome } = this;
    const { event, places } = this.situation;
    switch (action.do) {
      case 'say':
      case 'notify':
      case 'run': {
        if (!('text' in action)) return this.run(rule, action, scope);
        const text = message(action.text, scope);
        (action.do === 'say' ? outcome.context : outcome.notices).push(text);
        return text;
      }
      case 'replace':
      case 'set': {
        const attempt = action.do === 'set' ? this.rewrite.set(action, scope) : this.rewrite.replace(action, scope);
        if (typeof attempt === 'string') return attempt === 'done' ? '' : undefined;
        const notice = `The rule ${rule.name} could not rewrite this call: ${attempt.skipped}.`;
        outcome.notices.push(notice);
        outcome.context.push(notice);
        return undefined;
      }
      case 'redact':
        return this.redact(action);
      case 'log': {
        const file = action.file.startsWith('~/') ? places.facts.world.home + action.file.slice(1) : action.file;
        this.logFiles.add(absolute(places.rootFor(event.cwd), file));
        return action.file;
      }
      default:
        return undefined;
    }
  }

  private run(rule: Rule, action: Extract<Action, Command>, scope: Scope): string | undefined {
    const { context, notices } = this.outcome;
    const { ok, output, trouble, text } = runRuleCommand(action, scope);
    if (trouble) return undefined;
    scope.output = literal(output);
    if (action.do === 'run') scope.places.facts.forgetDisk();
    if (action.do === 'say') context.push(output);
    if (ok === false) notices.push(`\`${text}\` failed (${rule.name}).\n${output}`.trimEnd());
    else if (action.do === 'notify') notices.push(output);
    return action.do === 'run' ? text : output || text;
  }

  private redact(redaction: Redaction): string | undefined {
    // A rule is performed for each item that it matches, but a call has one result.
    if (this.redactions.has(redaction)) return undefined;
    this.redactions.add(redaction);
    const original = this.situation.event.call?.result;
    let isFound = false;
    mapTexts(original, (text) => {
      isFound ||= masked(text, [redaction]) !== text;
      return text;
    });
    if (!isFound) return undefined;
    this.outcome.result = mapTexts(original, (text) => masked(text, [...this.redactions]));
    return textOf(this.outcome.result);
  }
}
