<!-- Made from the registered actions, so it cannot fall behind them. -->
<script lang="ts">
  import { t } from '../app';
  import { keysOf } from '../app/actions';
  import { registry } from '../app/registry';
  import { Dialog, Kbd } from '../kit';

  const { close }: { close: () => void } = $props();

  /** By the first word of an action's id. The first group takes whatever no other does. */
  const groups = $derived([
    { title: t('窗口', 'Window'), areas: [] },
    { title: t('文件', 'Files'), areas: ['file', 'workspace'] },
    { title: t('编辑器', 'Editor'), areas: ['editor'] },
    { title: t('运行和调试', 'Running and debugging'), areas: ['debug', 'chat', 'tests', 'preview'] },
  ]);
  const bound = [...registry.actions.values()].filter((action) => keysOf(action).length > 0);
  const groupOf = (id: string) =>
    groups.find(({ areas }) => areas.some((area) => id.startsWith(`${area}.`))) ?? groups[0];
</script>

<Dialog title={t('快捷键', 'Keyboard shortcuts')} width={1060} onclose={close} data-testid="shortcuts">
  <div class="columns">
    {#each groups as group (group.title)}
      <section>
        <h3 class="muted">{group.title}</h3>
        {#each bound.filter(({ id }) => groupOf(id) === group) as action (action.id)}
          <div class="row" data-shortcut={action.id}>
            <span class="grow">{action.title()}</span>
            {#each keysOf(action) as keys (keys)}<Kbd {keys} />{/each}
          </div>
        {/each}
      </section>
    {/each}
  </div>
</Dialog>

<style>
  .columns {
    columns: 300px;
    column-gap: 32px;
  }
  section {
    padding-bottom: 12px;
    break-inside: avoid;
  }
  h3 {
    margin: 0 0 4px;
    padding-bottom: 3px;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
    font-weight: 600;
  }
  .row {
    gap: 4px;
    min-height: 22px;
    font-size: var(--text-sm);
  }
</style>
