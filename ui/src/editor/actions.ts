import { foldAll, unfoldAll } from '@codemirror/language';
import { nextDiagnostic, previousDiagnostic } from '@codemirror/lint';
import type { Command } from '@codemirror/view';
import { Save, Search, WandSparkles } from 'lucide';
import { tick } from 'svelte';
import { saveCopy } from '../api/files';
import { t } from '../app/appearance.svelte';
import { focusPane } from '../app/focus';
import { layout } from '../app/layout.svelte';
import { closePage, pages } from '../app/pages.svelte';
import { type Action, register } from '../app/registry';
import { workspace } from '../app/workspace.svelte';
import { isModeFile } from '../files/names';
import { redoIn, undoIn } from './acrossFiles';
import type { OpenDocument } from './document.svelte';
import { documents } from './documents.svelte';
import * as navigation from './navigation';
import { DEFAULT_FONT_SIZE, fontSize, wrapsLines } from './preferences';
import * as refactoring from './refactoring';
import { close, save, saveAll } from './saving';
import { openSearch } from './search';
import { toGravest } from './squiggles';

type Run = (document: OpenDocument) => unknown;
type Extra = Pick<Action, 'keys' | 'icon'>;

const front = () => (pages.activeId === null ? documents.active : null);

function uncoverEditor() {
  layout.uncover('center');
  return tick();
}

/** An action on the file in front, if `accepts` it. */
const onFile =
  (accepts: (file: string) => boolean) =>
  (id: string, zh: string, en: string, run: Run, extra: Extra = {}) =>
    register.action({
      id,
      title: () => t(zh, en),
      enabled: () => [front()].some((document) => document && accepts(document.file)),
      async run() {
        // Saving is of use in any layout. The rest work in the editor.
        if (run !== save && !layout.isOpen('center')) await uncoverEditor();
        return documents.active && run(documents.active);
      },
      ...extra,
    });

const onAnyFile = onFile(() => true);
const onModeFile = onFile(isModeFile);
const inWorkspace = (id: string, zh: string, en: string, run: () => unknown, extra: Extra = {}) =>
  register.action({ id, title: () => t(zh, en), enabled: () => workspace.current !== null, run, ...extra });

const command =
  (run: Command): Run =>
  ({ view }) => (view.focus(), run(view));

function cycleTabs(step: number) {
  const { all, active } = documents;
  const next = active && all.at((all.indexOf(active) + step) % all.length);
  return next && documents.show(next.file);
}

const showProblems = () => (layout.show('problems'), focusPane('problems'));
const closeTab = () => (pages.activeId ? closePage(pages.activeId) : documents.active && close(documents.active));
const resizeFont = (step: number) => (fontSize.value = Math.max(9, Math.min(28, fontSize.value + step)));

onAnyFile('file.save', '保存', 'Save', save, { keys: 'Mod-s', icon: Save });
inWorkspace('file.saveAll', '全部保存', 'Save all', () => saveAll(), { keys: 'Mod-Shift-s' });
onAnyFile('file.saveCopy', '另存副本…', 'Save a copy…', ({ file }) => saveCopy(file));
onAnyFile('file.revert', '还原为磁盘上的版本', 'Revert to the file on disk', (document) => document.revert());
inWorkspace('file.close', '关闭标签页', 'Close the tab', closeTab, { keys: 'Mod-w' });
inWorkspace('file.next', '下一个文件', 'Next file', () => cycleTabs(1), { keys: ['Ctrl-Tab', 'Ctrl-PageDown'] });
inWorkspace('file.previous', '上一个文件', 'Previous file', () => cycleTabs(-1), {
  keys: ['Ctrl-Shift-Tab', 'Ctrl-PageUp'],
});

onAnyFile('editor.find', '查找', 'Find', ({ view }) => openSearch(view, false), { keys: 'Mod-f', icon: Search });
onAnyFile('editor.replace', '替换', 'Replace', ({ view }) => openSearch(view, true), { keys: ['Mod-h', 'Mod-Alt-f'] });
inWorkspace('editor.searchFiles', '在所有文件中查找…', 'Find in all files…', navigation.searchInFiles, {
  keys: 'Mod-Shift-f',
});
inWorkspace('editor.replaceFiles', '在所有文件中替换…', 'Replace in all files…', refactoring.replaceInFiles, {
  keys: 'Mod-Shift-h',
});
onAnyFile('editor.line', '转到行…', 'Go to line…', navigation.goToLine, { keys: 'Mod-g' });
onModeFile('editor.symbol', '转到符号…', 'Go to symbol…', navigation.goToSymbol, { keys: 'Mod-Shift-o' });
onAnyFile('editor.definition', '转到定义', 'Go to definition', navigation.goToDefinition, { keys: 'F12' });
onAnyFile('editor.references', '查找引用', 'Find references', navigation.findReferences, { keys: 'Shift-F12' });
register.action({
  id: 'editor.back',
  title: () => t('返回跳转前的位置', 'Go back'),
  keys: 'Ctrl-Alt--',
  enabled: navigation.canGoBack,
  run: navigation.goBack,
});

inWorkspace('editor.problems', '显示问题', 'Show problems', showProblems, { keys: 'Mod-Shift-m' });
onAnyFile('editor.nextProblem', '下一个问题', 'Next problem', command(toGravest(nextDiagnostic)), { keys: 'F8' });
onAnyFile('editor.previousProblem', '上一个问题', 'Previous problem', command(toGravest(previousDiagnostic)), {
  keys: 'Shift-F8',
});
onAnyFile('editor.fix', '快速修复…', 'Quick fix…', refactoring.offerFixes, { keys: ['Mod-.', 'Alt-Enter'] });
onModeFile('editor.fixAll', '修复此文件', 'Fix this file', refactoring.fixEverything, { icon: WandSparkles });
onAnyFile('editor.rename', '重命名符号…', 'Rename symbol…', refactoring.rename, { keys: 'F2' });
onModeFile('editor.format', '格式化', 'Format', refactoring.format, { keys: 'Shift-Alt-f' });
onModeFile('editor.addMode', '从模板添加模式…', 'Add a mode from a template…', refactoring.insertMode);

onAnyFile('editor.undo', '撤销', 'Undo', (document) => (document.view.focus(), undoIn(document)));
onAnyFile('editor.redo', '重做', 'Redo', (document) => (document.view.focus(), redoIn(document)));
onAnyFile('editor.focus', '转到编辑器', 'Focus the editor', ({ file }) => documents.show(file));
onAnyFile('editor.foldAll', '全部折叠', 'Fold all', command(foldAll));
onAnyFile('editor.unfoldAll', '全部展开', 'Unfold all', command(unfoldAll));
onAnyFile('editor.wrap', '切换自动换行', 'Toggle line wrapping', () => (wrapsLines.value = !wrapsLines.value), {
  keys: 'Alt-z',
});
onAnyFile('editor.larger', '放大字号', 'Larger text', () => resizeFont(1), { keys: 'Mod-=' });
onAnyFile('editor.smaller', '缩小字号', 'Smaller text', () => resizeFont(-1), { keys: 'Mod--' });
onAnyFile('editor.defaultSize', '默认字号', 'Default text size', () => (fontSize.value = DEFAULT_FONT_SIZE), {
  keys: 'Mod-0',
});
