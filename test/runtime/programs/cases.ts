import { expect, test } from 'vitest';
import { judgeIn, policyOf } from '../../support/judging.ts';
import { project } from '../../support/project.ts';

export const here = project({ 'README.md': '' });

export const PACKS = ['db', 'infra', 'services', 'system', 'unknown'].map((name) => `use "std/${name}"`).join('\n');

export const rulesBehind = async (policy, call, where = here) =>
  (await judgeIn(where, policy, call)).outcome.rulings.map(({ rule }) => rule);

/** Tests commands, one a line with `⏎` for a line break, by the rule that has to stop them. `pass` is none. */
export function stops(rules, table) {
  const policy = policyOf(rules);
  for (const [rule, lines] of Object.entries(table)) {
    const commands = lines.trim().split(/\s*\n\s*/);
    test.each(commands)(`${rule}: %s`, async (command) => {
      expect(await rulesBehind(policy, command.replaceAll('⏎', '\n'))).toEqual(rule === 'pass' ? [] : [rule]);
    });
  }
}
