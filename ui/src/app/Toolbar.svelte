<script lang="ts">
  import { Menu, Search } from 'lucide';
  import Button from '../kit/Button.svelte';
  import { showMenu } from '../kit/menu';
  import { menuItemOf, runAction, tooltipOf, actionById } from './actions';
  import { t } from './appearance.svelte';
  import { areas } from './areas.svelte';
  import BarGroup from './BarGroup.svelte';
  import LayoutSwitch from './LayoutSwitch.svelte';
  import { registry } from './registry';
  import { workspace } from './workspace.svelte';

  const MENU = [
    ['file.new', 'workspace.new', 'workspace.openFile', 'workspace.openFolder', 'workspace.openRecent'],
    ['file.save', 'file.saveAll'],
    ['palette.commands', 'palette.files', 'editor.searchFiles'],
    ['view.theme', 'view.language'],
    ['help.tour', 'help.shortcuts'],
    ['workspace.close', 'app.quit'],
  ];

  const items = () => MENU.flatMap((group) => ['separator' as const, ...group.map(menuItemOf)]).slice(1);
</script>

<header data-testid="toolbar">
  {#if areas.areLoaded}
    <div class="group">
      <Button icon={Menu} title={t('菜单', 'Menu')} data-testid="menu" onclick={(event) => showMenu(event, items())} />
      {#if workspace.current}<LayoutSwitch /><BarGroup items={registry.toolbar} group="left" />{/if}
    </div>
    {#if workspace.current}<div class="group center"><BarGroup items={registry.toolbar} group="center" /></div>{/if}
    <div class="group">
      {#if workspace.current}<BarGroup items={registry.toolbar} group="right" />{/if}
      <span class="rule" hidden={!workspace.current}></span>
      <BarGroup items={registry.toolbar} group="end" />
      <Button
        icon={Search}
        title={tooltipOf(actionById('palette.commands'))}
        onclick={() => runAction('palette.commands')}
      />
    </div>
  {/if}
</header>

<style>
  header {
    display: flex;
    flex: none;
    align-items: center;
    justify-content: space-between;
    gap: 8px;
    height: 38px;
    padding: 0 6px;
    border-bottom: 1px solid var(--border);
  }
  .group {
    display: flex;
    flex: none;
    align-items: center;
    gap: 2px;
  }
  /* What runs, and with what. Its pickers give way first in a narrow window. */
  .center {
    flex: 1;
    justify-content: flex-end;
    min-width: 0;
  }
  .rule {
    width: 1px;
    height: 16px;
    margin: 0 4px;
    background: var(--border-strong);
  }
</style>
