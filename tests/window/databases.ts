// Real database servers on loopback, for window tests. tests/servers/start.py starts and stops them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { REPOSITORY } from './harness/index.ts';

interface Ready {
  port: number;
  user: string;
  password: string;
  /** The authority of the server's certificate, which is for `localhost`. */
  ca: string;
  client: [string, ...string[]];
  database: string;
}

/** Starts a server with a database `shop`, in which a script has been run. It ends with `stop`, or with this process. */
export async function startDatabase(kind: 'postgresql' | 'mysql', script: string) {
  const starter = spawn('python3', [join(REPOSITORY, 'tests/servers/start.py'), kind], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(starter, 'exit');
  const first = await createInterface(starter.stdout)[Symbol.asyncIterator]().next();
  if (first.done) throw new Error(`${kind} did not start`);
  const { client, database, ...ready } = JSON.parse(first.value) as Ready;

  const [program, ...flags] = client;
  const env = { ...process.env, PGCLIENTENCODING: 'UTF8' };
  const runIn = (name: string, input: string) =>
    execFileSync(program, [...flags, name], { input, env, encoding: 'utf8' }).trim();
  runIn(database, 'CREATE DATABASE shop');
  runIn('shop', script);
  return {
    ...ready,
    jdbcUrl: `jdbc:${kind}://localhost:${ready.port}/shop`,
    /** Runs any SQL with the server's own client, and gives what that prints. */
    run: (sql: string) => runIn('shop', sql),
    async stop() {
      starter.stdin.end();
      await ended;
    },
  };
}
