import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { BINARY, REPOSITORY } from './harness/app.ts';

function runWith(display: Record<string, string>, program: string, args: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 'mode-studio-'));
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    XDG_RUNTIME_DIR: folder,
    DBUS_SESSION_BUS_ADDRESS: 'disabled:',
    MODE_STUDIO_DATA_DIR: folder,
    MODE_STUDIO_KEYCHAIN: 'off',
    ...display,
  };
  const result = spawnSync(program, args, { env, encoding: 'utf8' });
  rmSync(folder, { recursive: true });
  return result;
}

// The second names a socket in the test's own empty folder.
const NO_DISPLAY: Record<string, string>[] = [{}, { WAYLAND_DISPLAY: 'gone' }];

test('with no display, mode-studio gives a plain error', () => {
  for (const display of NO_DISPLAY) {
    const { status, stderr } = runWith(display, BINARY, []);
    assert.equal(status, 3);
    assert.match(stderr, /The window cannot open, because there is no display\..*modectl/);
    assert.doesNotMatch(stderr, /panicked/);
  }
});

test('with no display, make run says so and plays the travel example', () => {
  for (const display of NO_DISPLAY) {
    const { status, stdout } = runWith(display, join(REPOSITORY, 'packaging/run.sh'), [dirname(BINARY)]);
    assert.equal(status, 0);
    assert.match(stdout, /^There is no display.*\n[^]*西湖/);
  }
});
