// Edits that Rust works out: fixes, rename, formatting and templates. Each is one step of undo, and none saves.
import { FileCode } from 'lucide';
import { addMode, fixAll, fixesAt, formatFile, listTemplates, renameTarget } from '../api/editor';
import type { EditorChange, Msg } from '../api/types';
import { say, t } from '../app/appearance.svelte';
import { askText, openDialog, quickPick, showMenu, toast } from '../kit';
import type { Choice } from '../kit/quickPick';
import { select } from './api';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';

/** The fix is fetched afresh, since the one on show may have been worked out for older text. */
export async function applyFix(document: OpenDocument, offset: number, rule: string, title: Msg) {
  const fixes = await document.unlessEdited(fixesAt(document.file, offset));
  const fix = fixes?.find((fix) => fix.rule === rule && fix.title.en === title.en);
  if (fix) document.apply(fix.changes);
  await document.focus();
}

export async function offerFixes(document: OpenDocument) {
  const { offset } = document.cursor;
  const fixes = await document.unlessEdited(fixesAt(document.file, offset));
  if (!fixes?.length) return toast(t('这里没有可用的修复', 'There is nothing to fix here'));
  const { left = 0, top = 0, bottom = 0 } = document.view.coordsAtPos(offset) ?? {};
  const items = fixes.map(({ rule, title }) => ({
    label: say(title),
    run: () => applyFix(document, offset, rule, title),
  }));
  await showMenu(new DOMRect(left, top, 0, bottom - top), items);
}

async function applyAll(document: OpenDocument, request: Promise<EditorChange[]>, ifNone: string) {
  const changes = await document.unlessEdited(request);
  if (changes?.length) document.apply(changes);
  else if (changes) toast(ifNone);
}

export const fixEverything = (document: OpenDocument) =>
  applyAll(document, fixAll(document.file), t('没有可自动修复的问题', 'Nothing can be fixed automatically'));

export const format = (document: OpenDocument) =>
  applyAll(document, formatFile(document.file), t('无需格式化', 'Already formatted'));

export async function rename({ file, cursor, state }: OpenDocument) {
  const [{ from, to }, dialog] = await Promise.all([
    renameTarget(file, cursor.offset),
    import('./RenameDialog.svelte'),
  ]);
  await openDialog(dialog.default, { file, offset: cursor.offset, old: state.sliceDoc(from, to) });
  await documents.active?.focus();
}

export async function replaceInFiles() {
  await openDialog((await import('./ReplaceDialog.svelte')).default, {});
  await documents.active?.focus();
}

export async function pickTemplate(use: (template: string) => unknown, more: Choice[] = []) {
  const choices = (await listTemplates()).map(({ id, title, blurb }) => ({
    id,
    label: say(title),
    detail: say(blurb),
    icon: FileCode,
    run: () => use(id),
  }));
  await quickPick(t('从哪个模板开始？', 'Choose a template'), [...choices, ...more]);
}

export const insertMode = (document: OpenDocument) =>
  pickTemplate((template) =>
    askText({
      title: t('添加模式', 'Add a mode'),
      label: t('模式名称', 'Mode name'),
      async apply(name) {
        const change = await addMode(document.file, template, name);
        document.apply([change]);
        const start = change.from + Math.max(0, change.insert.indexOf('<'));
        await select(document.file, { from: start, to: start }, false);
      },
    }),
  );
