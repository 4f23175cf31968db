<!-- Says which database answers, and opens the way to one. -->
<script lang="ts">
  import { DatabaseZap } from 'lucide';
  import { t } from '../app';
  import { Icon } from '../kit';
  import { openDatabaseDialog, settings } from './settings.svelte';

  const database = $derived(settings.choices.database);
  const label = $derived.by(() => {
    if (!database) return t('连接数据库…', 'Connect a database…');
    return database.isAllowed ? database.place : t(`允许连接 ${database.place}…`, `Allow ${database.place}…`);
  });
</script>

<button
  class="row"
  title={label}
  data-testid="database"
  data-connected={settings.hasDatabase}
  onclick={openDatabaseDialog}
>
  <Icon icon={DatabaseZap} size={13} color={settings.hasDatabase ? 'var(--success)' : 'var(--accent)'} />
  <span class="grow ellipsis">{label}</span>
</button>

<style>
  button {
    flex: none;
    width: 100%;
    height: 28px;
    padding: 0 12px;
    border-bottom: 1px solid var(--border);
    font-size: var(--text-sm);
  }
  button:hover {
    background: var(--bg-hover);
  }
</style>
