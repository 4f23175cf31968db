import { Download, Eye, Palette, Presentation } from 'lucide';
import { ownStylesheet } from '../api/preview';
import { register, t, workspace } from '../app';
import { editor } from '../editor';
import PresentButton from './PresentButton.svelte';
import { saveDemo, presentation } from './presentation.svelte';
import PresentOverlay from './PresentOverlay.svelte';

const hasMode = () => workspace.mode !== null;

register.pane({
  id: 'preview',
  dock: 'right',
  isDefault: true,
  order: 20,
  title: () => t('预览', 'Preview'),
  icon: Eye,
  load: () => import('./PreviewPane.svelte'),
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
register.toolbar({ group: 'right', order: 20, component: PresentButton });
register.overlay(PresentOverlay);
