import { createHash } from 'node:crypto';
import type { HandlerEntry } from '../checks.ts';

const snakeCase = (event: string): string => event.replace(/\B[A-Z]/g, '_$&').toLowerCase();

/** Where the user's config.toml keeps the state of a handler: by its file and its position there. */
export const trustKey = (file: string, { event, group, index }: HandlerEntry): string =>
  `${file}:${snakeCase(event)}:${group}:${index}`;

/** The hash that Codex records when the person trusts one of our handlers. Its keys have to be in this order. */
export function trustHash({ event, matcher, handler }: HandlerEntry): string {
  const { command, commandWindows = command, onFailure, statusMessage, timeout = 600, type } = handler;
  const run = process.platform === 'win32' ? commandWindows : command;
  const hooks = [{ async: handler.async ?? false, command: run, onFailure, statusMessage, timeout, type }];
  const identity = JSON.stringify({ event_name: snakeCase(event), hooks, matcher });
  return `sha256:${createHash('sha256').update(identity).digest('hex')}`;
}
