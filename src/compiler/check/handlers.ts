import { type Action, type HeaderValue, isDecision, type Template } from '../../model/policy.ts';
import type * as ast from '../ast.ts';
import { commandOf, secondsOf } from './commands.ts';
import type { Context, Head } from './context.ts';
import { fieldOf } from './fields.ts';
import { checkNoName, templateOf } from './templates.ts';
import { fixedText, isList, membersOf, type Placed, single } from './values.ts';

// The actions that hand an event to something else: `hook`, `review` and `offer`.

const REVIEW_SECONDS = 30;
const SECRET_HEADER = /^((proxy-)?authorization|cookie|(.*[-_])?(key|apikey|token|secret|password))$/i;
const KEPT_IN_OUTPUT = 'Keep it in the environment, and write `{{env.NAME}}`.';

function withVariables(placed: Placed<'text'>): HeaderValue {
  checkNoName(placed);
  return placed.value.parts.map((part) => {
    if (typeof part === 'string') return part;
    const env = /^env\.([^.[]+)$/.exec(part.name)?.[1];
    const help = 'Write `{{env.NAME}}`. The call itself is in the body of the request.';
    if (!env) placed.context.error('no-placeholders', part, 'Only environment variables are filled in here', help);
    return { env: env ?? '' };
  });
}

function urlOf(placed: Placed<'text'>): HeaderValue {
  const { value, context } = placed;
  const url = withVariables(placed);
  if (typeof url[0] === 'object') return url;
  // A digit is valid in a host name, a port and a path alike.
  const sample = url.map((part) => (typeof part === 'string' ? part : '1')).join('');
  if (!/^https?:\/\/\S+$/i.test(sample) || (url.length === 1 && !URL.canParse(sample))) {
    const help =
      "A URL starts with `https://` or `http://`. A command goes in backticks, and an MCP tool's name takes no quotes.";
    context.error('bad-hook', value, 'This is not a URL that a hook can call', help);
  } else if (/^\w+:\/\/[^/?#]*@/.test(sample)) {
    const help = 'Send it as `header "Authorization" = "Basic {{env.NAME}}"`.';
    context.error('bad-hook', value, "A hook's URL cannot hold a user name or a password", help);
  }
  return url;
}

function bound<T>(
  bindings: ast.Binding[],
  context: Context,
  lower: (placed: Placed<'text'>, name: ast.Word) => T,
): Record<string, T> {
  const seen = new Set<string>();
  return Object.fromEntries(
    bindings.flatMap(({ name, value }) => {
      if (seen.has(name.text.toLowerCase()))
        context.error('bad-hook', name, `\`${name.text}\` is given twice`, 'Keep one of them.');
      seen.add(name.text.toLowerCase());
      const placed = single(value, context, '=', ['text']);
      return placed ? [[name.text, lower(placed, name)]] : [];
    }),
  );
}

const headersOf = ({ headers }: ast.Hook, context: Context): Record<string, HeaderValue> =>
  bound(headers, context, (placed, name) => {
    const value = withVariables(placed);
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name.text))
      context.error('bad-hook', name, 'This is not the name of a header', 'For example `"X-Team"`.');
    else if (/[^\t -~]/.test(placed.value.value))
      context.error('bad-hook', placed.value, 'A header holds one line of ASCII text');
    else if (SECRET_HEADER.test(name.text) && value.every((part) => typeof part === 'string'))
      placed.context.error(
        'bad-hook',
        placed.value,
        'This secret would be written into the built files',
        KEPT_IN_OUTPUT,
      );
    return value;
  });

const inputOf = ({ input }: ast.Hook, context: Context): Record<string, Template> =>
  bound(input, context, (placed) => {
    checkNoName(placed);
    return placed.value.parts.map((part) => {
      if (typeof part === 'string') return part;
      const help = 'It has `input`, `input.…`, `event.…`, `tool`, `cwd` and `prompt`.';
      if (/^(input$|(input|event)\.|(tool|cwd|prompt)$)/.test(part.name)) fieldOf(part, placed.context);
      else placed.context.error('host-run', part, `The host fills this in, and does not know \`${part.name}\``, help);
      return { field: part.name };
    });
  });

function toolHookOf(node: ast.Hook, name: ast.Word, context: Context): Action | undefined {
  const [, server, tool] = /^mcp__([\w.-]+?)__([\w.-]+)$/.exec(name.text) ?? [];
  if (!server || !tool) {
    const help = 'A hook is a command in backticks, a URL in quotes, or one tool, as in `mcp__policy__check`.';
    return context.error('bad-hook', name, `\`${name.text}\` is not an MCP tool`, help);
  }
  if (node.background)
    context.error('host-run', node.background, 'The host calls an MCP tool, and always waits for it');
  const input = node.input.length > 0 && { input: inputOf(node, context) };
  return { do: 'hook', server, tool, ...input, seconds: secondsOf(node.within, context) };
}

export function hookOf(node: ast.Hook, { verb }: Head, context: Context): Action | undefined {
  const { target, headers, input, within } = node;
  if (isDecision(verb))
    context.error(
      'wrong-action',
      node,
      'A hook gives a verdict of its own',
      'Start the rule with `before`, `after` or `on`.',
    );
  const placed = target.kind === 'tool' ? undefined : single(target, context, 'hook', ['command', 'text']);
  if (headers[0] && placed?.value.kind !== 'text') context.error('bad-hook', headers[0], 'Only a URL takes headers');
  if (target.kind === 'tool') return toolHookOf(node, target, context);
  if (input[0])
    context.error('bad-hook', input[0], 'Only an MCP tool takes arguments', 'Any other hook gets the whole payload.');
  if (!placed) return undefined;
  const background = node.background && { background: true as const };
  if (placed.value.kind === 'text') {
    const sent = headers.length > 0 && { headers: headersOf(node, context) };
    return {
      do: 'hook',
      url: urlOf(placed as Placed<'text'>),
      ...sent,
      seconds: secondsOf(within, context),
      ...background,
    };
  }
  const hadCommand = context.seen.command;
  const { command, seconds } = commandOf(placed as Placed<'command'>);
  // What a hook prints is its answer, and no `output`.
  context.seen.command = hadCommand;
  return { do: 'hook', command, seconds: secondsOf(within, context, seconds), ...background };
}

export function reviewOf(node: ast.Action & { kind: 'review' }, context: Context): Action | undefined {
  const question = fixedText(node.value, context, 'review');
  if (question === undefined) return undefined;
  if (question.trim() === '') context.error('bad-hook', node.value, 'This question is empty');
  const seconds = secondsOf(node.within, context, node.agent ? undefined : REVIEW_SECONDS);
  return { do: 'review', question, ...(node.agent && { agent: true }), seconds };
}

export function offerOf(node: ast.Action & { kind: 'offer' }, head: Head, context: Context): Action | undefined {
  if (head.verb !== 'on' || head.events?.join() !== 'SessionStart')
    context.error(
      'wrong-action',
      node,
      '`offer` shows its choices as a session starts',
      'Start the rule with `on SessionStart`.',
    );
  const members = isList(node.value, context)
    ? membersOf(node.value, context, 'offer', ['text'])
    : membersOf(node.value, context, 'offer', ['command', 'text']);
  if (node.value.kind === 'list' && node.value.members.length === 0)
    context.error('bad-pattern', node.value, 'This list is empty, so nothing would be offered');
  const [first] = members;
  const source =
    first?.value.kind === 'command' ? commandOf(first as Placed<'command'>) : { choices: members.map(templateOf) };
  const as = node.as && single(node.as, context, 'as', ['text']);
  context.seen.choice = true;
  const prompt = as ? templateOf(as) : [{ field: 'choice' }];
  context.seen.choice = false;
  return { do: 'offer', prompt, ...source };
}

const SCRIPT =
  /^\s*(?:\w+=\S*\s+)*(?:(?:(?:ba|z)?sh|node|python[\d.]*|ruby|perl|bun|tsx|uv run|deno run)\s+(?:-\S+\s+)*(\S+)|(\S*\/\S+))/;
const HOOK_NAME = /(^|\/)hooks\/|(guard|validat|block|protect|policy|deny|gate|hook)[^/]*$/i;

/** A script written as a hook denies by its exit code or its output, and `run` heeds neither. */
export function checkHookScript({ value, context }: Placed<'command'>, { verb, events = [], slash }: Head): void {
  const canDeny =
    verb === 'before' ||
    (verb === 'on' &&
      events.some((it) => /^(UserPromptSubmit|(Subagent)?Stop|PreToolUse|PermissionRequest)$/.test(it)));
  const [, interpreted, direct] = SCRIPT.exec(value.value) ?? [];
  const script = (interpreted ?? direct)?.replace(/["']/g, '');
  if (!canDeny || slash !== undefined || !script) return;
  const text = context.unit.readScript?.(script);
  const answers =
    text === undefined
      ? HOOK_NAME.test(script)
      : /\bexit(?: +|\( *)2\b|exitCode *= *2\b|permissionDecision|\bdecision\b\W{1,8}block/.test(text);
  if (!answers) return;
  const help = 'Write `hook` in place of `run`, so that its exit code 2 and its JSON count.';
  context.warning('run-drops-verdict', value, 'This looks like a hook script, and `run` would drop its denials', help);
}
