<script lang="ts">
  import { CircleHelp } from 'lucide';
  import { menuItemOf, t } from '../app';
  import { Button, showMenu } from '../kit';

  const MENU = ['help.tour', 'help.shortcuts', 'palette.commands', 'workspace.openRecent'];
</script>

<Button
  icon={CircleHelp}
  variant="ghost"
  aria-haspopup="menu"
  data-testid="help"
  onclick={(event) => showMenu(event, MENU.map(menuItemOf))}
>
  {t('帮助', 'Help')}
</Button>
