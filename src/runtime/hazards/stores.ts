import type { Hazard } from '../../model/hazards.ts';
import { matchesAny } from '../commands/command-pattern.ts';
import type { Invocation } from '../commands/invocation.ts';

const REDIS = /^[ \t]*flush(all|db)\b|redis\.p?call\(\s*['"]flush(all|db)/im;
const MONGO = /\.(dropDatabase|drop)\(|\.(deleteMany|remove)\(\s*(\{\s*\}\s*)?\)|\bdropDatabase['"]?\s*:\s*1/;
const CYPHER = /\bmatch\s*\((\w+)\)\s*detach\s+delete\s+\1\b|\bdrop\s+database\b/i;

/** Emptying a store that has a language of its own. */
export function storeHazards(item: Invocation): Hazard[] {
  const { family } = item.known;
  const texts = family ? item.code : [...item.words.map(({ text }) => text), item.stdin ?? ''];
  const empties = family === 'redis-cli' ? REDIS : family === 'mongosh' ? MONGO : CYPHER;
  const listsAllKeys = (source: Invocation): boolean =>
    source.words.some(({ text }) => text === '*') || matchesAny(source, '--scan !--pattern');
  const deletesAllKeys =
    matchesAny(item, 'del|unlink') &&
    item.sources.some(listsAllKeys) &&
    !item.sources.some(({ program }) => program.endsWith('grep'));
  return deletesAllKeys || texts.some((text) => empties.test(text)) ? ['flush-store'] : [];
}
