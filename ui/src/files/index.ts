import { FileCode, FilePlus, Files, FolderOpen, FolderPlus, History } from 'lucide';
import { closeRequestSeen, onCloseRequested, onDropped } from '../api/app';
import { lookAtDisk, onWorkspaceChanged } from '../api/files';
import { t } from '../app/appearance.svelte';
import { register } from '../app/registry';
import { workspace } from '../app/workspace.svelte';
import { isForData } from '../data/dropping';
import { documents } from '../editor/documents.svelte';
import { quickPick } from '../kit';
import { baseName, folderOf, iconOf } from './names';
import { askThenQuit, browse, createWorkspace, leaveWorkspace, openPath, pickRecent } from './opening';
import { newFile, remove, rename } from './operations';

const enabled = () => workspace.current !== null;

const canMove = () => documents.active !== null && !workspace.current?.lone;
const onActive = (run: (file: string) => unknown) => () => documents.active && run(documents.active.file);

function pickFile() {
  const paths = (workspace.current?.files ?? []).filter(({ folder }) => !folder).map(({ path }) => path);
  const choices = paths.map((id) => {
    return { id, label: baseName(id), detail: folderOf(id), icon: iconOf(id), run: () => documents.show(id) };
  });
  return quickPick(t('输入文件名', 'Type a file name'), choices);
}

onWorkspaceChanged(({ view }) => view.path === workspace.current?.path && workspace.update(view));
onDropped((dropped) => void (isForData(dropped) || openPath(dropped.path)));
onCloseRequested(() => void Promise.all([closeRequestSeen(), askThenQuit()]));
// Network drives send no notice of a change.
addEventListener('focus', () => enabled() && void lookAtDisk());

register.pane({
  id: 'files',
  dock: 'side',
  order: 10,
  title: () => t('文件', 'Files'),
  icon: Files,
  load: () => import('./FilesPane.svelte'),
});

[
  { id: 'file.new', title: () => t('新建文件…', 'New file…'), keys: 'Mod-n', icon: FilePlus, run: () => newFile() },
  {
    id: 'workspace.openFile',
    title: () => t('打开文件…', 'Open a file…'),
    keys: 'Mod-o',
    icon: FileCode,
    run: () => browse(false),
  },
  {
    id: 'workspace.openFolder',
    title: () => t('打开文件夹…', 'Open a folder…'),
    keys: 'Mod-Alt-o',
    icon: FolderOpen,
    run: () => browse(true),
  },
  { id: 'workspace.new', title: () => t('新建工作区…', 'New workspace…'), icon: FolderPlus, run: createWorkspace },
  {
    id: 'workspace.openRecent',
    title: () => t('最近打开和示例…', 'Recent and examples…'),
    keys: 'Mod-e',
    icon: History,
    run: pickRecent,
  },
  { id: 'palette.files', title: () => t('转到文件…', 'Go to file…'), keys: 'Mod-p', enabled, run: pickFile },
  { id: 'file.rename', title: () => t('重命名文件…', 'Rename the file…'), enabled: canMove, run: onActive(rename) },
  { id: 'file.delete', title: () => t('删除文件…', 'Delete the file…'), enabled: canMove, run: onActive(remove) },
  { id: 'workspace.close', title: () => t('关闭工作区', 'Close the workspace'), enabled, run: leaveWorkspace },
  { id: 'app.quit', title: () => t('退出', 'Quit'), keys: 'Mod-q', run: askThenQuit },
].forEach(register.action);
