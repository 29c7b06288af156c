import { emptyOutcome, type Outcome } from '../../model/event.ts';
import type { Action, Rule } from '../../model/policy.ts';
import type { Case } from '../decide.ts';
import type { Scope } from '../fields.ts';
import { mapTexts, textOf } from '../json.ts';
import { absolute } from '../paths.ts';
import { message, runCommand } from '../templates.ts';
import { literal } from '../unknown.ts';
import { masked } from './redact.ts';
import { Rewrite } from './rewrite.ts';

/** Carries out the actions of one event. `perform` may throw `Pending`, and then has changed nothing. */
export class Performer {
  readonly outcome: Outcome = emptyOutcome();
  readonly rewrite: Rewrite;
  readonly logFiles = new Set<string>();

  constructor(private readonly situation: Case) {
    const { input = {}, deed } = situation.event.call ?? {};
    this.rewrite = new Rewrite(input, deed?.kind === 'shell' ? deed.script : '');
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
        const audience = action.do === 'say' ? outcome.context : outcome.notices;
        if ('text' in action) {
          const text = message(action.text, scope);
          audience.push(text);
          return text;
        }
        const { ok, output, trouble, text } = runCommand(action, scope);
        if (trouble) return undefined;
        scope.output = literal(output);
        if (action.do === 'run') places.facts.forgetDisk();
        else audience.push(output.trimEnd());
        if (ok === false && action.do !== 'notify') {
          outcome.notices.push(`\`${text}\` failed (${rule.name}).\n${output}`.trimEnd());
        }
        return action.do === 'run' ? text : output || text;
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
      case 'redact': {
        let changed = false;
        const result = mapTexts(outcome.result ?? event.call?.result, (text) => {
          const clean = masked(text, [action]);
          changed ||= clean !== text;
          return clean;
        });
        if (!changed) return undefined;
        outcome.result = result;
        return textOf(result);
      }
      case 'log': {
        const file = action.file.startsWith('~/') ? places.facts.world.home + action.file.slice(1) : action.file;
        this.logFiles.add(absolute(places.rootFor(event.cwd), file));
        return action.file;
      }
    }
  }
}
