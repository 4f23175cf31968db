<script lang="ts">
  import { Database, Globe, ShieldCheck, SquareFunction, SquareTerminal } from 'lucide';
  import { onMount } from 'svelte';
  import { listPermits, revokePermits } from '../api/settings';
  import type { Permit } from '../api/types';
  import { t } from '../app';
  import { Badge, Button, EmptyState, Icon } from '../kit';

  const ICONS = { endpoint: Globe, command: SquareTerminal, database: Database, procedure: SquareFunction };

  let granted = $state.raw<[Permit, string][]>();
  const all = $derived(granted?.map(([permit]) => permit) ?? []);
  const load = async () => (granted = await listPermits());
  onMount(() => void load());

  async function revoke(permits: Permit[]) {
    await revokePermits(permits);
    await load();
  }
</script>

{#if granted?.length}
  <header class="row">
    <span class="grow muted">
      {t(
        '此工作区可以不经询问就使用以下接口、命令和数据库。',
        'This workspace may call, start or read these without asking.',
      )}
    </span>
    <Button onclick={() => revoke(all)}>{t('全部撤销', 'Revoke all')}</Button>
  </header>
  <ul class="scroll" data-testid="permits">
    {#each granted as [permit, summary] (permit)}
      <li class="row">
        <Icon icon={ICONS[permit.kind]} color="var(--text-muted)" />
        <span class="grow mono">{summary}</span>
        {#if permit.kind === 'endpoint'}<Badge>{permit.name}</Badge>{/if}
        <Button small variant="ghost" onclick={() => revoke([permit])} data-testid="revoke">
          {t('撤销', 'Revoke')}
        </Button>
      </li>
    {/each}
  </ul>
{:else if granted}
  <EmptyState
    icon={ShieldCheck}
    title={t('尚未允许任何接口或命令', 'Nothing has been allowed')}
    hint={t(
      '运行到没有模拟数据的接口或命令时，会先暂停并询问。你允许过的会列在这里。',
      'A run pauses and asks before an endpoint or command that has no stand-in. What you allow is listed here.',
    )}
  />
{/if}

<style>
  header,
  li {
    gap: 10px;
    padding: 8px 18px;
    border-bottom: 1px solid var(--border);
  }
  ul {
    margin: 0;
    padding: 0;
  }
  .mono {
    overflow-wrap: anywhere;
  }
</style>
