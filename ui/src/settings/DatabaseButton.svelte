<!-- Says which database answers, and opens the way to one and to its snapshot. -->
<script lang="ts">
  import { DatabaseZap } from 'lucide';
  import { ActionButton, t } from '../app';
  import { Icon } from '../kit';
  import { openDatabaseDialog, settings } from './settings.svelte';

  const database = $derived(settings.choices.database);
  const label = $derived.by(() => {
    if (!database) return t('连接数据库…', 'Connect a database…');
    return database.isAllowed ? database.place : t(`允许连接 ${database.place}…`, `Allow ${database.place}…`);
  });
</script>

<div class="row">
  <button
    class="row grow"
    title={label}
    data-testid="database"
    data-connected={settings.hasDatabase}
    onclick={openDatabaseDialog}
  >
    <Icon icon={DatabaseZap} size={13} color={settings.hasDatabase ? 'var(--success)' : 'var(--accent)'} />
    <span class="grow ellipsis">{label}</span>
  </button>
  <ActionButton id="snapshot.take" small label={t('快照', 'Snapshot')} />
</div>

<style>
  div {
    flex: none;
    padding-right: 6px;
    border-bottom: 1px solid var(--border);
  }
  button {
    height: 28px;
    padding: 0 12px;
    font-size: var(--text-sm);
  }
  button:hover {
    background: var(--bg-hover);
  }
</style>
