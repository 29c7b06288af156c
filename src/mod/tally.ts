import type { Outcome } from '../model/event.ts';
import type { Rule } from '../model/policy.ts';

const MOST_DENIALS = 10;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const oneLine = (text: string): string => text.replace(/[\s\p{C}]+/gu, ' ').replace(/^(.{150}).+/u, '$1…');

const subjectsOf = ({ verb, acts = [], tools = [], events = [], slash }: Rule): string =>
  slash ? `/${slash}` : `${verb} ${[...acts, ...tools, ...events].join(', ')}`;

/** What the rules have done in one session, for `/rules`. */
export class Tally {
  private readonly calls = { judged: 0, deny: 0, ask: 0 };
  private readonly uses = new Map<string, number>();
  private readonly denials: string[] = [];

  /** `what` names the call or event, with its secrets masked. */
  add(isCall: boolean, { verdict, rulings, effects }: Outcome, what: string): void {
    if (isCall) this.calls.judged++;
    if (isCall && (verdict === 'deny' || verdict === 'ask')) this.calls[verdict]++;
    for (const name of new Set([...rulings, ...effects].map(({ rule }) => rule)))
      this.uses.set(name, (this.uses.get(name) ?? 0) + 1);
    const denial = verdict === 'deny' && rulings.find(({ decision }) => decision === 'deny');
    if (denial) this.denials.push(`  ${oneLine(what)}\n    ${oneLine(denial.reason)} [${denial.rule}]`);
    this.denials.splice(0, this.denials.length - MOST_DENIALS);
  }

  report(rules: Rule[]): string {
    const { judged, deny, ask } = this.calls;
    const bySubjects = new Map<string, string[]>();
    for (const rule of rules) {
      const uses = this.uses.get(rule.name);
      const names = bySubjects.get(subjectsOf(rule)) ?? [];
      bySubjects.set(subjectsOf(rule), [...names, uses ? `${rule.name} (${uses}×)` : rule.name]);
    }
    return [
      `${counted(rules.length, 'rule')} in force:`,
      ...[...bySubjects].map(([subjects, names]) => `  ${subjects}: ${names.join(', ')}`),
      `This session: ${counted(judged, 'call')} judged, ${deny} denied, ${ask} asked about.`,
      ...(this.denials.length > 0 ? ['Latest denials:', ...this.denials] : []),
    ].join('\n');
  }
}
