// Entering and leaving a workspace.
import { BookOpen, FileCode, Folder } from 'lucide';
import { quit } from '../api/app';
import {
  closeWorkspace,
  nameInWorkspace,
  newWorkspace,
  openExample,
  openWorkspace,
  pickPath,
  readShelf,
} from '../api/files';
import type { OpenedWorkspace } from '../api/types';
import { describe, say, t } from '../app/appearance.svelte';
import { layout } from '../app/layout.svelte';
import { closePage, pages } from '../app/pages.svelte';
import { workspace } from '../app/workspace.svelte';
import { forgetSteps } from '../editor/acrossFiles';
import { analysis } from '../editor/analysis.svelte';
import { documents } from '../editor/documents.svelte';
import { forgetMarks } from '../editor/marks';
import { forgetJumps } from '../editor/navigation';
import { settleUnsaved } from '../editor/saving';
import { quickPick, toast } from '../kit';

export async function enterWorkspace(opened: OpenedWorkspace | null) {
  documents.clear();
  analysis.clear();
  forgetMarks();
  forgetJumps();
  forgetSteps();
  for (const { id } of pages.open) closePage(id);
  layout.maximize(null);
  workspace.update(opened?.view ?? null);
  if (!opened) return;
  try {
    await documents.restore(opened.drafts);
    const first = opened.askedFor ?? (documents.active ? null : opened.firstFile);
    if (first) await documents.open(first);
  } catch (error) {
    toast(describe(error), { tone: 'danger' });
  }
  await documents.active?.focus();
}

async function switchTo(open: () => Promise<OpenedWorkspace | null>) {
  if (await settleUnsaved()) await enterWorkspace(await open());
}

/** A file of the open workspace gets a tab; anything else replaces the workspace. */
export async function openPath(path: string) {
  const file = await nameInWorkspace(path);
  if (file) await documents.show(file);
  else await switchTo(() => openWorkspace(path));
}

export async function browse(folder: boolean) {
  const path = await pickPath(folder);
  if (path) await openPath(path);
}

export async function createWorkspace() {
  const folder = await newWorkspace();
  if (folder) await switchTo(() => openWorkspace(folder));
}

export const showExample = (name: string) => switchTo(() => openExample(name));

export const leaveWorkspace = () => switchTo(closeWorkspace);

export async function pickRecent() {
  const { recent, examples } = await readShelf();
  await quickPick(t('最近打开和示例', 'Recent workspaces, and examples'), [
    ...recent
      .filter(({ path }) => path !== workspace.current?.path)
      .map(({ name, path, folder }) => ({
        label: name,
        detail: path,
        icon: folder ? Folder : FileCode,
        run: () => openPath(path),
      })),
    ...examples.map(({ name, title, blurb }) => ({
      id: name,
      label: say(title),
      detail: say(blurb),
      icon: BookOpen,
      run: () => showExample(name),
    })),
  ]);
}

let quitting = false;

export async function askThenQuit() {
  if (quitting) return;
  quitting = true;
  try {
    if (await settleUnsaved()) await quit();
  } finally {
    quitting = false;
  }
}
