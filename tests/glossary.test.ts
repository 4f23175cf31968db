// Labels and messages use the glossary's word for each thing.
import assert from 'node:assert/strict';
import { readFileSync, readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';

const ROOT = resolve(import.meta.dirname, '..');
/** On its own, 库 is read as "database". */
const BARE_LIBRARY = /(?<!Java |数据|知识|入)库(?!存)/;

function avoidedWords(): string[] {
  const rows = readFileSync(join(ROOT, 'docs/glossary.md'), 'utf8').match(/^\|.*/gm) ?? [];
  const lastCells = rows.slice(2).map((row) => row.split('|').at(-2) ?? '');
  return lastCells.flatMap((cell) => cell.split(',').map((word) => word.trim())).filter(Boolean);
}

function sources(): string[] {
  const crates = readdirSync(join(ROOT, 'src-tauri/crates')).map((crate) => `src-tauri/crates/${crate}/src`);
  const filesIn = (folder: string) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) => join(folder, file));
  return [...crates, 'src-tauri/src', 'ui/src'].flatMap(filesIn).filter((file) => /\.(rs|ts|svelte)$/.test(file));
}

test('no label or message uses a word that the glossary avoids', () => {
  const avoided = avoidedWords();
  assert.ok(avoided.includes('替身'));
  const found = [];
  for (const file of [...sources(), 'README.zh-CN.md']) {
    for (const [index, line] of readFileSync(join(ROOT, file), 'utf8').split('\n').entries()) {
      const word = avoided.find((word) => line.includes(word)) ?? BARE_LIBRARY.exec(line)?.[0];
      if (word) found.push(`${file}:${index + 1}: ${word}`);
    }
  }
  assert.deepEqual(found, []);
});
