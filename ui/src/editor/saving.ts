// Saving and closing, with the questions that keep either from losing anything.
import { EditorSelection } from '@codemirror/state';
import { declarationEdit, keepMine, saveDocument, setFormat } from '../api/files';
import { t } from '../app/appearance.svelte';
import { holdingCalls } from '../app/ipc';
import { ask, openDialog, toast } from '../kit';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';

/** False if nothing was written, because the user chose so. */
export async function save(document: OpenDocument): Promise<boolean> {
  const outcome = await holdingCalls(() => saveDocument(document.file));
  await document.refresh();
  switch (outcome.kind) {
    case 'saved':
      document.recovered = false;
      return true;
    case 'redeclared':
      document.recovered = false;
      toast(
        t(
          `${document.file} 的实际编码是 ${outcome.encoding}，已相应地更正 XML 声明`,
          `${document.file} is in ${outcome.encoding}, so its XML declaration now says so`,
        ),
        { tone: 'warning' },
      );
      return true;
    case 'conflict':
      return resolveConflict(document, true);
    case 'unencodable':
      return (await offerUtf8(document, outcome)) && save(document);
  }
}

async function offerUtf8(document: OpenDocument, found: { character: string; from: number; to: number }) {
  const { encoding, crlf } = document.status.format;
  const line = document.state.doc.lineAt(found.from).number;
  const choice = await ask({
    title: t(`${encoding} 无法保存“${found.character}”`, `${encoding} cannot hold “${found.character}”`),
    message: t(
      `这个字符在 ${document.file} 第 ${line} 行，文件尚未保存。可以把整个文件改存为 UTF-8，或者去修改这个字符。`,
      `It is on line ${line} of ${document.file}, which has not been saved. Save the whole file as UTF-8, or go and change the character.`,
    ),
    choices: [
      { value: 'show', label: t('转到该字符', 'Go to the character') },
      { value: 'utf8', label: t('存为 UTF-8', 'Save as UTF-8'), variant: 'primary' },
    ],
  });
  if (choice === 'utf8') await convert(document, 'UTF-8', false, crlf);
  if (choice === 'show') {
    await documents.show(document.file);
    document.view.dispatch({ selection: EditorSelection.range(found.from, found.to), scrollIntoView: true });
  }
  return choice === 'utf8';
}

/** Takes effect at the next save. */
export async function convert(document: OpenDocument, encoding: string, bom: boolean, crlf: boolean) {
  const isRecoded = encoding !== document.status.format.encoding;
  await document.change(() => setFormat(document.file, encoding, bom, crlf));
  const declaration = isRecoded && (await document.unlessEdited(declarationEdit(document.file)));
  if (declaration) document.apply([declaration]);
}

/** Shows both versions. True once the user has picked one. */
export async function resolveConflict(document: OpenDocument, thenSave: boolean): Promise<boolean> {
  const { disk } = document.status;
  if (disk.kind !== 'changed') {
    await documents.show(document.file);
    return false;
  }
  const { default: ConflictDialog } = await import('./ConflictDialog.svelte');
  const choice = await openDialog(ConflictDialog, { document, thenSave });
  if (choice === 'disk') await document.revert();
  if (choice !== 'mine') return choice === 'disk';
  await document.change(() => keepMine(document.file, disk.fingerprint));
  return !thenSave || save(document);
}

export async function saveAll(among = documents.all): Promise<boolean> {
  await Promise.all(among.map((document) => document.refresh()));
  for (const document of among) if (document.status.edited && !(await save(document))) return false;
  return true;
}

/** Asks about whichever of these have unsaved text. True when none is left that the user wants. */
export async function settleUnsaved(among = documents.all): Promise<boolean> {
  await Promise.all(among.map((document) => document.refresh()));
  const unsaved = among.filter(({ status }) => status.edited);
  if (unsaved.length === 0) return true;
  const choice = await ask({
    title: t('要保存修改吗？', 'Save your changes?'),
    message: unsaved.map(({ file }) => file).join('\n'),
    choices: [
      { value: 'discard', label: t('不保存', 'Don’t save'), variant: 'danger' },
      { value: 'save', label: t('保存', 'Save'), variant: 'primary' },
    ],
  });
  if (choice === 'discard') for (const document of unsaved) await documents.discard(document);
  return choice === 'save' ? saveAll(unsaved) : choice === 'discard';
}

export async function close(...among: OpenDocument[]) {
  if (!(await settleUnsaved(among))) return;
  for (const document of among) if (documents.all.includes(document)) await documents.discard(document);
  await documents.active?.focus();
}
