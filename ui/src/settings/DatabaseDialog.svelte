<!-- The short way to a database: it makes or changes an environment, and chooses that. -->
<script lang="ts">
  import { connectDatabase, testDatabase } from '../api/settings';
  import { isComposing, t } from '../app';
  import { Banner, Button, Dialog, Spinner, toast } from '../kit';
  import { connectedTo, draftOf } from './database';
  import DatabaseFields from './DatabaseFields.svelte';
  import { settings } from './settings.svelte';
  import { Task } from './task.svelte';

  const { close }: { close: () => unknown } = $props();
  let draft = $state(draftOf(settings.choices.database));
  const task = new Task();
  const isReady = $derived(draft.url.trim() !== '' && !task.busy);

  const test = () => task.run(async () => connectedTo(await testDatabase(draft)));
  const connect = () =>
    task.run(async () => {
      toast(connectedTo(await connectDatabase(draft)), { tone: 'success' });
      close();
    });

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter' && event.target instanceof HTMLInputElement && isReady && !isComposing(event))
      void connect();
  }
</script>

<Dialog
  title={t('连接数据库', 'Connect a database')}
  width={620}
  onclose={close}
  {onkeydown}
  data-testid="database-dialog"
>
  <p class="muted">
    {t(
      '文件里只读取的查询会发给它，并且总是回滚。写入和对话表留在本地。地址会写入 studio.toml，密码不会。',
      'It answers the file’s queries that only read, and each is rolled back. Writes and the chat’s tables stay local. The address goes into studio.toml, and the password does not.',
    )}
  </p>
  <DatabaseFields bind:draft label={t('地址', 'Address')} />
  {#if task.outcome}
    <Banner tone={task.outcome.tone} data-testid="database-outcome">{task.outcome.text}</Banner>
  {/if}
  {#snippet footer()}
    {#if task.busy}<Spinner />{/if}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button disabled={!isReady} onclick={test} data-testid="database-test">{t('测试', 'Test')}</Button>
    <Button variant="primary" disabled={!isReady} onclick={connect} data-testid="database-connect">
      {t('允许并连接', 'Allow and connect')}
    </Button>
  {/snippet}
</Dialog>
