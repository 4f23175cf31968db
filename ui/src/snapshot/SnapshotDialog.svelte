<!-- What a snapshot will copy, its progress, and then how each query fares on it. -->
<script lang="ts">
  import { CircleAlert, Database } from 'lucide';
  import { onMount } from 'svelte';
  import { listEnvironments } from '../api/settings';
  import { onSnapshotProgress } from '../api/snapshot';
  import { say, t } from '../app';
  import { Banner, Button, Dialog, EmptyState, Spinner } from '../kit';
  import { openDatabaseDialog, settings } from '../settings';
  import MissingValues from './MissingValues.svelte';
  import PlanView from './PlanView.svelte';
  import ReportView from './ReportView.svelte';
  import { Taking } from './taking.svelte';

  const { close }: { close: () => unknown } = $props();

  const taking = new Taking();
  const { plan, progress, report, fault, isTaking, pending } = $derived(taking);
  const needsDatabase = $derived(fault?.code === 'no-database' || fault?.code === 'database-not-allowed');
  const canTake = $derived(plan?.tables.every(({ problem }) => !problem));
  const editedFiles = $derived(plan?.editedFiles.join(', '));

  onMount(() => {
    void taking.prepare();
    const stopListening = onSnapshotProgress((progress) => (taking.progress = progress));
    return () => {
      stopListening();
      void taking.stop();
    };
  });

  async function connect() {
    await openDatabaseDialog();
    await taking.prepare();
  }

  async function useEnvironment(name: string) {
    await settings.useEnvironment(name);
    await taking.prepare();
  }

  /** Whoever works offline has left the environment that the last snapshot came from. */
  async function otherEnvironments() {
    const rows = await listEnvironments();
    return rows.filter(({ name, database }) => database && name !== settings.choices.activeEnvironment);
  }

  async function goOffline() {
    await settings.useEnvironment(null);
    close();
  }
</script>

<Dialog title={t('数据库快照', 'Snapshot')} width={900} height={600} flush onclose={close} data-testid="snapshot">
  {#if report}
    <ReportView {report} onleave={close} />
  {:else if plan}
    <p class="muted intro">
      {t(
        `把查询用到的表和列从 ${plan.server} 复制到 ${plan.file}。服务器不会被改动。`,
        `What the queries use is copied from ${plan.server} to ${plan.file}. The server is not changed.`,
      )}
    </p>
    {#if fault}
      <Banner tone={fault.code === 'stopped' ? 'neutral' : 'danger'}>
        {fault.code === 'stopped'
          ? t('已停止，没有改动任何文件。', 'Stopped. No file was changed.')
          : say(fault.message)}
      </Banner>
    {/if}
    {#if editedFiles}
      <Banner tone="warning">
        {t(
          `新的快照会丢掉你对 ${editedFiles} 的修改。要保留它们，请先给文件改名。`,
          `A new snapshot discards your edits to ${editedFiles}. To keep them, rename the file first.`,
        )}
      </Banner>
    {/if}
    {#each plan.notes as note, index (index)}<Banner tone="warning">{say(note)}</Banner>{/each}
    <div class="choices" inert={isTaking}>
      <PlanView {plan} {taking} />
      <MissingValues {taking} />
    </div>
  {:else if needsDatabase}
    <EmptyState
      icon={Database}
      title={t('请先连接数据库', 'Connect a database first')}
      hint={t(
        '快照把查询用到的行复制到工作区，之后就可以离线工作。',
        'A snapshot copies the rows that the queries use into the workspace, so that you can work offline.',
      )}
    >
      <Button variant="primary" data-testid="snapshot-connect" onclick={connect}>
        {t('连接数据库…', 'Connect a database…')}
      </Button>
      {#key settings.choices.activeEnvironment}
        {#await otherEnvironments() then environments}
          {#each environments as { name } (name)}
            <Button data-environment={name} onclick={() => useEnvironment(name)}>
              {t(`改用环境 ${name}`, `Switch to ${name}`)}
            </Button>
          {/each}
        {/await}
      {/key}
    </EmptyState>
  {:else if fault}
    <EmptyState icon={CircleAlert} title={t('无法创建快照', 'No snapshot can be taken')} hint={say(fault.message)}>
      <Button onclick={() => taking.prepare()}>{t('重试', 'Try again')}</Button>
    </EmptyState>
  {:else}
    <EmptyState title={t('正在读取服务器上的表结构…', 'Reading the tables’ definitions…')}><Spinner /></EmptyState>
  {/if}

  {#snippet footer()}
    {#if report}
      <span class="grow muted">
        {t('只要还选着它的环境，查询仍由数据库回答。', 'The database still answers while its environment is chosen.')}
      </span>
      <Button data-testid="snapshot-offline" onclick={goOffline}>{t('改用快照', 'Use the snapshot now')}</Button>
      <Button variant="primary" data-testid="snapshot-done" onclick={() => close()}>{t('完成', 'Done')}</Button>
    {:else if isTaking}
      <progress value={progress?.done ?? 0} max={progress?.total ?? 1} aria-label={t('进度', 'Progress')}></progress>
      <span class="grow ellipsis muted" role="status">{progress && say(progress.doing)}</span>
      <Button data-testid="snapshot-stop" onclick={() => taking.stop()}>{t('停止', 'Stop')}</Button>
    {:else}
      <span class="grow">
        {#if plan && pending > 0}<Spinner />{/if}
      </span>
      <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
      <Button variant="primary" disabled={!canTake} data-testid="snapshot-take" onclick={() => taking.take()}>
        {editedFiles ? t('替换快照', 'Replace the snapshot') : t('创建快照', 'Take the snapshot')}
      </Button>
    {/if}
  {/snippet}
</Dialog>

<style>
  .intro {
    flex: none;
    padding: 10px 18px;
  }
  .choices {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 240px;
  }
  progress {
    width: 160px;
    accent-color: var(--accent);
  }
</style>
