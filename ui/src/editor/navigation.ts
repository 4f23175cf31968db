// Ways to get somewhere: definitions, references, symbols, lines, problems, and text in any file.
import { definitionAt, referencesAt, searchFiles } from '../api/editor';
import type { EditorPlace } from '../api/types';
import { t } from '../app/appearance.svelte';
import { iconOf } from '../files/names';
import { quickPick, toast } from '../kit';
import type { Choice } from '../kit/quickPick';
import { analysis } from './analysis.svelte';
import { select } from './api';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';
import { OUTLINE_STYLES } from './outlineStyles';

const cameFrom: { file: string; offset: number }[] = [];

export const canGoBack = () => cameFrom.length > 0;
export const forgetJumps = () => void cameFrom.splice(0);

export async function goBack() {
  const last = cameFrom.pop();
  if (last) await select(last.file, { from: last.offset, to: last.offset });
}

function jumpTo(place: Pick<EditorPlace, 'file' | 'from' | 'to'>) {
  if (documents.active) cameFrom.push({ file: documents.active.file, offset: documents.active.cursor.offset });
  return select(place.file, place);
}

const choiceOf = (place: EditorPlace): Choice => ({
  label: place.excerpt,
  detail: `${place.file}:${place.line}`,
  icon: iconOf(place.file),
  run: () => jumpTo(place),
});

export async function goToDefinition({ file, cursor }: OpenDocument) {
  const place = await definitionAt(file, cursor.offset);
  if (place) await jumpTo(place);
  else toast(t('这里没有可跳转的定义', 'Nothing here has a definition'));
}

export async function findReferences({ file, cursor }: OpenDocument) {
  const places = await referencesAt(file, cursor.offset);
  if (places.length === 0) return toast(t('这里没有可查找引用的名称', 'There is no name here to look for'));
  await quickPick(t(`共 ${places.length} 处`, `References: ${places.length}`), places.map(choiceOf));
}

/** What was last looked for in all files. */
export const fileSearch = { query: '' };

export function searchInFiles() {
  const search = async (text: string) => (await searchFiles((fileSearch.query = text))).map(choiceOf);
  return quickPick(t('在所有文件中查找', 'Find text in all files'), search, fileSearch.query);
}

export function goToSymbol({ file }: OpenDocument) {
  const choices = analysis.outline.map(({ name, detail, kind, nameRange }) => ({
    label: name,
    detail,
    icon: OUTLINE_STYLES[kind].icon,
    run: () => jumpTo({ file, ...nameRange }),
  }));
  return quickPick(t('转到模式、步骤、提示词…', 'Go to a mode, step, prompt…'), choices);
}

export function goToLine({ file, state }: OpenDocument) {
  const { lines } = state.doc;
  return quickPick(t(`行号，1 到 ${lines}`, `A line number, from 1 to ${lines}`), (query) => {
    const number = Math.min(parseInt(query.normalize('NFKC')), lines);
    if (!(number > 0)) return [];
    const { from, text } = state.doc.line(number);
    const run = () => jumpTo({ file, from, to: from });
    return [{ label: t(`第 ${number} 行`, `Line ${number}`), detail: text.trim().slice(0, 80), run }];
  });
}
