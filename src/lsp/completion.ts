import { dirname, posix, resolve } from 'node:path';
import type { IToken } from 'chevrotain';
import { type CompletionItem, CompletionItemKind as Kind } from 'vscode-languageserver';
import { type Extent, NAME_CHARACTERS } from '../../grammar/literals.ts';
import {
  Command,
  Comment,
  fixed,
  KEYWORDS,
  type Keyword,
  Name,
  Reference,
  Regex,
  Text,
  tokenize,
} from '../../grammar/tokens.ts';
import { packNames } from '../build/sources.ts';
import type * as ast from '../compiler/ast.ts';
import { OPTION_FORMS } from '../compiler/check/options.ts';
import { textOf } from '../compiler/check/rules.ts';
import { SUBJECT_NAMES, subjectsOf, topicOf } from '../compiler/check/subjects.ts';
import { Reporter, type Span } from '../compiler/diagnostic.ts';
import { isA, isSpelt, spanOf } from '../compiler/syntax/tree.ts';
import { isDecision } from '../model/policy.ts';
import { FIELDS, fieldInfo, type KnownField, knownField } from '../model/subjects.ts';
import { entry, list } from '../node/disk.ts';
import { namedRules, type Point, pointAt } from './position.ts';
import { codeBlock, KEYWORD_NOTES, optionNote, subjectNote, typeOfField } from './words.ts';
import { rangeOf, type View } from './workspace.ts';

interface Offer {
  label: string;
  kind: Kind;
  detail?: string;
  note?: string;
}

/** What the statement is about. An `except` is about whatever its rules are. */
function topicsAt(view: View, { before, subjects, verb }: Point): ReturnType<typeof topicOf>[] {
  if (!isSpelt(before[0], 'except')) return [topicOf(subjects, verb === 'after' || verb === undefined)];
  const end = before.findIndex((token) => isSpelt(token, 'when'));
  const names = before.slice(1, end).map(({ image }) => image);
  return namedRules(view).flatMap(({ name, node }) =>
    names.includes(name.text) ? topicOf(node.subjects, node.verb === 'after') : [],
  );
}

/** The fields that every subject has. */
function fieldsAt(view: View, point: Point): KnownField[] {
  const sets = topicsAt(view, point).flatMap(({ fields }) => [...fields.values()]);
  return (Object.keys(FIELDS) as KnownField[]).filter((field) => sets.every((set) => set.has(field)));
}

function fieldOffers(view: View, point: Point): Offer[] {
  const fields = isSpelt(point.before.at(-1), 'set') ? ['input' as const] : fieldsAt(view, point);
  const eventKeys = fields.includes('event') ? topicsAt(view, point).flatMap((it) => [...(it.eventKeys ?? [])]) : [];
  return [
    ...fields.map((field) => {
      const { keyed, about } = fieldInfo(field);
      return { label: keyed ? `${field}.` : field, kind: Kind.Field, detail: typeOfField(field), note: `${about}.` };
    }),
    ...[...new Set(eventKeys)].filter(Boolean).map((key) => ({ label: `event.${key}`, kind: Kind.Field })),
  ];
}

function subjectOffers({ unit }: View, { verb }: Point): Offer[] {
  const suits = (text: string): boolean => {
    const report = new Reporter(unit.source, []);
    if (verb) subjectsOf({ verb, subjects: [{ text, quoted: false, span: { start: 0, end: 0 } }] } as ast.Rule, report);
    return report.diagnostics.length === 0;
  };
  return [...new Set(SUBJECT_NAMES)]
    .filter(suits)
    .map((label) => ({ label, kind: Kind.Class, note: subjectNote(label) }));
}

/** The grammar takes more than the checker does. */
function isUseful(keyword: Keyword, { verb }: Point, fields: KnownField[]): boolean {
  if (keyword === 'runs' || keyword === 'has') return fields.includes('command');
  // It is offered as a field.
  if (keyword === 'flag') return false;
  if (!verb) return true;
  if (keyword === 'replace' || keyword === 'set') return verb === 'before';
  if (keyword === 'redact') return verb === 'after';
  return keyword !== 'reason' || isDecision(verb);
}

function keywordOffers(view: View, point: Point): Offer[] {
  const fields = fieldsAt(view, point);
  // Any keyword can also be the name of a rule, which is no reason to offer it.
  const types = point.expected.filter((type) => type !== Name);
  const fits = (keyword: Keyword): boolean =>
    types.some((type) => type === fixed(keyword) || fixed(keyword).CATEGORIES?.includes(type));
  return KEYWORDS.filter((keyword) => fits(keyword) && isUseful(keyword, point, fields)).map((label) => ({
    label,
    kind: Kind.Keyword,
    note: KEYWORD_NOTES[label],
  }));
}

const nameOffers = ({ compilation: { names }, unit }: View): Offer[] =>
  names.visibleFrom(unit).flatMap((name) => {
    const found = names.find(name, unit);
    return found ? { label: `$${name}`, kind: Kind.Variable, note: codeBlock(textOf(found.unit, found.node)) } : [];
  });

const ruleOffers = (view: View): Offer[] =>
  namedRules(view).map(({ name, node, unit }) => ({
    label: name.text,
    kind: Kind.Function,
    detail: unit.source.name,
    note: codeBlock(textOf(unit, node)),
  }));

/** Packs, and the rules files and folders where `typed` leads. */
function importOffers({ unit }: View, typed: string): Offer[] {
  const prefix = /^\.\.?\//.test(typed) ? typed.slice(0, typed.lastIndexOf('/') + 1) : './';
  const files = list(resolve(dirname(unit.id), prefix)).flatMap((name): Offer | [] => {
    const path = resolve(dirname(unit.id), prefix, name);
    if (name.startsWith('.') || path === unit.id) return [];
    if (posix.extname(name) === '.rules') return { label: prefix + name, kind: Kind.File };
    return entry(path)?.kind === 'folder' ? { label: `${prefix}${name}/`, kind: Kind.Folder } : [];
  });
  return [...packNames().map((label) => ({ label, kind: Kind.Module })), ...files];
}

/** The texts that the field or option before the operator can be. */
function valueOffers({ before }: Point): Offer[] {
  const isPassed = (token: IToken): boolean =>
    isA(token, Text) || isSpelt(token, '[', ',', 'is', 'not', '==', '!=', '=');
  const name = before.findLast((token) => !isPassed(token))?.image ?? '';
  const field = knownField(name);
  const values = isSpelt(before[0], 'option')
    ? optionNote(name)?.match(/(?<=")\w+(?=")/g)
    : field && fieldInfo(field).values;
  return [...new Set(values ?? [])].map((label) => ({ label, kind: Kind.EnumMember }));
}

function offersAt(view: View, point: Point): Offer[] {
  const { roles, expected, before } = point;
  const takesName = expected.includes(Reference) && !isSpelt(before.at(-1), 'let');
  const texts = roles.has('import') ? importOffers(view, '') : expected.includes(Text) ? valueOffers(point) : [];
  const options = roles.has('option') ? Object.keys(OPTION_FORMS) : [];
  return [
    ...(roles.has('subject') ? subjectOffers(view, point) : []),
    ...(roles.has('field') ? fieldOffers(view, point) : []),
    ...(roles.has('rule') ? ruleOffers(view) : []),
    ...options.map((label) => ({ label, kind: Kind.Property, note: optionNote(label) })),
    ...texts.map((offer) => ({ ...offer, label: `"${offer.label}"` })),
    ...keywordOffers(view, point),
    ...(takesName ? nameOffers(view) : []),
  ];
}

const OPEN_PLACEHOLDER = new RegExp(String.raw`\{\{[ \t]*([${NAME_CHARACTERS}.]*)$`, 'u');

/** Inside quotes: a field after `{{`, an import, or a value. */
function insideLiteral(view: View, point: Point, token: IToken, offset: number): [Offer[], Span] {
  const { start, end } = spanOf(token);
  const typed = token.image.slice(1, offset - start);
  const field = OPEN_PLACEHOLDER.exec(typed)?.[1];
  if (field !== undefined) return [fieldOffers(view, point), { start: offset - field.length, end: offset }];
  const span = { start: start + 1, end: (token.payload as Extent).closed ? end - 1 : offset };
  if (token.tokenType !== Text) return [[], span];
  return [point.roles.has('import') ? importOffers(view, typed) : valueOffers(point), span];
}

function complete(view: View, offset: number): [Offer[], Span] {
  const tokens = tokenize(view.unit.source.text);
  const token = tokens.findLast(({ startOffset }) => startOffset < offset);
  const here = { start: offset, end: offset };
  if (isA(token, Comment) || isA(token, Regex)) return [[], here];
  if (token && (isA(token, Text) || isA(token, Command))) {
    const isOver = offset === spanOf(token).end && (token.payload as Extent | undefined)?.closed;
    if (isOver || !token.payload) return [[], here];
    return insideLiteral(view, pointAt(view.unit, tokens, token.startOffset), token, offset);
  }
  const span = token && (isA(token, Name) || token.image.startsWith('$')) ? spanOf(token) : here;
  return [offersAt(view, pointAt(view.unit, tokens, span.start)), span];
}

export function completionsAt(view: View, offset: number): CompletionItem[] {
  const [offers, span] = complete(view, offset);
  // Editors disagree on what a word is, so each item says what it replaces.
  const range = rangeOf(view.unit.source, span);
  return offers.map(({ note, ...offer }) => ({
    ...offer,
    documentation: note && { kind: 'markdown', value: note },
    textEdit: { range, newText: offer.label },
  }));
}
