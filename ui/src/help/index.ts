import { Compass, Keyboard } from 'lucide';
import { register, t } from '../app';
import { openDialog } from '../kit';
import HelpButton from './HelpButton.svelte';
import { tour } from './tour.svelte';
import TourCard from './TourCard.svelte';

register.action({
  id: 'help.tour',
  title: () => t('功能导览', 'Take the tour'),
  icon: Compass,
  run: () => tour.start(),
});
register.action({
  id: 'help.shortcuts',
  title: () => t('快捷键', 'Keyboard shortcuts'),
  icon: Keyboard,
  run: async () => openDialog((await import('./ShortcutsDialog.svelte')).default, {}),
});
register.toolbar({ group: 'end', order: 40, component: HelpButton });
register.overlay(TourCard);
