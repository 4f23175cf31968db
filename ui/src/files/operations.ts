// Making, renaming and deleting the workspace's files and folders.
import { File } from 'lucide';
import { createFile, deleteFile, pickNewFile, renameFile, trashFile } from '../api/files';
import { describe, t } from '../app/appearance.svelte';
import { failedWith } from '../app/ipc';
import { workspace } from '../app/workspace.svelte';
import { documents } from '../editor/documents.svelte';
import { pickTemplate } from '../editor/refactoring';
import { ask, askText } from '../kit';
import { folderOf } from './names';
import { openPath } from './opening';

/** What typing replaces: the folder stays, and Rust adds the ending back if it is left out. */
const nameIn = (path: string) => ({ from: folderOf(path).length, to: path.length });

async function create(folder: string, template: string | null) {
  const value = folder + (template ? `${template}.xml` : '');
  let file = '';
  await askText({
    title: t('新建文件', 'New file'),
    label: t('文件名', 'File name'),
    hint: t('名称中含 / 时会同时创建文件夹。', 'A / in the name makes a folder too.'),
    value,
    selected: nameIn(value),
    apply: async (name) => (file = await createFile(name, template)),
  });
  if (file) await documents.show(file);
}

/** With no folder open, the new file may go anywhere, and is then opened by itself. */
async function createElsewhere(template: string) {
  const path = await pickNewFile(template);
  if (path) await openPath(path);
}

export function newFile(folder = '') {
  if (!workspace.current || workspace.current.lone) return pickTemplate(createElsewhere);
  const empty = { id: 'empty', label: t('空文件', 'An empty file'), icon: File, run: () => create(folder, null) };
  return pickTemplate((template) => create(folder, template), [empty]);
}

/** The open documents that are this file, or are in this folder. */
const openUnder = (entry: string) => documents.all.filter(({ file }) => `${file}/`.startsWith(`${entry}/`));

/** Open files keep their unsaved text, under their new names. */
export async function rename(entry: string) {
  const [open, front] = [openUnder(entry), documents.active];
  let renamed = '';
  await askText({
    title: t(`重命名 ${entry}`, `Rename ${entry}`),
    label: t('新名称', 'New name'),
    value: entry,
    selected: nameIn(entry),
    apply: async (to) => (renamed = await renameFile(entry, to)),
  });
  if (!renamed) return;
  for (const document of open) {
    documents.forget(document);
    const file = renamed + document.file.slice(entry.length);
    await (document === front ? documents.show(file) : documents.load(file));
  }
}

/** False if the trash would not take it, and the user would rather keep it. */
async function trashOrDelete(entry: string) {
  try {
    await trashFile(entry);
  } catch (error) {
    if (!failedWith(error, 'no-trash')) throw error;
    const confirmed = await ask({
      title: t(`永久删除 ${entry}？`, `Delete ${entry} for good?`),
      message: `${describe(error)}\n${t('永久删除无法撤销。', 'Deleting it for good cannot be undone.')}`,
      choices: [{ value: 'forGood', label: t('永久删除', 'Delete for good'), variant: 'danger' }],
    });
    if (!confirmed) return false;
    await deleteFile(entry);
  }
  return true;
}

export async function remove(entry: string) {
  const unsaved = openUnder(entry)
    .filter(({ status }) => status.edited)
    .map(({ file }) => file)
    .join(', ');
  const confirmed = await ask({
    title: t(`把 ${entry} 移到回收站？`, `Move ${entry} to the trash?`),
    message: unsaved && t(`${unsaved} 中未保存的修改会丢失。`, `Unsaved changes to ${unsaved} will be lost.`),
    choices: [
      { value: 'delete', label: t('移到回收站', 'Move to the trash'), variant: unsaved ? 'danger' : 'primary' },
    ],
  });
  if (!confirmed || !(await trashOrDelete(entry))) return;
  for (const document of openUnder(entry)) await documents.discard(document);
}
