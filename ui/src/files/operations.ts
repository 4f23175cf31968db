// Making, renaming and deleting the workspace's files.
import { File } from 'lucide';
import { createFile, deleteFile, pickNewFile, renameFile } from '../api/files';
import { t } from '../app/appearance.svelte';
import { workspace } from '../app/workspace.svelte';
import { documents } from '../editor/documents.svelte';
import { pickTemplate } from '../editor/refactoring';
import { settleUnsaved } from '../editor/saving';
import { ask, askText } from '../kit';
import { openPath } from './opening';

async function create(folder: string, template: string | null) {
  const file = await askText({
    title: t('新建文件', 'New file'),
    label: t('文件名', 'File name'),
    hint: t('名称中含 / 时会同时创建文件夹。', 'A / in the name makes a folder too.'),
    value: folder + (template ? `${template}.xml` : ''),
    apply: (name) => createFile(name, template),
  });
  if (file) await documents.show(file.replaceAll('\\', '/'));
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

export async function rename(file: string) {
  const document = documents.find(file);
  if (document && !(await settleUnsaved([document]))) return;
  const title = t('重命名文件', 'Rename the file');
  const renamed = await askText({
    title,
    label: t('新名称', 'New name'),
    value: file,
    apply: (to) => renameFile(file, to),
  });
  if (!renamed || !document) return;
  if (documents.all.includes(document)) await documents.discard(document);
  await documents.show(renamed.replaceAll('\\', '/'));
}

export async function remove(file: string) {
  const confirmed = await ask({
    title: t(`删除 ${file}？`, `Delete ${file}?`),
    message: t('它不会进入回收站，无法撤销。', 'It does not go to the bin, and this cannot be undone.'),
    choices: [{ value: 'delete', label: t('删除', 'Delete'), variant: 'danger' }],
  });
  if (!confirmed) return;
  await deleteFile(file);
  const document = documents.find(file);
  if (document) await documents.discard(document);
}
