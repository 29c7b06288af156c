import type { Hazard } from '../../model/hazards.ts';
import { isLocal } from '../commands/local-address.ts';
import { statementsOf } from '../commands/sql.ts';
import { effectsIn } from './effects.ts';
import { type Call, type Expression, type Members, Outline } from './outline.ts';
import { dotted, Values } from './values.ts';

function membersText({ items, named }: Members): string {
  const texts = items.map((it) =>
    it.kind === 'list' ? membersText(it) : it.kind === 'name' || it.kind === 'member' ? dotted(it) : '…',
  );
  for (const [key, it] of named) {
    const value = membersText({ items: [it], named: new Map() });
    // `where: {}` narrows nothing.
    if (value) texts.push(`${key}:${value}`);
  }
  return texts.join();
}

/** A chain as `User.objects.filter(id:7).delete()`, with dots for every language's separators. */
function chainText(expression: Expression): string {
  if (expression.kind === 'member') return `${chainText(expression.of)}.${expression.name}`;
  if (expression.kind === 'call') return `${chainText(expression.of)}(${membersText(expression)})`;
  return expression.kind === 'index' ? `${chainText(expression.of)}.member` : dotted(expression);
}

const MODEL = String.raw`^(?!File|FileUtils|Str\b)([A-Z]\w*\.)+((all|unscoped|query|get|withTrashed|objects|filter)(\(\))?\.)*`;
const TABLE = String.raw`(^|\.)(table|query|knex|getRepository)\([^()]+\)\.`;

const CALLS: [Hazard, RegExp][] = [
  [
    'drop-database',
    /\.(drop_all|drop_?[dD]atabase|drop_collection|dropCollection|drop_tables?|dropAll(Tables|Schemas))\b/,
  ],
  ['drop-database', /[sS]chema\.drop(Table)?(IfExists)?\(|(^|\.)(db|sequelize|__table__)\b[^ ]*\.drop\((\)|engine)/],
  ['drop-database', /\.sync\([^()]*force:true|\.synchronize\(true\)/],
  [
    'all-rows',
    new RegExp(
      `${MODEL}((delete_all|destroy_all|truncate)(\\(\\))?$|update_all\\b|(find_)?each\\((destroy|delete)\\))`,
    ),
  ],
  ['all-rows', /\.(objects(\.(all|filter)\(\))?|(all|query)\(\)|query)\.(each\.)?((delete|forceDelete)\(\)|update\(.)/],
  ['all-rows', new RegExp(`${TABLE}(del|delete|truncate|clear)\\(\\)$`)],
  [
    'all-rows',
    /\.(deleteMany|delete_many)\(\)|^[A-Z][\w.]*\.destroy\((truncate:true[^()]*)?\)|Repo\.delete_all\([A-Z][\w.]*\)/,
  ],
  ['flush-store', /\.flush(all|db|All|Db)\b/],
];

const DOWNLOADS = /^(urlopen|fetch|requests|httpx|HTTP|URI|axios)$/;
const EVALUATES = /^(eval|exec|Function|instance_eval|runInThisContext|runInNewContext)$/;

/** Whether these tokens, or the values of the variables among them, name such a call. */
function reaches(values: Values, from: number, to: number, names: RegExp, depth = 0): boolean {
  return values.outline.tokens.slice(from, Math.min(to, from + 100)).some(({ kind, text }, index) => {
    if (kind !== 'name') return false;
    const binding = depth < 2 ? values.bindingOf(text, from + index) : undefined;
    return (
      names.test(text) || (binding?.is === 'value' && reaches(values, binding.at + 1, binding.end, names, depth + 1))
    );
  });
}

function runsDownload(call: Call, values: Values): boolean {
  const name = dotted(call.of);
  if (EVALUATES.test(name.replace(/^(vm|require)\./, ''))) return reaches(values, call.at + 1, call.end, DOWNLOADS);
  const { tokens } = values.outline;
  const evaluates = (): boolean =>
    tokens
      .slice(call.at, call.end)
      .some(({ kind, text }, at) => kind === 'name' && EVALUATES.test(text) && tokens[call.at + at - 1]?.text !== '.');
  return /^(fetch|axios)\b.*\.then$/.test(name) && evaluates();
}

function sendsDelete(call: Call, values: Values): boolean {
  const given = [call, ...call.items.flatMap((it) => values.resolved(it)).filter((it) => it.kind === 'list')];
  const methods = [...given.map(({ named }) => named.get('method')), call.items[0]];
  const isDelete =
    /(^|\.)delete$/.test(dotted(call.of)) || methods.some((it) => it?.kind === 'text' && /^delete$/i.test(it.text));
  const urls = isDelete ? [...call.items.slice(0, 2), call.named.get('url')].flatMap((it) => values.of(it)) : [];
  return urls.some((url) => /^https?:\/\//.test(url) && !isLocal(url));
}

/** The hazards of a program's calls: those of ORMs and HTTP clients, and running what it downloads. */
export function hazardsIn(code: string): Hazard[] {
  const values = new Values(new Outline(code), []);
  const { chains, calls } = values.outline;
  const texts = chains.map(chainText).filter(({ length }) => length < 1000);
  const hazards = CALLS.flatMap(([hazard, form]) => (texts.some((text) => form.test(text)) ? hazard : []));
  if (calls.some((call) => runsDownload(call, values))) hazards.push('run-download');
  if (calls.some((call) => sendsDelete(call, values))) hazards.push('delete-request');
  return hazards;
}

const IN_MEMORY = /^(file:|sqlite[\w+]*:\/*)?:memory:(\?.*)?$|^sqlite:\/\/$/;

/** Whether a program names a database in memory, and connects to no other. */
export function staysInMemory(code: string): boolean {
  const values = new Values(new Outline(code), []);
  const { calls, tokens } = values.outline;
  const connections = calls.filter(
    ({ of, items, named }) =>
      /(connect|Database(Sync)?|create_engine|Sequelize)$/.test(dotted(of)) && items.length + named.size > 0,
  );
  const isInMemory = ({ items, named }: Call): boolean =>
    values.of(items[0] ?? named.get('database')).every((it) => IN_MEMORY.test(it));
  if (connections.length > 0) return connections.every(isInMemory);
  // A setting, as in `config["DATABASE_URI"] = "sqlite:///:memory:"`.
  return tokens.some(({ kind, text }) => kind === 'text' && text.startsWith('sqlite') && IN_MEMORY.test(text));
}

/** The SQL statements that a program hands to a database. */
export const statementsIn = (code: string): string[] =>
  effectsIn(code, false).flatMap(({ kind, text }) => (kind === 'sql' ? statementsOf(text) : []));
