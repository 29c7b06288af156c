import { statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ALL_HOSTS } from '../hosts/index.ts';
import { userFolderOf } from '../hosts/installation.ts';
import { enter, type Request, readLedger } from '../node/approvals/ledger.ts';
import { filesIn } from '../node/memory/files.ts';
import { approvalsFolder } from '../node/waiting.ts';
import { Problem } from '../project/problem.ts';
import { type ExitCode, print } from './output.ts';

/** Hosts set these for the commands of their agent, which can make itself a terminal. */
const AGENT_VARIABLES = ['CODEX_SESSION_ID', 'CODEX_THREAD_ID', 'CLAUDECODE', 'CURSOR_AGENT'];

interface Waiting extends Request {
  ledger: string;
}

/** Each call once, however often and by however many guards it was stopped. The newest comes first. */
function waitingCalls(): Waiting[] {
  const ledgers = ALL_HOSTS.flatMap((host) => filesIn(approvalsFolder(join(userFolderOf(host), 'hookrules'))));
  const calls = new Map<string, Waiting>();
  for (const ledger of ledgers) {
    for (const request of statSync(ledger).isFile() ? readLedger(ledger).waiting : []) {
      const key = `${ledger} ${request.call}`;
      const reasons = [...new Set([...(calls.get(key)?.reasons ?? []), ...request.reasons])];
      calls.set(key, { ...request, reasons, ledger });
    }
  }
  return [...calls.values()].sort((a, b) => b.time - a.time);
}

const indented = (text: string): string => text.replace(/^/gm, '    ');

export async function approve(): Promise<ExitCode> {
  if (!process.stdin.isTTY || !process.stdout.isTTY || AGENT_VARIABLES.some((name) => process.env[name]))
    throw new Problem('Only a person can approve a call', 'Run `hookrules approve` in a terminal of your own.');
  const calls = waitingCalls();
  if (calls.length === 0)
    throw new Problem(
      'No call waits for approval',
      'One waits for an hour after an `ask` rule stops it on Codex or Cursor. For a `deny`, run `hookrules why`.',
    );
  const lines = createInterface({ input: process.stdin });
  const answers = lines[Symbol.asyncIterator]();
  for (const { ledger, call, time, cwd, text, reasons } of calls) {
    print(`At ${new Date(time).toLocaleTimeString()}, in ${cwd}:`, '', indented(text), '', ...reasons, '');
    process.stdout.write('Let it pass once? [y/N] ');
    const { value = '', done } = await answers.next();
    if (done) break;
    if (!/^\s*y(es)?\s*$/i.test(value)) continue;
    enter(ledger, { kind: 'approved', call, time: Date.now() });
    lines.close();
    print('Approved. Within the hour, tell the agent of that session to make the call again.');
    return 0;
  }
  lines.close();
  print('Nothing was approved.');
  return 1;
}
