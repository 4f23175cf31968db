// The programs around the window: an X server, and the WebDriver that starts the binary.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

/** Generous, since a loaded machine is slow; a passing test never waits this long. */
export const PATIENCE_MS = Number(process.env.MODE_STUDIO_TEST_PATIENCE_MS ?? 60_000);

const running = new Set<ChildProcess>();
process.on('exit', () => running.forEach((child) => signalGroup(child, 'SIGTERM')));
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

function signalGroup(child: ChildProcess, signal: NodeJS.Signals) {
  if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, signal);
}

/** In a process group of its own, so that `stop` takes its children too. */
export function launch(program: string, args: string[], env: NodeJS.ProcessEnv = process.env): ChildProcess {
  const child = spawn(program, args, { env, detached: true, stdio: ['ignore', 'pipe', 'pipe'] });
  running.add(child);
  child.on('exit', () => running.delete(child));
  return child;
}

export async function stop(child: ChildProcess, signal: NodeJS.Signals) {
  if (!running.has(child)) return;
  signalGroup(child, signal);
  await once(child, 'exit');
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Always a private display: tests then neither take the user's keyboard nor depend on a window manager. */
export async function startDisplay(width: number, height: number) {
  const server = launch('Xvfb', [
    '-displayfd',
    '1',
    '-nolisten',
    'tcp',
    '-noreset',
    '-screen',
    '0',
    `${width}x${height}x24`,
  ]);
  server.stderr?.resume();
  const [number] = await once(server.stdout as Readable, 'data', { signal: AbortSignal.timeout(PATIENCE_MS) });
  return { server, name: `:${String(number).trim()}` };
}

/** Polls until `probe` gives something truthy. An error counts as "not yet", and the last one is reported. */
export async function until<T>(
  probe: () => T | Promise<T>,
  what: string | (() => string) = probe.toString(),
): Promise<NonNullable<T>> {
  const deadline = Date.now() + PATIENCE_MS;
  let cause: unknown;
  while (Date.now() < deadline) {
    try {
      const found = await probe();
      if (found) return found;
    } catch (error) {
      cause = error;
    }
    await sleep(50);
  }
  throw new Error(`Timed out waiting for ${typeof what === 'string' ? what : what()}`, { cause });
}
