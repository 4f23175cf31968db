// Windows and macOS ignore case in file names, so what differs only by case breaks the checkout or the build there.
import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';

const BUILT = new Set(['.git', 'node_modules', 'target', 'dist', 'gen']);
/** An import may leave these endings out. */
const IMPLIED = /\.(mjs|js|mts|ts|jsx|tsx|json)$/;

function pathsIn(root: string, folder = ''): string[] {
  const entries = readdirSync(join(root, folder), { withFileTypes: true }).filter(({ name }) => !BUILT.has(name));
  return entries.flatMap((entry) => {
    const path = folder + entry.name;
    return entry.isDirectory() ? [path, ...pathsIn(root, `${path}/`)] : [path];
  });
}

/** The groups of files and folders that one name, or one import, could mean if case were ignored. */
function clashes(paths: string[]): string[][] {
  const groups = new Map<string, { spellings: Set<string>; paths: Set<string> }>();
  for (const path of paths) {
    for (const spelling of [path, path.replace(IMPLIED, '')]) {
      const folded = spelling.normalize().toLowerCase();
      const group = groups.get(folded) ?? { spellings: new Set(), paths: new Set() };
      group.spellings.add(spelling);
      group.paths.add(path);
      groups.set(folded, group);
    }
  }
  return [...groups.values()].filter(({ spellings }) => spellings.size > 1).map(({ paths }) => [...paths]);
}

test('names and imports that differ only by case are found', () => {
  for (const pair of [
    ['kit/Toasts.svelte', 'kit/toasts.svelte.ts'],
    ['README.md', 'readme.md'],
    ['ui/Editor.ts', 'ui/editor'],
    ['ui/Menu.js', 'ui/menu.ts'],
  ]) {
    assert.deepEqual(clashes(pair), [pair]);
  }
  assert.deepEqual(clashes(['kit/Menu.svelte', 'kit/menu.ts', 'src/stage.rs', 'src/stage', 'a.ts', 'a']), []);
});

test('the repository has none', () => {
  const paths = pathsIn(resolve(import.meta.dirname, '..'));
  assert.ok(paths.includes('ui/src/main.ts'));
  assert.deepEqual(clashes(paths), []);
});
