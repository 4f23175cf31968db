import { Download, Eye, MessagesSquare, Palette, Presentation } from 'lucide';
import { ownStylesheet } from '../api/preview';
import { register, t, workspace } from '../app';
import { focusMessage } from '../chat/controls';
import { editor } from '../editor';
import NewChatButton from './NewChatButton.svelte';
import PresentButton from './PresentButton.svelte';
import { saveDemo, presentation } from './presentation.svelte';
import PresentOverlay from './PresentOverlay.svelte';

const hasMode = () => workspace.mode !== null;

register.pane({
  id: 'preview',
  dock: 'right',
  order: 20,
  title: () => t('预览', 'Preview'),
  icon: Eye,
  load: () => import('./PreviewPane.svelte'),
});
register.pane({
  id: 'chat',
  layouts: ['debug'],
  dock: 'side',
  order: 10,
  title: () => t('对话', 'Chat'),
  icon: MessagesSquare,
  tools: NewChatButton,
  focus: focusMessage,
  load: () => import('./ChatPane.svelte'),
});
register.action({
  id: 'preview.present',
  title: () => t('演示', 'Present'),
  keys: 'Mod-Shift-Enter',
  icon: Presentation,
  enabled: hasMode,
  run: () => presentation.set(!presentation.on),
});
register.action({
  id: 'preview.exportDemo',
  title: () => t('导出为单个 HTML 演示…', 'Export a demo as one HTML file…'),
  icon: Download,
  enabled: hasMode,
  run: saveDemo,
});
register.action({
  id: 'preview.stylesheet',
  title: () => t('编辑预览的样式表', "Edit the preview's stylesheet"),
  icon: Palette,
  enabled: hasMode,
  run: async () => editor.open(await ownStylesheet()),
});
register.toolbar({ group: 'left', order: 20, component: PresentButton });
register.overlay(PresentOverlay);
